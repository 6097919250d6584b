// A kernel that pushes takes three launches, which count, scan and write.
//
// Each group owns a stretch of the elements, and goes through it in rounds of one run a thread. A
// table has a total for each vout, and then a row for each vout with a word for each group. The
// count fills the rows, the scan turns them into offsets, and the write starts from those.
//
// With runs of one, an element is run again once its offset is known. Longer runs are for a single
// vout[1], whose values can be held until then, and gathered in shared memory to be written.

#include "Generator/Skeletons.h"

namespace brookc::generator {
namespace {

using namespace ir;
using schedule::VoutPass;
namespace plan = schedule::plan;

class Vout {
public:
  explicit Vout(const Launch &launch)
      : launch(launch), elements(launch.elements), b(elements.builder), schedule(elements.schedule),
        vouts(elements.parameters(Role::Vout)), threads(elements.groupSize()),
        count(launch.plan(plan::Count, "count")), groups(launch.plan(plan::Groups, "groups")),
        rounds(launch.plan(plan::Rounds, "rounds")),
        table(rebase(b, generated("table"), Scalar::Long, launch.target)) {}

  void build() {
    const bool isStaged = schedule.run > 1 && schedule.pass == VoutPass::Write;
    sums = declareShared(b, "sums", isStaged ? Scalar::Int : Scalar::Long, 2 * schedule.groupX);
    if (isStaged)
      return writeStaged();
    if (schedule.run > 1)
      return countRuns();
    runPass(schedule.isPlain ? launch.plan(plan::Pass, "pass")
                             : makeInteger(static_cast<int>(schedule.pass)));
  }

private:
  /// What the elements of a run pushed, for each of them.
  struct Pushes {
    std::vector<Expr> counts, values;
  };

  Expr rowOf(const Operand &vout) const { return vouts.size() + elements.asIndex(vout) * groups; }

  /// Gives the sum over the threads before this one, and that over all.
  std::pair<Expr, Expr> scan(Expr value) {
    const Type type = sums.type.element();
    const Expr total = b.declare({generated("total"), type});
    return {b.let("before",
                  elements.frame.library.scan(sums, cast(type, std::move(value)), total, threads)),
            total};
  }

  void forEachRound(const std::function<void(const Expr &start)> &body) {
    const auto round = [&](const Expr &number) {
      body(b.let("start",
                 ((groupIndex() * rounds + number) * threads + threadIndex()) * schedule.run));
    };
    b.count("trip", elements.asIndex(0), rounds, 1, round, Unroll::Never);
  }

  /// Runs an element. It stores its pushes only if it is given a cursor for each vout.
  void compute(Element &element, std::span<const Expr> cursors = {}) {
    for (auto [i, vout] : enumerate(vouts))
      element.values[vout->argument.value()] = elements.frame.declareVout(
          *vout, cursors.empty() ? makeInteger(0) : cursors[i], truth(!cursors.empty()));
    elements.compute(element, elements.anywhere);
  }

  Expr pushed(Op op, const Element &element, unsigned vout = 0) const {
    return ofVout(op, element.values.at(vouts[vout]->argument.value()));
  }

  /// In the scan, which has one round and one group for each vout: this thread's share of the row.
  void forEachCount(const std::function<void(const Expr &count)> &body) {
    const Expr share = b.let("share", (groups + threads - 1) / threads);
    const Expr end = b.let("end", builtin("min", {(threadIndex() + 1) * share, groups}));
    b.count("i", threadIndex() * share, end, 1,
            [&](const Expr &i) { body(at(table, rowOf(groupIndex()) + i)); });
  }

  void reportCount(unsigned vout, const Expr &total) {
    b.when(threadIndex() == 0, [&] { b.assign(at(table, rowOf(vout) + groupIndex()), total); });
  }

