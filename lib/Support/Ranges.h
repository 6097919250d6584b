// The views and queries of C++23 that the code without LLVM needs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace brookc {

template <class Range, class Value> bool contains(const Range &range, const Value &value) {
  return std::ranges::find(range, value) != std::ranges::end(range);
}

template <class Value>
bool isOneOf(const Value &value, std::initializer_list<std::type_identity_t<Value>> choices) {
  return contains(choices, value);
}

constexpr std::uint64_t alignUp(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// The value for `key`, or a default one.
template <class Map>
typename Map::mapped_type lookup(const Map &map, const typename Map::key_type &key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

template <class Range> auto dropFirst(Range &range, std::size_t count = 1) {
  return std::span(range).subspan(count);
}

template <class Range> auto dropLast(Range &range) {
  return std::span(range).first(std::size(range) - 1);
}

/// Pairs of references, as many as the shorter range has.
template <class Left, class Right> auto zip(Left &left, Right &right) {
  std::vector<std::pair<decltype(left[0]), decltype(right[0])>> pairs;
  for (std::size_t index = 0; index < std::min(std::size(left), std::size(right)); ++index)
    pairs.emplace_back(left[index], right[index]);
  return pairs;
}

/// Pairs of an index and a reference.
template <class Range> auto enumerate(Range &range) {
  std::vector<std::pair<unsigned, decltype(range[0])>> pairs;
  pairs.reserve(std::size(range));
  for (unsigned index = 0; index < std::size(range); ++index)
    pairs.emplace_back(index, range[index]);
  return pairs;
}

} // namespace brookc
