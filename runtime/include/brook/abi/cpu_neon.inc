// NEON's part of cpu_lanes.inc.

#define BRK_REGISTER_BYTES 16
#include "cpu_vector_masks.inc"

BRK_INLINE unsigned bitsOf(Mask mask) {
#define BRK_BIT(lane) 1 << lane
  const VectorOf<unsigned long long, 2>::Type halves =
      (VectorOf<unsigned long long, 2>::Type)(mask & Mask{BRK_EACH_LANE(BRK_BIT)});
  const unsigned long long both = halves[0] | halves[1];
  return both | both >> 32;
}

BRK_INLINE bool any(Mask mask) {
  const VectorOf<long long, 2>::Type halves = (VectorOf<long long, 2>::Type)mask;
  return (halves[0] | halves[1]) != 0;
}

#define BRK_DEFINE_UNARY(name, mnemonic, Reals, shape)                                             \
  BRK_INLINE Reals name(Reals a) {                                                                 \
    __asm__(mnemonic " %0." shape ", %1." shape : "=w"(a) : "w"(a));                               \
    return a;                                                                                      \
  }
#define BRK_DEFINE_REALS(Reals, shape)                                                             \
  BRK_DEFINE_UNARY(sqrt, "fsqrt", Reals, shape)                                                    \
  BRK_DEFINE_UNARY(rint, "frintn", Reals, shape)                                                   \
  BRK_DEFINE_UNARY(floor, "frintm", Reals, shape)                                                  \
  BRK_DEFINE_UNARY(ceil, "frintp", Reals, shape)                                                   \
  BRK_DEFINE_UNARY(trunc, "frintz", Reals, shape)                                                  \
  BRK_INLINE Reals fma(Reals a, Reals b, Reals c) {                                                \
    __asm__("fmla %0." shape ", %1." shape ", %2." shape : "+w"(c) : "w"(a), "w"(b));              \
    return c;                                                                                      \
  }
BRK_DEFINE_REALS(Floats2, "2s")
BRK_DEFINE_REALS(Floats4, "4s")
BRK_DEFINE_REALS(Doubles2, "2d")

template <int size> BRK_INLINE Words<size> widen(const char *from) {
  return __builtin_convertvector(read<Stored<size>, size * lanes>(from), Words<size>);
}

template <int size> BRK_INLINE Words<size> loadWords(const char *from, Mask mask) {
  return loadRecords<1, size>(from, mask).words[0];
}

template <int size> BRK_INLINE void storeWords(char *to, Mask mask, Words<size> words) {
  storeRecords(to, mask, Records<1, size>{{words}});
}

template <int size, int unit>
BRK_INLINE Words<size> gatherWords(const char *from, Offsets offsets, Mask mask) {
  return readEach<size, unit>(from, activeOffsets(offsets, mask));
}

/// Never called: a vector is one Chunk.
template <int place, class Values> static Values insert(Values into, Chunk chunk);

BRK_INLINE void finish() {}
