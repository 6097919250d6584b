#include "launch/CpuWalker.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace brook::rt {

/// Copies stay in the first-level cache.
constexpr unsigned copyBytes = 2048;
constexpr int shortestAlignedRun = 256;

CpuWalker::CpuWalker(const Footprint &footprint) : loops(footprint), footprint(footprint) {
  const BoundCall &call = footprint.call;
  const int rows = loops.tile.run ? footprint.kernel.cpu->tileRows : 1;
  data.reserve(rows * call.views.size());
  streamed.reserve(call.views.size());
  for (int row = 0; row < rows; ++row)
    for (unsigned slot = 0; slot < call.views.size(); ++slot)
      data.push_back(static_cast<char *>(call.views[slot].memory) + footprint.view(slot).offset);

  if (footprint.hasResized)
    longestRun = mostLanes * static_cast<int>(ceilDiv(copyBytes / mostLanes, footprint.widest));
  for (const abi::Parameter &parameter : footprint.parameters()) {
    if (!isStreamed(parameter))
      continue;
    const unsigned size = parameter.type->size;
    std::byte *copy =
        footprint.isResized(parameter) ? scratch(std::size_t{size} * longestRun * rows) : nullptr;
    streamed.push_back(
        {parameter.slot, size, data[parameter.slot], reinterpret_cast<char *>(copy)});
    if (parameter.role == abi::Role::Output && (size == 4 || size == 8))
      aligned = &streamed.back();
  }

  std::ranges::copy(footprint.extent, extent.begin());
  if (loops.interior.run)
    interior = interiorOf(footprint, *footprint.kernel.cpu->guards);
  if (footprint.isFlat()) {
    extent = {footprint.count, 1, 1, 1};
    const bool isAllInside = interior == Interior::of(footprint) && footprint.count <= INT32_MAX;
    interior = {{}, {isAllInside ? static_cast<int>(footprint.count) : 0, 1, 1, 1}};
  }
  run.arguments = call.arguments.data();
  run.data = data.data();
  run.log = static_cast<unsigned *>(call.log);
}

std::byte *CpuWalker::scratch(std::size_t bytes) {
  return static_cast<std::byte *>(arena.allocate(bytes, 64));
}

void CpuWalker::join(abi::CpuGroup &group) {
  group.shared = reinterpret_cast<char *>(scratch(footprint.kernel.sharedSize + 1));
  run.group = &group;
}

void CpuWalker::redirect(unsigned slot, char *first) {
  std::ranges::find(streamed, slot, &Streamed::slot)->redirected = first;
}

CpuWalker::Place CpuWalker::locate(std::int64_t index) const {
  Place place{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (index < extent[axis]) {
      place[axis] = index;
      return place;
    }
    place[axis] = index % extent[axis];
    index /= extent[axis];
  }
  place[3] = index;
  return place;
}

bool CpuWalker::isRowInside(const Place &place) const {
  bool isInside = true;
  for (unsigned axis = 1; axis < 4; ++axis)
    isInside = isInside && interior.begin[axis] <= place[axis] && place[axis] < interior.end[axis];
  return isInside;
}

void CpuWalker::bindRow(const Place &place, int count, int row) {
  for (Streamed &stream : streamed) {
    char *&first = data[row * footprint.call.views.size() + stream.slot];
    if (stream.redirected) {
      first =
          std::exchange(stream.redirected, stream.redirected + std::size_t{stream.size} * count);
      continue;
    }
    if (stream.copy) {
      first = stream.copy + std::size_t{stream.size} * longestRun * row;
      copyResized(stream, place, count, first);
      continue;
    }
    const brk_long *stride = footprint.view(stream.slot).stride;
    first = stream.start + stream.size * (place[0] + place[1] * stride[0] + place[2] * stride[1] +
                                          place[3] * stride[2]);
  }
}

void CpuWalker::bind(const Place &place, int count) {
  if (!footprint.isFlat())
    for (unsigned axis = 0; axis < 4; ++axis)
      run.position[axis] = static_cast<int>(footprint.call.begin[axis] + place[axis]);
  bindRow(place, count, 0);
  run.count = count;
}

