#include "IR/Expr.h"

#include "IR/Module.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <tuple>

namespace brookc::ir {

Expr makeInteger(std::int64_t value, Scalar scalar) {
  Expr literal{Op::Literal, scalar};
  const unsigned bits = literal.type.size() * 8;
  if (scalar == Scalar::Bool)
    literal.integer = value != 0;
  else if (literal.type.isSigned())
    literal.integer = llvm::SignExtend64(value, bits);
  else
    literal.integer = value & llvm::maskTrailingOnes<std::uint64_t>(bits);
  return literal;
}

Expr makeReal(double value, Scalar scalar) {
  Expr literal{Op::Literal, scalar};
  literal.real = scalar == Scalar::Float ? static_cast<float>(value) : value;
  return literal;
}

Expr makeReference(Variable &variable, Location location) {
  Expr reference{Op::Variable, variable.type.plain(), {}, location};
  reference.variable = &variable;
  return reference;
}

Expr makeAssign(Expr target, Expr value) {
  const Type type = target.type;
  return makeExpr(Op::Assign, type, std::move(target), std::move(value));
}

Expr makeComponent(Expr value, unsigned component) {
  if (value.type.isScalar())
    return value;
  if (value.op == Op::Swizzle)
    return makeComponent(std::move(value[0]), value.components[component]);
  const Type type = value.type.component();
  Expr swizzle = makeExpr(Op::Swizzle, type, std::move(value));
  swizzle.components.push_back(component);
  return swizzle;
}

Expr makeConvert(Expr value, const Type &type) {
  return value.type == type ? value : makeExpr(Op::Convert, type, std::move(value));
}

Expr makeBuiltin(llvm::StringRef name, std::vector<Expr> operands) {
  const Builtin *builtin = findBuiltin(name);
  const Type &type = operands.front().type;
  Expr call{Op::CallBuiltin, builtin->shape == Builtin::ToScalar ? type.component() : type};
  call.location = operands.front().location;
  call.operands = std::move(operands);
  call.builtin = builtin;
  return call;
}

llvm::StringRef spellingOf(Op op) {
  static const char *const spellings[] = {
      "-",  "~", "+",  "-", "*",  "/",  "%",  "&", "|",  "^", "<<",
      ">>", "<", "<=", ">", ">=", "==", "!=", "!", "&&", "||"};
  if (op < Op::Negate || op > Op::Or)
    return {};
  return spellings[static_cast<int>(op) - static_cast<int>(Op::Negate)];
}

bool areEqual(const Expr &left, const Expr &right) {
  auto payload = [](const Expr &expr) {
    return std::tie(expr.op, expr.type, expr.integer, expr.real, expr.components, expr.variable,
                    expr.callee, expr.builtin, expr.text, expr.yieldsOld);
  };
  return payload(left) == payload(right) &&
         std::ranges::equal(left.operands, right.operands, areEqual);
}

Variable *rootOf(const Expr &expr) {
  if (expr.op == Op::Member || expr.op == Op::Swizzle || expr.op == Op::Index)
    return rootOf(expr[0]);
  return expr.op == Op::Variable ? expr.variable : nullptr;
}

} // namespace brookc::ir
