#include "launch/Layouts.h"

#include "core/Tier.h"
#include "launch/Footprint.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brook::rt {
namespace {

using schedule::Skeleton;
using schedule::Spreading;
using schedule::warpSize;

/// Below these, filling shared memory costs more than it saves.
constexpr std::int64_t fewestRounds = 48, fewestWindowGathers = 9;
/// Bytes of sums that leave a thread enough of its 128 registers.
constexpr unsigned mostCarriedBytes = 256;
constexpr std::size_t mostBlockLayouts = 3;

std::int64_t firstThreeBits(std::int64_t value) {
  const int rest = std::max(static_cast<int>(std::bit_width<std::uint64_t>(value)) - 3, 0);
  return value >> rest << rest;
}

/// The largest power of two that is within both.
unsigned atMost(std::int64_t extent, unsigned most) {
  return std::bit_floor<unsigned>(std::clamp<std::int64_t>(extent, 1, std::max(most, 1U)));
}

/// With fewer warps a compute unit waits for their results, and more of them cost nothing. The
/// `elements` of a thread do not wait for each other.
double warpsToHideLatency(unsigned elements) { return 4 + 8 / std::sqrt(elements); }

struct Proposal {
  Layout layout;
  double time; ///< Of one round, in the instructions that a compute unit could issue meanwhile.
};

class CostModel {
public:
  CostModel(const DeviceInfo &device, unsigned largestGroup, const schedule::Cooperation &kernel,
            const SizeClass &size)
      : device(device), largestGroup(largestGroup), kernel(kernel), size(size),
        isEager(tier() == Tier::Eager), cost(std::max(kernel.cost, 1U)),
        stagedCost(std::max(cost - kernel.subscriptCost, 1.0)) {}

  /// A thread waits for each of its gathers, and for every line that its warp touches.
  double timeWithoutBlocks() const {
    const double gathers = sharedBytes() / 4.0;
    return timeOf({.groupX = warpSize},
                  cost + std::min(gathers, 4.0 + gathers / 2) + stridedLines() + 2);
  }

  /// The best group for each size of tile.
  std::vector<Proposal> stagedLoops() const {
    std::vector<Proposal> proposals;
    // A filter's weights are staged with its window.
    const unsigned commonBytes =
        kernel.windowGathers && !windows().empty() ? 0 : kernel.commonBytes;
    if (kernel.columnBytes + kernel.rowBytes + commonBytes + kernel.stridedBytes == 0 || !isLong())
      return proposals;
    for (unsigned elements = 1; elements <= mostElements(); elements *= 2) {
      std::vector<Proposal> shapes;
      for (unsigned down = 1; down <= std::min(elements, 8U); down *= 2)
        for (unsigned threads = warpSize; threads <= largestGroup; threads *= 2)
          for (unsigned groupX = threads; groupX > 0 && elements / down <= 8; groupX /= 2)
            add(shapes, stagedLoop(groupX, threads / groupX, elements / down, down));
      if (!shapes.empty())
        proposals.push_back(std::ranges::min(shapes, {}, &Proposal::time));
    }
    // Shorter chunks take less shared memory, and leave more of it to the cache.
    if (!proposals.empty() && proposals[0].layout.team > 1) {
      Proposal shorter = proposals[0];
      shorter.layout.aheadBytes /= 2;
      shorter.time *= 1.01;
      proposals.push_back(shorter);
    }
    return proposals;
  }

  std::vector<Proposal> teams() const {
    constexpr unsigned largestTeam = 64, usualGroup = 128, aheadBytes = 64;
    std::vector<Proposal> proposals;
    if (kernel.termBytes == 0 || !isLong())
      return proposals;
    const double termWords = kernel.termBytes / 4.0;
    for (unsigned team = 4; team <= std::min(largestTeam, largestGroup); team *= 2) {
      const unsigned teams = std::min(usualGroup, largestGroup) / team;
      const unsigned columns = atMost(size.extent[0], teams);
      const Layout layout{.skeleton = Skeleton::Block,
                          .groupX = columns * team,
                          .groupY = atMost(size.extent[1], teams / columns),
                          .team = team,
                          .spreading = Spreading::InLockstep,
                          .aheadBytes = aheadBytes};
      const double spread =
          std::max(cost - kernel.orderedCost, 0.0) + 3 * termWords + 8 + 4 * stridedLines() / team;
      const double idle = static_cast<double>(ceilDiv(size.innerRounds, team) * team) /
                          static_cast<double>(size.innerRounds);
      add(proposals,
          {layout, timeOf(layout, idle * spread / team + kernel.orderedCost + termWords / 2)});
    }
    std::erase_if(proposals,
                  [&](const Proposal &one) { return !isEager && one.time > timeWithoutBlocks(); });
    return proposals;
  }

