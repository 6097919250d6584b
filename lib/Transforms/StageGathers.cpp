// The threads of a group fill the tiles of SharedTiles.h together, in the order of memory. In a
// loop they do so a chunk of rounds at a time, and software-pipeline it: while one chunk runs, the
// next is on its way into registers.

#include "Transforms/Passes.h"
#include "Transforms/SharedTiles.h"

#include <bit>

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr unsigned longestChunk = 256;
constexpr unsigned mostHoistedBytes = 32; // For each element.

/// The coordinates of cell `thread + skipped` of a tile. Where the extents allow, each is a part
/// that depends on the thread alone, plus a literal.
std::vector<Expr> coordinatesOf(const SharedTile &tile, Expr thread, std::int64_t threads,
                                std::int64_t skipped) {
  std::vector<Expr> coordinates;
  for (const SharedTile::Axis &axis : dropLast(tile.axes)) {
    if (threads % axis.extent == 0) {
      coordinates.push_back(thread % axis.extent);
      threads /= axis.extent;
      thread = threads == 1 ? makeInteger(0, Scalar::UInt) : thread / axis.extent;
    } else if (threads != 0 && axis.extent % threads == 0) {
      coordinates.push_back(std::exchange(thread, makeInteger(0, Scalar::UInt)) +
                            skipped % axis.extent);
      threads = 1;
    } else {
      thread = thread + std::exchange(skipped, 0);
      coordinates.push_back(thread % axis.extent);
      thread = thread / axis.extent;
      threads = INT32_MAX; // A prime: the rest is no simpler.
    }
    skipped /= axis.extent;
  }
  coordinates.push_back(thread + skipped);
  for (Expr &coordinate : coordinates)
    coordinate = cast(Scalar::Int, std::move(coordinate));
  return coordinates;
}

class Stager {
public:
  Stager(Function &function, const PassContext &context)
      : function(function), schedule(*context.schedule), uniformity(function),
        b(context.module, function, schedule),
        origin(b.addParameter({generated("origin"), {Scalar::Int, 4}, Role::Origin})),
        slot(b.addParameter({generated("slot"), {Scalar::Int, 2}, Role::Slot})),
        sharedBytes(schedule.sharedBytes) {}

  void run() {
    const std::vector<CanonicalLoop> loops = commonLoops(function, uniformity);
    for (auto [done, loop] : enumerate(loops))
      stageLoop(loop, sharedBytes / (loops.size() - done));
    if (loops.empty())
      stageOutsideLoops();
    b.finish();
  }

private:
  /// One of a thread's shares in filling a tile.
  struct Transfer {
    const SharedTile *tile;
    Expr array;
    std::vector<Expr> cell;
    Expr exists;
  };

  std::int64_t transfersOf(const SharedTile &tile) const {
    return alignUp(tile.cells(), schedule.threads()) / schedule.threads();
  }

  /// Gives each tile its array, and makes its gathers read from that.
  std::vector<Transfer> redirect(std::span<const SharedTile> tiles, unsigned halves,
                                 const Expr &round) {
    std::vector<Transfer> transfers;
    for (const SharedTile &tile : tiles) {
      const Expr array = b.addShared("staged_" + tile.gathers.front()->gather[0].variable->name,
                                     tile.type(), halves * tile.size);
      for (const ClosedGather *gather : tile.gathers)
        for (Expr *use : gather->uses)
          *use = within(array, b.half * tile.size +
                                   tile.offsetOf(*gather, {part(slot, 0), part(slot, 1), round}));
      for (std::int64_t skipped = 0; skipped < tile.cells(); skipped += schedule.threads())
        transfers.push_back(
            {&tile, array, coordinatesOf(tile, b.thread, schedule.threads(), skipped),
             skipped + schedule.threads() <= tile.cells() ? truth(true)
                                                          : b.thread < tile.cells() - skipped});
    }
    sharedBytes -= halves * bytesOf(tiles);
    return transfers;
  }

  /// A thread's elements cannot share a load that each makes under its own condition. Every cell
  /// is filled, so such loads can move to the top of the round, if the registers hold them all.
  void hoistConditionalLoads(std::span<const SharedTile> tiles, Stmt &round) {
    std::vector<const ClosedGather *> conditional;
    for (const SharedTile &tile : tiles)
      std::ranges::copy_if(tile.gathers, std::back_inserter(conditional),
                           &ClosedGather::isConditional);
    std::uint64_t bytes = 0;
    for (const ClosedGather *gather : conditional)
      bytes += gather->gather.type.size();
    if (conditional.empty() || bytes > mostHoistedBytes)
      return;
    round = b.blockOf([&] {
      for (const ClosedGather *gather : conditional) {
        const Expr value = b.let("hoisted", *gather->uses.front());
        for (Expr *use : gather->uses)
          *use = value;
      }
      b.append(std::move(round));
    });
  }

