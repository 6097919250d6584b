#include "Transforms/EffectOrder.h"

#include "IR/Effects.h"
#include "IR/Places.h"

namespace brookc::transforms {

using namespace ir;

namespace {

bool isPart(const Expr &expr) {
  return expr.op == Op::Member || expr.op == Op::Swizzle || expr.op == Op::Index;
}

bool isTemporary(const Expr &expr) {
  return expr.op == Op::Variable && expr.variable->role == Role::Temporary;
}

/// Whether no later effect can change the value.
bool isInvariant(const Expr &expr) {
  if (expr.op == Op::Variable)
    return expr.variable->isConst ||
           isOneOf(expr.variable->role, {Role::Temporary, Role::Position, Role::Global});
  return expr.op == Op::Literal || expr.op == Op::Zero;
}

/// Clang refuses brackets more than 256 deep, and one node may be printed with several.
constexpr unsigned deepestExpression = 64;

bool isDeeperThan(const Expr &expr, unsigned depth) {
  return depth == 0 || std::ranges::any_of(expr.operands, [&](const Expr &operand) {
           return isDeeperThan(operand, depth - 1);
         });
}

void replaceOldValue(Expr &expr, const Expr &target) {
  if (expr.op == Op::OldValue)
    expr = target;
  else if (expr.op != Op::Assign || isTemporary(expr[0]))
    for (Expr &operand : expr.operands)
      replaceOldValue(operand, target);
}

void appendWhen(Expr condition, EffectOrder::Steps guarded, EffectOrder::Steps &steps) {
  if (guarded.empty())
    return;
  guarded.insert(guarded.begin(), std::move(condition));
  steps.push_back({Op::When, {}, std::move(guarded)});
}

} // namespace

bool EffectOrder::hasEffects(const Function &function) {
  const auto [known, isNew] = effectsOfCalls.try_emplace(&function);
  if (isNew)
    known->second = ir::hasEffects(function);
  return known->second;
}

bool EffectOrder::changesVariables(const Expr &expr) {
  if ((expr.op == Op::Assign && !isTemporary(expr[0])) || expr.op == Op::Barrier ||
      isAtomic(expr.op) || (expr.op == Op::Call && hasEffects(*expr.callee)))
    return true;
  return std::ranges::any_of(expr.operands,
                             [&](const Expr &operand) { return changesVariables(operand); });
}

/// Evaluates `value` now, for use later.
Expr EffectOrder::spill(Expr value, Steps &steps) {
  if (isInvariant(value))
    return value;
  Expr temporary = module.addTemporary(value.type);
  steps.push_back(makeAssign(temporary, std::move(value)));
  return temporary;
}

/// Evaluates the subscripts of `place` now, so that it names the same object later.
void EffectOrder::pin(Expr &place, Steps &steps) {
  if (place.op == Op::Aggregate) {
    for (Expr &item : place.operands)
      item.type.isArray() ? pin(item, steps) : void(item = spill(std::move(item), steps));
  } else if (isPart(place)) {
    pin(place[0], steps);
    for (Expr &subscript : dropFirst(place.operands))
      subscript = spill(std::move(subscript), steps);
  }
}

/// A subscript of a target is used twice: to test the range, and to store.
void EffectOrder::nameSubscripts(Expr &target, Steps &steps) {
  for (Expr *part = &target; isPart(*part); part = &(*part)[0])
    for (Expr &subscript : dropFirst(part->operands))
      if (subscript.op != Op::Variable)
        subscript = spill(std::move(subscript), steps);
}

void EffectOrder::orderOperands(Expr &expr, Steps &steps, bool isPlace) {
  std::size_t lastChange = 0;
  for (std::size_t index = 1; index < expr.operands.size(); ++index)
    if (changesVariables(expr[index]))
      lastChange = index;

  for (auto [index, operand] : enumerate(expr.operands)) {
    const bool isByReference =
        (isPlace && index == 0) || (expr.callee && expr.callee->parameters[index]->isByReference());
    if (isByReference && isPart(operand) && rootOf(operand))
      orderOperands(operand, steps, /*isPlace=*/true);
    else
      operand = value(std::move(operand), steps);

    if (index < lastChange && (isByReference || operand.type.isArray()))
      pin(operand, steps);
    else if (index < lastChange)
      operand = spill(std::move(operand), steps);
  }
}

void EffectOrder::store(Expr place, Expr value, Steps &steps) {
  if (place.type.isArray()) {
    const Type row = place.type.subscripted(1);
    for (unsigned index = 0; index < value.operands.size(); ++index)
      store(makeExpr(Op::Index, row, place, makeInteger(index)), std::move(value[index]), steps);
  } else if (place.op == Op::Swizzle && place.type.isVector()) {
    pin(place, steps);
    value = spill(std::move(value), steps);
    for (unsigned component = 0; component < place.type.width; ++component)
      store(makeComponent(place, component), makeComponent(value, component), steps);
  } else if (place.op == Op::Swizzle && place[0].op == Op::Swizzle) {
    store(makeComponent(place[0], place.components[0]), std::move(value), steps);
  } else {
    nameSubscripts(place, steps);
    if (place.op == Op::Index && place[0].type.isVector()) {
      pin(place, steps);
      value = spill(std::move(value), steps);
    }
    steps.push_back(makeAssign(std::move(place), std::move(value)));
  }
}

Expr EffectOrder::assign(Expr expr, Steps &steps, bool isUsed) {
  Expr target = std::move(expr[0]);
  orderOperands(target, steps, /*isPlace=*/true);
  if (changesVariables(expr[1]))
    pin(target, steps);
  if (!isTemporary(target))
    replaceOldValue(expr[1], target);

  const bool isVariable = target.op == Op::Variable;
  Expr result = isUsed && expr.yieldsOld ? spill(target, steps) : target;
  Expr stored =
      isVariable ? initializer(std::move(expr[1]), steps) : value(std::move(expr[1]), steps);
  if (isUsed && !expr.yieldsOld && !isVariable)
    result = stored = spill(std::move(stored), steps);
  store(std::move(target), std::move(stored), steps);
  return result;
}

Expr EffectOrder::call(Expr expr, Steps &steps, bool isUsed) {
  orderOperands(expr, steps);
  // A call that is given a gather stands alone, where it can be inlined even under a condition.
  if (!hasEffects(*expr.callee) && std::ranges::none_of(expr.operands, isStreamView))
    return expr;

  if (isUsed && !expr.type.isVoid())
    return spill(std::move(expr), steps);
  steps.push_back(std::move(expr));
  return {};
}

Expr EffectOrder::atomic(Expr expr, Steps &steps, bool isUsed) {
  orderOperands(expr, steps, /*isPlace=*/true);
  nameSubscripts(expr[0], steps);
  if (isUsed)
    return spill(std::move(expr), steps);
  steps.emplace_back(std::move(expr)).type = {};
  return {};
}

/// A scalar &&, || or ?:, of which only the arms that C would evaluate may have their effects.
Expr EffectOrder::conditional(Expr expr, Steps &steps) {
  expr[0] = value(std::move(expr[0]), steps);
  Steps arms[2];
  for (std::size_t arm = 1; arm < expr.operands.size(); ++arm)
    expr[arm] = value(std::move(expr[arm]), arms[arm - 1]);
  if (arms[0].empty() && arms[1].empty())
    return expr;

  const Expr condition = spill(std::move(expr[0]), steps);
  const Expr opposite = makeExpr(Op::Not, Scalar::Bool, condition);
  Expr result;
  if (!expr.type.isVoid()) {
    result = module.addTemporary(expr.type);
    if (expr.op != Op::Select)
      steps.push_back(makeAssign(result, condition));
    for (std::size_t arm = 1; arm < expr.operands.size(); ++arm)
      arms[arm - 1].push_back(makeAssign(result, std::move(expr[arm])));
  }
  appendWhen(expr.op == Op::Or ? opposite : condition, std::move(arms[0]), steps);
  appendWhen(opposite, std::move(arms[1]), steps);
  return result;
}

Expr EffectOrder::value(Expr expr, Steps &steps) {
  if (isAtomic(expr.op))
    return atomic(std::move(expr), steps, /*isUsed=*/true);
  switch (expr.op) {
  case Op::Assign:
    return assign(std::move(expr), steps, /*isUsed=*/true);
  case Op::Call:
    return call(std::move(expr), steps, /*isUsed=*/true);
  case Op::Comma:
    for (Expr &operand : dropLast(expr.operands))
      effects(std::move(operand), steps);
    return value(std::move(expr.operands.back()), steps);
  case Op::When: {
    Expr condition = value(std::move(expr[0]), steps);
    Steps guarded;
    for (Expr &operand : dropFirst(expr.operands))
      effects(std::move(operand), guarded);
    appendWhen(std::move(condition), std::move(guarded), steps);
    return {};
  }
  case Op::Printf:
  case Op::Fault:
  case Op::Push:
  case Op::Barrier: {
    orderOperands(expr, steps);
    Expr result{Op::Zero, expr.type};
    steps.push_back(std::move(expr));
    return result;
  }
  case Op::And:
  case Op::Or:
  case Op::Select:
    if (expr[0].type == Scalar::Bool)
      return conditional(std::move(expr), steps);
    break;
  default:
    break;
  }
  orderOperands(expr, steps);
  // C cannot subscript an array inside a value that has no address.
  if (expr.op == Op::Member && expr.type.isArray() && !rootOf(expr))
    expr[0] = spill(std::move(expr[0]), steps);
  // A vector among the parts of another is printed once for each of its components.
  if (expr.op == Op::Construct)
    for (Expr &part : expr.operands)
      if (part.type.isVector() && !isCheapToRepeat(part))
        part = spill(std::move(part), steps);
  if (expr.type.isNumeric() && isDeeperThan(expr, deepestExpression))
    return spill(std::move(expr), steps);
  return expr;
}

Expr EffectOrder::initializer(Expr expr, Steps &steps) {
  const bool isCall = expr.op == Op::Call;
  Expr result = value(std::move(expr), steps);
  if (!isCall || !isTemporary(result) || steps.back().op != Op::Assign ||
      steps.back()[0].variable != result.variable)
    return result;
  result = std::move(steps.back()[1]);
  steps.pop_back();
  return result;
}

void EffectOrder::effects(Expr expr, Steps &steps) {
  if (expr.op == Op::Assign) {
    assign(std::move(expr), steps, /*isUsed=*/false);
  } else if (expr.op == Op::Call) {
    call(std::move(expr), steps, /*isUsed=*/false);
  } else if (isAtomic(expr.op)) {
    atomic(std::move(expr), steps, /*isUsed=*/false);
  } else if (expr.op == Op::Comma) {
    for (Expr &operand : expr.operands)
      effects(std::move(operand), steps);
  } else {
    value(std::move(expr), steps);
  }
}

} // namespace brookc::transforms
