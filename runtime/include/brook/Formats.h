// Brook+'s run-time names for element types.
#ifndef BROOK_FORMATS_H
#define BROOK_FORMATS_H

#include "abi/type_code.h"

namespace brook {

#define BROOK_FORMATS(Type)                                                                        \
  BR_FORMAT_##Type##_1, BR_FORMAT_##Type##_2, BR_FORMAT_##Type##_3, BR_FORMAT_##Type##_4

inline namespace formats {

/// In the order of abi::Scalar.
enum BRformat : int {
  BR_FORMAT_NONE, ///< A struct or a fixed-point type.
  BROOK_FORMATS(CHAR),
  BROOK_FORMATS(UCHAR),
  BROOK_FORMATS(SHORT),
  BROOK_FORMATS(USHORT),
  BROOK_FORMATS(INT),
  BROOK_FORMATS(UINT),
  BROOK_FORMATS(LONG),
  BROOK_FORMATS(ULONG),
  BROOK_FORMATS(FLOAT),
  BROOK_FORMATS(DOUBLE)
};

} // namespace formats

#undef BROOK_FORMATS

template <class Type> BRformat *getStreamType(Type *, unsigned &count) {
  constexpr abi::TypeCode type = abi::typeCode<Type>();
  static BRformat format =
      type.width == 0 || type.scalar > abi::Scalar::Double
          ? BR_FORMAT_NONE
          : static_cast<BRformat>(4 * static_cast<int>(type.scalar) + type.width);
  count = 1;
  return &format;
}

} // namespace brook

#endif
