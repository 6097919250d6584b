// Tells libbrook which element type a C++ type is.
#ifndef BROOK_ABI_TYPE_CODE_H
#define BROOK_ABI_TYPE_CODE_H

#include "../VectorDataType.h"
#include "fixed.h"
#include "kernel_info.h"

namespace brook {
namespace abi {

struct TypeCode {
  Scalar scalar;
  unsigned char width; ///< Zero for a struct, of which only the size is known.
  unsigned size;
};

template <Scalar S, unsigned char Width> struct MadeOf {
  static constexpr Scalar scalar = S;
  static constexpr unsigned char width = Width;
};

/// An enum is an int, if it has that size.
template <class T>
struct Element : MadeOf<Scalar::Int, (__is_enum(T) && sizeof(T) == sizeof(int)) ? 1 : 0> {};
template <class T> struct Element<const T> : Element<T> {};
template <> struct Element<bool> : MadeOf<Scalar::UChar, 1> {};
template <> struct Element<signed char> : MadeOf<Scalar::Char, 1> {};
template <> struct Element<long long> : MadeOf<Scalar::Long, 1> {};
template <> struct Element<unsigned long long> : MadeOf<Scalar::ULong, 1> {};

#define BROOK_ELEMENTS(T, S)                                                                       \
  template <> struct Element<T> : MadeOf<Scalar::S, 1> {};                                         \
  template <> struct Element<T##2> : MadeOf<Scalar::S, 2> {};                                      \
  template <> struct Element<T##3> : MadeOf<Scalar::S, 3> {};                                      \
  template <> struct Element<T##4> : MadeOf<Scalar::S, 4> {};

// CUDA deprecates some of its types of these names.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
BROOK_ELEMENTS(char, Char)
BROOK_ELEMENTS(uchar, UChar)
BROOK_ELEMENTS(short, Short)
BROOK_ELEMENTS(ushort, UShort)
BROOK_ELEMENTS(int, Int)
BROOK_ELEMENTS(uint, UInt)
BROOK_ELEMENTS(long, Long)
BROOK_ELEMENTS(ulong, ULong)
BROOK_ELEMENTS(float, Float)
BROOK_ELEMENTS(double, Double)
BROOK_ELEMENTS(fixed, Fixed)
BROOK_ELEMENTS(shortfixed, ShortFixed)
#pragma GCC diagnostic pop
#undef BROOK_ELEMENTS

template <class T> constexpr TypeCode typeCode() {
  return TypeCode{Element<T>::scalar, Element<T>::width, sizeof(T)};
}

/// Has a member `Yes` only if A and B are spellings of one scalar or vector.
template <class A, class B,
          bool = Element<A>::width != 0 && Element<A>::width == Element<B>::width &&
                 Element<A>::scalar == Element<B>::scalar>
struct SameElement {};
template <class A, class B> struct SameElement<A, B, true> {
  typedef void Yes;
};

} // namespace abi
} // namespace brook

#endif
