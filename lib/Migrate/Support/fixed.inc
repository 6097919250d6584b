//@ brook::fixed brook::fixed2 brook::fixed3 brook::fixed4 brook::shortfixed brook::shortfixed2 brook::shortfixed3 brook::shortfixed4
namespace brook {

// Fractions of one, stored in 8 or 16 bits. The constructors take fractions, or else bits.
template <class Bits> struct Fraction {
  static constexpr float one = Bits(~0);
  Bits bits;

  constexpr Fraction(Bits given) : bits(given) {}
  template <class Number>
  constexpr Fraction(Number given)
      : bits((given > 1   ? 1
              : given > 0 ? float(given)
                          : 0) *
                 one +
             (sizeof(Bits) > 1 ? 0.5f : 0)) {}
};
#define BRK_FRACTIONS(Name, T)                                                                     \
  struct Name {                                                                                    \
    T x = 0;                                                                                       \
    Name() = default;                                                                              \
    template <class Number> constexpr Name(Number a) : x(Fraction<T>(a).bits) {}                   \
    constexpr operator float() const { return x / Fraction<T>::one; }                              \
  };                                                                                               \
  struct Name##2 {                                                                                 \
    T x = 0, y = 0;                                                                                \
    Name##2() = default;                                                                           \
    Name##2(Fraction<T> a, Fraction<T> b) : x(a.bits), y(b.bits) {}                                \
  };                                                                                               \
  struct Name##3 {                                                                                 \
    T x = 0, y = 0, z = 0;                                                                         \
    Name##3() = default;                                                                           \
    Name##3(Fraction<T> a, Fraction<T> b, Fraction<T> c) : x(a.bits), y(b.bits), z(c.bits) {}      \
  };                                                                                               \
  struct Name##4 {                                                                                 \
    T x = 0, y = 0, z = 0, w = 0;                                                                  \
    Name##4() = default;                                                                           \
    Name##4(Fraction<T> a, Fraction<T> b, Fraction<T> c, Fraction<T> d)                            \
        : x(a.bits), y(b.bits), z(c.bits), w(d.bits) {}                                            \
  };
BRK_FRACTIONS(fixed, unsigned char)
BRK_FRACTIONS(shortfixed, unsigned short)

} // namespace brook
