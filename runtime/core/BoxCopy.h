// The geometry of copying a strided box: joining its axes, and cutting it into pieces that fit a
// buffer or that a driver takes in one call. Plug-ins use it too, so it is all inline.
#pragma once

#include "core/Backend.h"

#include <algorithm>
#include <cstring>

namespace brook::rt {

inline std::size_t bytesIn(const Box &box) { return box[0] * box[1] * box[2] * box[3]; }

/// A box that lies in host memory with no gaps.
inline Region packedRegion(const void *host, const Box &box) {
  return {const_cast<void *>(host), 0, {box[0], box[0] * box[1], box[0] * box[1] * box[2]}};
}

/// For memory that has addresses.
inline std::byte *addressOf(const Region &region) {
  return static_cast<std::byte *>(region.memory) + region.offset;
}

struct BoxCopy {
  Region to;
  Region from;
  Box box;

  /// The same copy with as few axes as possible.
  BoxCopy joined() const {
    BoxCopy result{to, from, {box[0], 1, 1, 1}};
    std::size_t last = 0;
    for (std::size_t axis = 1; axis < box.size(); ++axis) {
      if (box[axis] == 1)
        continue;
      const auto continues = [&](const Region &whole, const Region &sofar) {
        return step(whole, axis) == step(sofar, last) * result.box[last];
      };
      if (continues(to, result.to) && continues(from, result.from)) {
        result.box[last] *= box[axis];
        continue;
      }
      result.to.pitch[last] = step(to, axis);
      result.from.pitch[last] = step(from, axis);
      result.box[++last] = box[axis];
    }
    for (std::size_t axis = last + 1; axis < box.size(); ++axis)
      for (Region *region : {&result.to, &result.from})
        region->pitch[axis - 1] = step(*region, axis - 1) * result.box[axis - 1];
    return result;
  }

  /// The part of it from `begin` along one axis.
  BoxCopy slice(std::size_t axis, std::size_t begin, std::size_t extent) const {
    BoxCopy part = *this;
    part.to.offset += begin * step(to, axis);
    part.from.offset += begin * step(from, axis);
    part.box[axis] = extent;
    return part;
  }

  /// Calls `visit` with each part that spans the first `axes` axes, and is flat along the rest.
  template <typename Visit> void forEachPart(std::size_t axes, const Visit &visit) const {
    std::size_t axis = box.size() - 1;
    while (axis >= axes && box[axis] == 1)
      --axis;
    if (axis < axes)
      return visit(*this);
    for (std::size_t i = 0; i < box[axis]; ++i)
      slice(axis, i, 1).forEachPart(axes, visit);
  }

  /// Calls `visit` with parts as CUDA and OpenCL take them: up to three axes, the second pitch a
  /// multiple of the first, and the first at most `maxPitch` unless there is just one row.
  template <typename Visit> void forEachSlab(std::size_t maxPitch, const Visit &visit) const {
    if (bytesIn(box) == 0)
      return;
    const BoxCopy whole = joined();
    std::size_t axes = 3;
    for (const Region *region : {&whole.to, &whole.from}) {
      if (region->pitch[0] > maxPitch)
        axes = 1;
      else if (region->pitch[1] % region->pitch[0] != 0)
        axes = std::min<std::size_t>(axes, 2);
    }
    whole.forEachPart(axes, [&](const BoxCopy &part) { visit(part.joined()); });
  }

  bool isOneRow() const { return box[1] == 1 && box[2] == 1 && box[3] == 1; }

  /// Does the copy on this thread.
  void runOnHost() const {
    forEachPart(2, [](const BoxCopy &plane) {
      for (std::size_t y = 0; y < plane.box[1]; ++y)
        std::memcpy(addressOf(plane.to) + y * plane.to.pitch[0],
                    addressOf(plane.from) + y * plane.from.pitch[0], plane.box[0]);
    });
  }

private:
  static std::size_t step(const Region &region, std::size_t axis) {
    return axis == 0 ? 1 : region.pitch[axis - 1];
  }
};

/// A copy cut into pieces of at most `limit` bytes. Where one side of the whole is packed, that
/// side of each piece is too.
class BoxPieces {
public:
  BoxPieces(const BoxCopy &copy, std::size_t limit) : whole(copy.joined()), extent(limit) {
    if (bytesIn(whole.box) == 0)
      return;
    while (axis + 1 < whole.box.size() && whole.box[axis] <= extent)
      extent /= whole.box[axis++];
    cuts = (whole.box[axis] + extent - 1) / extent;
    count = cuts;
    for (std::size_t outer = axis + 1; outer < whole.box.size(); ++outer)
      count *= whole.box[outer];
  }

  std::size_t size() const { return count; }

  BoxCopy operator[](std::size_t index) const {
    const std::size_t begin = index % cuts * extent;
    BoxCopy piece = whole.slice(axis, begin, std::min(extent, whole.box[axis] - begin));
    index /= cuts;
    for (std::size_t outer = axis + 1; outer < whole.box.size(); ++outer) {
      piece = piece.slice(outer, index % whole.box[outer], 1);
      index /= whole.box[outer];
    }
    return piece;
  }

private:
  BoxCopy whole;
  std::size_t axis = 0; ///< Pieces span the axes before this one, and `extent` of it.
  std::size_t extent;
  std::size_t cuts = 0;
  std::size_t count = 0;
};

} // namespace brook::rt
