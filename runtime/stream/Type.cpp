#include "stream/Type.h"

#include "stream/Report.h"
#include "support/Shared.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <limits>

namespace brook::rt {
namespace {

using abi::Field;
using abi::Scalar;

constexpr std::array scalarNames{"char", "uchar", "short", "ushort", "int",   "uint",
                                 "long", "ulong", "float", "double", "fixed", "shortfixed"};

/// StreamType numbers the four widths of each of these in turn, from 1.
constexpr std::array streamTypeOrder{
    Scalar::Float, Scalar::Fixed,  Scalar::ShortFixed, Scalar::Double, Scalar::Char, Scalar::UChar,
    Scalar::Short, Scalar::UShort, Scalar::Int,        Scalar::UInt,   Scalar::Long, Scalar::ULong};
/// A StreamType above this is an opaque struct, and the difference is its size.
constexpr int opaqueBase = 256;

/// Calls `visitor` with a zero of the C++ type that stores `scalar`.
template <class Visitor> auto withStoredType(Scalar scalar, Visitor visitor) {
  // NOLINTBEGIN(bugprone-branch-clone): they differ in type.
  switch (scalar) {
  case Scalar::Char:
    return visitor(std::int8_t());
  case Scalar::UChar:
  case Scalar::Fixed:
    return visitor(std::uint8_t());
  case Scalar::Short:
    return visitor(std::int16_t());
  case Scalar::UShort:
  case Scalar::ShortFixed:
    return visitor(std::uint16_t());
  case Scalar::Int:
    return visitor(std::int32_t());
  case Scalar::UInt:
    return visitor(std::uint32_t());
  case Scalar::Long:
    return visitor(std::int64_t());
  case Scalar::ULong:
    return visitor(std::uint64_t());
  case Scalar::Float:
    return visitor(float());
  case Scalar::Double:
    break;
  }
  // NOLINTEND(bugprone-branch-clone)
  return visitor(double());
}

bool sameFields(const std::vector<Field> &a, const std::vector<Field> &b) {
  return std::ranges::equal(a, b, [](const Field &x, const Field &y) {
    return x.scalar == y.scalar && x.count == y.count && x.offset == y.offset;
  });
}

/// Fills in what follows from the size and the fields.
Type completed(Type type) {
  for (const Field &field : type.fields) {
    for (unsigned i = 0; i < field.count; ++i)
      type.scalars.push_back({field.scalar, 1, field.offset + i * sizeOf(field.scalar)});
    const auto group = std::ranges::find(streamTypeOrder, field.scalar) - streamTypeOrder.begin();
    for (unsigned done = 0; done < field.count; done += 4)
      type.list.push_back(StreamType(4 * group + std::min(field.count - done, 4U)));
  }
  if (type.isOpaque())
    type.list.push_back(StreamType(opaqueBase + type.size));
  type.list.push_back(__BRTNONE);
  return type;
}

const Type &vectorType(Scalar scalar, unsigned width) {
  const auto &table = madeOnce([] {
    std::vector<Type> types;
    for (unsigned s = 0; s < scalarNames.size(); ++s)
      for (unsigned n = 1; n <= 4; ++n)
        types.push_back(completed({.name = n == 1 ? scalarNames[s] : concat(scalarNames[s], n),
                                   .size = n * sizeOf(Scalar(s)),
                                   .fields = {{Scalar(s), n, 0}}}));
    return types;
  });
  return table[4 * unsigned(scalar) + width - 1];
}

/// An empty name is made up from the size.
const Type &structType(std::string_view name, unsigned size, const std::vector<Field> &fields) {
  const std::string title = name.empty() ? concat("a struct of ", size, " bytes") : concat(name);
  Shared<std::deque<Type>> known;
  for (const Type &type : *known)
    if (type.size == size && type.name == title && sameFields(type.fields, fields))
      return type;
  return known->emplace_back(completed({title, size, true, fields}));
}

unsigned roundUp(unsigned value, unsigned multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

} // namespace

const Type &typeOf(abi::TypeCode code) {
  return code.width ? vectorType(code.scalar, code.width) : structType("", code.size, {});
}

const Type &typeOf(const abi::ElementType &described) {
  if (!described.isStruct)
    return vectorType(described.fields[0].scalar, described.fields[0].count);
  return structType(described.name, described.size,
                    {described.fields, described.fields + described.fieldCount});
}

const Type &typeOf(const StreamType *list) {
  if (!list || list[0] == __BRTNONE)
    throw Error(BR_ERROR_DECLARATION, "the list of field types is empty");
  if (list[0] > opaqueBase && list[1] == __BRTNONE)
    return structType("", list[0] - opaqueBase, {});

  std::vector<Field> fields;
  unsigned size = 0;
  unsigned alignment = 1;
  for (; *list != __BRTNONE; ++list) {
    const unsigned index = unsigned(*list) - 1;
    if (index >= 4 * streamTypeOrder.size())
      throw Error(BR_ERROR_DECLARATION, concat(int(*list), " is not a field type"));
    const Scalar scalar = streamTypeOrder[index / 4];
    fields.push_back({scalar, index % 4 + 1, roundUp(size, sizeOf(scalar))});
    size = fields.back().offset + fields.back().count * sizeOf(scalar);
    alignment = std::max(alignment, sizeOf(scalar));
  }
  if (fields.size() == 1)
    return vectorType(fields[0].scalar, fields[0].count);
  return structType("", roundUp(size, alignment), fields);
}

bool agree(const Type &a, const Type &b) {
  if (&a == &b)
    return true;
  if (a.size != b.size)
    return false;
  if (a.isOpaque() || b.isOpaque())
    return a.isStruct && b.isStruct;
  return sameFields(a.scalars, b.scalars);
}

unsigned sizeOf(Scalar scalar) {
  return withStoredType(scalar, [](auto value) -> unsigned { return sizeof value; });
}

long double loadScalar(Scalar scalar, const std::byte *from) {
  const long double stored = withStoredType(scalar, [from](auto value) -> long double {
    std::memcpy(&value, from, sizeof value);
    return value;
  });
  if (scalar == Scalar::Fixed)
    return stored / 255;
  return scalar == Scalar::ShortFixed ? stored / 65535 : stored;
}

void storeLargest(Scalar scalar, std::byte *to) {
  withStoredType(scalar, [to](auto value) {
    using Limits = std::numeric_limits<decltype(value)>;
    value = Limits::has_infinity ? Limits::infinity() : Limits::max();
    std::memcpy(to, &value, sizeof value);
  });
}

} // namespace brook::rt
