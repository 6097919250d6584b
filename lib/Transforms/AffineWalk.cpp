#include "Transforms/AffineWalk.h"

#include "IR/Effects.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace brookc::transforms {

using namespace ir;

std::int64_t Affine::low() const {
  std::int64_t sum = constant;
  for (const Term &term : terms)
    sum += term.factor * (term.factor > 0 ? term.low : term.high);
  return sum;
}

std::int64_t Affine::high() const {
  std::int64_t sum = constant;
  for (const Term &term : terms)
    sum += term.factor * (term.factor > 0 ? term.high : term.low);
  return sum;
}

namespace {

using Value = std::optional<Affine>;

bool isSmall(std::int64_t number) { return number >= -Affine::limit && number <= Affine::limit; }

Value add(Value sum, const Value &other) {
  if (!sum || !other || (sum->axis && other->axis))
    return std::nullopt;
  sum->constant += other->constant;
  sum->axis = sum->axis ? sum->axis : other->axis;
  sum->passedThroughFloat |= other->passedThroughFloat;
  sum->terms.append(other->terms);
  return sum;
}

Value scale(Value value, std::int64_t factor) {
  if (!value || (value->axis && factor != 1))
    return std::nullopt;
  value->constant *= factor;
  for (Affine::Term &term : value->terms)
    term.factor *= factor;
  return value;
}

Value multiply(const Value &left, const Value &right) {
  if (left && left->isConstant())
    return scale(right, left->constant);
  return right && right->isConstant() ? scale(left, right->constant) : std::nullopt;
}

/// Whether a scalar of `type` holds every value of `value` exactly.
bool fits(const Affine &value, const Type &type) {
  const auto isSmallTerm = [](const Affine::Term &term) { return isSmall(term.factor); };
  return type.scalar >= Scalar::Int && value.terms.size() <= 8 && isSmall(value.constant) &&
         llvm::all_of(value.terms, isSmallTerm) && isSmall(value.low()) && isSmall(value.high()) &&
         (type.isSigned() || value.low() >= 0);
}

/// The `i = i + 1` that ends each round: the step, or else the last statement.
const Expr *incrementOf(const Stmt &loop) {
  const std::vector<Stmt> &body = loop.body[0].body;
  const Expr *last = nullptr;
  if (loop.step)
    last = &*loop.step;
  else if (!body.empty() && body.back().kind == StmtKind::Evaluate)
    last = &*body.back().value;
  if (!last || last->op != Op::Assign || (*last)[0].op != Op::Variable || !last->type.isScalar())
    return nullptr;
  const Expr &sum = (*last)[1];
  const bool steps = (sum.op == Op::Add || sum.op == Op::Subtract) && areEqual(sum[0], (*last)[0]);
  return steps ? last : nullptr;
}

std::optional<LoopEnd> asLoopEnd(const Expr &bound) {
  if (bound.op == Op::Convert && bound[0].type.isScalar())
    return bound.type.scalar >= Scalar::Int ? asLoopEnd(bound[0]) : std::nullopt;
  const bool isComponent = bound.op == Op::Swizzle;
  const Expr &whole = isComponent ? bound[0] : bound;
  if (whole.op != Op::Variable || whole.variable->role != Role::Constant)
    return std::nullopt;
  return LoopEnd{whole.variable, isComponent ? bound.components[0] : 0U};
}

/// Whether another name can change the variable.
bool mayBeAliased(const Variable &variable) {
  return variable.isByReference() || variable.role == Role::Shared;
}

} // namespace

Value AffineWalk::read(const Variable &variable, unsigned component) const {
  if (variable.role == Role::Position)
    return isInterior ? Value(Affine{.axis = component}) : std::nullopt;
  if (variable.initializer)
    return evaluate(*variable.initializer, component);
  const auto known = state.find(&variable);
  return known == state.end() ? std::nullopt : known->second[component];
}

