// The part of Scalarizer that takes statements and calls.

#include "Vectorizer/Scalarizer.h"

#include "Transforms/Fuse.h"
#include "Vectorizer/Phases.h"

namespace brookc::vectorizer {

using ir::Expr;
using ir::Role;
using ir::Stmt;
using ir::StmtKind;
using ir::Variable;

namespace {

/// Inlining may grow a kernel to this many nodes, or by this factor.
constexpr std::size_t leastBudget = 100'000, mostGrowth = 16;

bool holdsArray(const ir::Type &type) {
  return type.isArray() ||
         (type.record && std::ranges::any_of(type.record->fields, holdsArray, &ir::Field::type));
}

} // namespace

Program scalarize(const Entry &entry) {
  std::size_t length = 0;
  for (const ir::Function *function : reachableFrom(const_cast<ir::Function &>(entry.function)))
    length += countNodes(function->body);

  for (Storage::Indexed indexed;;) {
    const std::size_t known = indexed.size();
    Program program;
    Builder builder(program, std::max(leastBudget, mostGrowth * length));
    Storage storage(builder, indexed);
    Scalarizer(entry, builder, storage).run();
    if (indexed.size() == known) {
      builder.finish();
      program.frameScalars = storage.frameScalars();
      return program;
    }
  }
}

void Scalarizer::run() {
  for (auto [parameter, source] : zip(entry.function.parameters, entry.arguments))
    bindArgument(*parameter, source);
  activation.function = &entry.function;
  execute(entry.function.body);
}

void Scalarizer::bindArgument(const Variable &parameter, const std::string &source) {
  const bool isPointer = parameter.type.isArray();
  Node *argument = builder.value({.kind = Kind::Argument,
                                  .type = isPointer ? Scalar::Void : parameter.type.scalar,
                                  .text = source});
  if (parameter.home == Role::Shared && transforms::roundsWhenStored(parameter.type))
    throw Obstacle("shares a struct that has a fixed-point member");
  places[&parameter] = isPointer ? Place{.home = Place::Memory,
                                         .type = parameter.type,
                                         .pointer = {{argument}, 0, parameter.isConst}}
                                 : storage.allocate(&parameter, parameter.type, {argument});
}

const ir::VariableSet &Scalarizer::writesIn(const Stmt &stmt) {
  const auto [known, isNew] = writes.try_emplace(&stmt);
  return isNew ? known->second = ir::writesIn(stmt) : known->second;
}

bool Scalarizer::isWritten(const ir::Function &function, const Variable &variable) {
  return writesIn(function.body).contains(&variable);
}

Place Scalarizer::declareStream(const Variable &variable, const Expr &view) {
  Place place = placeOf(view[0]);
  place.type = variable.type;
  place.pointer.isReadOnly = variable.role == Role::Gather;
  const std::size_t rank = variable.type.extents.size();
  Node *size =
      builder.integer(static_cast<std::int64_t>(variable.type.element().size()), Scalar::Long);
  place.strides = {size};
  for (const Expr &extent : dropFirst(view.operands).first(rank))
    place.extents.push_back(scalar(extent));
  for (const Expr &stride : dropFirst(view.operands, 1 + rank))
    place.strides.push_back(builder.apply(Op::Multiply, scalar(stride), size));
  return place;
}

void Scalarizer::declare(const Variable &variable, const Expr *value) {
  if (value && value->op == Op::View) {
    places[&variable] = declareStream(variable, *value);
    return;
  }
  Nodes values = value ? leadingScalars(*value) : Nodes();
  if (variable.isStored)
    values = storage.roundAsStored(variable.type, std::move(values));
  places[&variable] =
      storage.allocate(&variable, variable.type, values,
                       !holdsArray(variable.type) || isWritten(*activation.function, variable));
}

void Scalarizer::executeAll(std::span<const Stmt> statements) {
  const std::size_t outer = builder.slots.size();
  for (const Stmt &stmt : statements)
    if (builder.isReachable)
      execute(stmt);
  builder.slots.resize(outer);
}

void Scalarizer::breakable(const Builder::Body &body) {
  builder.block([&](Builder::Label &end) {
    Builder::Label *outer = std::exchange(activation.breakTo, &end);
    body();
    activation.breakTo = outer;
  });
}

void Scalarizer::executeRound(const Stmt &loop) {
  builder.spend();
  const auto test = [&] {
    if (loop.value && builder.isReachable)
      builder.branch(scalar(*loop.value), {}, [&] { builder.jump(*activation.breakTo); });
  };
  if (loop.kind == StmtKind::Loop)
    test();
  if (builder.isReachable)
    builder.block([&](Builder::Label &end) {
      Builder::Label *outer = std::exchange(activation.continueTo, &end);
      execute(loop.body[0]);
      activation.continueTo = outer;
    });
  if (loop.step && builder.isReachable)
    evaluate(*loop.step);
  if (loop.kind == StmtKind::DoWhile)
    test();
}

void Scalarizer::executeLoop(const Stmt &loop) {
  // Its test is `counter < literal`, which fails in the end.
  while (loop.unroll == ir::Unroll::Whole && builder.isReachable)
    executeRound(loop);
  if (!builder.isReachable)
    return;

  ir::VariableSet outer = writesIn(loop);
  forEachStmt(loop, [&](const Stmt &inner) { outer.erase(inner.variable); });
  std::set<unsigned> carried;
  for (const Variable *variable : outer)
    if (const Place &place = places.at(variable); place.home == Place::Slots)
      for (std::size_t index = storage.countScalars(place.type); index-- > 0;)
        carried.insert(place.first + index);
  builder.loop({carried.begin(), carried.end()}, [&] { executeRound(loop); });
}

/// Each run of statements is guarded by "its label matches, or the run before fell through".
void Scalarizer::executeSwitch(const Stmt &choice) {
  Node *const no = builder.integer(false, Scalar::Bool), *value = scalar(*choice.value);
  const auto matches = [&](const Expr &label) {
    return builder.apply(Op::Equal, value, scalar(label));
  };
  Node *hasLabel = no;
  for (const Stmt &stmt : choice.body)
    if (stmt.kind == StmtKind::Case && stmt.value)
      hasLabel = builder.apply(Op::BitOr, hasLabel, matches(*stmt.value));

  Node *runs = no;
  for (auto next = choice.body.begin(); next != choice.body.end() && builder.isReachable;) {
    for (; next != choice.body.end() && next->kind == StmtKind::Case; ++next)
      runs = builder.apply(Op::BitOr, runs,
                           next->value ? matches(*next->value) : builder.negate(hasLabel));
    const auto first = next;
    next = std::ranges::find(first, choice.body.end(), StmtKind::Case, &Stmt::kind);
    bool fallsThrough = false;
    builder.branch(runs, [&] {
      executeAll({first, next});
      fallsThrough = builder.isReachable;
    });
    runs = fallsThrough ? runs : no;
  }
}

void Scalarizer::execute(const Stmt &stmt) {
  const Expr *value = stmt.value ? &*stmt.value : nullptr;
  switch (stmt.kind) {
  case StmtKind::Block:
    return executeAll(stmt.body);
  case StmtKind::Declare:
    return declare(*stmt.variable, value);
  case StmtKind::Evaluate: {
    const std::size_t outer = builder.slots.size();
    evaluate(*value);
    return builder.slots.resize(outer);
  }
  case StmtKind::If:
    return builder.branch(
        scalar(*value), [&] { execute(stmt.body[0]); }, [&] { executeAll(dropFirst(stmt.body)); });
  case StmtKind::Loop:
  case StmtKind::DoWhile:
    return breakable([&] { executeLoop(stmt); });
  case StmtKind::Switch:
    return breakable([&] { executeSwitch(stmt); });
  case StmtKind::Break:
    return builder.jump(*activation.breakTo);
  case StmtKind::Continue:
    return builder.jump(*activation.continueTo);
  case StmtKind::Return:
    if (value) {
      const Nodes result = evaluate(*value);
      storage.write(activation.result, result);
    }
    return builder.jump(*activation.end);
  case StmtKind::Case:
  case StmtKind::Discard:
    break;
  }
}

Nodes Scalarizer::inlineCall(const Expr &call) {
  builder.spend();
  const ir::Function &callee = *call.callee;
  const std::size_t outer = builder.slots.size();
  // An argument may call the same function, so none is bound until all are known.
  std::vector<Place> arguments;
  for (auto [parameter, argument] : zip(callee.parameters, call.operands)) {
    const ir::Type &type = parameter->type;
    if (!parameter->isByReference() && !holdsArray(type)) {
      arguments.push_back(storage.allocate(parameter, type, evaluate(argument)));
      continue;
    }
    const Place place = placeOf(argument);
    // At a barrier, the next run of the group may take the place of a resized input.
    const bool needsCopy =
        !parameter->isByReference() &&
        (!place.pointer.isReadOnly || isWritten(callee, *parameter) || callee.groupSize);
    arguments.push_back(needsCopy ? storage.allocate(parameter, type, storage.read(place)) : place);
  }
  for (auto [parameter, place] : zip(callee.parameters, arguments))
    places[parameter] = std::move(place);

  const Activation caller =
      std::exchange(activation, {&callee, storage.allocate(&callee, callee.result, {})});
  builder.block([&](Builder::Label &end) {
    activation.end = &end;
    execute(callee.body);
  });
  if (!builder.isReachable)
    throw Obstacle("has a loop that never ends");
  const Nodes result = storage.read(std::exchange(activation, caller).result);
  builder.slots.resize(outer);
  return result;
}

} // namespace brookc::vectorizer
