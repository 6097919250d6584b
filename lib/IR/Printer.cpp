#include "IR/Printer.h"

#include "llvm/ADT/STLExtras.h"

#include <charconv>

namespace brookc::ir {
namespace {

llvm::StringRef nameOf(Role role) {
  static const char *const names[] = {
      "local", "shared", "global",  "constant",  "input", "iter",     "out",       "reduce",
      "vout",  "gather", "scatter", "temporary", "array", "position", "discarded", "active"};
  return names[static_cast<int>(role)];
}

/// The name of an Op that prints as a call.
std::string calleeOf(const Expr &expr) {
  switch (expr.op) {
  case Op::Zero:
    return "zero<" + expr.type.str() + ">";
  case Op::Convert:
    return "convert<" + expr.type.str() + ">";
  case Op::Construct:
  case Op::Aggregate:
    return expr.type.str();
  case Op::Call:
    return expr.callee->name;
  case Op::CallBuiltin:
    return expr.builtin->name.str();
  case Op::IndexOf:
    return "indexof<" + expr.variable->name + ">";
  case Op::Push:
    return "push<" + expr.variable->name + ">";
  case Op::Extent:
    return "extent<" + expr.variable->name + "." + "xyzw"[expr.integer] + ">";
  case Op::Instance:
    return "instance";
  case Op::InstanceInGroup:
    return "instanceInGroup";
  case Op::OldValue:
    return "old";
  case Op::Select:
    return "select";
  case Op::Comma:
    return "sequence";
  case Op::Printf:
    return "printf";
  case Op::Assert:
    return "assert";
  case Op::Barrier:
    return "syncGroup";
  case Op::InRange:
    return "inRange";
  case Op::When:
    return "when";
  default:
    return "fault";
  }
}

class Printer {
public:
  explicit Printer(llvm::raw_ostream &out) : out(out) {}

  void print(const Function &function) {
    out << (function.isReduction ? "reduce " : "kernel ") << function.result.str() << ' '
        << function.name << '(';
    llvm::interleaveComma(function.parameters, out, [&](auto *parameter) { print(*parameter); });
    out << ") ";
    if (function.groupSize)
      out << "group " << function.groupSize << ' ';
    printBody(function.body);
    out << '\n';
  }

private:
  void print(const Variable &variable) {
    out << nameOf(variable.role) << ' ' << variable.type.str() << ' ' << variable.name;
  }

  void printList(llvm::ArrayRef<Expr> list) {
    llvm::interleaveComma(list, out, [&](const Expr &expr) { print(expr); });
  }

  void printLiteral(const Expr &literal) {
    if (literal.type.isReal())
      out << digitsOf(literal) << (literal.type.scalar == Scalar::Float ? "f" : "");
    else if (literal.type.scalar == Scalar::Int)
      out << literal.integer;
    else
      out << literal.type.str() << '(' << literal.integer << ')';
  }

  void printOperator(const Expr &expr, llvm::StringRef spelling) {
    out << '(';
    if (expr.operands.size() == 2) {
      print(expr[0]);
      out << ' ' << spelling << ' ';
    } else {
      out << spelling;
    }
    print(expr.operands.back());
    out << ')';
  }

  void print(const Expr &expr) {
    if (expr.op == Op::Literal) {
      printLiteral(expr);
    } else if (expr.op == Op::Variable) {
      out << expr.variable->name;
    } else if (expr.op == Op::Member) {
      print(expr[0]);
      out << '.' << expr[0].type.record->fields[expr.integer].name;
    } else if (expr.op == Op::Swizzle) {
      print(expr[0]);
      out << '.';
      for (unsigned component : expr.components)
        out << "xyzw"[component];
    } else if (expr.op == Op::Index) {
      print(expr[0]);
      out << '[';
      printList(llvm::ArrayRef(expr.operands).drop_front());
      out << ']';
    } else if (expr.op == Op::Assign) {
      printOperator(expr, expr.yieldsOld ? "post=" : "=");
    } else if (!spellingOf(expr.op).empty()) {
      printOperator(expr, spellingOf(expr.op));
    } else {
      out << calleeOf(expr) << '(';
      if (!expr.text.empty())
        (out << '"').write_escaped(expr.text) << (expr.operands.empty() ? "\"" : "\", ");
      printList(expr.operands);
      out << ')';
    }
  }

  void printBody(const Stmt &stmt) {
    out << "{\n";
    ++depth;
    for (const Stmt &inner : stmt.body)
      print(inner);
    out.indent(2 * --depth) << '}';
  }

  void print(const Stmt &stmt) {
    static const char *const keywords[] = {"",      "",         "",       "if",
                                           "while", "do while", "switch", "case",
                                           "break", "continue", "return", "discard"};
    const llvm::StringRef keyword = keywords[static_cast<int>(stmt.kind)];
    out.indent(2 * depth) << keyword;
    if (stmt.variable)
      print(*stmt.variable);
    if (stmt.value) {
      out << (stmt.variable ? " = " : keyword.empty() ? "" : " ");
      print(*stmt.value);
    }
    if (stmt.step) {
      out << " step ";
      print(*stmt.step);
    }
    if (stmt.unroll)
      out << " unroll";
    if (stmt.kind == StmtKind::Block || stmt.kind == StmtKind::Switch) {
      out << (stmt.value ? " " : "");
      printBody(stmt);
    } else {
      for (const Stmt &block : stmt.body) {
        out << (&block == &stmt.body.front() ? " " : " else ");
        printBody(block);
      }
    }
    out << '\n';
  }

  llvm::raw_ostream &out;
  unsigned depth = 0;
};

} // namespace

void print(const Function &function, llvm::raw_ostream &out) { Printer(out).print(function); }

std::string digitsOf(const Expr &literal) {
  char buffer[32];
  const auto written = literal.type.scalar == Scalar::Float
                           ? std::to_chars(buffer, std::end(buffer), float(literal.real))
                           : std::to_chars(buffer, std::end(buffer), literal.real);
  const std::string digits(buffer, written.ptr);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

} // namespace brookc::ir
