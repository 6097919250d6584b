// One pass of a reduction. It sees Total operands in row-major order, cut into stretches of Span.
// They come from the element function, or from the pass before.
//
// A team of threads makes one result. Teams are numbered by stretch, then chunk, then column, and
// so are their results. Each lane of a team folds up to Steps runs of Run neighbours, of which the
// first starts at
//
//   stretch * Span + chunk * ChunkStride + column * Run + lane * LaneStride
//
// and stops at the end of the stretch. The team then folds its lanes as a tree, in order. All that
// is in the plan, so the schedule changes how operands are loaded, and never how they are grouped.

#include "Generator/Skeletons.h"

namespace brookc::generator {
namespace {

using namespace ir;
namespace plan = schedule::plan;

class Reduction {
public:
  explicit Reduction(const Launch &launch)
      : launch(launch), elements(launch.elements), frame(elements.frame), b(elements.builder),
        schedule(elements.schedule), type(frame.operandType()),
        partials(rebase(b, generated("partials"), type, launch.source)),
        results(rebase(b, generated("results"), type, launch.target)),
        isFromPartials(schedule.isPlain ? launch.plan(plan::FromPartials, "from_partials") != 0
                                        : truth(schedule.isFromPartials)) {}

  void build() {
    if (schedule.turns > 1)
      return buildTurns();
    const unsigned teamSize = schedule.isPlain    ? schedule::largestTeam(type.size())
                              : schedule.hasTeams ? schedule.groupX
                                                  : 1;
    const Expr laneBits =
        teamSize > 1
            ? b.let("lane_bits", cast(Scalar::Int, launch.plan(plan::LaneBits, "lane_bits")))
            : makeInteger(0);
    const Expr lanes = b.let("lanes", makeInteger(1) << laneBits);
    const Expr lane = b.let("lane", threadIndex() & (lanes - 1));
    const Expr team =
        b.let("team",
              (elements.asIndex(groupIndex()) * elements.groupSize() + threadIndex()) >> laneBits);
    const Stretch mine = findLane(team, lane);
    const Fold fold = declareFold();
    foldLane(mine, fold);
    if (teamSize > 1)
      foldTeam(mine, fold, lane, lanes, declareShared(b, "finished", type, teamSize));
    b.when(lane == 0 && fold.isSet, [&] { b.assign(at(results, team), fold.value); });
  }

private:
  /// There is no identity to start from.
  struct Fold {
    Expr value, isSet;
  };
  /// Where a lane starts, and where its stretch ends: at 0, for a team that has no result to make.
  struct Stretch {
    Expr start, end;
  };

  Fold declareFold() {
    Expr value = b.declare({generated("result"), type.plain()});
    return {std::move(value), b.variable("has_result", truth(false))};
  }

  void foldIn(const Fold &fold, const Instance &instance) {
    b.when(
        fold.isSet, [&] { frame.combine(fold.value, instance.operand, instance); },
        [&] { b.assign(fold.value, instance.operand); });
    b.assign(fold.isSet, truth(true));
  }

  static Element partial(Expr operand) {
    return {{.position = Expr{Op::Zero, {Scalar::Int, 4}}, .operand = std::move(operand)}};
  }

  /// Divides the variable `rest` by `divisor`, and gives the remainder.
  Expr divide(std::string_view name, const Expr &rest, const Expr &divisor) {
    const Type unsignedType = schedule.isWide ? Scalar::ULong : Scalar::UInt;
    const Expr remainder = b.variable(name, elements.asIndex(0));
    b.when(divisor != 1, [&] {
      b.assign(remainder, rest);
      b.assign(rest, select(rest < divisor, 0, cast(unsignedType, rest) / divisor));
      b.assign(remainder, remainder - rest * divisor);
    });
    return remainder;
  }

  Stretch findLane(const Expr &team, const Expr &lane) {
    const Expr stretch = b.variable("stretch", team), span = launch.plan(plan::Span, "span");
    const Expr column = divide("column", stretch, launch.plan(plan::Columns, "columns"));
    const Expr chunk = divide("chunk", stretch, launch.plan(plan::Chunks, "chunks"));
    const Expr origin = b.let("origin", stretch * span);
    Expr start = origin + chunk * launch.plan(plan::ChunkStride, "chunk_stride");
    start = start + column * launch.plan(plan::Run, "run");
    start = b.let("start", start + lane * launch.plan(plan::LaneStride, "lane_stride"));
    return {start,
            b.let("end", select(origin < launch.plan(plan::Total, "total"), origin + span, 0))};
  }

  std::vector<Element> fetchRun(const Expr &start) {
    if (!schedule.isFromPartials)
      return elements.loadRun(elements.locate(start));
    std::vector<Expr> packet;
    if (schedule.hasAlignedPartials)
      packet = elements.packets.load(partials, start, schedule.run);
    std::vector<Element> run;
    run.reserve(schedule.run);
    for (unsigned i = 0; i < schedule.run; ++i)
      run.push_back(
          partial(packet.empty() ? b.let("partial", at(partials, start + i)) : packet[i]));
    return run;
  }

  /// In the interior a run keeps to its row, and so its elements share their gathers.
  void computeRun(std::vector<Element> &run) {
    const Place &first = run.front().place;
    Expr isInside = truth(schedule.hasInterior());
    for (unsigned axis = 0; axis < 4 && schedule.hasInterior(); ++axis)
      isInside = isInside && launch.isFast(axis, first.along[axis], axis ? 1 : run.size());
    const auto computeInside = [&] {
      for (auto [i, element] : enumerate(run)) {
        Element neighbour = element;
        neighbour.position =
            vectorOf({first.along[0] + i, first.along[1], first.along[2], first.along[3]});
        elements.compute(neighbour, elements.interior);
      }
    };
    b.when(isInside, computeInside, [&] {
      for (Element &element : run)
        elements.compute(element, elements.anywhere);
    });
  }