/// A store that straddles two cache lines costs as much as two.
int CpuWalker::leadOf(const CpuLoop &loop) const {
  if (!aligned || run.count < shortestAlignedRun)
    return 0;
  const auto address = reinterpret_cast<std::uintptr_t>(data[aligned->slot]);
  return static_cast<int>(address >> std::countr_zero(aligned->size)) & (loop.lanes - 1);
}

void CpuWalker::copyResized(const Streamed &input, const Place &place, int count, char *out) const {
  const BoundCall &call = footprint.call;
  const View &view = call.views[input.slot];
  const char *row = input.start;
  for (unsigned axis = 1; axis < 4; ++axis)
    row += (call.begin[axis] + place[axis]) * view.extent[axis] / call.shape[axis] *
           view.stride[axis - 1] * input.size;

  // Steps through x * to / from with no division.
  const std::int64_t to = view.extent[0], from = call.shape[0];
  const std::int64_t whole = to / from, part = to % from, start = (call.begin[0] + place[0]) * to;
  const auto copy = [&](auto size) {
    std::int64_t x = start / from, rest = start % from;
    for (int i = 0; i < count; ++i) {
      std::memcpy(out + i * size, row + x * size, size);
      rest += part;
      const bool carries = rest >= from;
      x += whole + carries;
      rest -= carries ? from : 0;
    }
  };
  if (input.size == 4)
    copy(std::integral_constant<std::size_t, 4>());
  else if (input.size == 16)
    copy(std::integral_constant<std::size_t, 16>());
  else
    copy(std::size_t{input.size});
}

void CpuWalker::walk(std::int64_t first, std::int64_t count, unsigned operandSize) {
  for (Place place = locate(first); count > 0;) {
    bool isInside = place[0] < interior.end[0] && isRowInside(place);
    std::int64_t end = extent[0];
    if (isInside) {
      isInside = place[0] >= interior.begin[0];
      end = isInside ? interior.end[0] : interior.begin[0];
    }

    const int length =
        static_cast<int>(std::min({count, end - place[0], std::int64_t{longestRun}}));
    bind(place, length);
    const CpuLoop &loop = isInside ? loops.interior : loops.run;
    run.lead = leadOf(loop);
    loop.run(&run);
    run.lead = 0;
    run.operands = static_cast<char *>(run.operands) + std::size_t{operandSize} * length;

    count -= length;
    place[0] += length;
    for (unsigned axis = 0; axis < 3 && place[axis] == extent[axis]; ++axis) {
      place[axis] = 0;
      ++place[axis + 1];
    }
  }
}

void CpuWalker::walkTile(std::int64_t first, std::int64_t width, int rows) {
  Place place = locate(first), last = place;
  last[1] += rows - 1;
  const std::int64_t left = place[0], right = left + width;
  const std::int64_t begin = std::clamp<std::int64_t>(interior.begin[0], left, right);
  const std::int64_t end = isRowInside(place) && isRowInside(last)
                               ? std::clamp<std::int64_t>(interior.end[0], begin, right)
                               : begin;
  for (int row = 0; row < rows && end - begin < width; ++row) {
    walk(first + row * extent[0], begin - left);
    walk(first + row * extent[0] + (end - left), right - end);
  }

  run.rows = rows;
  for (place[0] = begin; place[0] < end; place[0] += run.count) {
    const int count = static_cast<int>(std::min<std::int64_t>(end - place[0], longestRun));
    for (int row = 1; row < footprint.kernel.cpu->tileRows; ++row)
      bindRow({place[0], place[1] + std::min(row, rows - 1), place[2], place[3]}, count, row);
    bind(place, count);
    loops.tile.run(&run);
  }
}

int CpuWalker::countInLanes(std::int64_t first, std::int64_t count) const {
  return static_cast<int>(
      std::min({count, extent[0] - first % extent[0], std::int64_t{loops.run.lanes}}));
}

void CpuWalker::walkInGroup(std::int64_t first, int count) {
  run.inGroup = static_cast<int>(first % footprint.kernel.groupSize);
  bind(locate(first), count);
  const abi::CpuRun own = run; // The others take their turns at each barrier.
  loops.run.run(&own);
}

} // namespace brook::rt
