#include "stream/Shape.h"

#include "stream/Report.h"

namespace brook::rt {
namespace {

template <class Extent> std::string bracketed(unsigned rank, const Extent &extentOf) {
  std::string text = "<";
  for (unsigned i = 0; i < rank; ++i)
    text += concat(i ? ", " : "", extentOf(i));
  return text + ">";
}

} // namespace

Shape checkedShape(const abi::Shape &declared, unsigned elementSize) {
  if (declared.rank < 1 || declared.rank > maxRank)
    throw Error(BR_ERROR_DECLARATION, concat("a stream has 1 to 4 extents, not ", declared.rank));
  const auto text = [&] {
    return bracketed(declared.rank, [&](unsigned i) { return declared.extents[i]; });
  };

  Shape shape{declared.rank};
  std::int64_t bytes = elementSize;
  bool overflows = false;
  for (unsigned axis = 0; axis < shape.rank; ++axis) {
    const long long extent = declared.extents[shape.rank - 1 - axis];
    if (extent < 0 || extent > maxExtent)
      throw Error(BR_ERROR_DECLARATION, concat("in ", text(), ", the extent ", extent,
                                               " is not between 0 and ", maxExtent));
    shape.extent[axis] = std::int32_t(extent);
    overflows |= extent && __builtin_mul_overflow(bytes, extent, &bytes);
  }
  if (overflows)
    throw Error(BR_ERROR_DECLARATION, concat("the size of ", text(), " elements of ", elementSize,
                                             " bytes overflows 63 bits"));
  return shape;
}

std::string describe(const Shape &shape) {
  return bracketed(shape.rank, [&](unsigned i) { return shape.extent[shape.rank - 1 - i]; });
}

std::string describePosition(const Shape &shape, std::int64_t index) {
  std::string text;
  for (unsigned axis = 0; axis < shape.rank; ++axis) {
    text.insert(0, concat("[", index % shape.extent[axis], "]"));
    index /= shape.extent[axis];
  }
  return text;
}

bool isPacked(const View &view) {
  std::int64_t elements = 1;
  for (unsigned axis = 1; axis < maxRank; ++axis) {
    elements *= view.extent[axis - 1];
    if (view.extent[axis] != 1 && view.stride[axis - 1] != elements)
      return false;
  }
  return true;
}

View shiftedToSlowerAxes(const View &view, unsigned by) {
  View shifted{view.memory, view.offset, {1, 1, 1}};
  for (unsigned axis = 0; axis + by < maxRank; ++axis) {
    shifted.extent[axis + by] = view.extent[axis];
    if (axis > 0)
      shifted.stride[axis + by - 1] = view.stride[axis - 1];
  }
  return shifted;
}

} // namespace brook::rt
