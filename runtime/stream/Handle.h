// What a brook::stream points to: a counted box of elements within a Storage.
#pragma once

#include "stream/Storage.h"

#include <algorithm>
#include <functional>

namespace brook::rt {

class Handle final : public StreamInterface {
public:
  /// A new stream that is the whole of `storage`.
  static stream create(std::shared_ptr<Storage> storage);
  static stream createInvalid(const Incident &why);

  /// A null stream has an invalid handle, so this always gives one.
  static Handle &of(const stream &s) {
    StreamInterface *pointer = s;
    return pointer ? static_cast<Handle &>(*pointer) : null();
  }

  void retain() { references.fetch_add(1, std::memory_order_relaxed); }
  void drop() {
    // No other thread can copy the only reference, so its end needs no atomic write.
    if (references.load(std::memory_order_acquire) == 1 ||
        references.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete this;
  }

  static void *operator new(std::size_t);
  static void operator delete(void *block);

  /// These throw if their arguments are out of range. A corner has an entry for each axis.
  stream domain(std::span<const std::int64_t> start, std::span<const std::int64_t> end) const;
  stream execDomain(int count) const;

  Storage &storage() const { return *shared; }
  const std::shared_ptr<Storage> &sharedStorage() const { return shared; }
  const Shape &shape() const { return box; }
  const Extents &origin() const { return corner; }
  /// From execDomain, or else zero.
  std::int32_t instanceCount() const { return instances; }
  bool isEmpty() const { return empty; }
  bool isWhole() const { return whole; }

  /// Where the elements are, given the storage's memory.
  View view(Memory memory) const {
    View result = layout;
    result.memory = memory;
    return result;
  }

  /// The window asks this of every pair of its views, and `==` on arrays would call memcmp.
  bool isSameView(const Handle &other) const {
    return shared == other.shared && std::ranges::equal(corner, other.corner, std::equal_to()) &&
           box == other.box;
  }
  /// Also sees two streams that wrap the same memory.
  bool overlaps(const Handle &other) const {
    return (shared == other.shared || shared->isPinned()) && sharesElementsWith(other);
  }

  /// Whether one variable is the only way to the elements, apart from `held` references that the
  /// runtime itself holds.
  bool isUnshared(unsigned held = 0) const;

  /// Whether contents that brookc found dead really are, as far as the runtime can see.
  bool canDiscard(unsigned held = 0) const;

  /// What the untyped API hands out pointers to, made on first need. Axes are slowest first.
  struct LegacyState {
    std::array<unsigned, maxRank> extents{}, domainMin{}, domainMax{};
    std::vector<std::byte> hostCopy;
  };
  LegacyState &legacyState() const;

private:
  Handle(std::shared_ptr<Storage> storage, const Extents &origin, const Extents &extent,
         std::int32_t instanceCount = 0);
  ~Handle();
  static Handle &null();
  bool sharesElementsWith(const Handle &other) const;

  std::atomic<unsigned> references = 0;
  const std::shared_ptr<Storage> shared;
  const Extents corner;
  const Shape box;
  const std::int32_t instances;
  const bool empty = rt::isEmpty(box.extent), whole = box.extent == shared->shape.extent;
  View layout;
  mutable std::once_flag legacyOnce;
  mutable std::unique_ptr<LegacyState> legacy;
};

} // namespace brook::rt
