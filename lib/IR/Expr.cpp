#include "IR/Expr.h"

#include "IR/Module.h"

#include <algorithm>
#include <tuple>

namespace brookc::ir {

Expr makeInteger(std::int64_t value, Scalar scalar) {
  Expr literal{Op::Literal, scalar};
  const unsigned spare = 64 - literal.type.size() * 8;
  const std::uint64_t shifted = static_cast<std::uint64_t>(value) << spare;
  if (scalar == Scalar::Bool)
    literal.integer = value != 0;
  else if (literal.type.isSigned())
    literal.integer = static_cast<std::int64_t>(shifted) >> spare;
  else
    literal.integer = static_cast<std::int64_t>(shifted >> spare);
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

Expr makeMember(Expr record, unsigned field) {
  const Type type = record.type.record->fields[field].type.plain();
  Expr member = makeExpr(Op::Member, type, std::move(record));
  member.field = field;
  return member;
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

Expr makeBuiltin(std::string_view name, std::vector<Expr> operands) {
  const Builtin *builtin = findBuiltin(name);
  const Type &type = operands.front().type;
  Expr call{Op::CallBuiltin, builtin->shape == Builtin::ToScalar ? type.component() : type};
  call.location = operands.front().location;
  call.operands = std::move(operands);
  call.builtin = builtin;
  return call;
}

std::span<const OpInfo> allOps() {
  static constexpr OpInfo table[] = {
#define OP(enumerator, name, spelling, kind, attribute)                                            \
  {Op::enumerator, name, spelling, OpKind::kind, OpAttribute::attribute},
#include "IR/Ops.def"
  };
  return table;
}

bool areEqual(const Expr &left, const Expr &right) {
  auto payload = [](const Expr &expr) {
    return std::tie(expr.op, expr.type, expr.integer, expr.real, expr.field, expr.axis, expr.fault,
                    expr.components, expr.variable, expr.callee, expr.builtin, expr.text,
                    expr.yieldsOld);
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
