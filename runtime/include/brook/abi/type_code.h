// Tells libbrook which element type a C++ type is.
#ifndef BROOK_ABI_TYPE_CODE_H
#define BROOK_ABI_TYPE_CODE_H

#pragma pack(push)
#pragma pack()

#include "../VectorDataType.h"
#include "export.h"
#include "fixed.h"
#include "kernel_info.h"

namespace brook {
namespace abi {

struct TypeCode {
  Scalar scalar;
  unsigned char width; ///< Zero for a struct, of which only the size is known.
  unsigned size;
};

template <Scalar Kind, unsigned char Width> struct MadeOf {
  static constexpr Scalar scalar = Kind;
  static constexpr unsigned char width = Width;
};

/// An enum is an int, if it has that size.
template <class Type>
struct Element : MadeOf<Scalar::Int, (__is_enum(Type) && sizeof(Type) == sizeof(int)) ? 1 : 0> {};
template <class Type> struct Element<const Type> : Element<Type> {};
template <> struct Element<bool> : MadeOf<Scalar::UChar, 1> {};
template <> struct Element<signed char> : MadeOf<Scalar::Char, 1> {};
template <> struct Element<long long> : MadeOf<Scalar::Long, 1> {};
template <> struct Element<unsigned long long> : MadeOf<Scalar::ULong, 1> {};

#define BROOK_ELEMENTS(Type, Kind)                                                                 \
  template <> struct Element<Type> : MadeOf<Scalar::Kind, 1> {};                                   \
  template <> struct Element<Type##2> : MadeOf<Scalar::Kind, 2> {};                                \
  template <> struct Element<Type##3> : MadeOf<Scalar::Kind, 3> {};                                \
  template <> struct Element<Type##4> : MadeOf<Scalar::Kind, 4> {};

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

/// Says on stderr, once, that the host would read a kernel's -1 as 255.
BROOK_API bool warnOfUnsignedChar();

/// A program that has streams of plain char, where that is unsigned, is warned as it starts. The
/// compiler's own warnings do not get out of a system header.
template <class Type> struct SignCheck {
  static const bool hasWarned;
};
template <class Type> const bool SignCheck<Type>::hasWarned = warnOfUnsignedChar();
template <class Type> constexpr const bool *checkSign(const Type *) { return nullptr; }
#ifdef __CHAR_UNSIGNED__
template <class Type = char> constexpr const bool *checkSign(const char *) {
  return &SignCheck<Type>::hasWarned;
}
#endif

template <class Type> BROOK_INLINE constexpr TypeCode typeCode() {
  return static_cast<void>(abi::checkSign(static_cast<const Type *>(nullptr))),
         TypeCode{Element<Type>::scalar, Element<Type>::width, sizeof(Type)};
}

/// Has a member `Yes` only if the two are spellings of one scalar or vector.
template <class First, class Second,
          bool = Element<First>::width != 0 && Element<First>::width == Element<Second>::width &&
                 Element<First>::scalar == Element<Second>::scalar>
struct SameElement {};
template <class First, class Second> struct SameElement<First, Second, true> {
  typedef void Yes;
};

} // namespace abi
} // namespace brook

#pragma pack(pop)
#endif
