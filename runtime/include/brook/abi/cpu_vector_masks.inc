// What cpu_avx2.inc and cpu_neon.inc have in common. A mask fills a register of BRK_REGISTER_BYTES,
// with all ones in each active lane.

template <int size> using Signed = decltype(Words<size>() < Words<size>());
typedef Signed<BRK_REGISTER_BYTES / lanes> Mask;

BRK_INLINE Mask maskOf(bool value) { return Mask() - (int)value; }

template <int size> BRK_INLINE Signed<size> resize(Mask mask) {
  return __builtin_convertvector(mask, Signed<size>);
}

#define BRK_DEFINE_COMPARISON(name, sign)                                                          \
  template <class Values> BRK_INLINE Mask name(Values a, Values b) {                               \
    return __builtin_convertvector(a sign b, Mask);                                                \
  }
BRK_DEFINE_COMPARISON(equal, ==)
BRK_DEFINE_COMPARISON(less, <)
BRK_DEFINE_COMPARISON(less_equal, <=)
BRK_DEFINE_COMPARISON(not_equal, !=)

template <class Values> BRK_INLINE Values select(Mask mask, Values a, Values b) {
  return resize<sizeof a[0]>(mask) < 0 ? a : b;
}

template <int bits> BRK_INLINE Words<4> rotate(Words<4> a) { return a << bits | a >> (32 - bits); }

/// Compilers halve a width well, and do no more at once.
template <int size> BRK_INLINE void narrow(char *to, Words<size> words) {
  write<size * lanes>(
      to, __builtin_convertvector(__builtin_convertvector(words, Stored<2>), Stored<size>));
}

template <int size, int unit>
BRK_INLINE void scatterWords(char *to, Offsets offsets, Mask mask, Words<size> words) {
  scatterEach<size, unit>(to, offsets, bitsOf(mask), words);
}
