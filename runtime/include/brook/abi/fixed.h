// Stanford's fixed-point types: fractions of one, stored in 8 or 16 bits. The members hold the
// stored bits, and the constructors take fractions.
#ifndef BROOK_ABI_FIXED_H
#define BROOK_ABI_FIXED_H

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

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BROOK_FRACTIONS(Name, T, pack, one)                                                        \
  struct Name {                                                                                    \
    T x;                                                                                           \
    constexpr Name(float a = 0) : x(pack(a)) {}                                                    \
    constexpr operator float() const { return x / one; }                                           \
  };                                                                                               \
  struct Name##2 {                                                                                 \
    T x, y;                                                                                        \
    constexpr Name##2(float a = 0, float b = 0) : x(pack(a)), y(pack(b)) {}                        \
  };                                                                                               \
  struct Name##3 {                                                                                 \
    T x, y, z;                                                                                     \
    constexpr Name##3(float a = 0, float b = 0, float c = 0)                                       \
        : x(pack(a)), y(pack(b)), z(pack(c)) {}                                                    \
  };                                                                                               \
  struct Name##4 {                                                                                 \
    T x, y, z, w;                                                                                  \
    constexpr Name##4(float a = 0, float b = 0, float c = 0, float d = 0)                          \
        : x(pack(a)), y(pack(b)), z(pack(c)), w(pack(d)) {}                                        \
  };
// NOLINTEND(bugprone-macro-parentheses)

BROOK_FRACTIONS(fixed, unsigned char, packFixed, 255.0f)
BROOK_FRACTIONS(shortfixed, unsigned short, packShortFixed, 65535.0f)
#undef BROOK_FRACTIONS

} // namespace abi
} // namespace brook

#endif