  /// How many rounds these have is not known, so only their order means anything.
  std::vector<Proposal> independentTeams() const {
    constexpr unsigned aheadBytes = 32;
    const double warps = warpsOf({.groupX = warpSize});
    std::vector<Proposal> proposals;
    if (!kernel.hasPrivateLoop || (!isEager && warps > warpsToHideLatency(1)))
      return proposals;
    for (unsigned team = 4; team <= std::min(warpSize, largestGroup); team *= 2) {
      const unsigned teams = device.hasWarpBarriers
                                 ? atMost(size.extent[0], std::min(warpSize, largestGroup) / team)
                                 : 1;
      const Layout layout{.skeleton = Skeleton::Block,
                          .groupX = teams * team,
                          .team = team,
                          .spreading = Spreading::PerTeam,
                          .aheadBytes = aheadBytes};
      add(proposals, {layout, timeOf(layout, 1.0 / team + 1.0 / 8)});
    }
    return proposals;
  }

  /// These are bound by memory, which the model knows nothing of.
  std::vector<Proposal> windows() const {
    constexpr unsigned aheadBytes = 128;
    std::vector<Proposal> proposals;
    const bool overlaps = kernel.windowGathers * size.rounds >= (isEager ? 1 : fewestWindowGathers);
    if (!overlaps && !kernel.swapsAxes)
      return proposals;
    const unsigned most = mostElements(), run = kernel.swapsAxes ? 1 : runOf(most);
    const double time = timeWithoutBlocks() * (kernel.swapsAxes ? 0.5 : 1.1);
    for (const unsigned down : {4, 8}) {
      const unsigned threads = std::min(isOneRow() ? 128 : 1024 / down, largestGroup);
      const unsigned room = schedule::mostStagedBytes / (threads * run * (kernel.windowBytes + 1));
      if (room == 0)
        continue;
      const unsigned groupX = isOneRow() ? threads : std::min(threads, warpSize);
      const unsigned rows =
          atMost(std::min({room, most / run, windowRows(groupX * run) * groupX / threads}),
                 isOneRow() ? down / 4 : down);
      const Layout layout{.skeleton = Skeleton::Block,
                          .groupX = groupX,
                          .groupY = threads / groupX,
                          .run = run,
                          .across = isOneRow() ? rows : 1,
                          .down = isOneRow() ? 1 : rows,
                          .isTiled = run * rows > 1,
                          .aheadBytes = aheadBytes};
      add(proposals, {layout, time});
    }
    return proposals;
  }

private:
  unsigned sharedBytes() const { return kernel.columnBytes + kernel.rowBytes + kernel.commonBytes; }
  double stridedLines() const { return kernel.stridedBytes / 4.0 * warpSize; }
  bool isOneRow() const { return size.extent[1] < 8; }
  bool isLong() const { return size.rounds >= (isEager ? 1 : fewestRounds); }

  /// How many rows of a block this wide leave room for its windows. If the inner of two loops
  /// is unrolled whole, the window has all of that loop's halo.
  unsigned windowRows(unsigned columns) const {
    if (isOneRow() || size.rounds <= size.innerRounds ||
        size.innerRounds > schedule::longestSpecializedLoop)
      return schedule::mostStagedBytes;
    const std::int64_t halo = size.innerRounds * 5 / 4; // The largest of its size class.
    return schedule::mostStagedBytes / ((columns + halo) * std::max(kernel.windowBytes, 1U));
  }

  /// A round that is long already has little to gain from repeating it.
  unsigned mostElements() const {
    constexpr unsigned mostInstructions = 256, largestTile = 64;
    return kernel.canTile ? std::bit_floor(std::clamp(
                                std::min(mostCarriedBytes / kernel.carriedBytes,
                                         static_cast<unsigned>(mostInstructions / stagedCost)),
                                1U, largestTile))
                          : 1;
  }

  /// Neighbouring columns that one load from shared memory serves.
  unsigned runOf(unsigned columns) const {
    return std::bit_floor(std::clamp(16 / kernel.widestGather, 1U, std::min(columns, 4U)));
  }

