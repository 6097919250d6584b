#include "window/Sequence.h"

#include "Schedule/Overlap.h"

#include <string_view>

namespace brook::rt {
namespace {

using brookc::schedule::Overlap;

template <class Item> std::size_t hashOf(const std::vector<Item> &items) {
  static_assert(std::has_unique_object_representations_v<Item>);
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(items.data()), items.size() * sizeof(Item)});
}

/// The index of the first item that `matches`, which is `item` if there was none.
template <class Item, class Test>
std::size_t findOrAdd(std::vector<Item> &items, Item item, Test matches) {
  const std::size_t index = std::ranges::find_if(items, matches) - items.begin();
  if (index == items.size())
    items.push_back(item);
  return index;
}

/// Whether overlapping tiles could read or write this stream, in a launch over `shape`.
bool fitsTiles(const abi::Parameter &parameter, const Handle &handle, const Shape &shape) {
  return elementCount(handle.storage().shape.extent) <= INT32_MAX &&
         (!isStreamedIn(parameter) || handle.shape() == shape);
}

} // namespace

std::size_t Sequence::Hash::operator()(const Sequence &sequence) const {
  return hashOf(sequence.calls) ^ hashOf(sequence.uses);
}

/// The first view of each stream is number 0.
void SequenceReader::identify(const Handle &handle, Sequence::Use &use) {
  Storage &storage = handle.storage();
  std::uint32_t &number = storage.numberInWindow;
  if (number >= streams.size() || &streams[number].first->storage() != &storage) {
    number = streams.size();
    streams.push_back({&handle, 0});
  }
  ++streams[number].references;
  const auto isSame = [&](const Handle *other) {
    return other == &handle || other->isSameView(handle);
  };
  use.stream = number;
  use.view = isSame(streams[number].first) ? 0 : 1 + findOrAdd(otherViews, &handle, isSame);
}

const Sequence &SequenceReader::read(std::span<const HeldCall> calls,
                                     const SiteCounters &deferrals) {
  sequence.calls.clear();
  sequence.uses.clear();
  streams.clear();
  otherViews.clear();
  shapes.clear();
  sequence.endsInResult = reducesToHost(calls.back().call());
  for (const HeldCall &held : calls) {
    const Shape &shape = held.checked.geometry.shape;
    const std::size_t firstUse = sequence.uses.size();
    bool mayOverlap =
        shape.rank <= 2 && std::max(shape.extent[0], shape.extent[1]) <= Overlap::longestSide;
    const abi::Parameter *parameter = held.kernel->parameters;
    for (const HeldCall::Operand &operand : held.operands) {
      Sequence::Use &use = sequence.uses.emplace_back();
      if (operand.handle) {
        const Handle &handle = Handle::of(operand.handle);
        mayOverlap = mayOverlap && fitsTiles(*parameter, handle, shape);
        if (parameter->role != abi::Role::Iterator)
          identify(handle, use);
        use.isWhole = handle.isWhole();
        use.isDiscarded = operand.isDiscarded;
        use.isZero =
            parameter->keepsOldValue && handle.storage().contents() == Storage::Contents::Initial;
      }
      ++parameter;
    }
    sequence.calls.push_back(
        {held.kernel, held.checked.signature, std::uint32_t(firstUse),
         std::uint32_t(findOrAdd(shapes, &shape, [&](const Shape *one) { return *one == shape; })),
         shape.rank, mayOverlap, held.hint, held.isEvaluated,
         sequence.endsInResult && deferrals.at(held.site) > 0});
  }
  for (Sequence::Use &use : sequence.uses)
    if (use.stream != Sequence::Use::none)
      use.isDropped = streams[use.stream].first->isUnshared(streams[use.stream].references - 1);
  return sequence;
}

} // namespace brook::rt