  void foldRun(std::vector<Element> &run, const Fold &fold) {
    if (!schedule.isFromPartials) {
      computeRun(run);
      elements.storeRun(run);
    }
    for (const Element &element : run)
      foldIn(fold, element);
  }

  std::vector<std::vector<Element>> fetchBatch(const Expr &start, const Expr &stride,
                                               unsigned runs) {
    std::vector<std::vector<Element>> batch;
    batch.reserve(runs);
    for (unsigned k = 0; k < runs; ++k)
      batch.push_back(fetchRun(start + k * stride));
    return batch;
  }

  void foldLane(const Stretch &mine, const Fold &fold) {
    const Expr stride = schedule.runsAdjoin ? elements.asIndex(schedule.run)
                                            : launch.plan(plan::StepStride, "step_stride");
    const Expr next = b.variable("next", mine.start);
    const Expr steps = b.variable("steps", cast(Scalar::Int, launch.plan(plan::Steps, "steps")));
    const auto foldSteps = [&](unsigned count, const Expr &hasRoom, const Builder::Body &body) {
      const auto round = [&] {
        body();
        b.assign(next, next + count * stride);
        b.assign(steps, steps - count);
      };
      b.loop(steps >= count && hasRoom, round, Unroll::Never);
    };
    const auto foldBatches = [&](unsigned runs) {
      foldSteps(runs, next + (runs - 1) * stride + schedule.run <= mine.end, [&] {
        for (std::vector<Element> &run : fetchBatch(next, stride, runs))
          foldRun(run, fold);
      });
    };
    if (schedule.batch > 0)
      foldBatches(schedule.batch);
    if (schedule.batch > 1 && schedule.run > 1)
      foldBatches(1);

    const auto foldOne = [&](const Expr &i) {
      b.when(
          isFromPartials, [&] { foldIn(fold, partial(b.let("partial", at(partials, i)))); },
          [&] { foldIn(fold, elements.runOne(elements.locate(i))); });
    };
    foldSteps(1, next < mine.end, [&] {
      const Expr last =
          b.let("last", builtin("min", {next + launch.plan(plan::Run, "run"), mine.end}));
      b.count("i", next, last, 1, foldOne, Unroll::Never);
    });
  }

  /// At each level, a lane takes in up to three of the lanes after it, which have just finished.
  void foldTeam(const Stretch &mine, const Fold &fold, const Expr &lane, const Expr &lanes,
                const Expr &finished) {
    const Expr laneStride = launch.plan(plan::LaneStride, "lane_stride");
    const Expr apart = b.variable("apart", makeInteger(1));
    const auto foldLevel = [&] {
      const Expr digit = b.let("digit", lane & (4 * apart - 1));
      b.when(fold.isSet && digit != 0 && (digit & (apart - 1)) == 0,
             [&] { b.assign(at(finished, threadIndex()), fold.value); });
      b.evaluate(sharedBarrier());
      const auto takeIn = [&](const Expr &k) {
        const Expr ahead = b.let("ahead", k * apart);
        b.when(ahead < lanes && mine.start + ahead * laneStride < mine.end, [&] {
          const Element later = partial(at(finished, threadIndex() + ahead));
          frame.combine(fold.value, later.operand, later);
        });
      };
      b.when(digit == 0, [&] { b.count("k", makeInteger(1), 4, 1, takeIn, Unroll::Whole); });
      b.assign(apart, apart * 4);
    };
    b.loop(apart < lanes, foldLevel, Unroll::Never);
  }

  /// A result is made from a single small batch, too little to keep the memory busy. So each thread
  /// stands in for several teams, and loads all of their operands first. A turn past the end
  /// repeats the first, since the device compiler would sink its loads into a branch that skipped
  /// it.
  void buildTurns() {
    const Expr first =
        b.let("first",
              elements.asIndex(groupIndex()) * (schedule.turns * schedule.groupX) + threadIndex());
    const Expr stride = launch.plan(plan::StepStride, "step_stride");
    const Stretch leading = findLane(first, makeInteger(0));
    b.when(leading.end == 0, [&] { b.leave(); });
    std::vector<Expr> teams{first};
    std::vector<std::vector<std::vector<Element>>> batches;
    batches.push_back(fetchBatch(leading.start, stride, schedule.batch));
    for (unsigned turn = 1; turn < schedule.turns; ++turn) {
      const Expr team = first + turn * schedule.groupX;
      const Stretch own = findLane(team, makeInteger(0));
      teams.push_back(b.let("team", select(own.end != 0, team, first)));
      const Expr start = b.let("fetched", select(own.end != 0, own.start, leading.start));
      batches.push_back(fetchBatch(start, stride, schedule.batch));
    }
    for (auto [team, batch] : zip(teams, batches)) {
      const Fold fold = declareFold();
      for (std::vector<Element> &run : batch)
        foldRun(run, fold);
      b.assign(at(results, team), fold.value);
    }
  }

  const Launch &launch;
  Elements &elements;
  Frame &frame;
  Builder &b;
  const schedule::Schedule &schedule;
  const Type type;
  const Expr partials, results, isFromPartials;
};

} // namespace

void buildReduction(const Launch &launch) { Reduction(launch).build(); }

} // namespace brookc::generator
