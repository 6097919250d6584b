#include "Transforms/Optimize.h"

#include "IR/Places.h"
#include "Transforms/Cooperation.h"
#include "Transforms/Cost.h"
#include "Transforms/Jumps.h"
#include "Transforms/Pipeline.h"
#include "Transforms/Speculation.h"
#include "Transforms/Uniformity.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// In expression nodes.
constexpr std::size_t largestTiledFunction = 2000, largestCooperativeFunction = 20000;
constexpr unsigned accumulatorBytes = 128; // What a thread's registers hold with ease.

Function &transformCopy(Stage stage, const Function &function, const PassContext &context) {
  Function *copy = &context.module.clone(function);
  runStage(stage, {&copy, 1}, context);
  return *copy;
}

/// Completes "it ...", or is empty if elements can run the function side by side, and in the
/// overlap of two blocks twice, under any assumptions.
std::string obstacleToLockstep(const LoweredKernel &kernel, const Function &inlined) {
  if (kernel.combine)
    return "is fused into a reduction";
  if (inlined.has(Role::Scatter) || inlined.has(Role::Vout))
    return "scatters or pushes";
  if (inlined.has(Role::Discarded))
    return "uses discard";
  return jumps(inlined.body, StmtKind::Return) ? "returns from inside a loop or a switch" : "";
}

/// The same, for whether one thread can run several.
std::string obstacleToTiles(const LoweredKernel &kernel, const Function &inlined) {
  const Uniformity uniformity(inlined);
  std::string obstacle = obstacleToLockstep(kernel, inlined);
  forEachStmt(inlined.body, [&](const Stmt &stmt) {
    if (obstacle.empty() && stmt.variable && stmt.variable->type.isArray())
      obstacle = uniformity.varies(stmt.variable) ? "has a local array" : "";
  });
  return obstacle;
}

/// The same, for whether a tile would gain anything.
std::string obstacleToSharing(Function &optimized, const Uniformity &uniformity) {
  if (countNodes(optimized.body) > largestTiledFunction)
    return "is too long to repeat";
  bool sharesLoops = true;
  for (const Function *function : reachableFrom(optimized))
    forEachStmt(function->body, [&](const Stmt &stmt) {
      if (isLoop(stmt) && stmt.unroll != Unroll::Whole)
        sharesLoops &= function == &optimized && uniformity.isUniform(stmt);
    });
  return sharesLoops ? "" : "has a loop that neighbouring elements may not run alike";
}

/// The bytes that each element carries from round to round of a loop.
unsigned carriedBytes(const Function &function, const Uniformity &uniformity) {
  unsigned most = 4;
  forEachStmt(function.body, [&](const Stmt &loop) {
    if (!isLoop(loop) || loop.unroll == Unroll::Whole)
      return;
    VariableSet carried = writesIn(loop);
    forEachStmt(loop, [&](const Stmt &inner) { carried.erase(inner.variable); });
    unsigned bytes = 0;
    for (const Variable *variable : carried)
      bytes += uniformity.varies(variable) ? variable->type.size() : 0;
    most = std::max(most, bytes);
  });
  return most;
}

/// The steps for the trips of the counted loops around the gather that has the most of them.
std::vector<int> deepestNest(const Speculation &speculation) {
  std::map<AtomId, std::vector<int>> trips;
  for (auto [loop, facts] : zip(speculation.numbers.loops, speculation.loops))
    trips[loop.round] = facts.nest;
  std::vector<int> deepest;
  for (const Subscript &subscript : speculation.numbers.subscripts) {
    std::vector<int> nest;
    for (const AtomId round : subscript.rounds)
      if (trips.contains(round) && isStreamView((*subscript.index)[0]))
        nest.insert(nest.end(), trips[round].begin(), trips[round].end());
    if (nest.size() > deepest.size())
      deepest = std::move(nest);
  }
  return deepest;
}

void addTile(schedule::Traits &traits, Module &module, const LoweredKernel &kernel,
             const Function &inlined, const Speculation &speculation) {
  std::array<unsigned, 2> shape = sharingTile(speculation);
  if (shape[0] * shape[1] == 1)
    return;
  traits.obstacle = obstacleToTiles(kernel, inlined);
  if (!traits.obstacle.empty())
    return;
  // The interior takes one arm of a boundary test or the other.
  unsigned carried = 0;
  for (const bool arm : {true, false}) {
    std::vector<bool> facts(traits.likelyFacts, true);
    facts.resize(traits.facts.size());
    for (const Speculation::Outcome &outcome : speculation.outcomes)
      facts[outcome.fact] = facts[outcome.fact] || outcome.value == arm;
    Function &optimized = optimize(module, *kernel.element, {facts}, {});
    const Uniformity uniformity(optimized);
    traits.obstacle = obstacleToSharing(optimized, uniformity);
    if (!traits.obstacle.empty())
      return;
    carried = std::max(carried, carriedBytes(optimized, uniformity));
    if (speculation.outcomes.empty())
      break;
  }
  if (speculation.positionRows)
    traits.rowLength = speculation.rowLengthStep;
  while (shape[0] * shape[1] > 1 && shape[0] * shape[1] * carried > accumulatorBytes)
    shape[shape[0] < shape[1]] /= 2;
  traits.tile = shape;
}

