#include "launch/CpuWalker.h"

#include "core/Tier.h"

#include "launch/CpuTasks.h"

#include <algorithm>
#include <cstring>

namespace brook::rt {

/// Copies stay in the first-level cache.
constexpr unsigned copyBytes = 2048;

CpuWalker::CpuWalker(const Footprint &footprint)
    : loops(loopsFor(footprint.kernel)), footprint(footprint) {
  const BoundCall &call = footprint.call;
  data.reserve(call.views.size());
  streamed.reserve(call.views.size());
  for (unsigned slot = 0; slot < call.views.size(); ++slot)
    data.push_back(static_cast<char *>(call.views[slot].memory) + footprint.view(slot).offset);

  const auto isWritten = [&](const char *start) {
    return std::ranges::any_of(footprint.parameters(), [&](const abi::Parameter &parameter) {
      return parameter.role == abi::Role::Output && data[parameter.slot] == start;
    });
  };
  for (const abi::Parameter &parameter : footprint.parameters()) {
    if (!isStreamed(parameter))
      continue;
    Streamed stream{parameter.slot, parameter.type->size, footprint.isResized(parameter),
                    data[parameter.slot], nullptr};
    if (parameter.role == abi::Role::Input && (stream.isResized || isWritten(stream.start))) {
      longestRun = static_cast<int>(std::max(1U, copyBytes / footprint.widest));
      stream.copy = reinterpret_cast<char *>(scratch(std::size_t{stream.size} * longestRun));
    }
    streamed.push_back(stream);
  }

  if (footprint.isFlat()) {
    extent = {footprint.count, 1, 1, 1};
  } else {
    std::ranges::copy(footprint.extent, extent.begin());
    if (loops.runInterior && tier() != Tier::Off)
      interior = interiorOf(footprint, *footprint.kernel.cpu->interior);
  }
  run.arguments = call.arguments.data();
  run.data = data.data();
  run.log = static_cast<unsigned *>(call.log);
}

std::byte *CpuWalker::scratch(std::size_t bytes) {
  return static_cast<std::byte *>(arena.allocate(bytes, 64));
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

void CpuWalker::setPosition(const Place &place) {
  if (!footprint.isFlat())
    for (unsigned axis = 0; axis < 4; ++axis)
      run.position[axis] = static_cast<int>(footprint.call.begin[axis] + place[axis]);
}

void CpuWalker::bind(const Place &place, int count) {
  for (const Streamed &stream : streamed) {
    if (stream.isResized) {
      copyResized(stream, place, count);
      data[stream.slot] = stream.copy;
      continue;
    }
    const brk_long *stride = footprint.view(stream.slot).stride;
    char *first = stream.start + stream.size * (place[0] + place[1] * stride[0] +
                                                place[2] * stride[1] + place[3] * stride[2]);
    if (stream.copy)
      std::memcpy(stream.copy, first, std::size_t{stream.size} * count);
    data[stream.slot] = stream.copy ? stream.copy : first;
  }
  run.count = count;
}

void CpuWalker::copyResized(const Streamed &input, const Place &place, int count) const {
  const BoundCall &call = footprint.call;
  const View &view = call.views[input.slot];
  const char *row = input.start;
  for (unsigned axis = 1; axis < 4; ++axis)
    row += (call.begin[axis] + place[axis]) * view.extent[axis] / call.shape[axis] *
           view.stride[axis - 1] * input.size;

  // Steps through x * to / from with no division.
  const std::int64_t to = view.extent[0], from = call.shape[0];
  const std::int64_t whole = to / from, part = to % from, start = (call.begin[0] + place[0]) * to;
  const auto copy = [&, out = input.copy](auto size) {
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
    bool isInside = place[0] < interior.end[0];
    for (unsigned axis = 1; axis < 4; ++axis)
      isInside =
          isInside && interior.begin[axis] <= place[axis] && place[axis] < interior.end[axis];
    std::int64_t end = extent[0];
    if (isInside) {
      isInside = place[0] >= interior.begin[0];
      end = isInside ? interior.end[0] : interior.begin[0];
    }

    const int length =
        static_cast<int>(std::min({count, end - place[0], std::int64_t{longestRun}}));
    setPosition(place);
    bind(place, length);
    (isInside ? loops.runInterior : loops.run)(run);
    run.operands = static_cast<char *>(run.operands) + std::size_t{operandSize} * length;

    count -= length;
    place[0] += length;
    for (unsigned axis = 0; axis < 3 && place[axis] == extent[axis]; ++axis) {
      place[axis] = 0;
      ++place[axis + 1];
    }
  }
}

void CpuWalker::walkInstance(std::int64_t index) {
  run.inGroup = static_cast<int>(index % footprint.kernel.groupSize);
  const Place place = locate(index);
  setPosition(place);
  bind(place, 1);
  loops.run(run);
}

} // namespace brook::rt
