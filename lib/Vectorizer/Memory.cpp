#include "Vectorizer/Memory.h"

#include "Vectorizer/Arithmetic.h"

#include <numeric>

namespace brookc::vectorizer {
namespace {

using ir::Encoding;
using ir::Type;

Scalar unsignedOf(std::int64_t size) { return size == 8 ? Scalar::ULong : Scalar::UInt; }

Node *unitOf(Builder &b, const Type &fixed) {
  return b.number(fixed.encoding == Encoding::Fixed ? 255 : 65535, Scalar::Float);
}

/// The bits of a value in memory, zero-extended.
Node *encode(Builder &b, Node *value, const Type &type) {
  if (type.encoding != Encoding::Plain) {
    Node *zero = b.number(0, Scalar::Float), *one = b.number(1, Scalar::Float);
    value = b.select(b.apply(Op::Less, one, value), one,
                     b.select(b.apply(Op::Less, zero, value), value, zero));
    value = b.apply(Op::Multiply, value, unitOf(b, type));
    if (type.encoding == Encoding::ShortFixed)
      value = b.apply(Op::Add, value, b.number(0.5, Scalar::Float));
    value = b.convert(value, Scalar::Int);
  } else if (type.size() < 4 && (type.isSigned() || type == Scalar::Bool)) {
    value = convert(b, value, type.size() == 1 ? Scalar::UChar : Scalar::UShort);
  }
  return b.bitcast(value, unsignedOf(type.alignment()));
}

/// The value of a scalar that is narrower than an int, from the low bits of a word.
Node *decodeNarrow(Builder &b, Node *word, const Type &type) {
  if (type.encoding == Encoding::Plain && type != Scalar::Bool)
    return convert(b, word, type.scalar);
  Node *bits = convert(b, word, type.size() == 1 ? Scalar::UChar : Scalar::UShort);
  if (type == Scalar::Bool)
    return convert(b, bits, Scalar::Bool);
  return b.apply(Op::Divide, b.convert(bits, Scalar::Float), unitOf(b, type));
}

/// The length of the record that the last subscript leads to, or zero.
std::int64_t recordSizeOf(const Pointer &pointer) {
  return pointer.operands.size() > 1 ? pointer.operands.back()->integer : 0;
}

Node *addressOf(Builder &b, const Pointer &pointer) {
  return b.value({.kind = Kind::Address, .operands = pointer.operands});
}

Node *loadWord(Builder &b, const Pointer &pointer, std::int64_t offset, Scalar type,
               unsigned size) {
  // Without a subscript, it is the argument block, or known to be in range.
  const auto read = [&](Node node) {
    return pointer.isReadOnly ? b.value(std::move(node), pointer.operands.size() == 1)
                              : b.volatileValue(std::move(node));
  };
  Nodes operands{addressOf(b, pointer)};
  const std::int64_t record = recordSizeOf(pointer);
  if (record > size && record <= mostWordsInRecord * size && record % size == 0 &&
      offset % size == 0)
    operands.push_back(read({.kind = Kind::Records, .operands = operands, .size = size}));
  return read(
      {.kind = Kind::Load, .type = type, .operands = operands, .offset = offset, .size = size});
}

} // namespace

void Pointer::advance(Builder &builder, Node *subscript, Node *stride) {
  if (subscript->isLiteral() && stride->isLiteral()) {
    offset += subscript->integer * stride->integer;
    return;
  }
  if (offset)
    operands.insert(operands.end(),
                    {builder.integer(1), builder.integer(std::exchange(offset, 0), Scalar::Long)});
  operands.insert(operands.end(), {subscript, stride});
}

Node *load(Builder &b, const Pointer &pointer, const Type &scalar) {
  const unsigned size = scalar.alignment();
  if (size >= 4)
    return loadWord(b, pointer, pointer.offset, scalar.scalar, size);
  const std::int64_t record = recordSizeOf(pointer), skipped = pointer.offset % 4;
  if (!pointer.isReadOnly || record % 4 != 0 || pointer.offset >= record || skipped + size > 4)
    return decodeNarrow(b, loadWord(b, pointer, pointer.offset, Scalar::UInt, size), scalar);
  Node *word = loadWord(b, pointer, pointer.offset - skipped, Scalar::UInt, 4);
  return decodeNarrow(b, b.apply(Op::ShiftRight, word, b.integer(8 * skipped, Scalar::UInt)),
                      scalar);
}

void store(Builder &b, const Pointer &pointer, std::int64_t size,
           std::span<const StoredScalar> scalars) {
  const bool areAllLong =
      std::ranges::all_of(scalars, [](const StoredScalar &one) { return one.type.size() == 8; });
  const std::int64_t wordSize = std::gcd(size, areAllLong ? 8 : 4);
  const Scalar wordType = unsignedOf(wordSize);

  Nodes words(size / wordSize, b.integer(0, wordType));
  for (const StoredScalar &scalar : scalars) {
    Node *bits = encode(b, scalar.value, scalar.type);
    const std::int64_t end = scalar.offset + scalar.type.alignment();
    for (std::int64_t word = scalar.offset / wordSize; word * wordSize < end; ++word) {
      const std::int64_t shift = 8 * (scalar.offset - word * wordSize);
      Node *part = b.apply(shift < 0 ? Op::ShiftRight : Op::ShiftLeft, bits,
                           b.integer(std::abs(shift), bits->type));
      words[word] = b.apply(Op::BitOr, words[word], b.convert(part, wordType));
    }
  }
  words.insert(words.begin(), addressOf(b, pointer));
  b.effect({.kind = Kind::Store,
            .operands = std::move(words),
            .offset = pointer.offset,
            .size = static_cast<unsigned>(wordSize)});
}

Node *roundAsStored(Builder &b, Node *value, const Type &scalar) {
  return scalar.encoding == Encoding::Plain ? value
                                            : decodeNarrow(b, encode(b, value, scalar), scalar);
}

} // namespace brookc::vectorizer
