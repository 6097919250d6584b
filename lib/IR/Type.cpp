#include "IR/Type.h"

namespace brookc::ir {
namespace {

struct ScalarInfo {
  std::string_view name;
  unsigned size;
  bool isSigned;
  Scalar scalar;
  Encoding encoding = Encoding::Plain;
};

const ScalarInfo scalars[] = {
    {"void", 0, false, Scalar::Void},
    {"bool", 1, false, Scalar::Bool},
    {"char", 1, true, Scalar::Char},
    {"uchar", 1, false, Scalar::UChar},
    {"short", 2, true, Scalar::Short},
    {"ushort", 2, false, Scalar::UShort},
    {"int", 4, true, Scalar::Int},
    {"uint", 4, false, Scalar::UInt},
    {"long", 8, true, Scalar::Long},
    {"ulong", 8, false, Scalar::ULong},
    {"float", 4, true, Scalar::Float},
    {"double", 8, true, Scalar::Double},
    {"fixed", 1, true, Scalar::Float, Encoding::Fixed},
    {"shortfixed", 2, true, Scalar::Float, Encoding::ShortFixed},
};

const ScalarInfo &infoOf(const Type &type) {
  if (type.encoding == Encoding::Plain)
    return scalars[static_cast<int>(type.scalar)];
  return scalars[static_cast<int>(Scalar::Double) + static_cast<int>(type.encoding)];
}

} // namespace

std::optional<Type> Type::named(std::string_view name) {
  unsigned width = 1;
  if (!name.empty() && name.back() >= '2' && name.back() <= '4') {
    width = name.back() - '0';
    name.remove_suffix(1);
  }
  for (const ScalarInfo &info : scalars) {
    if (info.name != name || (width > 1 && info.scalar <= Scalar::Bool))
      continue;
    Type type(info.scalar, width);
    type.encoding = info.encoding;
    return type;
  }
  return std::nullopt;
}

bool Type::isSigned() const { return infoOf(*this).isSigned; }

Type Type::plain() const {
  Type type = *this;
  type.encoding = Encoding::Plain;
  return type;
}

Type Type::subscripted(unsigned axes) const {
  Type type = *this;
  type.extents.erase(type.extents.begin(), type.extents.begin() + axes);
  return type;
}

std::uint64_t Type::size() const {
  std::uint64_t bytes = record ? record->size : infoOf(*this).size * width;
  for (unsigned extent : extents)
    bytes *= extent;
  return bytes;
}

unsigned Type::alignment() const { return record ? record->alignment : infoOf(*this).size; }

std::string Type::str() const {
  std::string text = record ? record->name : std::string(infoOf(*this).name);
  if (width > 1)
    text += std::to_string(width);
  for (unsigned extent : extents)
    text += extent ? "[" + std::to_string(extent) + "]" : "[]";
  return text;
}

} // namespace brookc::ir
