// Spells IR types on a target. A value in a variable has the target's own vectors and structs; in a
// stream it has a "stored" type, whose bytes are the host's, and is converted on the way in and
// out.
#pragma once

#include "CodeGen/Unit.h"
#include "IR/Module.h"

#include "llvm/ADT/DenseMap.h"

namespace brookc::codegen {

class Types {
public:
  explicit Types(Unit &unit) : unit(unit) {}

  Unit &unit;
  bool usesDouble() const { return namedDouble; }

  /// Of the element, for an array.
  std::string name(const ir::Type &type);
  /// "float name[3][4]".
  std::string declare(const ir::Type &type, llvm::StringRef name);
  /// Stands for the type in the name of a helper.
  std::string tag(const ir::Type &type);

  std::string literal(const ir::Expr &literal);
  std::string infinity(ir::Scalar scalar) const;
  /// A vector or struct from the text of its parts, as an expression.
  std::string construct(const ir::Type &type, llvm::ArrayRef<std::string> parts);
  /// Zero as an expression, or as what may follow `=` in a declaration of any type.
  std::string zero(const ir::Type &type);
  std::string zeroInitializer(const ir::Type &type);

  /// A member of a struct has only the alignment of its scalars.
  enum Place { InStream, InStruct };
  std::string stored(const ir::Type &type, Place place = InStream);
  std::string load(const ir::Type &type, Place place, const std::string &storedValue);
  std::string store(const ir::Type &type, Place place, const std::string &value);
  /// The members of a stored struct, with all of its padding spelled out.
  std::string storedMembers(const ir::Record &record);

  /// The struct {data, extent[], stride[]} that stands for a gather or scatter, or for its rows.
  std::string view(const ir::Type &array, ir::Role role);
  /// The struct {value, last, data, count, limit} that stands for a vout parameter.
  std::string vout(const ir::Type &type);
  /// "the struct of these initializers", as an expression.
  std::string compound(llvm::StringRef type, llvm::StringRef initializers) const;

private:
  std::string scalarName(ir::Scalar scalar);
  std::string vectorName(const ir::Type &type);
  std::string recordName(const ir::Record &record);
  std::string storedRecord(const ir::Record &record);
  bool isTargetVector(const ir::Type &type) const;
  bool isStoredAsIs(const ir::Type &type, Place place) const;
  using Conversion = std::string (Types::*)(const ir::Type &, Place, const std::string &);
  std::string convertParts(const ir::Type &type, Conversion convert);

  llvm::DenseMap<const ir::Record *, std::string> recordNames;
  bool namedDouble = false;
};

/// "[3][4]", or nothing for a type that is no array.
std::string extentsOf(const ir::Type &type);

/// "typedef struct { members } name;"
std::string defineStruct(llvm::StringRef name, llvm::StringRef members,
                         llvm::StringRef attributes = "");

} // namespace brookc::codegen