void addCooperation(schedule::Traits &traits, Module &module, const LoweredKernel &kernel,
                    const Function &inlined, const Speculation &speculation) {
  if ((!hasLoop(inlined) && traits.wholeSubscripts == 0) ||
      !obstacleToLockstep(kernel, inlined).empty() ||
      countNodes(inlined.body) > largestCooperativeFunction)
    return;
  Assumptions assumed{.facts = std::vector(traits.likelyFacts, true),
                      .hasRows = traits.rowLength.has_value()};
  assumed.facts.resize(traits.facts.size());
  for (const Speculation::LoopFacts &loop : speculation.loops)
    if (loop.rows)
      assumed.facts[loop.hasWholeRows] = true;
  const Options quiet;
  Function &optimized = optimize(module, *kernel.element, assumed, quiet);
  const bool canRepeat = countNodes(optimized.body) <= largestTiledFunction;
  traits.cooperation = analyzeCooperation(optimized, {module, quiet});
  if (!traits.cooperation)
    return;
  traits.cooperation->carriedBytes = carriedBytes(optimized, Uniformity(optimized));
  traits.cooperation->canTile = canRepeat && obstacleToTiles(kernel, inlined).empty();
}

} // namespace

Function &normalize(Module &module, const Function &element) {
  const Options quiet;
  Function &inlined = module.clone(element);
  inlineCalls(inlined, {module, quiet});
  removeContinues(inlined, {module, quiet});
  rotateLoops(inlined, {module, quiet});
  return inlined;
}

schedule::Traits analyze(const LoweredKernel &kernel) {
  schedule::Traits traits;
  if (!kernel.element)
    return traits;
  if (kernel.element->groupSize || kernel.element->has(Role::Ordinal)) {
    traits.obstacle =
        kernel.element->groupSize ? "has a GroupSize" : "prints, asserts or is checked";
    return traits;
  }

  Module module; // For the copies that are tried.
  Function &inlined = normalize(module, *kernel.element);
  const Speculation speculation(inlined);
  traits.steps = speculation.guards.steps;
  traits.facts = speculation.guards.facts;
  traits.loopFacts = speculation.loopFacts;
  traits.likelyFacts = speculation.likelyFacts;
  traits.countedLoops = speculation.loops.size();
  for (const Subscript &subscript : speculation.numbers.subscripts)
    if (rootOf(*subscript.index) && rootOf(*subscript.index)->isStreamArray())
      ++(subscript.number ? traits.wholeSubscripts : traits.otherSubscripts);

  std::unordered_map<const Stmt *, int> trips;
  for (auto [loop, facts] : zip(speculation.numbers.loops, speculation.loops))
    trips[loop.loop] = traits.facts[facts.isExact].offset;
  traits.costs = estimateNestCosts(inlined, trips);
  traits.nest = deepestNest(speculation);
  traits.canUnroll = !traits.nest.empty() && countNodes(inlined.body) <= largestTiledFunction;
  if (traits.nest.empty() && !speculation.loops.empty())
    traits.nest = speculation.loops.front().nest;

  addTile(traits, module, kernel, inlined, speculation);
  addCooperation(traits, module, kernel, inlined, speculation);
  return traits;
}

Function &optimize(Module &module, const Function &element, const Assumptions &assumptions,
                   const Options &options) {
  return transformCopy(Stage::Optimization, element, {module, options, assumptions});
}

unsigned rowsToJam(Function &optimized, const schedule::Traits &traits) {
  // Half of AVX2's registers hold the sums of an ordinary product, and all of them a float4's.
  constexpr unsigned mostRows = 8, mostCarriedBytes = 64;
  constexpr std::size_t largestJammed = 600; // In expression nodes.
  bool hasLongLoop = false;
  forEachStmt(optimized.body, [&](const Stmt &stmt) {
    hasLongLoop |= isLoop(stmt) && stmt.unroll != Unroll::Whole;
  });
  const Uniformity uniformity(optimized);
  if (traits.tile[1] == 1 || !hasLongLoop || countNodes(optimized.body) > largestJammed ||
      !obstacleToSharing(optimized, uniformity).empty())
    return 1;
  return std::clamp(mostCarriedBytes / carriedBytes(optimized, uniformity), 1U, mostRows);
}

void cooperate(Module &module, Function &optimized, const schedule::Schedule &schedule,
               const Options &options) {
  Function *root = &optimized;
  runStage(schedule.skeleton == schedule::Skeleton::Block ? Stage::Cooperation
                                                          : Stage::Privatization,
           {&root, 1}, {.module = module, .options = options, .schedule = &schedule});
}

Function &tile(Module &module, const Function &element, unsigned lanes, const Options &options) {
  Function &copy = transformCopy(Stage::Tiling, element, {module, options, {}, lanes});
  copy.name += "_tile";
  return copy;
}

} // namespace brookc::transforms
