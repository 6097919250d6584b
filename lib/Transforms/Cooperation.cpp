#include "Transforms/Cooperation.h"

#include "Transforms/Cost.h"
#include "Transforms/Distribution.h"
#include "Transforms/Reuse.h"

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
}

} // namespace

std::optional<Cooperation> analyzeCooperation(Function &optimized, const PassContext &context) {
  expandLoops(optimized, context);
  const std::size_t unguarded = commonLoops(optimized, Uniformity(optimized)).size();
  sinkConditions(optimized, context);
  if (!everyLoopEnds(optimized))
    return std::nullopt;

  const Uniformity uniformity(optimized);
  const std::vector<CanonicalLoop> loops = commonLoops(optimized, uniformity);
  const Expr origin{Op::Zero, {Scalar::Int, 4}};
  Cooperation found;
  if (loops.empty()) {
    addGathers(found, Reuse(context.module, optimized, uniformity, origin, nullptr), false);
    return found.windowGathers || found.swapsAxes ? std::optional(found) : std::nullopt;
  }

  const CanonicalLoop &dearest = *std::ranges::max_element(
      loops, {}, [](const CanonicalLoop &loop) { return estimateCost(loop.body()); });
  addGathers(found, Reuse(context.module, optimized, uniformity, origin, &dearest), true);
  const Distribution parts(context.module, optimized, dearest);
  found.cost = estimateCost(dearest.body());
  found.orderedCost = estimateCost(parts.ordered);
  found.termBytes = parts.termBytes();
  found.isGuarded = loops.size() > unguarded;
  return found;
}

} // namespace brookc::transforms
