// The types of kernel values. A Type is a small value, compared and copied freely.
#pragma once

#include "Support/Ranges.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace brookc::ir {

/// In order of conversion rank. Long is 64 bits wide. There are no vectors of Bool.
enum class Scalar { Void, Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double };

/// How a float is held in a stream or a struct. The type of an expression is always Plain.
enum class Encoding { Plain, Fixed, ShortFixed };

struct Record;

struct Type {
  Scalar scalar = Scalar::Void; ///< Void for a struct too.
  unsigned width = 1;           ///< Components, 1 to 4.
  Encoding encoding = Encoding::Plain;
  const Record *record = nullptr;
  /// Makes this an array, slowest axis first. Zero is an extent known only at run time.
  std::vector<unsigned> extents;

  Type() = default;
  Type(Scalar scalar, unsigned width = 1) : scalar(scalar), width(width) {}
  explicit Type(const Record *record) : record(record) {}
  bool operator==(const Type &) const = default;

  /// The scalar or vector type with this Brook name, such as "uchar4" or "fixed2".
  static std::optional<Type> named(std::string_view name);

  bool isVoid() const { return scalar == Scalar::Void && !record; }
  bool isArray() const { return !extents.empty(); }
  bool isStruct() const { return record && !isArray(); }
  /// A scalar or a vector.
  bool isNumeric() const { return scalar != Scalar::Void && !isArray(); }
  bool isScalar() const { return isNumeric() && width == 1; }
  bool isVector() const { return isNumeric() && width > 1; }
  bool isReal() const { return isNumeric() && scalar >= Scalar::Float; }
  bool isInteger() const { return isNumeric() && scalar < Scalar::Float; }
  bool isSigned() const;

  Type component() const { return {scalar}; }
  Type withWidth(unsigned newWidth) const { return {scalar, newWidth}; }
  Type withScalar(Scalar newScalar) const { return {newScalar, width}; }
  /// The type of a value read from an object of this type.
  Type plain() const;
  /// This array without its `axes` slowest axes.
  Type subscripted(unsigned axes) const;
  /// This type without any of its axes.
  Type element() const { return subscripted(extents.size()); }

  /// Bytes and alignment in the host's layout, which streams have on every device.
  std::uint64_t size() const;
  unsigned alignment() const;

  /// As written in Brook: "float3", "Ray", "int[4][]".
  std::string str() const;
};

struct Field {
  std::string name;
  Type type;
  unsigned offset = 0;

  bool operator==(const Field &) const = default;
};

/// A struct, with the layout that the host compiler gives it.
struct Record {
  std::string name;
  /// Names the type in C++ at file scope. Empty for a struct declared inside a kernel.
  std::string hostName;
  std::vector<Field> fields;
  unsigned size = 0;
  unsigned alignment = 1;

  bool operator==(const Record &) const = default;
};

} // namespace brookc::ir
