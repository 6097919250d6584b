// Spells IR types on a target. A value in a variable has the target's own vectors and structs; in a
// stream it has a "stored" type, whose bytes are the host's, and is converted on the way in and
// out.
#pragma once

#include "CodeGen/Unit.h"
#include "IR/Module.h"

namespace brookc::codegen {

class Types {
public:
  Types(Unit &unit, ir::Scalar index) : unit(unit), index(index) {}

  Unit &unit;
  const ir::Scalar index; ///< The type of offsets in streams.
  bool usesDouble() const { return namedDouble; }

  /// Of the element, for an array.
  std::string name(const ir::Type &type);
  /// "float name[3][4]".
  std::string declare(const ir::Type &type, std::string_view name);
  /// Stands for the type in the name of a helper.
  std::string tag(const ir::Type &type);

  std::string literal(const ir::Expr &literal);
  /// A vector or struct from the text of its parts, as an expression.
  std::string construct(const ir::Type &type, std::span<const std::string> parts);
  /// Zero as an expression, or as what may follow `=` in a declaration of any type.
  std::string zero(const ir::Type &type);
  std::string zeroInitializer(const ir::Type &type);

  /// A member of a struct has only the alignment of its scalars.
  enum Place { InStream, InStruct };
  std::string stored(const ir::Type &type, Place place = InStream);
  bool isStoredAsIs(const ir::Type &type, Place place) const;
  std::string load(const ir::Type &type, Place place, const std::string &storedValue);
  std::string store(const ir::Type &type, Place place, const std::string &value);
  /// The value of type `to` that has the bytes of `value` in a stream.
  std::string bitcast(const ir::Type &from, const ir::Type &to, const std::string &value);

  /// The struct {data, extent[], stride[]} that stands for a gather or scatter, or for its rows.
  std::string view(const ir::Type &array, ir::Role role);
  /// The struct {value, last, data, count, limit} that stands for a vout parameter.
  std::string vout(const ir::Type &type);
  /// "the struct of these initializers", as an expression.
  std::string compound(std::string_view type, std::string_view initializers) const;

private:
  std::string scalarName(ir::Scalar scalar);
  std::string vectorName(const ir::Type &type);
  const std::string &recordName(const ir::Record &record);
  std::string storedMembers(const ir::Record &record);
  std::string storedRecord(const ir::Record &record);
  bool isTargetVector(const ir::Type &type) const;
  using Conversion = std::string (Types::*)(const ir::Type &, Place, const std::string &);
  std::string convertParts(const ir::Type &type, Conversion convert);

  std::unordered_map<const ir::Record *, std::string> recordNames;
  bool namedDouble = false;
};

/// "x, y, z" for a vector of three.
std::string_view componentsOf(const ir::Type &type);

/// "[3][4]", or nothing for a type that is no array.
std::string extentsOf(const ir::Type &type);

/// "typedef struct { members } name;"
std::string defineStruct(std::string_view name, std::string_view members,
                         std::string_view attributes = "");

} // namespace brookc::codegen
