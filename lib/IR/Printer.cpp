#include "IR/Printer.h"

#include "Support/Text.h"

#include <charconv>
#include <cmath>

namespace brookc::ir {
namespace {

/// Gives each thing in one scope a name of its own.
class NameTable {
public:
  bool contains(const void *thing) const { return names.contains(thing); }

  const std::string &nameOf(const void *thing, const std::string &wanted, unsigned uses = 0) {
    auto [entry, isNew] = names.try_emplace(thing);
    if (isNew) {
      const unsigned number = uses + ++counts[wanted];
      entry->second = number == 1 ? wanted : format("{}#{}", wanted, number);
    }
    return entry->second;
  }

private:
  std::unordered_map<const void *, std::string> names;
  std::unordered_map<std::string, unsigned> counts;
};

bool isReserved(const std::string &name) {
  return findBuiltin(name) || Type::named(name) ||
         std::ranges::any_of(allOps(), [&](const OpInfo &info) {
           return info.name == name && info.spelling.empty();
         });
}

class Printer {
public:
  explicit Printer(const LineTable &lines) : lines(lines) {}

  std::string print(std::span<Function *const> list) {
    for (const Function *function : list) {
      variables = {};
      text += (text.empty() ? "" : "\n") + markLine(function->location) + define(*function);
    }
    return definitions + (definitions.empty() ? "" : "\n") + text;
  }

private:
  std::string markLine(Location location) const {
    const auto known = lines.find(location);
    return known == lines.end() ? "" : lineDirective(known->second) + "\n";
  }

  std::string nameOf(const Function &function) {
    return functions.nameOf(&function, function.name, isReserved(function.name));
  }

  std::string nameOf(const Variable &variable) {
    // The copies of a helper have its shared variables in common.
    if (variable.role == Role::Shared)
      return "@" + globals.nameOf(&variable, variable.name);
    if (variable.role != Role::Global)
      return variables.nameOf(&variable, variable.name);
    const bool isNew = !globals.contains(&variable);
    const std::string name = "@" + globals.nameOf(&variable, variable.name);
    if (isNew) {
      const std::string type = print(variable.type);
      const std::string value = print(*variable.initializer);
      definitions += format("global {} {} = {}\n", type, name, value);
    }
    return name;
  }

  std::string nameOf(const Record &record) {
    const bool isNew = !records.contains(&record);
    const std::string name = records.nameOf(&record, record.name, isReserved(record.name));
    if (isNew) {
      std::vector<std::string> fields;
      fields.reserve(record.fields.size());
      for (const Field &field : record.fields)
        fields.push_back(format("{} {} at {}", print(field.type), field.name, field.offset));
      definitions += format("struct {}({}) size {} align {}\n", name, join(fields), record.size,
                            record.alignment);
    }
    return name;
  }

  std::string print(const Type &type) {
    if (!type.record)
      return type.str();
    return nameOf(*type.record) + type.str().substr(type.record->name.size());
  }

  std::string declare(const Variable &variable) {
    const std::string type = print(variable.type);
    std::string declaration = format("{} {} {}", ir::nameOf(variable.role), type, nameOf(variable));
    for (const auto &[flag, word] : variableFlags)
      declaration += variable.*flag ? format(" {}", word) : "";
    if (variable.pushLimit)
      declaration += format(" limit {}", variable.pushLimit);
    if (variable.home != Role::Local)
      declaration += format(" in {}", ir::nameOf(variable.home));
    if (variable.argument)
      declaration += format(" argument {}", *variable.argument);
    if (variable.standsFor)
      declaration += " of " + nameOf(*variable.standsFor);
    return declaration;
  }

  std::string define(const Function &function) {
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const Variable *parameter : function.parameters)
      parameters.push_back(declare(*parameter));
    const char *keyword = function.isEntry ? "entry" : function.isReduction ? "reduce" : "kernel";
    const std::string result = print(function.result);
    std::string head = format("{} {} {}({}) ", keyword, result, nameOf(function), join(parameters));
    if (function.isOutlined)
      head += "outlined ";
    if (function.groupSize)
      head += format("group {} ", function.groupSize);
    if (function.groupRows)
      head += format("rows {} ", function.groupRows);
    if (function.residentGroups)
      head += format("resident {} ", function.residentGroups);
    return head + printBody(function.body) + "\n";
  }

  static std::string printLiteral(const Expr &literal) {
    if (!literal.type.isReal())
      return literal.type.scalar == Scalar::Int
                 ? std::to_string(literal.integer)
                 : format("{}({})", literal.type.str(), literal.integer);
    if (!std::isfinite(literal.real))
      return format("{}({})", literal.type.str(), literal.real);
    return digitsOf(literal) + (literal.type.scalar == Scalar::Float ? "f" : "");
  }

  std::string printList(std::span<const Expr> list) {
    std::vector<std::string> items;
    for (const Expr &expr : list)
      items.push_back(print(expr));
    return join(items);
  }

  std::string printOperator(const Expr &expr, std::string_view spelling) {
    const bool isMarked = expr.cannotOverflow;
    const std::string first = print(expr[0]);
    if (expr.operands.size() == 1)
      return format("({}{}{}{})", spelling, expr[0].op == Op::Literal ? " " : "", first,
                    isMarked ? " nsw" : "");
    return format("({} {} {}{})", first, spelling, print(expr[1]), isMarked ? " nsw" : "");
  }

