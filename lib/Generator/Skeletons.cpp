#include "Generator/Skeletons.h"

#include "Support/Text.h"

namespace brookc::generator {

using namespace ir;
namespace plan = schedule::plan;

Expr Launch::isFast(unsigned axis, const Expr &first, unsigned count) const {
  return first >= plan(plan::FastBegin + axis, format("fast_begin_{}", "xyzw"[axis])) &&
         first + count <= plan(plan::FastEnd + axis, format("fast_end_{}", "xyzw"[axis]));
}

Expr Launch::height() const {
  if (elements.schedule.hasRows)
    return cast(Scalar::Int, plan(plan::Rows, "rows"));
  return elements.schedule.rank > 1 ? part(elements.boxExtents(), 1) : makeInteger(1);
}

Place Launch::plane() const {
  Place place;
  place.along.fill(makeInteger(0));
  if (elements.schedule.rank > 2) {
    const Expr number = cast(Scalar::UInt, groupIndex(2)), depth = part(elements.boxExtents(), 2);
    place.along[2] = elements.builder.let("z", cast(Scalar::Int, number % depth));
    place.along[3] = elements.builder.let("w", cast(Scalar::Int, number / depth));
  }
  return place;
}

Element Launch::loadOverlapping(Place place, const Expr &isOwn) const {
  const Expr cell = vectorOf({cast(Scalar::Int, place.along[0]), place.along[1]});
  if (elements.schedule.hasRows)
    place.along[0] = place.along[0] + std::exchange(place.along[1], makeInteger(0)) * width();
  Element element = elements.load(place, isOwn);
  element.cell = cell;
  element.isActive = isOwn;
  return element;
}

} // namespace brookc::generator
