// The part of KernelPrinter that prints functions and statements.

#include "CodeGen/KernelPrinter.h"

#include "IR/PrivateMemory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// In expression nodes. Past this, forcing inlining could grow a program exponentially.
constexpr std::size_t largestInlinedFunction = 5000;

/// Bytes that a value can take on any target, where a vector is aligned to its size and a vector of
/// three is as large as one of four.
std::uint64_t roomFor(const Type &type) {
  std::uint64_t bytes = type.record ? 0 : type.plain().alignment() * llvm::PowerOf2Ceil(type.width);
  if (type.record) {
    std::uint64_t alignment = 1;
    for (const Field &field : type.record->fields) {
      const std::uint64_t own =
          std::min<std::uint64_t>(llvm::PowerOf2Ceil(roomFor(field.type.element())), 32);
      alignment = std::max(alignment, own);
      bytes = llvm::alignTo(bytes, own) + roomFor(field.type);
    }
    bytes = llvm::alignTo(bytes, alignment);
  }
  for (unsigned extent : type.extents)
    bytes *= extent;
  return bytes;
}

/// Whether `block` is a `for`: one simple statement, then the loop.
bool isForLoop(const Stmt &block) {
  if (block.body.size() != 2 || block.body[1].kind != StmtKind::Loop)
    return false;
  const Stmt &start = block.body[0];
  if (start.kind == StmtKind::Declare)
    return start.variable->role != Role::Shared;
  return start.kind == StmtKind::Evaluate && start.value->op == Op::Assign;
}

} // namespace

std::string KernelPrinter::text() const {
  std::string head;
  if (unit.isOpenCL() && types.usesDouble())
    head = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n\n";
  // Unused variables, unreachable code and comparisons with a known result are the user's own.
  if (unit.isOpenCL())
    head += "#ifdef __clang__\n"
            "#pragma clang diagnostic ignored \"-Wtautological-compare\"\n"
            "#pragma clang diagnostic ignored \"-Wconstant-conversion\"\n"
            "#pragma clang diagnostic ignored \"-Wconstant-logical-operand\"\n"
            "#pragma clang diagnostic ignored \"-Wswitch\"\n"
            "#pragma clang diagnostic ignored \"-Wunused-value\"\n"
            "#endif\n\n";
  if (unit.target == Target::CUDA)
    head = "#pragma nv_diag_suppress 68, 69, 111, 128, 177, 186, 514, 550\n\n";
  return head + unit.text();
}

std::string KernelPrinter::bind(const Variable &variable) {
  visible.push_back(unit.nameLocal(
      variable.name, [&](llvm::StringRef name) { return llvm::is_contained(visible, name); }));
  return names[&variable] = visible.back();
}

std::string KernelPrinter::typeOf(const Variable &parameter) {
  if (parameter.isStreamArray())
    return types.view(parameter.type, parameter.role);
  return parameter.role == Role::Vout ? types.vout(parameter.type) : types.name(parameter.type);
}

std::string KernelPrinter::declareParameter(const Variable &parameter) {
  const std::string type = typeOf(parameter);
  const std::string name = bind(parameter);
  if (parameter.role == Role::Array) {
    const llvm::StringRef space = parameter.home == Role::Shared   ? unit.spell.local
                                  : parameter.home == Role::Global ? unit.spell.constant
                                                                   : "";
    return space.str() + types.declare(parameter.type, name);
  }
  if (parameter.isByReference() && !parameter.isStreamArray())
    return type + (unit.isOpenCL() ? " *" : " &") + name;
  return type + " " + name;
}

std::string KernelPrinter::sharedDeclaration(const Variable &variable) {
  const Type &type = variable.type;
  const std::string target = unit.spell.local.str() + types.name(type);
  const std::string rows = type.isArray() ? extentsOf(type.subscripted(1)) : "";
  const char *pointer = rows.empty() ? "{0} *{1}" : "{0} (*{1}){2}";
  const unsigned offset = sharedOffsets.lookup(&variable);
  const auto declarator = [&](const std::string &name) {
    return rows.empty() ? format(pointer, target, name) : format(pointer, target, name, rows);
  };
  return format("{0} = ({1})({2} + {3})", declarator(bind(variable)), declarator(""),
                unit.isExport() ? "brk" : "brk->shared", offset);
}

