// Stanford's fixed-point types: fractions of one, stored in 8 or 16 bits. The members hold the
// stored bits. The constructors take fractions, or bits if an argument has the members' type.
#ifndef BROOK_ABI_FIXED_H
#define BROOK_ABI_FIXED_H

#pragma pack(push)
#pragma pack()

#include "requirements.h"

namespace brook {
namespace abi {

constexpr float saturated(float v) { return v > 0 ? (v < 1 ? v : 1) : 0; }
constexpr unsigned char packFixed(float v) {
  return static_cast<unsigned char>(saturated(v) * 255);
}
constexpr unsigned short packShortFixed(float v) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): this is the definition of the type.
  return static_cast<unsigned short>(saturated(v) * 65535 + 0.5f);
}

/// Has a member `Yes` only if `Wanted` is one of the rest.
template <class Wanted, class... Types> struct IsAmong {};
template <class Wanted, class First, class... Rest>
struct IsAmong<Wanted, First, Rest...> : IsAmong<Wanted, Rest...> {};
template <class Wanted, class... Rest> struct IsAmong<Wanted, Wanted, Rest...> {
  typedef void Yes;
};

/// One argument of a constructor that takes bits: any integer is bits, as in `fixed4(r, g, b,
/// 128)`.
template <class Stored, Stored (&pack)(float)> struct FixedBits {
  static constexpr Stored of(float fraction) { return pack(fraction); }
  template <class Integer, class = decltype(Integer() % 2)>
  static constexpr Stored of(Integer bits) {
    return static_cast<Stored>(bits);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BROOK_FRACTIONS(Name, T, pack, one)                                                        \
  typedef FixedBits<T, pack> Name##Bits;                                                           \
  struct Name {                                                                                    \
    T x;                                                                                           \
    constexpr Name(float a = 0) : x(pack(a)) {}                                                    \
    template <class ForX, class = typename IsAmong<T, ForX>::Yes> constexpr Name(ForX a) : x(a) {} \
    constexpr operator float() const { return x / one; }                                           \
  };                                                                                               \
  struct Name##2 {                                                                                 \
    T x, y;                                                                                        \
    constexpr Name##2(float a = 0, float b = 0) : x(pack(a)), y(pack(b)) {}                        \
    template <class ForX, class ForY = int, class = typename IsAmong<T, ForX, ForY>::Yes>          \
    constexpr Name##2(ForX a, ForY b = 0) : x(Name##Bits::of(a)), y(Name##Bits::of(b)) {}          \
  };                                                                                               \
  struct Name##3 {                                                                                 \
    T x, y, z;                                                                                     \
    constexpr Name##3(float a = 0, float b = 0, float c = 0)                                       \
        : x(pack(a)), y(pack(b)), z(pack(c)) {}                                                    \
    template <class ForX, class ForY = int, class ForZ = int,                                      \
              class = typename IsAmong<T, ForX, ForY, ForZ>::Yes>                                  \
    constexpr Name##3(ForX a, ForY b = 0, ForZ c = 0)                                              \
        : x(Name##Bits::of(a)), y(Name##Bits::of(b)), z(Name##Bits::of(c)) {}                      \
  };                                                                                               \
  struct Name##4 {                                                                                 \
    T x, y, z, w;                                                                                  \
    constexpr Name##4(float a = 0, float b = 0, float c = 0, float d = 0)                          \
        : x(pack(a)), y(pack(b)), z(pack(c)), w(pack(d)) {}                                        \
    template <class ForX, class ForY = int, class ForZ = int, class ForW = int,                    \
              class = typename IsAmong<T, ForX, ForY, ForZ, ForW>::Yes>                            \
    constexpr Name##4(ForX a, ForY b = 0, ForZ c = 0, ForW d = 0)                                  \
        : x(Name##Bits::of(a)), y(Name##Bits::of(b)), z(Name##Bits::of(c)), w(Name##Bits::of(d)) { \
    }                                                                                              \
  };
// NOLINTEND(bugprone-macro-parentheses)

BROOK_FRACTIONS(fixed, unsigned char, packFixed, 255.0f)
BROOK_FRACTIONS(shortfixed, unsigned short, packShortFixed, 65535.0f)
#undef BROOK_FRACTIONS

} // namespace abi
} // namespace brook

#pragma pack(pop)
#endif