  /// The passes go through the same barriers, because PoCL miscompiles those that an `if` holds.
  void runPass(const Expr &pass) {
    const auto is = [&](VoutPass one) { return pass == static_cast<int>(one); };
    std::vector<Expr> offsets;
    offsets.reserve(vouts.size());
    for (unsigned i = 0; i < vouts.size(); ++i)
      offsets.push_back(
          b.variable("offset", select(is(VoutPass::Write), at(table, rowOf(i) + groupIndex()), 0)));
    forEachRound([&](const Expr &index) {
      std::vector<Expr> cursors;
      cursors.reserve(vouts.size());
      for (unsigned i = 0; i < vouts.size(); ++i)
        cursors.push_back(b.declare({generated("cursor"), Scalar::Long}));
      b.when(is(VoutPass::Scan), [&] {
        forEachCount([&](const Expr &own) { b.assign(cursors[0], cursors[0] + own); });
      });
      b.when(!is(VoutPass::Scan) && index < count, [&] {
        Element element = elements.load(elements.locate(index));
        element.isMuted = truth(true);
        compute(element);
        for (auto [i, cursor] : enumerate(cursors))
          b.assign(cursor, pushed(Op::PushCount, element, i));
      });
      for (auto [cursor, offset] : zip(cursors, offsets)) {
        const auto [before, total] = scan(cursor);
        b.assign(cursor, offset + before);
        b.assign(offset, offset + total);
      }
      b.when(is(VoutPass::Scan), [&] {
        forEachCount([&](const Expr &place) {
          const Expr own = b.let("own", place);
          b.assign(place, cursors[0]);
          b.assign(cursors[0], cursors[0] + own);
        });
      });
      b.when(is(VoutPass::Write) && index < count, [&] {
        Element element = elements.load(elements.locate(index));
        compute(element, cursors);
        elements.store(element);
      });
    });
    b.when(is(VoutPass::Scan) && threadIndex() == 0,
           [&] { b.assign(at(table, groupIndex()), offsets[0]); });
    b.when(is(VoutPass::Count), [&] {
      for (auto [i, offset] : enumerate(offsets))
        reportCount(i, offset);
    });
  }

  /// Runs the elements of a run that exist, with no push stored. The rest count nothing.
  Pushes tryRun(const Expr &start, bool writes) {
    Pushes pushes;
    for (unsigned i = 0; i < schedule.run; ++i) {
      pushes.counts.push_back(b.declare({generated("pushed"), Scalar::Int}));
      pushes.values.push_back(b.declare({generated("value"), vouts[0]->type.plain()}));
    }
    const auto run = [&](Element &element) {
      element.isMuted = truth(!writes);
      compute(element);
    };
    const auto keep = [&](unsigned i, const Element &element) {
      b.assign(pushes.counts[i], pushed(Op::PushCount, element));
      b.assign(pushes.values[i], pushed(Op::LastPush, element));
    };
    const auto runWhole = [&] {
      std::vector<Element> whole = elements.loadRun(elements.locate(start));
      for (auto [i, element] : enumerate(whole)) {
        run(element);
        keep(i, element);
      }
      if (writes)
        elements.storeRun(whole);
    };
    const auto runOne = [&](const Expr &index) {
      Element element = elements.load(elements.locate(index));
      run(element);
      if (writes)
        elements.store(element);
      for (unsigned i = 0; i < schedule.run; ++i)
        b.when(index == start + i, [&] { keep(i, element); });
    };
    b.when(start + schedule.run <= count, runWhole,
           [&] { b.count("i", start, count, 1, runOne, Unroll::Never); });
    return pushes;
  }

  static Expr sumOf(std::span<const Expr> counts) {
    Expr sum = makeInteger(0);
    for (const Expr &one : counts)
      sum = sum + one;
    return sum;
  }

  void countRuns() {
    const Expr sum = b.declare({generated("sum"), Scalar::Long});
    forEachRound(
        [&](const Expr &start) { b.assign(sum, sum + sumOf(tryRun(start, false).counts)); });
    reportCount(0, scan(sum).second);
  }

  void writeStaged() {
    const Expr stage = declareShared(b, "stage", vouts[0]->type, schedule.groupX * schedule.run);
    const Expr offset = b.variable("offset", at(table, rowOf(0) + groupIndex()));
    forEachRound([&](const Expr &start) {
      const Pushes pushes = tryRun(start, true);
      const auto [before, total] = scan(sumOf(pushes.counts));
      const Expr next = b.variable("next", before);
      for (unsigned i = 0; i < schedule.run; ++i) {
        b.when(pushes.counts[i] != 0, [&] {
          b.assign(at(stage, next), pushes.values[i]);
          b.assign(next, next + 1);
        });
      }
      b.evaluate(sharedBarrier());
      b.count("i", threadIndex(), total, threads, [&](const Expr &i) {
        b.assign(at(launch.block.buffer(*vouts[0]), offset + i), at(stage, i));
      });
      b.assign(offset, offset + total);
    });
  }

  const Launch &launch;
  Elements &elements;
  Builder &b;
  const schedule::Schedule &schedule;
  const std::vector<const Variable *> vouts;
  const Expr threads, count, groups, rounds, table;
  Expr sums;
};

} // namespace

void buildVout(const Launch &launch) { Vout(launch).build(); }

} // namespace brookc::generator
