#include "stream/Handle.h"

#include "stream/Recycling.h"

namespace brook::rt {
namespace {

std::string describeCorner(std::span<const std::int64_t> corner) {
  std::string text;
  for (const std::int64_t coordinate : corner)
    text += concat(text.empty() ? "(" : ", ", coordinate);
  return text + ")";
}

/// The addresses from a pinned view's first element to its last. An OpenCL buffer has none, and
/// is taken to overlap only itself.
std::pair<std::uintptr_t, std::uintptr_t> addressRange(const Handle &handle) {
  Storage &storage = handle.storage();
  const View view = handle.view(storage.materialize());
  const auto base = reinterpret_cast<std::uintptr_t>(view.memory);
  if (storage.device().info().api == Api::OpenCL)
    return {base, base + 1};
  std::int64_t elements = view.extent[0];
  for (unsigned axis = 1; axis < maxRank; ++axis)
    elements += (view.extent[axis] - 1) * view.stride[axis - 1];
  return {base + view.offset, base + view.offset + elements * storage.type().size};
}

} // namespace

Handle::Handle(std::shared_ptr<Storage> storage, const Extents &origin, const Extents &extent,
               std::int32_t instanceCount)
    : shared(std::move(storage)), corner(origin), box{shared->shape.rank, extent},
      instances(instanceCount), layout(packedView(nullptr, shared->shape.extent)) {
  layout.extent = extent;
  if (isEmpty())
    return;
  layout.offset = corner[0];
  for (unsigned axis = 1; axis < maxRank; ++axis)
    layout.offset += corner[axis] * layout.stride[axis - 1];
  layout.offset *= shared->type().size;
}

Handle::~Handle() = default;

void *Handle::operator new(std::size_t) { return Recycling<Handle>().allocate(1); }

void Handle::operator delete(void *block) {
  Recycling<Handle>().deallocate(static_cast<Handle *>(block), 1);
}

stream Handle::create(std::shared_ptr<Storage> storage) {
  const Extents extent = storage->shape.extent;
  return stream(new Handle(std::move(storage), {}, extent));
}

stream Handle::createInvalid(const Incident &why) {
  auto storage = std::make_shared<Storage>(typeOf(abi::typeCode<signed char>()), Shape());
  storage->makeInvalid(why);
  return create(std::move(storage));
}

Handle &Handle::null() {
  const stream &placeholder = madeOnce([] {
    const char *why = "it is a null handle, which was never given a shape";
    return createInvalid(
        {BR_ERROR_INVALID_PARAMATER, why, std::make_shared<const std::string>(why)});
  });
  StreamInterface *pointer = placeholder;
  return static_cast<Handle &>(*pointer);
}

stream Handle::domain(std::span<const std::int64_t> start,
                      std::span<const std::int64_t> end) const {
  const auto range = [&] {
    return concat("the range from ", describeCorner(start), " to ", describeCorner(end));
  };
  if (start.size() < box.rank)
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat(range(), " has too few axes for the stream ", describe(box)));

  Extents origin = corner;
  Extents extent = box.extent;
  for (unsigned axis = 0; axis < start.size(); ++axis) {
    // Programs leave the components past the rank at zero.
    if (axis >= box.rank && start[axis] == 0 && end[axis] == 0)
      continue;
    if (start[axis] < 0 || start[axis] > end[axis] || end[axis] > box.extent[axis])
      throw Error(BR_ERROR_INVALID_PARAMATER,
                  concat(range(), start.size() > 1 ? ", x first," : "",
                         " does not lie within the stream ", describe(box)));
    origin[axis] += std::int32_t(start[axis]);
    extent[axis] = std::int32_t(end[axis] - start[axis]);
  }
  return stream(new Handle(shared, origin, extent));
}

stream Handle::execDomain(int count) const {
  if (box.rank != 1 || count < 1 || count > box.extent[0])
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat("cannot run ", count, " instances on the stream ", describe(box),
                       ": it must have one axis, and the count must be from 1 to its length"));
  return stream(new Handle(shared, corner, box.extent, count));
}

bool Handle::sharesElementsWith(const Handle &other) const {
  if (isEmpty() || other.isEmpty())
    return false;
  if (shared != other.shared) {
    if (!other.shared->isPinned())
      return false;
    const auto [begin, end] = addressRange(*this);
    const auto [otherBegin, otherEnd] = addressRange(other);
    return begin < otherEnd && otherBegin < end;
  }
  for (unsigned axis = 0; axis < maxRank; ++axis)
    if (corner[axis] >= other.corner[axis] + other.box.extent[axis] ||
        other.corner[axis] >= corner[axis] + box.extent[axis])
      return false;
  return true;
}

bool Handle::isUnshared(unsigned held) const {
  return references.load(std::memory_order_acquire) == held + 1 && shared.use_count() == 1 &&
         !shared->isPinned();
}

bool Handle::canDiscard(unsigned held) const {
  return isUnshared(held) && isWhole() && !instances && !shared->iteration();
}

Handle::LegacyState &Handle::legacyState() const {
  std::call_once(legacyOnce, [this] {
    legacy = std::make_unique<LegacyState>();
    for (unsigned i = 0; i < box.rank && shared->contents() != Storage::Contents::Invalid; ++i) {
      const unsigned axis = box.rank - 1 - i;
      legacy->extents[i] = shared->shape.extent[axis];
      legacy->domainMin[i] = corner[axis];
      legacy->domainMax[i] = corner[axis] + box.extent[axis];
    }
  });
  return *legacy;
}

} // namespace brook::rt
