// Element types at run time. They are interned and never freed, so a stream can outlive the
// library that declared it, and the usual type check is one comparison of pointers.
#pragma once

#include "brook/abi/stream_interface.h"

#include <cstddef>
#include <string>
#include <vector>

namespace brook::rt {

struct Type {
  std::string name;
  unsigned size = 0;
  bool isStruct = false;
  /// Empty for a struct that no kernel has described yet.
  std::vector<abi::Field> fields;
  /// The same, one scalar at a time.
  std::vector<abi::Field> scalars;
  /// The same in Stanford's terms, ended by __BRTNONE.
  std::vector<StreamType> list;

  bool isOpaque() const { return fields.empty(); }
};

const Type &typeOf(abi::TypeCode code);
const Type &typeOf(const abi::ElementType &described);
/// Throws if the list is malformed.
const Type &typeOf(const StreamType *list);

/// Whether, for all that is known of them, the two lay out the same scalars in the same places.
bool agree(const Type &a, const Type &b);

unsigned sizeOf(abi::Scalar scalar);
/// Exact for every scalar. A fixed-point number gives its fraction.
long double loadScalar(abi::Scalar scalar, const std::byte *from);
/// Stores infinity, or else the type's largest value.
void storeLargest(abi::Scalar scalar, std::byte *to);

} // namespace brook::rt