std::string KernelPrinter::declaration(const Stmt &stmt) {
  const Variable &variable = *stmt.variable;
  if (variable.role == Role::Shared)
    return sharedDeclaration(variable);
  types.name(variable.type);
  const std::string name = bind(variable);
  const std::string head = types.declare(variable.type, name) + " = ";
  if (!stmt.value)
    return head + types.zeroInitializer(variable.type);
  const bool isConst = variable.isConst && variable.type.isNumeric();
  return (isConst ? "const " : "") + head + initializer(*stmt.value);
}

void KernelPrinter::line(const std::string &text) {
  body.append(2 * depth, ' ').append(text) += '\n';
}

void KernelPrinter::printComment(llvm::StringRef comment) {
  if (!unit.isExport() || comment.empty())
    return;
  for (llvm::StringRef text : llvm::split(comment.rtrim(), '\n')) {
    // A backslash at the end would take the next line into the comment.
    text = text.trim().rtrim('\\');
    line((text.starts_with("*") ? " " : "") + text.str());
  }
}

void KernelPrinter::printBody(const Stmt &parent) {
  const std::size_t outer = visible.size();
  ++depth;
  for (const Stmt &stmt : parent.body)
    print(stmt);
  --depth;
  visible.resize(outer);
}

void KernelPrinter::printEffect(const Expr &expr) {
  if (expr.op == Op::Comma) {
    for (const Expr &operand : expr.operands)
      printEffect(operand);
  } else if (expr.op == Op::When) {
    line("if (" + print(expr[0]).text + ") {");
    ++depth;
    for (const Expr &operand : llvm::drop_begin(expr.operands))
      printEffect(operand);
    --depth;
    line("}");
  } else {
    line(print(expr).text + ";");
  }
}

void KernelPrinter::printIf(const Stmt &stmt, const std::string &lead) {
  line(lead + "if (" + print(*stmt.value).text + ") {");
  printBody(stmt.body[0]);
  if (stmt.body.size() == 2) {
    const std::vector<Stmt> &otherwise = stmt.body[1].body;
    if (otherwise.size() == 1 && otherwise[0].kind == StmtKind::If && otherwise[0].comment.empty())
      return printIf(otherwise[0], "} else ");
    line("} else {");
    printBody(stmt.body[1]);
  }
  line("}");
}

void KernelPrinter::printLoop(const Stmt &loop, const std::string &start) {
  const std::string condition = loop.value ? print(*loop.value).text : "";
  if (loop.unroll)
    line("BRK_UNROLL");
  if (start.empty() && !loop.step && loop.value)
    line("while (" + condition + ") {");
  else
    line(format("for ({0}; {1}; {2}) {{", start, condition,
                loop.step ? print(*loop.step).text : ""));
  printBody(loop.body[0]);
  line("}");
}

void KernelPrinter::print(const Stmt &stmt) {
  printComment(stmt.comment);
  switch (stmt.kind) {
  case StmtKind::Block:
    if (isForLoop(stmt)) {
      const Stmt &start = stmt.body[0];
      const std::size_t outer = visible.size();
      printComment(start.comment);
      printComment(stmt.body[1].comment);
      printLoop(stmt.body[1], start.variable ? declaration(start) : print(*start.value).text);
      visible.resize(outer);
    } else if (!stmt.body.empty()) {
      line("{");
      printBody(stmt);
      line("}");
    }
    return;
  case StmtKind::Declare:
    return line(declaration(stmt) + ";");
  case StmtKind::Evaluate:
    return printEffect(*stmt.value);
  case StmtKind::If:
    return printIf(stmt, "");
  case StmtKind::Loop:
    return printLoop(stmt, "");
  case StmtKind::DoWhile:
    line("do {");
    printBody(stmt.body[0]);
    return line("} while (" + print(*stmt.value).text + ");");
  case StmtKind::Switch:
    line("switch (" + print(*stmt.value).text + ") {");
    printBody(stmt);
    // C wants a statement after every label.
    if (!stmt.body.empty() && stmt.body.back().kind != StmtKind::Break)
      line("  break;");
    return line("}");
  case StmtKind::Case:
    --depth;
    line(stmt.value ? "case " + print(*stmt.value).text + ":" : "default:");
    ++depth;
    return;
  case StmtKind::Break:
    return line("break;");
  case StmtKind::Continue:
    return line("continue;");
  case StmtKind::Return:
    return line(stmt.value ? "return " + print(*stmt.value).text + ";" : "return;");
  case StmtKind::Discard:
    llvm_unreachable("discard is lowered to a return");
  }
}