  Proposal stagedLoop(unsigned groupX, unsigned groupY, unsigned columns, unsigned down) const {
    // Without reuse, all that matters is to have enough loads in flight.
    const bool onlyCoalesces = kernel.stridedBytes != 0 && kernel.rowBytes == 0;
    const unsigned run = kernel.columnBytes == 0 || onlyCoalesces ? 1 : runOf(columns);
    Layout layout{.skeleton = Skeleton::Block,
                  .groupX = groupX,
                  .groupY = groupY,
                  .run = run,
                  .across = columns / run,
                  .down = down,
                  .isTiled = columns * down > 1,
                  .aheadBytes = onlyCoalesces ? 256 : std::max(8 * kernel.widestGather, 64U)};
    const auto wordsFor = [&](double across, double rows) {
      return (across * kernel.columnBytes + rows * kernel.rowBytes + kernel.commonBytes) / 4;
    };
    // Neighbouring threads read the same words of a row, which is cheaper.
    const double reading = wordsFor(columns, down / 2.0);
    const auto [width, height] = layout.block();
    const double filling = 12 * wordsFor(width, height) / layout.threads();
    // The stores of a narrow block do not fill their lines.
    const double narrowness = width < std::min<std::int64_t>(size.extent[0], 32) ? 2 : 1;
    // A small group holds few rounds of its tiles ahead, and meets at more barriers.
    const double smallness = kernel.rowBytes != 0 && layout.threads() < 4 * warpSize ? 1.2 : 1;
    const double time =
        narrowness * smallness * timeOf(layout, columns * down * stagedCost + reading + filling);
    if (onlyCoalesces && columns * down == 1)
      addLoaders(layout);
    return {layout, time};
  }

  /// Where the elements are too few to keep the memory busy, several threads run each.
  void addLoaders(Layout &layout) const {
    while (layout.threads() < largestGroup && 2 * warpsOf(layout) <= warpsToHideLatency(1)) {
      layout.team *= 2;
      layout.groupX *= 2;
    }
  }

  /// On the busiest compute unit, which over the sizes of a class has half a block more than its
  /// share. Blocks that cross an edge run whole.
  double warpsOf(const Layout &layout) const {
    const auto [width, height, depth, planes] = size.extent;
    const auto [columns, rows] = layout.block();
    const std::int64_t blocks = ceilDiv(width, columns) * ceilDiv(height, rows) * depth * planes;
    return std::max(static_cast<double>(blocks) / device.computeUnits + 0.5, 1.0) *
           static_cast<double>(ceilDiv(layout.threads(), warpSize));
  }

  double timeOf(const Layout &layout, double instructions) const {
    const double warps = warpsOf(layout);
    return instructions * (std::max(warps, warpsToHideLatency(layout.elements())) + warps) / 2;
  }

  void add(std::vector<Proposal> &proposals, const Proposal &proposal) const {
    const auto [columns, rows] = proposal.layout.block();
    if (columns <= size.extent[0] && rows <= size.extent[1])
      proposals.push_back(proposal);
  }

  const DeviceInfo &device;
  const unsigned largestGroup;
  const schedule::Cooperation &kernel;
  const SizeClass &size;
  const bool isEager;
  const double cost, stagedCost;
};

} // namespace

SizeClass::SizeClass(GridExtents extent, double innerRounds, double rounds)
    : extent(extent),
      innerRounds(firstThreeBits(static_cast<std::int64_t>(std::clamp(innerRounds, 1.0, 1e9)))),
      rounds(firstThreeBits(static_cast<std::int64_t>(std::clamp(rounds, 1.0, 1e9)))) {
  std::ranges::transform(extent, this->extent.begin(), firstThreeBits);
}

std::vector<Layout> proposeLayouts(const DeviceInfo &device, unsigned largestGroup,
                                   const schedule::Traits &traits, const SizeClass &size) {
  const schedule::Cooperation &kernel = traits.cooperation.value();
  const CostModel model(device, largestGroup, kernel, size);
  // The best of each family is tried before the second of any.
  std::vector<Proposal> chosen, others;
  for (std::vector<Proposal> family :
       {model.stagedLoops(), model.teams(), model.independentTeams(), model.windows()}) {
    std::ranges::sort(family, {}, &Proposal::time);
    for (const Proposal &proposal : family)
      (&proposal == family.data() ? chosen : others).push_back(proposal);
  }
  std::ranges::sort(others, {}, &Proposal::time);
  chosen.insert(chosen.end(), others.begin(), others.end());
  chosen.resize(std::min(chosen.size(), mostBlockLayouts));

  // A CPU has no shared memory, the model does not know how many rounds of a guarded or a private
  // loop run, and short loops may be unrolled whole.
  const bool isShort = size.innerRounds < fewestRounds || size.rounds < 2 * fewestRounds;
  const bool isDoubtful =
      !device.isGpu || kernel.isGuarded || kernel.hasPrivateLoop || (isShort && !kernel.swapsAxes);
  chosen.push_back({{.isTiled = true}, isDoubtful ? 0 : model.timeWithoutBlocks()});
  std::ranges::sort(chosen, {}, &Proposal::time);
  std::vector<Layout> layouts(chosen.size());
  std::ranges::transform(chosen, layouts.begin(), &Proposal::layout);
  // A tile may cost more in registers than it saves in loads.
  if (layouts.size() > 1 && layouts[0].skeleton != Skeleton::Block &&
      traits.tile[0] * traits.tile[1] > 1)
    layouts.emplace_back();
  return layouts;
}

} // namespace brook::rt
