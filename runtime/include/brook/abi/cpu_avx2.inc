// AVX2's part of cpu_lanes.inc.

#define BRK_IN "x"
#define BRK_ROUND "vround"
#define BRK_INSERT "vinserti128"
#define BRK_DEFINE_WIDE_FMA(Reals, call)
#include "cpu_x86.inc"

#define BRK_REGISTER_BYTES 32
#include "cpu_vector_masks.inc"

BRK_INLINE unsigned bitsOf(Mask mask) {
  return lanes == 8 ? __builtin_ia32_movmskps256((Floats8)mask)
                    : __builtin_ia32_movmskpd256((Doubles4)mask);
}
BRK_INLINE bool any(Mask mask) { return bitsOf(mask) != 0; }

// Both halves of a mask of 64 bits have its sign, so one instruction serves each size.
template <int size> BRK_INLINE Words<size> loadWords(const char *from, Mask mask) {
  Words<size> words;
  __asm__("vpmaskmovd" BRK_OPERANDS_3
          : "=x"(words)
          : "x"(resize<size>(mask)), "m"(*(const Bytes<size> *)from));
  return words;
}

/// A masked store is slow on AMD's processors.
template <int size> BRK_INLINE void storeWords(char *to, Mask mask, Words<size> words) {
  if (all(mask))
    storeAll<size>(to, words);
  else
    __asm__("vpmaskmovd" BRK_OPERANDS_3
            : "+m"(*(Bytes<size> *)to)
            : "x"(resize<size>(mask)), "x"(words));
}

template <int size, int unit>
BRK_INLINE Words<size> gatherWords(const char *from, Offsets offsets, Mask mask) {
  Words<size> words = {};
  Signed<size> pending = resize<size>(mask);
#define BRK_GATHER(mnemonic)                                                                       \
  __asm__ volatile(mnemonic " {%1, (%2,%3,%c4), %0|%0, [%2+%3*%c4], %1}"                           \
                   : "+&x"(words), "+&x"(pending)                                                  \
                   : "r"(from), "x"(offsets), "i"(unit)                                            \
                   : "memory")
  if (size == 8)
    BRK_GATHER("vpgatherdq");
  else
    BRK_GATHER("vpgatherdd");
  return words;
}