std::string KernelPrinter::define(const Function &function) {
  if (definitions.contains(&function))
    return definitions[&function].name;

  Definition definition;
  forEachExpr(function.body, [&](const Expr &expr) {
    ++definition.inlinedSize;
    definition.takesContext |=
        !unit.isExport() &&
        llvm::is_contained({Op::Printf, Op::Fault, Op::Barrier, Op::InstanceInGroup}, expr.op);
    if (expr.op != Op::Call)
      return;
    define(*expr.callee);
    definition.takesContext |= definitions[expr.callee].takesContext;
    definition.sharedSize = std::max(definition.sharedSize, sharedSize(*expr.callee));
    definition.inlinedSize +=
        std::min(definitions[expr.callee].inlinedSize, largestInlinedFunction);
  });
  forEachStmt(function.body, [&](const Stmt &stmt) {
    if (!stmt.variable || stmt.variable->role != Role::Shared)
      return;
    const unsigned offset =
        sharedOffsets.try_emplace(stmt.variable, llvm::alignTo(sharedBytes, 32)).first->second;
    const unsigned end = offset + roomFor(stmt.variable->type);
    sharedBytes = std::max(sharedBytes, end);
    definition.sharedSize = std::max(definition.sharedSize, end);
    definition.takesContext = true;
  });
  definition.name = unit.nameGlobal(function.name);
  const bool isOutlined = function.isOutlined || definition.inlinedSize > largestInlinedFunction;
  std::string specifiers = (isOutlined ? unit.spell.outlined : unit.spell.inlined).str();
  if (privateBytes(function) > largestInlinedFrame && unit.target != Target::CUDA)
    specifiers = "static __attribute__((noinline, unused)) ";

  std::vector<std::string> parameters;
  if (definition.takesContext)
    parameters.push_back(unit.isExport() ? unit.spell.local.str() + "char *brk"
                                         : "brk_context *brk");
  for (const Variable *parameter : function.parameters)
    parameters.push_back(declareParameter(*parameter));

  printComment(function.comment);
  line(format("{0}{1} {2}({3}) {{", specifiers, types.name(function.result), definition.name,
              parameters.empty() ? "void" : llvm::join(parameters, ", ")));
  printBody(function.body);
  const std::vector<Stmt> &statements = function.body.body;
  if (!function.result.isVoid() &&
      (statements.empty() || statements.back().kind != StmtKind::Return))
    line("  return " + types.zero(function.result) + ";");
  line("}");
  unit.append(std::exchange(body, {}));
  visible.clear();
  definitions[&function] = definition;
  return definition.name;
}

std::string KernelPrinter::call(const Function &function, llvm::ArrayRef<std::string> arguments) {
  const std::string name = define(function);
  std::vector<std::string> list;
  if (definitions[&function].takesContext)
    list.emplace_back("brk");
  for (auto [parameter, argument] : llvm::zip(function.parameters, arguments)) {
    const bool takesAddress = unit.isOpenCL() && isPointer(*parameter);
    list.push_back(!takesAddress        ? argument
                   : argument[0] == '*' ? argument.substr(1)
                                        : "&" + argument);
  }
  return name + "(" + llvm::join(list, ", ") + ")";
}

} // namespace brookc::codegen
