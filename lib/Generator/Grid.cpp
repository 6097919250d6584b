// A thread takes `across` runs of `run` elements, a group's width apart, in each of `down` rows.
//
// If they all lie in the planner's fast box, it loads them all, computes, and stores. If not, it
// takes those that exist one by one; but a tile, whose elements share their loops, always runs
// whole. One that crosses the end of the box is moved back inside, and stores only what is its own.

#include "Generator/Skeletons.h"
#include "Support/Text.h"

namespace brookc::generator {

using namespace ir;
using schedule::Access;
namespace plan = schedule::plan;

namespace {

class Grid {
public:
  explicit Grid(const Launch &launch)
      : launch(launch), elements(launch.elements), b(elements.builder), schedule(elements.schedule),
        spacing(schedule.groupX * schedule.run), width(launch.width()), height(launch.height()),
        groupStart(
            b.let("group_start", elements.asIndex(groupIndex()) * (spacing * schedule.across))),
        first(firstPlace()) {}

  void build() {
    if (schedule.isTiled)
      return buildTiles();
    const unsigned count = schedule.elements();
    const bool hasFastPath = count > 1 || schedule.hasInterior() ||
                             contains(schedule.access, Access::Aligned) || isStaged();
    if (hasFastPath)
      buildFastPath();
    leaveIfOutside();
    if (count == 1) {
      elements.runOne(first);
      return;
    }
    const auto runElement = [&](const Expr &i) {
      const Expr run = i / schedule.run;
      Place place = Elements::moved(first, run % schedule.across * spacing + i % schedule.run,
                                    run / schedule.across);
      place.along[0] = b.let("x", place.along[0]);
      b.when(place.along[0] >= 0 && place.along[0] < width && place.along[1] < height,
             [&] { elements.runOne(place); });
    };
    b.count("i", makeInteger(0), count, 1, runElement, Unroll::Never);
  }

private:
  bool isStaged() const { return contains(schedule.access, Access::Staged); }

  Place firstPlace() {
    Place place = launch.plane();
    if (schedule.rank > 1)
      place.along[1] =
          b.let("y", (groupIndex(1) * schedule.groupY + threadIndex(1)) * schedule.down);
    Expr x = groupStart + threadIndex() * schedule.run;
    if (schedule.run > 1) {
      // Runs start where the anchor's packets are aligned, which may be before the row does.
      const Expr strides = launch.block.strides(*launch.block.layout.streams[schedule.anchor]);
      Expr skew = cast(Scalar::UInt, launch.block.plan(plan::Skew, "skew"));
      for (unsigned axis = 1; axis < 4; ++axis)
        skew = skew + place.along[axis] * cast(Scalar::UInt, part(strides, axis - 1));
      x = x - cast(Scalar::Int, skew % schedule.run);
    }
    place.along[0] = b.let("x", x);
    return place;
  }

  Place placeOf(const Place &start, unsigned run) const {
    return Elements::moved(start, run % schedule.across * spacing, run / schedule.across);
  }

  void leaveIfOutside() {
    b.when(first.along[0] >= width || first.along[1] >= height, [&] { b.leave(); });
  }

  /// Along x, `wholeGroup` asks it of all the group's threads, so that they take one path.
  Expr isFast(bool wholeGroup) const {
    Expr test = wholeGroup ? launch.isFast(0, groupStart, schedule.across * spacing)
                           : launch.isFast(0, first.along[0],
                                           (schedule.across - 1) * spacing + schedule.run);
    for (unsigned axis = 1; axis < schedule.rank; ++axis)
      test = test && launch.isFast(axis, first.along[axis], axis == 1 ? schedule.down : 1);
    return test;
  }

