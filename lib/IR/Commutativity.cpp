#include "IR/Commutativity.h"

namespace brookc::ir {
namespace {

/// Skips the conversions that widen small integers for arithmetic, and narrow its result.
const Expr &withoutPromotion(const Expr &expr) {
  const bool promotes = expr.op == Op::Convert && expr.type.isInteger() &&
                        expr[0].type.isInteger() && expr.type.width == expr[0].type.width &&
                        std::max(expr.type.scalar, expr[0].type.scalar) == Scalar::Int &&
                        std::min(expr.type.scalar, expr[0].type.scalar) > Scalar::Bool;
  return promotes ? expr[0] : expr; // NOLINT(*-return-const-ref-from-parameter)
}

/// Matches what is assigned to one part of the accumulator.
class Matcher {
public:
  Matcher(const Expr &target, Variable &input) : target(target), source(target) {
    Expr *root = &source;
    while (root->op == Op::Member || root->op == Op::Swizzle)
      root = &(*root)[0];
    root->variable = &input;
  }

  bool isCombination(const Expr &value) const {
    const Expr &expr = withoutPromotion(value);
    switch (expr.op) {
    case Op::CallBuiltin:
      return isOneOf(expr.builtin->name, {"min", "max", "fmin", "fmax"}) &&
             areBoth(expr[0], expr[1]);
    case Op::Select:
      return isOrdering(expr[0]) && areBoth(expr[1], expr[2]);
    default:
      return isOneOf(expr.op, {Op::Add, Op::Multiply, Op::BitAnd, Op::BitOr, Op::BitXor}) &&
             areBoth(expr[0], expr[1]);
    }
  }

  bool isOrdering(const Expr &test) const {
    return kindOf(test.op) == OpKind::Ordering && areBoth(test[0], test[1]);
  }

private:
  bool is(const Expr &expr, const Expr &place) const {
    const Expr &bare = expr.type.size() > place.type.size() ? withoutPromotion(expr) : expr;
    return areEqual(bare.op == Op::OldValue ? target : bare, place);
  }

  bool areBoth(const Expr &left, const Expr &right) const {
    return (is(left, target) && is(right, source)) || (is(left, source) && is(right, target));
  }

  const Expr &target;
  Expr source;
};

/// The assignment that is all that `stmt` does.
const Expr *soleAssignment(const Stmt &stmt) {
  if (stmt.kind == StmtKind::Block)
    return stmt.body.size() == 1 ? soleAssignment(stmt.body[0]) : nullptr;
  return stmt.kind == StmtKind::Evaluate && stmt.value->op == Op::Assign ? &*stmt.value : nullptr;
}

/// Appends the components of `place`. Fails on an array, whose elements are not followed.
bool appendScalars(const Expr &place, std::vector<Expr> &scalars) {
  if (place.type.isArray() || place.op == Op::Index)
    return false;
  if (!place.type.isStruct()) {
    for (unsigned component = 0; component < place.type.width; ++component)
      scalars.push_back(makeComponent(place, component));
    return true;
  }
  for (auto [number, field] : enumerate(place.type.record->fields)) {
    Expr member = makeExpr(Op::Member, field.type.plain(), place);
    member.field = number;
    if (!appendScalars(member, scalars))
      return false;
  }
  return true;
}

} // namespace

bool isCommutative(const Function &reduction) {
  const auto parameter = [&](Role role) {
    return *std::ranges::find_if(reduction.parameters,
                                 [&](auto *one) { return one->role == role; });
  };
  Variable &input = *parameter(Role::Input);
  Variable &accumulator = *parameter(Role::Reduce);

  std::vector<Expr> combined;
  for (const Stmt &stmt : reduction.body.body) {
    const bool isIf = stmt.kind == StmtKind::If;
    const Expr *assign = soleAssignment(isIf ? stmt.body[0] : stmt);
    if (!assign || rootOf((*assign)[0]) != &accumulator || !appendScalars((*assign)[0], combined))
      return false;
    const Matcher matcher((*assign)[0], input);
    if (!isIf && !matcher.isCombination((*assign)[1]))
      return false;
    if (!isIf)
      continue;
    // `if (a < r) r = a;`, or with an else that assigns the other operand.
    const Expr *other = stmt.body.size() == 2 ? soleAssignment(stmt.body[1]) : nullptr;
    const Expr &otherValue = other ? (*other)[1] : (*assign)[0];
    if ((stmt.body.size() == 2 && (!other || !areEqual((*other)[0], (*assign)[0]))) ||
        !matcher.isCombination(
            makeExpr(Op::Select, assign->type, *stmt.value, (*assign)[1], otherValue)))
      return false;
  }

  // A component that is left alone keeps the first operand's value, which depends on the order.
  std::vector<Expr> all;
  return appendScalars(makeReference(accumulator), all) &&
         std::ranges::is_permutation(combined, all, areEqual);
}

} // namespace brookc::ir
