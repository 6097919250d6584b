#include "Generator/Packets.h"

#include "Support/Text.h"

#include <numeric>

namespace brookc::generator {

using namespace ir;

namespace {

Type elementOf(const Expr &buffer) { return buffer.variable->type.element(); }

/// Nothing, if the elements move as well one by one.
std::optional<Type> wordFor(const Type &element, unsigned count) {
  const unsigned bytes = std::gcd(16U, element.size() * count);
  if (bytes < 4 || (bytes == element.size() && element.isNumeric()))
    return std::nullopt;
  return Type(Scalar::UInt, bytes / 4);
}

} // namespace

Type Packets::tupleOf(const Type &type, unsigned count) {
  const Record *&tuple = tuples[{type.record, type.str(), count}];
  if (!tuple) {
    const auto size = static_cast<unsigned>(type.size());
    Record &record = builder.module.records.emplace_back(
        Record{.name = generated(format("packet{}_{}", count, type.str())),
               .size = size * count,
               .alignment = type.alignment()});
    for (unsigned i = 0; i < count; ++i)
      record.fields.push_back({generated(format("v{}", i)), type, i * size});
    tuple = &record;
  }
  return Type(tuple);
}

std::vector<Expr> Packets::reinterpret(std::vector<Expr> values, const Type &from, const Type &to) {
  const unsigned count = from.size() * values.size() / to.size();
  const Type given = tupleOf(from, values.size());
  const Expr packet =
      builder.let("packet", makeExpr(Op::Bitcast, tupleOf(to, count),
                                     Expr{Op::Aggregate, given, std::move(values)}));
  std::vector<Expr> parts;
  parts.reserve(count);
  for (unsigned i = 0; i < count; ++i)
    parts.push_back(makeMember(packet, i));
  return parts;
}

std::vector<Expr> Packets::toWords(const Expr &buffer, std::vector<Expr> elements,
                                   const Type &word) {
  return reinterpret(std::move(elements), elementOf(buffer), word);
}

std::vector<Expr> Packets::load(const Expr &buffer, const Expr &offset, unsigned count) {
  const Type element = elementOf(buffer);
  const std::optional<Type> word = wordFor(element, count);
  const Expr words = rebase(builder, generated("words"), word.value_or(element), buffer, offset);
  std::vector<Expr> values;
  for (unsigned i = 0; i < element.size() * count / elementOf(words).size(); ++i)
    values.push_back(builder.let("word", at(words, i)));
  return word ? reinterpret(std::move(values), *word, element) : values;
}

void Packets::store(const Expr &buffer, const Expr &offset, std::vector<Expr> elements) {
  const Type element = elementOf(buffer);
  const std::optional<Type> word = wordFor(element, elements.size());
  const Expr words = rebase(builder, generated("words"), word.value_or(element), buffer, offset);
  const std::vector<Expr> values = word ? toWords(buffer, std::move(elements), *word) : elements;
  for (auto [i, value] : enumerate(values))
    builder.assign(at(words, i), value);
}

std::vector<Expr> Packets::loadShifted(const Expr &buffer, const Expr &offset, unsigned count) {
  const Expr bytes = rebase(builder, generated("bytes"), Scalar::UChar, buffer, offset);
  const Expr lead =
      builder.let("lead", cast(Scalar::Int, makeExpr(Op::Address, Scalar::ULong, bytes) & 3));
  const Expr words = rebase(builder, generated("words"), Scalar::UInt, bytes, -lead);
  std::vector<Expr> values;
  for (unsigned i = 0; i < elementOf(buffer).size() * count / 4; ++i)
    values.push_back(cast(
        Scalar::UInt, (cast(Scalar::ULong, at(words, i + 1)) << 32 | at(words, i)) >> 8 * lead));
  return reinterpret(std::move(values), Scalar::UInt, elementOf(buffer));
}

} // namespace brookc::generator