Value AffineWalk::compute(const Expr &expr, unsigned component) const {
  const auto operand = [&](unsigned index) { return evaluate(expr[index], component); };
  switch (expr.op) {
  case Op::Zero:
    return Affine{};
  case Op::Literal:
    if (!expr.type.isReal())
      return Affine{expr.integer};
    if (expr.real != std::floor(expr.real) || std::abs(expr.real) > Affine::limit)
      return std::nullopt;
    return Affine{static_cast<std::int64_t>(expr.real)};
  case Op::Variable:
    return read(*expr.variable, component);
  case Op::Swizzle:
    return evaluate(expr[0], expr.components[component]);
  case Op::Construct:
    for (const Expr &part : expr.operands) {
      if (component < part.type.width)
        return evaluate(part, component);
      component -= part.type.width;
    }
    return std::nullopt;
  case Op::Convert:
    if (expr[0].type.isScalar())
      return evaluate(expr[0]);
    return component < expr[0].type.width ? operand(0) : Affine{};
  case Op::Negate:
    return scale(operand(0), -1);
  case Op::Add:
    return add(operand(0), operand(1));
  case Op::Subtract:
    return add(operand(0), scale(operand(1), -1));
  case Op::Multiply:
    return multiply(operand(0), operand(1));
  case Op::CallBuiltin:
    if (expr.builtin->name == "fma")
      return add(multiply(operand(0), operand(1)), operand(2));
    if (llvm::is_contained({"floor", "round", "__floor_index"}, expr.builtin->name))
      return operand(0);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

Value AffineWalk::evaluate(const Expr &expr, unsigned component) const {
  Value value = expr.type.isNumeric() ? compute(expr, component) : std::nullopt;
  if (!value || !fits(*value, expr.type))
    return std::nullopt;
  value->passedThroughFloat |= value->axis && expr.type.isReal();
  return value;
}

void AffineWalk::forget(const Variable *variable) {
  state.erase(variable);
  const auto counts = [&](const Affine::Term &term) { return term.counter == variable; };
  for (auto &[holder, components] : state)
    for (Value &value : components)
      if (value && llvm::any_of(value->terms, counts))
        value.reset();
}

void AffineWalk::assign(const Expr &target, const Expr &value) {
  const Variable *variable = rootOf(target);
  if (!variable->type.isNumeric() || mayBeAliased(*variable))
    return;
  Components components;
  if (target.op == Op::Variable) {
    for (unsigned component = 0; component < target.type.width; ++component)
      components[component] = evaluate(value, component);
  } else if (target.op == Op::Swizzle) {
    components = state.lookup(variable);
    components[target.components[0]] = evaluate(value);
  }
  // The new value of a counter cannot be told in terms of its old one.
  for (Value &component : components)
    if (component && llvm::any_of(component->terms, [&](const Affine::Term &term) {
          return term.counter == variable;
        }))
      component.reset();
  if (state.contains(variable))
    forget(variable);
  if (llvm::any_of(components, [](const Value &component) { return component.has_value(); }))
    state[variable] = components;
}

void AffineWalk::visit(Expr &expr, const Visitor &visitor) {
  const bool isPlainAssign = expr.op == Op::Assign && expr[1].op != Op::Call;
  VariableSet written;
  if (!isPlainAssign)
    collectWrites(expr, written);
  for (const Variable *variable : written)
    forget(variable);
  forEachNode(expr, [&](Expr &node) {
    if (node.op == Op::Index)
      visitor.index(node);
  });
  if (isPlainAssign)
    assign(expr[0], expr[1]);
}

/// `start` is the value of the loop's stepped variable before the first round.
std::optional<Affine::Term> AffineWalk::counterOf(const Stmt &loop, const Affine &start) const {
  const Expr &increment = *incrementOf(loop);
  const Expr &test = *loop.value;
  if (!isComparison(test.op) || !areEqual(test[0], increment[0]))
    return std::nullopt;
  const Value bound = evaluate(test[1]);
  const Value step = scale(evaluate(increment[1][1]), increment[1].op == Op::Add ? 1 : -1);
  if ((bound && bound->axis) || start.axis || !step || !step->isConstant())
    return std::nullopt;

  Variable *counter = increment[0].variable;
  for (const Stmt &stmt : loop.body[0].body)
    if ((!stmt.value || &*stmt.value != &increment) && writesIn(stmt).contains(counter))
      return std::nullopt;
  if (!bound) {
    const auto end = isInterior ? asLoopEnd(test[1]) : std::nullopt;
    if (!end || test.op != Op::Less || step->constant != 1 || !start.isConstant())
      return std::nullopt;
    return Affine::Term{counter, 1, start.constant, LoopEnd::most - 1, 1, end};
  }
  if (step->constant > 0 && (test.op == Op::Less || test.op == Op::LessEqual))
    return Affine::Term{counter, 1, start.low(), bound->high() - (test.op == Op::Less),
                        step->constant};
  if (step->constant < 0 && counter->type.isSigned() &&
      (test.op == Op::Greater || test.op == Op::GreaterEqual))
    return Affine::Term{counter, 1, bound->low() + (test.op == Op::Greater), start.high(),
                        step->constant};
  return std::nullopt;
}

/// Also takes a switch: in both, a statement can be reached from several places.
void AffineWalk::walkLoop(Stmt &loop, const Visitor &visitor) {
  const Expr *increment = loop.kind == StmtKind::Loop && loop.value ? incrementOf(loop) : nullptr;
  const Value start = increment ? evaluate((*increment)[0]) : std::nullopt;
  for (const Variable *variable : writesIn(loop))
    forget(variable);
  if (loop.value)
    visit(*loop.value, visitor);
  if (loop.step)
    visit(*loop.step, visitor);
  for (const Variable *variable : writesIn(loop))
    forget(variable);

  const State outside = state;
  auto counter = start ? counterOf(loop, *start) : std::nullopt;
  if (counter && counter->low <= counter->high) {
    if (start->isConstant())
      counter->first = start->constant;
    state[counter->counter][0] = Affine{.terms = {*counter}};
    visitor.countedLoop(loop, *counter);
  }
  depth += loop.kind != StmtKind::Switch;
  for (Stmt &inner : loop.body) {
    walk(inner, visitor);
    state = outside;
  }
  depth -= loop.kind != StmtKind::Switch;
}

void AffineWalk::walk(Stmt &stmt, const Visitor &visitor) {
  if (llvm::is_contained({StmtKind::Loop, StmtKind::DoWhile, StmtKind::Switch}, stmt.kind))
    return walkLoop(stmt, visitor);
  if (stmt.value)
    visit(*stmt.value, visitor);

  if (stmt.kind == StmtKind::Declare) {
    assign(makeReference(*stmt.variable), stmt.value.value_or(Expr{Op::Zero, stmt.variable->type}));
  } else if (stmt.kind == StmtKind::If) {
    State other = state;
    walk(stmt.body[0], visitor);
    std::swap(state, other);
    if (stmt.body.size() == 2)
      walk(stmt.body[1], visitor);
    for (auto &[variable, components] : state)
      for (auto [mine, theirs] : llvm::zip(components, other.lookup(variable)))
        if (mine != theirs)
          mine.reset();
  } else {
    for (Stmt &inner : stmt.body)
      walk(inner, visitor);
  }
}

} // namespace brookc::transforms
