// Converts the generator's arguments and results to and from JSON values.
#pragma once

#include "generator/GeneratorPlugin.h"

#include <nlohmann/json.hpp>

namespace brook::rt {

template <class Record> struct Fields;

/// A structured binding must name every field, so one that is added cannot be forgotten here.
#define BROOK_FIELDS(Record, ...)                                                                  \
  template <> struct Fields<Record> {                                                              \
    static auto of(auto &record) {                                                                 \
      auto &[__VA_ARGS__] = record;                                                                \
      return std::tie(__VA_ARGS__);                                                                \
    }                                                                                              \
  }

BROOK_FIELDS(abi::RangeStep, kind, a, b, scalar);
BROOK_FIELDS(abi::Fact, axis, scale, offset, bounds);
BROOK_FIELDS(schedule::NestCost, nest, instructions);
BROOK_FIELDS(schedule::Cooperation, columnBytes, rowBytes, commonBytes, stridedBytes, cost,
             subscriptCost, orderedCost, termBytes, isGuarded, hasPrivateLoop, windowGathers,
             windowBytes, swapsAxes, widestGather, carriedBytes, canTile);
BROOK_FIELDS(schedule::Traits, steps, facts, loopFacts, likelyFacts, tile, nest, costs, canUnroll,
             cooperation, rowLength, obstacle, countedLoops, wholeSubscripts, otherSubscripts);
BROOK_FIELDS(schedule::Specialization, steps, views);
BROOK_FIELDS(schedule::Schedule, skeleton, isPlain, groupX, groupY, run, isWide, argumentsInBuffer,
             isDense, isUnrolled, access, facts, specialization, rank, across, down, anchor,
             isTiled, hasRows, team, spreading, aheadBytes, sharedBytes, privatized, bins, batch,
             turns, hasTeams, isFromPartials, hasAlignedPartials, runsAdjoin, pass);
BROOK_FIELDS(schedule::Overlap, rank, widest, halo);
BROOK_FIELDS(schedule::Chain::Argument, call, parameter);
BROOK_FIELDS(schedule::Chain::Operand, given, producer, stored, reach);
BROOK_FIELDS(schedule::Chain, calls, parameters, overlap);
BROOK_FIELDS(FusedText, ir, opencl, cuda, offsets, argumentSize);

#undef BROOK_FIELDS

} // namespace brook::rt

template <class Record>
  requires requires(Record record) { brook::rt::Fields<Record>::of(record); }
struct nlohmann::adl_serializer<Record> {
  static void to_json(json &list, const Record &record) {
    list = brook::rt::Fields<Record>::of(record);
  }
  static void from_json(const json &list, Record &record) {
    std::size_t index = 0;
    std::apply([&](auto &...fields) { (list.at(index++).get_to(fields), ...); },
               brook::rt::Fields<Record>::of(record));
  }
};

template <class Value> struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json &item, const std::optional<Value> &value) {
    item = value ? json(*value) : json();
  }
  static void from_json(const json &item, std::optional<Value> &value) {
    value = item.is_null() ? std::nullopt : std::optional(item.get<Value>());
  }
};