  /// A window's corners may be beyond the stream, so it is clamped. Any other tile holds only what
  /// some element would gather in some round, up to the `last`.
  Expr load(const Transfer &transfer, const Reuse &reuse, const Expr &first,
            const Expr &last) const {
    const SharedTile &tile = *transfer.tile;
    const PerDimension<Expr> start{part(origin, 0), part(origin, 1), first};
    Expr gather = tile.isWindow ? tile.gathers.front()->pattern : tile.gathers.front()->gather;
    for (auto [i, axis] : enumerate(tile.axes)) {
      if (tile.isWindow) {
        const std::size_t subscript = tile.axes.size() - 1 - i;
        Expr place = cast(Scalar::UInt, tile.gathers.front()->affine[subscript].base);
        for (const Dimension d : allDimensions)
          place = place + axis.slope[d] * cast(Scalar::UInt, start[d]);
        substitute(gather, *reuse.coordinates[subscript],
                   cast(Scalar::Int, place + axis.least + transfer.cell[i]));
        continue;
      }
      const std::size_t d = std::ranges::find(axis.slope, 1) - axis.slope.begin();
      const Expr place = start[d] + transfer.cell[i];
      substitute(gather, *reuse.dimensions[d], d == Round ? builtin("min", {place, last}) : place);
    }
    return select(transfer.exists, gather, Expr{Op::Zero, gather.type});
  }

  void store(const Transfer &transfer, const Expr &value) {
    Expr offset = b.half * transfer.tile->size;
    for (auto [axis, coordinate] : zip(transfer.tile->axes, transfer.cell))
      offset = offset + coordinate * axis.pitch;
    b.when(transfer.exists, [&] { b.assign(within(transfer.array, offset), value); });
  }

  /// The longest chunk whose tiles fit in the registers, and twice in `room`. Zero if there is
  /// none.
  unsigned chunkFor(const Reuse &reuse, const CanonicalLoop &loop, std::int64_t room) const {
    unsigned rounds = std::bit_ceil<std::uint64_t>(
        std::clamp<std::int64_t>(constantOf(loop.trips).value_or(longestChunk), 1, longestChunk));
    unsigned shortest = 0;
    for (std::int64_t longerHeld = INT64_MAX; rounds > 0; rounds /= 2) {
      const std::vector<SharedTile> tiles = sharedTilesFor(reuse, schedule, rounds);
      if (tiles.empty() || 2 * bytesOf(tiles) > room)
        continue;
      std::int64_t held = 0;
      for (const SharedTile &tile : tiles)
        held += transfersOf(tile) * tile.type().size();
      if (held <= schedule.aheadBytes)
        return rounds;
      if (held < longerHeld) {
        shortest = rounds;
        longerHeld = held;
      }
    }
    return shortest;
  }

  void stageLoop(const CanonicalLoop &loop, std::int64_t room) {
    const Reuse reuse(b.module, function, uniformity, origin, &loop);
    const unsigned rounds = chunkFor(reuse, loop, room);
    if (rounds == 0)
      return;
    const std::vector<SharedTile> tiles = sharedTilesFor(reuse, schedule, rounds);
    Variable &round = b.module.addVariable({generated("round"), Scalar::Int});
    const std::vector<Transfer> transfers = redirect(tiles, 2, makeReference(round));
    if (schedule.elements() > 1)
      hoistConditionalLoads(tiles, loop.body());

    const Expr last = loop.trips - 1;
    std::vector<Expr> held;
    const auto storeChunk = [&](const Expr &) {
      for (auto [transfer, value] : zip(transfers, held))
        store(transfer, value);
    };
    const auto loadNextChunk = [&](const Expr &first) {
      for (auto [transfer, value] : zip(transfers, held))
        b.assign(value, load(transfer, reuse, first + rounds, last));
    };
    *loop.whole = b.blockOf([&] {
      b.when(loop.trips > 0, [&] {
        for (const Transfer &transfer : transfers)
          held.push_back(b.variable("ahead", load(transfer, reuse, makeInteger(0), last)));
        b.stripMine(loop, round, {rounds, schedule.elements(), storeChunk, loadNextChunk});
      });
    });
  }

  void stageOutsideLoops() {
    const Reuse reuse(b.module, function, uniformity, origin, nullptr);
    std::vector<SharedTile> tiles = sharedTilesFor(reuse, schedule, 1);
    while (bytesOf(tiles) > sharedBytes)
      tiles.pop_back();
    if (tiles.empty())
      return;
    const Expr zero = makeInteger(0);
    const std::vector<Transfer> transfers = redirect(tiles, 1, zero);
    Stmt fill = b.blockOf([&] {
      std::vector<Expr> values;
      values.reserve(transfers.size());
      for (const Transfer &transfer : transfers)
        values.push_back(b.let("gathered", load(transfer, reuse, zero, zero)));
      for (auto [transfer, value] : zip(transfers, values))
        store(transfer, value);
      b.evaluate(sharedBarrier());
    });
    function.body.body.insert(function.body.body.begin() + reuse.prologue, std::move(fill));
  }

  Function &function;
  const schedule::Schedule &schedule;
  const Uniformity uniformity;
  ChunkBuilder b;
  const Expr origin, slot;
  std::int64_t sharedBytes; ///< That are left.
};

} // namespace

void stageGathers(Function &function, const PassContext &context) {
  if (context.schedule->spreading == schedule::Spreading::None)
    Stager(function, context).run();
}

} // namespace brookc::transforms
