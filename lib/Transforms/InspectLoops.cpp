// Inspector and executor. Where a few cheap steps decide when a loop ends, a copy of them runs
// ahead and counts the rounds, and a counted loop then runs those:
//
//     while (test) { trips = 0; while (test') { steps'; trips++; } for (trips) round; }

#include "Transforms/CountedLoops.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"
#include "Transforms/Slices.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Of one inspection, so that an int can count them.
constexpr int mostTrips = 1 << 20;

/// A loop as `while (test) round`, with no effect in the test and no jump in the round.
struct WhileLoop {
  Expr test;
  Stmt round;
};

/// What would have left the loop sets `isDone`, which is a Bool that starts as false.
std::optional<WhileLoop> asWhileLoop(const Stmt &loop, Variable &isDone) {
  WhileLoop simple{loop.value.value_or(truth(true)), loop.body[0]};
  std::vector<Stmt> &round = simple.round.body;
  if (loop.step)
    round.push_back(makeEvaluate(*loop.step));
  if (loop.kind == StmtKind::DoWhile || simple.test.op == Op::Comma) {
    Stmt exit = makeBlock(takeEffects(simple.test));
    exit.body.push_back(makeIf(!std::exchange(simple.test, truth(true)), {Stmt{StmtKind::Break}}));
    round.insert(loop.kind == StmtKind::DoWhile ? round.end() : round.begin(), std::move(exit));
  }
  splitCommas(simple.round);
  if (jumps(simple.round, StmtKind::Break))
    simple.test = !makeReference(isDone) && simple.test;
  return removeJumps(simple.round, StmtKind::Break, &isDone) ? std::optional(std::move(simple))
                                                             : std::nullopt;
}

void inspect(Stmt &loop, Builder &b) {
  Variable &isDone = b.module.addVariable({generated("is_done"), Scalar::Bool});
  const std::optional<WhileLoop> executor = asWhileLoop(loop, isDone);
  if (!executor)
    return;
  VariableSet tested;
  forEachNode(executor->test, [&](const Expr &node) { tested.insert(node.variable); });
  const Slices slices(executor->round);
  tested = slices.closure(std::move(tested));
  if (!slices.isCheap(tested))
    return;
  WhileLoop inspector = *executor;
  Slices::keep(inspector.round, tested);

  const auto runRounds = [&] {
    const Expr trips = b.variable("trips", makeInteger(0));
    for (Variable *variable : assignedFromOutside(inspector.round)) {
      const Expr copy = b.variable("inspected", makeReference(*variable));
      substitute(inspector.test, *variable, copy);
      substitute(inspector.round, *variable, copy);
    }
    b.loop(
        trips < mostTrips && inspector.test,
        [&] {
          b.append(b.module.clone(inspector.round));
          b.assign(trips, trips + 1);
        },
        Unroll::Never);
    b.append(makeCanonicalLoop(b.module, trips, executor->round));
  };
  loop = b.blockOf([&] {
    b.append(makeDeclare(isDone));
    b.loop(executor->test, runRounds, Unroll::Never);
  });
}

void inspectWithin(Stmt &stmt, Builder &b) {
  if (const std::optional<CanonicalLoop> counted = asCanonicalLoop(stmt);
      counted && !counted->hasJumps())
    return inspectWithin(counted->body(), b);
  for (Stmt &inner : stmt.body)
    inspectWithin(inner, b);
  if (isLoop(stmt) && privateLoops(stmt).empty())
    inspect(stmt, b);
}

} // namespace

void inspectLoops(Function &function, const PassContext &context) {
  Builder b(context.module, function.name);
  if (context.schedule->spreading == schedule::Spreading::PerTeam)
    inspectWithin(function.body, b);
}

} // namespace brookc::transforms