  void buildFastPath() {
    unsigned pitch = 0;
    for (const Variable *output : elements.parameters(Role::Output))
      if (elements.accessOf(*output) == Access::Staged)
        pitch = std::max(pitch, schedule::stagePitch(output->type.size()));
    const Expr stage =
        pitch ? declareShared(b, "stage", Scalar::UInt, schedule.across * schedule.groupX * pitch)
              : Expr();
    b.when(isFast(isStaged()), [&] {
      std::vector<std::vector<Element>> runs(schedule.across * schedule.down);
      for (unsigned run = 0; run < runs.size(); ++run)
        runs[run] = elements.loadRun(placeOf(first, run));
      for (std::vector<Element> &run : runs)
        for (Element &element : run)
          elements.compute(element, schedule.hasInterior() ? elements.interior : elements.anywhere);
      for (const std::vector<Element> &run : runs)
        elements.storeRun(run);
      for (const Variable *output : elements.parameters(Role::Output))
        if (elements.accessOf(*output) == Access::Staged)
          storeStaged(*output, runs, stage);
      b.leave();
    });
  }

  /// Threads that store wide elements each write a part of many lines, which is slow. So a group,
  /// here one row of threads with runs of one, lays its elements out in `stage` and stores words.
  void storeStaged(const Variable &output, std::span<const std::vector<Element>> runs,
                   const Expr &stage) {
    const Expr buffer = launch.block.buffer(output), thread = cast(Scalar::UInt, threadIndex());
    const unsigned words = output.type.size() / 4, pitch = schedule::stagePitch(output.type.size());
    for (auto [i, run] : enumerate(runs)) {
      const std::vector<Expr> parts = elements.packets.toWords(
          buffer, {run.front().values.at(output.argument.value())}, Scalar::UInt);
      for (auto [k, word] : enumerate(parts))
        b.assign(at(stage, (i * schedule.groupX + thread) * pitch + k), word);
    }
    // The output may also be an input, whose words other threads have loaded.
    b.evaluate({Op::Barrier});
    const Expr line = rebase(b, generated("line"), Scalar::UInt, buffer,
                             elements.offsetOf(output, Elements::moved(first, -threadIndex())));
    for (unsigned k = 0; k < schedule.across * words; ++k) {
      const Expr word = k * schedule.groupX + thread;
      b.assign(at(line, word), at(stage, word + word / words * (pitch - words)));
    }
    b.evaluate(sharedBarrier());
  }

  void buildTile(const Place &start, const Body &body, bool mayBeMoved) {
    std::vector<Element> tile;
    for (unsigned lane = 0; lane < schedule.across * schedule.down; ++lane) {
      const Place place = placeOf(start, lane);
      Expr isOwn = truth(true);
      if (mayBeMoved && schedule.across > 1)
        isOwn = place.along[0] >= groupStart;
      if (mayBeMoved && schedule.down > 1)
        isOwn = isOwn && place.along[1] >= first.along[1];
      tile.push_back(launch.loadOverlapping(place, isOwn));
    }
    elements.computeTile(tile, body);
    for (const Element &element : tile)
      elements.store(element);
  }

  void buildTiles() {
    if (schedule.hasInterior()) {
      b.when(isFast(/*wholeGroup=*/true), [&] {
        buildTile(first, elements.interior, false);
        b.leave();
      });
    }
    Place start = first;
    if (schedule.across > 1)
      start.along[0] =
          b.let("tile_x",
                builtin("min", {groupStart, width - schedule.across * spacing}) + threadIndex());
    if (schedule.down > 1)
      start.along[1] = b.let("tile_y", builtin("min", {first.along[1], height - schedule.down}));
    b.when(start.along[0] >= width || first.along[1] >= height, [&] { b.leave(); });
    buildTile(start, elements.anywhere, true);
  }

  const Launch &launch;
  Elements &elements;
  Builder &b;
  const schedule::Schedule &schedule;
  const unsigned spacing; ///< Between a thread's runs in one row.
  const Expr width, height, groupStart;
  const Place first;
};

} // namespace

void buildGrid(const Launch &launch) { Grid(launch).build(); }

} // namespace brookc::generator
