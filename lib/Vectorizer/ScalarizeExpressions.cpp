// The part of Scalarizer that takes expressions.

#include "Vectorizer/Scalarizer.h"

#include "Support/InternalError.h"
#include "Support/Text.h"
#include "Vectorizer/Arithmetic.h"

namespace brookc::vectorizer {

using ir::Expr;
using ir::Type;

namespace {

void append(Nodes &to, const Nodes &more) { to.insert(to.end(), more.begin(), more.end()); }

} // namespace

/// The rest are zeros.
Nodes Scalarizer::leadingScalars(const Expr &initializer) {
  if (initializer.op != Op::Aggregate)
    return initializer.op == Op::Zero ? Nodes() : evaluate(initializer);
  Nodes values;
  for (const Expr &operand : initializer.operands)
    append(values, evaluate(operand));
  return values;
}

/// A value that is no place is given one.
Place Scalarizer::placeOf(const Expr &expr) {
  if (expr.op == Op::Variable && expr.variable->role == ir::Role::Global &&
      !places.contains(expr.variable)) {
    const ir::Variable &global = *expr.variable;
    const Place place =
        storage.allocate(&global, global.type, leadingScalars(global.initializer.value()), false);
    return place.pointer.isReadOnly ? places[&global] = place : place;
  }
  if (expr.op == Op::Variable)
    return places.at(expr.variable);
  if (expr.op == Op::Member)
    return storage.member(placeOf(expr[0]), expr.field);
  if (expr.op == Op::Swizzle && expr.type.isScalar())
    return storage.component(placeOf(expr[0]), expr.components[0]);
  if (expr.op != Op::Index || !expr[0].type.isArray())
    return storage.allocate(&expr, expr.type, evaluate(expr));
  Place place = placeOf(expr[0]);
  for (const Expr &subscript : dropFirst(expr.operands))
    place = storage.element(std::move(place), scalar(subscript));
  return place;
}

Nodes Scalarizer::part(const Expr &expr) {
  if (expr.op == Op::Swizzle) {
    const Nodes whole = evaluate(expr[0]);
    Nodes values;
    for (const unsigned component : expr.components)
      values.push_back(whole[component]);
    return values;
  }
  if (expr.op == Op::Index && !expr[0].type.isArray()) {
    const Nodes whole = evaluate(expr[0]);
    Node *subscript = scalar(expr[1]), *value = whole.back();
    for (int component = static_cast<int>(whole.size()) - 2; component >= 0; --component)
      value = builder.select(builder.apply(Op::LessEqual, subscript, builder.integer(component)),
                             whole[component], value);
    return {value};
  }
  const std::size_t outer = builder.slots.size();
  const Nodes values = storage.read(placeOf(expr));
  builder.slots.resize(outer);
  return values;
}

Nodes Scalarizer::choose(Node *condition, const Type &type, const std::function<Nodes()> &then,
                         const std::function<Nodes()> &otherwise) {
  const Place result = storage.allocate(&type, type, {});
  const std::size_t outer = result.home == Place::Slots ? result.first : builder.slots.size();
  builder.branch(
      condition, [&] { storage.write(result, then()); },
      [&] { storage.write(result, otherwise()); });
  const Nodes values = storage.read(result);
  builder.slots.resize(outer);
  return values;
}

Nodes Scalarizer::perComponent(const Expr &expr,
                               const std::function<Node *(const Nodes &)> &compute) {
  std::vector<Nodes> components(expr.type.width);
  for (const Expr &operand : expr.operands) {
    const Nodes values = evaluate(operand);
    for (auto [component, value] : zip(components, values))
      component.push_back(value);
  }
  return builder.forEachComponent(components.size(), [&](std::size_t component) {
    return convert(builder, compute(components[component]), expr.type.scalar);
  });
}

Nodes Scalarizer::conversion(const Expr &expr) {
  Nodes values = evaluate(expr[0]);
  values.resize(expr.type.width, values.size() == 1 ? values[0] : builder.integer(0));
  return builder.forEachComponent(values.size(), [&](std::size_t component) {
    return convert(builder, values[component], expr.type.scalar);
  });
}

Nodes Scalarizer::logical(const Expr &expr) {
  const auto test = [&](Node *value) { return convert(builder, value, Scalar::Bool); };
  if (expr.op == Op::Not)
    return perComponent(expr, [&](const Nodes &values) { return builder.negate(test(values[0])); });
  const bool isAnd = expr.op == Op::And;
  if (expr.type.isVector())
    return perComponent(expr, [&](const Nodes &values) {
      Node *left = test(values[0]);
      return builder.apply(isAnd ? Op::BitAnd : Op::BitOr, left, test(values[1]));
    });
  const std::function<Nodes()> right = [&] { return evaluate(expr[1]); };
  const std::function<Nodes()> decided = [&] {
    return Nodes{builder.integer(!isAnd, Scalar::Bool)};
  };
  return choose(scalar(expr[0]), expr.type, isAnd ? right : decided, isAnd ? decided : right);
}

/// `operands` has the scalars of all the operands, each of which is a `type`.
Nodes Scalarizer::expand(const ir::Builtin &builtin, const Type &type, const Nodes &operands) {
  Definition &definition = definitions[{&builtin, type.scalar, type.width}];
  if (definition.parameters.empty()) {
    definition.parameters.resize(builtin.arity, {{}, type});
    std::vector<Expr> references;
    references.reserve(builtin.arity);
    for (ir::Variable &parameter : definition.parameters)
      references.push_back(makeReference(parameter));
    definition.value = expandBuiltin(builtin, references, entry.contract);
  }
  const std::size_t outer = builder.slots.size();
  for (auto [index, parameter] : enumerate(definition.parameters))
    places[&parameter] = {Place::Slots, type, static_cast<unsigned>(outer) + index * type.width};
  append(builder.slots, operands);
  const Nodes result = evaluate(definition.value);
  builder.slots.resize(outer);
  return result;
}

Nodes Scalarizer::builtin(const Expr &call) {
  const ir::Builtin &builtin = *call.builtin;
  if (!builtin.takesWholeVectors())
    return perComponent(call, [&](const Nodes &operands) {
      return builtin.define ? expand(builtin, call.type.component(), operands).front()
                            : callLibrary(builder, builtin, operands);
    });
  Nodes operands;
  for (const Expr &operand : call.operands)
    append(operands, evaluate(operand));
  return expand(builtin, call[0].type, operands);
}

Nodes Scalarizer::evaluate(const Expr &expr) {
  const auto lane = [&] { return builder.value({Kind::Lane, Scalar::Int}); };
  switch (expr.op) {
  case Op::Literal:
    return {builder.literal(expr)};
  case Op::Zero:
  case Op::Aggregate: {
    const Nodes leading = leadingScalars(expr);
    Nodes values = storage.zeros(expr.type);
    std::ranges::copy(leading, values.begin());
    return values;
  }
  case Op::Variable:
  case Op::Member:
  case Op::Swizzle:
  case Op::Index:
    return part(expr);
  case Op::Construct: {
    Nodes values;
    for (const Expr &operand : expr.operands)
      append(values, evaluate(operand));
    return values;
  }
  case Op::Convert:
    return conversion(expr);
  case Op::Bitcast:
    return perComponent(
        expr, [&](const Nodes &values) { return builder.bitcast(values[0], expr.type.scalar); });
  case Op::Select:
    if (expr[0].type.isVector())
      return perComponent(expr, [&](const Nodes &values) {
        return builder.select(convert(builder, values[0], Scalar::Bool), values[1], values[2]);
      });
    return choose(
        scalar(expr[0]), expr.type, [&] { return evaluate(expr[1]); },
        [&] { return evaluate(expr[2]); });
  case Op::Not:
  case Op::And:
  case Op::Or:
    return logical(expr);
  case Op::CallBuiltin:
    return builtin(expr);
  case Op::Call:
    return inlineCall(expr);
  case Op::Assign: {
    const Nodes values = evaluate(expr[1]);
    storage.write(placeOf(expr[0]), values);
    return values;
  }
  case Op::Comma: {
    Nodes last;
    for (const Expr &operand : expr.operands)
      last = evaluate(operand);
    return last;
  }
  case Op::When:
    builder.branch(scalar(expr[0]), [&] {
      for (const Expr &effect : dropFirst(expr.operands))
        evaluate(effect);
    });
    return {};
  case Op::Barrier:
    builder.effect({Kind::Barrier});
    return {};
  case Op::Extent:
    return {places.at(expr.variable).extents[expr.axis]};
  case Op::ThreadIndex:
    return {lane()};
  case Op::GroupExtent:
    return {builder.value({Kind::LaneCount, Scalar::Int})};
  case Op::InstanceInGroup: {
    Node *first =
        builder.value({.kind = Kind::Argument, .type = Scalar::Int, .text = "brk->inGroup"});
    Nodes values = storage.zeros(expr.type);
    values[0] = entry.isScalar ? first : builder.apply(Op::Add, first, lane());
    return values;
  }
  default:
    if (spellingOf(expr.op).empty())
      throw InternalError(
          format("internal error: '{}' cannot be vectorised", infoOf(expr.op).name));
    return perComponent(expr,
                        [&](const Nodes &operands) { return operate(builder, expr.op, operands); });
  }
}

} // namespace brookc::vectorizer
