#include "Transforms/Cooperation.h"

#include "Transforms/Cost.h"
#include "Transforms/Distribution.h"
#include "Transforms/SharedTiles.h"

namespace brookc::transforms {
namespace {

using namespace ir;
using schedule::Cooperation;

/// Where blocks overlap, an element that belongs to the other runs on inputs of zero. So a loop
/// must end whatever its element holds.
bool everyLoopEnds(Function &function) {
  const Uniformity uniformity(function);
  int doubtful = 0;
  for (Function *reached : reachableFrom(function))
    forEachStmt(reached->body, [&](Stmt &stmt) {
      const auto isDoubtful = [&](const Stmt &loop) {
        return isLoop(loop) && (reached != &function || !uniformity.isUniform(loop));
      };
      doubtful += isDoubtful(stmt);
      if (const std::optional<CanonicalLoop> counted = asCanonicalLoop(stmt))
        doubtful -= isDoubtful(counted->loop());
    });
  return doubtful == 0;
}

/// Whether a subscript follows both the position and the rounds, as a filter's does.
bool slides(const ClosedGather &gather) {
  return std::ranges::any_of(gather.affine, [](const AffineSubscript &subscript) {
    return subscript.slope[Round] != 0 && (subscript.slope[Column] || subscript.slope[Row]);
  });
}

void addGathers(Cooperation &found, const Reuse &reuse, bool isInLoop) {
  for (const std::vector<const ClosedGather *> &set : reuse.translationSets()) {
    const ClosedGather &gather = *set.front();
    const unsigned bytes = set.size() * gather.gather.type.size();
    const bool followsColumn = gather.follows(Column), followsRow = gather.follows(Row);
    found.widestGather = std::max<unsigned>(found.widestGather, gather.gather.type.size());
    if (isInLoop ? slides(gather) : set.size() > 1 && (followsColumn || followsRow))
      found.windowGathers += set.size();
    else if (!isInLoop)
      found.swapsAxes |= gather.isStrided();
    else if (!followsColumn || !followsRow)
      (followsColumn ? found.columnBytes
       : followsRow  ? found.rowBytes
                     : found.commonBytes) += bytes;
    if (isInLoop && gather.isStrided())
      found.stridedBytes += bytes;
  }
  // A loop's tiles are there twice, and hold at least the few rounds that make a window overlap.
  const schedule::Schedule typical{.groupX = 128, .groupY = 16};
  found.windowBytes = (1 + isInLoop) * bytesOf(sharedTilesFor(reuse, typical, isInLoop ? 4 : 1)) /
                      typical.threads();
}

const CanonicalLoop &dearestOf(const std::vector<CanonicalLoop> &loops) {
  return *std::ranges::max_element(
      loops, {}, [](const CanonicalLoop &loop) { return estimateCost(loop.body()); });
}

/// Of a round of the dearest loop, if a team that keeps its own pace could spread most of it.
std::uint64_t costOfPrivateLoop(const Function &expanded, PassContext context) {
  const schedule::Schedule perTeam{.spreading = schedule::Spreading::PerTeam};
  context.schedule = &perTeam;
  Function &function = context.module.clone(expanded);
  inspectLoops(function, context);
  const std::vector<CanonicalLoop> loops = privateLoops(function.body);
  if (loops.empty())
    return 0;
  const CanonicalLoop &dearest = dearestOf(loops);
  const Distribution parts(context.module, function, dearest);
  const std::uint64_t cost = estimateCost(dearest.body());
  return !parts.terms.empty() && estimateCost(parts.ordered) < cost ? cost : 0;
}

/// What a group can do if all its threads meet at the same barriers.
std::optional<Cooperation> analyzeLockstep(Function &function, PassContext context) {
  const schedule::Schedule inLockstep;
  context.schedule = &inLockstep;
  const std::size_t unguardedSize = countNodes(function.body);
  sinkConditions(function, context);
  if (!everyLoopEnds(function))
    return std::nullopt;

  const Uniformity uniformity(function);
  const std::vector<CanonicalLoop> loops = commonLoops(function, uniformity);
  const Expr origin{Op::Zero, {Scalar::Int, 4}};
  Cooperation found;
  if (loops.empty()) {
    addGathers(found, Reuse(context.module, function, uniformity, origin, nullptr), false);
    return found.windowGathers || found.swapsAxes ? std::optional(found) : std::nullopt;
  }

  const CanonicalLoop &dearest = dearestOf(loops);
  const Reuse reuse(context.module, function, uniformity, origin, &dearest);
  addGathers(found, reuse, true);
  const Distribution parts(context.module, function, dearest);
  found.cost = estimateCost(dearest.body());
  for (const ClosedGather &gather : reuse.gathers)
    for (const Expr *use : gather.uses)
      found.subscriptCost += estimateCost(makeEvaluate(*use));
  found.orderedCost = estimateCost(parts.ordered);
  found.termBytes = parts.termBytes();
  found.isGuarded = countNodes(function.body) != unguardedSize;
  return found;
}

} // namespace

std::optional<Cooperation> analyzeCooperation(Function &optimized, const PassContext &context) {
  expandLoops(optimized, context);
  splitGathers(optimized, context);
  const std::uint64_t privateCost = costOfPrivateLoop(optimized, context);
  std::optional<Cooperation> found = analyzeLockstep(optimized, context);
  if (privateCost > (found && !found->isGuarded ? found->cost : 0))
    (found ? *found : found.emplace()).hasPrivateLoop = true;
  return found;
}

} // namespace brookc::transforms
