#include "call/Binding.h"

#include "launch/Footprint.h"

#include <algorithm>
#include <cstring>

namespace brook::rt {

using abi::Parameter;
using abi::Role;

Binding::Binding(const Call &call, const Geometry &geometry, Device &device)
    : call(call), geometry(geometry), device(device) {
  const abi::KernelInfo &kernel = call.kernel;
  const std::span views(std::pmr::polymorphic_allocator<View>(&arena).allocate(kernel.slotCount),
                        kernel.slotCount);
  std::ranges::uninitialized_default_construct(views);
  const std::span arguments(static_cast<std::byte *>(arena.allocate(kernel.argumentSize)),
                            kernel.argumentSize);
  std::memset(arguments.data(), 0, arguments.size());
  bound = {&kernel, &device, geometry.shape.extent, geometry.begin, geometry.end, views, arguments};

  // Reads come first, so that a new stream that is also an output is zero-filled.
  for (const Parameter &parameter : call.parameters()) {
    const Handle *handle = call.handle(parameter);
    if (parameter.role == Role::Constant)
      bindConstant(parameter);
    else if (parameter.role == Role::Iterator)
      views[parameter.slot] = bindIterator(parameter, *handle);
    else if (parameter.role == Role::Input || parameter.role == Role::Gather)
      views[parameter.slot] = handle ? bindRead(parameter, *handle) : bindHostArray(parameter);
  }
  for (const Parameter &parameter : call.parameters()) {
    if (parameter.role == Role::Output)
      views[parameter.slot] = bindOutput(parameter, *call.handle(parameter));
    else if (parameter.role == Role::Scatter)
      views[parameter.slot] = viewForWriting(parameter, *call.handle(parameter));
    else if (parameter.role == Role::Reduce)
      target = bindTarget(parameter);
  }
}

View Binding::keep(Scratch scratch) {
  buffers.push_back(std::move(scratch.buffer));
  return scratch.view;
}

void Binding::bindConstant(const Parameter &parameter) {
  std::memcpy(&bound.arguments[parameter.offset], call.argument(parameter).address,
              parameter.type->size);
}

View Binding::bindHostArray(const Parameter &parameter) {
  Extents extent{1, 1, 1, 1};
  std::copy_n(parameter.extents, parameter.rank, extent.begin());
  const View view = keep(Scratch(device, extent, parameter.type->size));
  upload(device, view, call.argument(parameter).address, parameter.type->size);
  return view;
}

View Binding::bindIterator(const Parameter &parameter, const Handle &handle) {
  alignInput(parameter, handle.shape(), geometry.shape);
  const abi::Iteration &iteration = *handle.storage().iteration();
  std::byte *to = &bound.arguments[parameter.offset];
  const auto append = [&to](const auto &value) {
    std::memcpy(to, &value, sizeof value);
    to += sizeof value;
  };
  append(iteration.start);
  append(iteration.end);
  append(int(handle.shape().rank));
  return handle.view(nullptr);
}

/// Whether the kernel could see its own writes through `read`.
bool Binding::conflicts(const Parameter &read, const Parameter &written) const {
  if ((read.role != Role::Input && read.role != Role::Gather) || !isWritten(written))
    return false;
  const Handle *source = call.handle(read);
  const Handle *sink = call.handle(written);
  if (!source || !sink || !source->overlaps(*sink))
    return false;
  // A vout kernel runs each element twice.
  const bool isElementForElement =
      read.role == Role::Input && written.role == Role::Output && source->isSameView(*sink) &&
      source->shape().extent == geometry.shape.extent && !call.find(Role::Vout);
  return !isElementForElement;
}

bool Binding::overwritesAll(const Parameter &written, const Handle &handle) const {
  if (!handle.isWhole())
    return false;
  return written.role == Role::Reduce || (written.role == Role::Output && !written.keepsOldValue &&
                                          geometry.runsAllOf(handle.shape().extent));
}

/// A stream that is read and wholly overwritten moves to new memory, which spares a snapshot.
bool Binding::writesApart(const Parameter &written) const {
  const Handle &handle = *call.handle(written);
  return overwritesAll(written, handle) && !handle.storage().isPinned() &&
         std::ranges::any_of(call.parameters(),
                             [&](const Parameter &read) { return conflicts(read, written); });
}

View Binding::convertWidth(const Parameter &parameter, const View &view, const Type &given) {
  const unsigned size = parameter.type->size;
  warn(call.subject(), concat(describe(parameter), " has element type ", parameter.type->name,
                              ", but was given a stream of ", given.name,
                              size < given.size ? "; it reads the leading components"
                                                : "; the missing components are 0"));
  return keep(resizeElements(device, view, given.size, size));
}

View Binding::bindRead(const Parameter &parameter, const Handle &handle) {
  const int shift =
      parameter.role == Role::Input ? alignInput(parameter, handle.shape(), geometry.shape) : 0;
  View view = handle.view(handle.storage().materialize());

  const bool needsSnapshot = std::ranges::any_of(call.parameters(), [&](const Parameter &written) {
    return conflicts(parameter, written) && !writesApart(written);
  });
  // Neighbours along x must be adjacent, so a column can become a row only if it is packed.
  if (const Type &given = handle.storage().type(); given.size != parameter.type->size)
    view = convertWidth(parameter, view, given);
  else if (needsSnapshot || (shift < 0 && !isPacked(view)))
    view = keep(snapshot(device, view, parameter.type->size));

  if (shift > 0)
    return shiftedToSlowerAxes(view, shift);
  if (shift < 0) {
    Extents extent = view.extent;
    std::rotate(extent.begin(), extent.begin() - shift, extent.end());
    view = {view.memory, view.offset, packedView(nullptr, extent).stride, extent};
  }
  return view;
}

View Binding::viewForWriting(const Parameter &parameter, const Handle &handle) {
  Storage &storage = handle.storage();
  if (!overwritesAll(parameter, handle))
    return handle.view(storage.materialize());
  overwritten.push_back({&storage, storage.beginOverwrite(writesApart(parameter))});
  return handle.view(overwritten.back().overwrite.memory);
}

View Binding::bindOutput(const Parameter &parameter, const Handle &handle) {
  const Shape &shape = geometry.shape;
  if (handle.shape().extent == shape.extent)
    return viewForWriting(parameter, handle);

  checkOutputRank(parameter, handle.shape(), shape);
  const Parameter &first = *call.find(Role::Output);
  if (handle.shape().extent != call.handle(first)->shape().extent)
    warn(call.subject(), concat(describe(parameter), " is ", describe(handle.shape()), ", but ",
                                describe(first), " is ", describe(call.handle(first)->shape()),
                                "; only the positions that they share are written"));

  View view = viewForWriting(parameter, handle);
  if (std::ranges::equal(view.extent, shape.extent, std::greater_equal())) {
    view.extent = shape.extent;
    return view;
  }
  const unsigned size = parameter.type->size;
  const View scratch = keep(Scratch(device, shape.extent, size));
  device.backend().zero(scratch.memory, elementCount(shape.extent) * size);
  copy(device, scratch, view, size);
  staged.push_back({view, scratch, size});
  return scratch;
}

View Binding::bindTarget(const Parameter &parameter) {
  const Handle *handle = call.handle(parameter);
  if (!handle) {
    buffers.push_back(device.allocate(parameter.type->size, Use::Result));
    return packedView(buffers.back().memory(), {1, 1, 1, 1});
  }
  const unsigned shift = alignTarget(parameter, handle->shape(), geometry.shape);
  return shiftedToSlowerAxes(viewForWriting(parameter, *handle), shift);
}

void Binding::commit() {
  for (const Staged &each : staged)
    copy(device, each.output, each.scratch, each.elementSize);
  for (Overwritten &each : overwritten)
    each.storage->commit(std::move(each.overwrite));
}

std::size_t Binding::bytesMoved() const {
  std::size_t instances = 1;
  for (unsigned axis = 0; axis < maxRank; ++axis)
    instances *= geometry.end[axis] - geometry.begin[axis];

  std::size_t bytes = 0;
  for (const Parameter &parameter : call.parameters()) {
    const auto elements = [&] {
      return std::size_t(elementCount(bound.views[parameter.slot].extent));
    };
    const std::size_t size = parameter.type->size;
    if (parameter.role == Role::Input || isIndexed(parameter))
      bytes += std::min(instances, elements()) * size;
    else if (parameter.role == Role::Output)
      bytes += instances * size * (parameter.keepsOldValue ? 2 : 1);
    else if (parameter.role == Role::Reduce)
      bytes += elementCount(target.extent) * size;
  }
  return bytes;
}

} // namespace brook::rt