  /// What comes before the operands of a node that prints as a call.
  std::string calleeOf(const Expr &expr) {
    const OpInfo &info = infoOf(expr.op);
    if (expr.op == Op::Call)
      return nameOf(*expr.callee);
    if (expr.op == Op::CallBuiltin)
      return std::string(expr.builtin->name);
    if (expr.op == Op::Construct)
      return print(expr.type);
    switch (info.attribute) {
    case OpAttribute::Type:
      return format("{}<{}>", info.name, print(expr.type));
    case OpAttribute::Variable:
      return format("{}<{}>", info.name, nameOf(*expr.variable));
    case OpAttribute::VariableAxis:
      return format("{}<{}.{}>", info.name, nameOf(*expr.variable), "xyzw"[expr.axis]);
    case OpAttribute::Axis:
      return format("{}<{}>", info.name, "xyzw"[expr.axis]);
    case OpAttribute::Fault:
      return format("{}<{}>", info.name, ir::nameOf(expr.fault));
    case OpAttribute::None:
      break;
    }
    return std::string(info.name);
  }

  std::string print(const Expr &expr) {
    switch (expr.op) {
    case Op::Literal:
      return printLiteral(expr);
    case Op::Variable:
      return nameOf(*expr.variable);
    case Op::Member:
      return print(expr[0]) + "." + expr[0].type.record->fields[expr.field].name;
    case Op::Swizzle: {
      std::string swizzle = print(expr[0]) + ".";
      for (unsigned component : expr.components)
        swizzle += "xyzw"[component];
      return swizzle;
    }
    case Op::Index: {
      const std::string base = print(expr[0]);
      return format("{}[{}]", base, printList(dropFirst(expr.operands)));
    }
    case Op::Assign:
      return printOperator(expr, expr.yieldsOld ? "post=" : "=");
    default:
      break;
    }
    if (!spellingOf(expr.op).empty())
      return printOperator(expr, spellingOf(expr.op));
    std::string call = calleeOf(expr) + "(";
    if (!expr.text.empty())
      call += quote(expr.text) + (expr.operands.empty() ? "" : ", ");
    return call + printList(expr.operands) + ")";
  }

  std::string printBody(const Stmt &stmt) {
    std::string body = "{\n";
    ++depth;
    for (const Stmt &inner : stmt.body)
      body += markLine(inner.location) + std::string(2 * depth, ' ') + print(inner) + "\n";
    --depth;
    return body + std::string(2 * depth, ' ') + "}";
  }

  std::string printLoop(const Stmt &loop, const std::string &condition) {
    std::string head = loop.kind == StmtKind::DoWhile ? "do while " : loop.value ? "while " : "for";
    head += condition;
    if (loop.step)
      head += " step " + print(*loop.step);
    if (loop.unroll != Unroll::Freely)
      head += loop.unroll == Unroll::Whole ? " unroll" : " rolled";
    if (loop.unrolledRounds)
      head += format(" by {}", loop.unrolledRounds);
    return head + " " + printBody(loop.body[0]);
  }

  std::string print(const Stmt &stmt) {
    const std::string declaration = stmt.variable ? declare(*stmt.variable) : "";
    std::string value = stmt.value ? print(*stmt.value) : "";
    switch (stmt.kind) {
    case StmtKind::Block:
      return printBody(stmt);
    case StmtKind::Declare:
      return declaration + (stmt.value ? " = " : "") + value;
    case StmtKind::Evaluate:
      break;
    case StmtKind::If: {
      const std::string first = "if " + value + " " + printBody(stmt.body[0]);
      return first + (stmt.body.size() == 2 ? " else " + printBody(stmt.body[1]) : "");
    }
    case StmtKind::Loop:
    case StmtKind::DoWhile:
      return printLoop(stmt, value);
    case StmtKind::Switch:
      return "switch " + value + " " + printBody(stmt);
    case StmtKind::Case:
      return stmt.value ? "case " + value : "default";
    case StmtKind::Break:
      return "break";
    case StmtKind::Continue:
      return "continue";
    case StmtKind::Return:
      return stmt.value ? "return " + value : "return";
    case StmtKind::Discard:
      return "discard";
    }
    return value;
  }

  const LineTable &lines;
  NameTable records, globals, functions, variables;
  std::string definitions;
  std::string text;
  std::size_t depth = 0;
};

} // namespace

std::string print(std::span<Function *const> functions, const LineTable &lines) {
  return Printer(lines).print(functions);
}

std::string lineDirective(const SourceLine &line) {
  std::string directive = format("#line {} ", line.line);
  for (const char letter : quote(line.file))
    directive += letter == ')' ? "\\051" : std::string{letter};
  return directive;
}

std::string_view nameOf(Role role) {
  switch (role) {
#define ROLE(enumerator, name)                                                                     \
  case Role::enumerator:                                                                           \
    return name;
#include "IR/Roles.def"
  }
  return {};
}

std::string_view nameOf(FaultKind fault) {
  switch (fault) {
  case FaultKind::Assert:
    return "Assert";
  case FaultKind::OutOfRange:
    return "OutOfRange";
  case FaultKind::ZeroDivisor:
    return "ZeroDivisor";
  case FaultKind::NotANumber:
    return "NotANumber";
  }
  return {};
}

std::string digitsOf(const Expr &literal) {
  char buffer[32];
  const auto written = literal.type.scalar == Scalar::Float
                           ? std::to_chars(buffer, std::end(buffer), float(literal.real))
                           : std::to_chars(buffer, std::end(buffer), literal.real);
  const std::string digits(buffer, written.ptr);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

} // namespace brookc::ir
