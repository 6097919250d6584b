// Atomics on one element of device memory run one after another. So each group accumulates into its
// own copy of a scatter, in shared memory, and at its end merges the bins that it has changed.

#include "Generator/Skeletons.h"
#include "Transforms/Atomics.h"

namespace brookc::generator {

using namespace ir;

namespace {

class PrivateCopy {
public:
  PrivateCopy(Elements &elements, const Variable &parameter, Op accumulation)
      : elements(elements), b(elements.builder), scatter(*parameter.standsFor),
        accumulation(accumulation),
        identity(transforms::identityOf(accumulation, scatter.type.scalar)),
        bins(b.declare({parameter.name, parameter.type, Role::Shared})) {
    elements.frame.sharedArrays[&parameter] = bins;
    forEachBin([&](const Expr &bin) { b.assign(at(bins, bin), identity); });
  }

  void merge() {
    forEachBin([&](const Expr &bin) {
      const Expr value = b.let("value", at(bins, bin));
      const auto bitsOf = [](const Expr &word) {
        return word.type.isReal() ? makeExpr(Op::Bitcast, Scalar::UInt, word) : word;
      };
      b.when(bitsOf(value) != bitsOf(identity),
             [&] { b.evaluate(makeExpr(accumulation, {}, elementAt(bin), value)); });
    });
  }

private:
  /// Along the axes that the kernel subscripts, and 1 along the others.
  Expr extents() const {
    std::vector<Expr> axes(4, makeInteger(1));
    for (unsigned axis = 0; axis < scatter.type.extents.size(); ++axis)
      axes[axis] = part(elements.frame.arguments.extents(scatter), axis);
    return vectorOf(std::move(axes));
  }

  void forEachBin(const std::function<void(const Expr &)> &body) {
    const Expr all = extents();
    b.count("bin", threadIndex(), part(all, 0) * part(all, 1) * part(all, 2) * part(all, 3),
            elements.groupSize(), body, Unroll::Never);
  }

  Expr elementAt(const Expr &bin) {
    Frame &frame = elements.frame;
    return at(frame.arguments.buffer(scatter),
              frame.library.offset(frame.index,
                                   frame.library.locate(elements.asIndex(bin), extents()),
                                   frame.arguments.strides(scatter)));
  }

  Elements &elements;
  Builder &b;
  const Variable &scatter;
  const Op accumulation;
  const Expr identity, bins;
};

/// Runs the elements from `first` on, a group's size apart. All their loads are in flight at once.
void runRound(Elements &elements, const Expr &first, const Expr &count) {
  Builder &b = elements.builder;
  const unsigned across = elements.schedule.across, threads = elements.schedule.groupX;
  const auto runAll = [&] {
    std::vector<Element> round;
    round.reserve(across);
    for (unsigned i = 0; i < across; ++i)
      round.push_back(elements.load(elements.locate(first + i * threads)));
    for (Element &element : round)
      elements.compute(element, elements.anywhere);
    for (const Element &element : round)
      elements.store(element);
  };
  const auto runRest = [&] {
    b.count(
        "rest", first, count, threads,
        [&](const Expr &index) { elements.runOne(elements.locate(index)); }, Unroll::Never);
  };
  b.when(truth(across == 1) || first + (across - 1) * threads < count, runAll, runRest);
}

} // namespace

void buildPrivatized(const Launch &launch) {
  Elements &elements = launch.elements;
  Builder &b = elements.builder;
  const Function &element = *elements.anywhere.element;
  std::vector<PrivateCopy> copies;
  for (const Variable *copy : element.parameters)
    if (copy->role == Role::Array)
      copies.emplace_back(elements, *copy, transforms::accumulationInto(*copy, element).value());
  b.evaluate(sharedBarrier());

  const unsigned inRound = elements.schedule.groupX * elements.schedule.across;
  const Expr count = launch.plan(schedule::plan::Count, "count");
  b.count(
      "first", elements.asIndex(groupIndex()) * inRound + threadIndex(), count,
      launch.plan(schedule::plan::Groups, "groups") * inRound,
      [&](const Expr &first) { runRound(elements, first, count); }, Unroll::Never);

  b.evaluate(sharedBarrier());
  for (PrivateCopy &copy : copies)
    copy.merge();
}

} // namespace brookc::generator
