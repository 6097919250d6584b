// A group covers a block of elements, and all its threads run to the end, so that they can meet at
// barriers. A block that crosses the end of the box is moved back inside, and stores only what is
// its own. A thread takes elements as in Grid.cpp, unless a team of threads takes one.

#include "Generator/Skeletons.h"
#include "Transforms/CountedLoops.h"

namespace brookc::generator {

using namespace ir;

static void declareSharedArrays(Elements &elements) {
  for (const Variable *parameter : elements.anywhere.element->parameters)
    if (parameter->role == Role::Array)
      elements.frame.sharedArrays[parameter] = elements.builder.declare({.name = parameter->name,
                                                                         .type = parameter->type,
                                                                         .role = Role::Shared,
                                                                         .isAligned = true});
}

static void computeAndStore(Elements &elements, std::vector<Element> &tile) {
  Builder &b = elements.builder;
  const schedule::Schedule &schedule = elements.schedule;
  if (schedule.isTiled)
    elements.computeTile(tile, elements.anywhere);
  else
    elements.compute(tile.front(), elements.anywhere);

  // The output may also be an input, which the whole team has loaded.
  if (schedule.team > 1)
    b.evaluate(transforms::barrierFor(schedule, Op::Barrier));
  b.when(schedule.team > 1 ? threadIndex() % schedule.team == 0 : truth(true), [&] {
    if (!contains(schedule.access, schedule::Access::Aligned)) {
      for (const Element &element : tile)
        elements.store(element);
      return;
    }
    // The planner has seen to it that no run is only partly its own.
    for (std::size_t first = 0; first < tile.size(); first += schedule.run)
      b.when(tile[first].isActive,
             [&] { elements.storeRun(std::span(tile).subspan(first, schedule.run)); });
  });
}

void buildBlock(const Launch &launch) {
  Elements &elements = launch.elements;
  Builder &b = elements.builder;
  const schedule::Schedule &schedule = elements.schedule;
  declareSharedArrays(elements);

  const auto [columns, rows] = schedule.block();
  Place start = launch.plane();
  const Expr ownLeft = b.let("own_left", elements.asIndex(groupIndex()) * columns);
  const Expr ownTop = b.let("own_top", schedule.rank > 1 ? groupIndex(1) * rows : makeInteger(0));
  start.along[0] = b.let("left", builtin("min", {ownLeft, launch.width() - columns}));
  start.along[1] = b.let("top", builtin("min", {ownTop, launch.height() - rows}));
  const Expr origin =
      b.let("origin", schedule.hasRows ? vectorOf({cast(Scalar::Int, start.along[0]),
                                                   start.along[1], start.along[2], start.along[3]})
                                       : elements.positionOf(start));

  const Expr thread = cast(Scalar::UInt, threadIndex());
  const Expr column = b.let("column", cast(Scalar::Int, thread / schedule.team) * schedule.run);
  const Expr row =
      b.let("row", schedule.groupY > 1 ? threadIndex(1) * schedule.down : makeInteger(0));
  std::vector<Element> tile;
  for (unsigned i = 0; i < schedule.elements(); ++i) {
    const unsigned run = i / schedule.run;
    const Expr x = column + (run % schedule.across * columns / schedule.across + i % schedule.run);
    const Expr y = row + run / schedule.across;
    const Place place = Elements::moved(start, x, y);
    Element &element = tile.emplace_back(
        launch.loadOverlapping(place, place.along[0] >= ownLeft && place.along[1] >= ownTop));
    element.origin = origin;
    element.slot = vectorOf({x, y});
  }

  // A team that meets no other need not run an element of another block.
  const bool maySkip = schedule.spreading == schedule::Spreading::PerTeam && columns > 1;
  b.when(maySkip ? tile.front().isActive : truth(true), [&] { computeAndStore(elements, tile); });
}

} // namespace brookc::generator
