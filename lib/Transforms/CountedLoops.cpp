#include "Transforms/CountedLoops.h"

#include "Transforms/Jumps.h"

#include <bit>

namespace brookc::transforms {

using namespace ir;

bool CanonicalLoop::hasJumps() const {
  return jumps(body(), StmtKind::Break) || jumps(body(), StmtKind::Return);
}

std::optional<CanonicalLoop> asCanonicalLoop(Stmt &stmt) {
  if (stmt.kind != StmtKind::Block || stmt.body.size() != 2)
    return std::nullopt;
  const Stmt &start = stmt.body[0], &loop = stmt.body[1];
  if (!start.variable || start.value || start.variable->type != Scalar::Int ||
      loop.kind != StmtKind::Loop || !loop.value || !loop.step || loop.value->op != Op::Less)
    return std::nullopt;
  const Expr counter = makeReference(*start.variable), &trips = (*loop.value)[1];
  const VariableSet written = writesIn(loop.body[0]);
  if (!areEqual((*loop.value)[0], counter) ||
      !areEqual(*loop.step, makeAssign(counter, counter + 1)) ||
      !isOneOf(trips.op, {Op::Literal, Op::Variable}) || trips.variable == start.variable ||
      written.contains(start.variable) || written.contains(trips.variable))
    return std::nullopt;
  return CanonicalLoop{&stmt, start.variable, trips};
}

Stmt makeCanonicalLoop(Module &module, const Expr &trips, Stmt body) {
  const Expr counter = makeReference(module.addVariable({generated("trip"), Scalar::Int}));
  return makeBlock({makeDeclare(*counter.variable), Stmt{.kind = StmtKind::Loop,
                                                         .value = counter < trips,
                                                         .step = makeAssign(counter, counter + 1),
                                                         .body = {std::move(body)}}});
}

/// Those that run every round, and are reached through statements that `mayEnter`.
static void findInnermostLoops(Stmt &stmt, const std::function<bool(const Stmt &)> &mayEnter,
                               std::vector<CanonicalLoop> &found) {
  if (!mayEnter(stmt))
    return;
  const std::size_t before = found.size();
  for (Stmt &inner : stmt.body)
    findInnermostLoops(inner, mayEnter, found);
  const std::optional<CanonicalLoop> loop = asCanonicalLoop(stmt);
  if (found.size() == before && loop && mayEnter(loop->loop()) && !loop->hasJumps())
    found.push_back(*loop);
}

std::vector<CanonicalLoop> commonLoops(Function &function, const Uniformity &uniformity) {
  std::vector<CanonicalLoop> found;
  if (!jumps(function.body, StmtKind::Return))
    findInnermostLoops(
        function.body, [&](const Stmt &stmt) { return uniformity.isUniform(stmt); }, found);
  return found;
}

std::vector<CanonicalLoop> privateLoops(Stmt &stmt) {
  std::vector<CanonicalLoop> found;
  findInnermostLoops(stmt, [](const Stmt &inner) { return inner.kind != StmtKind::Switch; }, found);
  return found;
}

Expr barrierFor(const schedule::Schedule &schedule, Op kind) {
  using schedule::warpSize;
  if (schedule.spreading != schedule::Spreading::PerTeam || schedule.team == schedule.threads())
    return {kind};
  const Expr firstLane = cast(Scalar::UInt, threadIndex()) & (warpSize - schedule.team);
  const Expr lanes = makeInteger((std::int64_t{1} << schedule.team) - 1, Scalar::UInt);
  return makeExpr(Op::WarpBarrier, Type(), lanes << firstLane);
}

ChunkBuilder::ChunkBuilder(Module &module, Function &element, const schedule::Schedule &schedule)
    : Builder(module, element.name),
      half(makeReference(module.addVariable({generated("side"), Scalar::Int}))),
      thread(makeReference(module.addVariable({generated("thread"), Scalar::UInt}))),
      element(element), schedule(schedule) {}

Expr ChunkBuilder::addParameter(Variable variable) {
  return makeReference(*element.parameters.emplace_back(&module.addVariable(std::move(variable))));
}

Expr ChunkBuilder::addShared(std::string_view name, Type type, unsigned count) {
  type.extents = {count};
  return addParameter(
      {.name = generated(name), .type = type, .role = Role::Array, .home = Role::Shared});
}

void ChunkBuilder::stripMine(const CanonicalLoop &loop, const Variable &round,
                             const Chunking &chunking) {
  constexpr std::size_t mostUnrolledNodes = 16000;
  const std::size_t nodes = (countNodes(loop.body()) + 1) * chunking.elements;
  const unsigned unrolled = std::bit_floor(std::clamp<std::size_t>(
      mostUnrolledNodes / nodes, 1, std::min(chunking.mostUnrolled, chunking.rounds)));

  count(
      "first_round", makeInteger(0), loop.trips, chunking.rounds,
      [&](const Expr &first) {
        const auto runRound = [&](const Expr &number) {
          Stmt body = module.clone(loop.body());
          substitute(body, round, number);
          substitute(body, *loop.counter, first + number);
          append(std::move(body));
        };
        chunking.beforeBarrier(first);
        evaluate(barrierFor(schedule, Op::SharedBarrier));
        if (chunking.afterBarrier)
          chunking.afterBarrier(first);

        const Expr rounds = let("rounds", builtin("min", {loop.trips - first, chunking.rounds}));
        const Expr together = let("unrolled_rounds", rounds & -std::int64_t{unrolled});
        const auto runTogether = [&](const Expr &start) {
          count(
              "turn", makeInteger(0), unrolled, 1, [&](const Expr &i) { runRound(start + i); },
              Unroll::Whole);
        };
        if (unrolled == chunking.rounds)
          when(together != 0, [&] { runTogether(makeInteger(0)); });
        else
          count("start", makeInteger(0), together, unrolled, runTogether, Unroll::Never);
        if (unrolled > 1)
          count("turn", together, rounds, 1, runRound, Unroll::Never);
        assign(half, 1 - half);
      },
      Unroll::Never);
}

void ChunkBuilder::finish() {
  element.body.body.insert(
      element.body.body.begin(),
      {makeDeclare(*half.variable),
       makeDeclare(*thread.variable,
                   cast(Scalar::UInt, threadIndex(1) * schedule.groupX + threadIndex(0)))});
}

unsigned sharedSize(const Type &type) {
  // A target aligns a vector to its size, which can make a struct three times as large.
  return type.isNumeric() ? std::bit_ceil(type.size()) : 3 * type.size();
}

} // namespace brookc::transforms
