// AVX-512's part of cpu_lanes.inc. A mask has a bit for each lane.

#define BRK_IN "v"
#define BRK_ROUND "vrndscale"
#define BRK_INSERT "vinserti32x4"
#define BRK_DEFINE_WIDE_FMA BRK_DEFINE_FMA
#include "cpu_x86.inc"

typedef UnsignedOf<lanes / 8>::Stored Mask;

BRK_INLINE Mask maskOf(bool value) { return -value; }
BRK_INLINE unsigned bitsOf(Mask mask) { return mask; }
BRK_INLINE bool any(Mask mask) { return mask != 0; }

template <int predicate, class Values> BRK_INLINE Mask compare(Values a, Values b) {
  typedef decltype(+a[0]) Scalar;
  Mask mask;
#define BRK_COMPARE(narrow, wide)                                                                  \
  if (sizeof(Scalar) == 4)                                                                         \
    __asm__(narrow BRK_OPERANDS_4 : "=k"(mask) : "v"(a), "v"(b), "i"(predicate));                  \
  else                                                                                             \
    __asm__(wide BRK_OPERANDS_4 : "=k"(mask) : "v"(a), "v"(b), "i"(predicate));
  constexpr bool isReal = Scalar(1) / 2 != 0, isSigned = Scalar(-1) < 0;
  if (isReal) {
    BRK_COMPARE("vcmpps", "vcmppd")
  } else if (isSigned) {
    BRK_COMPARE("vpcmpd", "vpcmpq")
  } else {
    BRK_COMPARE("vpcmpud", "vpcmpuq")
  }
  return mask;
}
template <class Values> BRK_INLINE Mask equal(Values a, Values b) { return compare<0>(a, b); }
template <class Values> BRK_INLINE Mask less(Values a, Values b) { return compare<1>(a, b); }
template <class Values> BRK_INLINE Mask less_equal(Values a, Values b) { return compare<2>(a, b); }
template <class Values> BRK_INLINE Mask not_equal(Values a, Values b) { return compare<4>(a, b); }

BRK_INLINE Mask select(Mask mask, Mask a, Mask b) { return (mask & a) | (~mask & b); }

template <class Values> BRK_INLINE Values select(Mask mask, Values a, Values b) {
  if (sizeof a[0] == 4)
    __asm__("vpblendmd {%1, %2, %0%{%3%}|%0%{%3%}, %2, %1}" : "=v"(a) : "v"(a), "v"(b), "Yk"(mask));
  else
    __asm__("vpblendmq {%1, %2, %0%{%3%}|%0%{%3%}, %2, %1}" : "=v"(a) : "v"(a), "v"(b), "Yk"(mask));
  return a;
}

template <int bits> BRK_INLINE Words<4> rotate(Words<4> a) {
  __asm__("vprold" BRK_OPERANDS_3 : "=v"(a) : "v"(a), "i"(bits));
  return a;
}

template <int size> BRK_INLINE void narrow(char *to, Words<size> words) {
  if (size == 1)
    __asm__("vpmovdb" BRK_OPERANDS_2 : "=m"(*(Bytes<size> *)to) : "v"(words));
  else
    __asm__("vpmovdw" BRK_OPERANDS_2 : "=m"(*(Bytes<size> *)to) : "v"(words));
}

template <int size> BRK_INLINE Words<size> loadWords(const char *from, Mask mask) {
  Words<size> words;
  __asm__("vmovdqu%c3 {%1, %0%{%2%}%{z%}|%0%{%2%}%{z%}, %1}"
          : "=v"(words)
          : "m"(*(const Bytes<size> *)from), "Yk"(mask), "i"(8 * size));
  return words;
}

template <int size> BRK_INLINE void storeWords(char *to, Mask mask, Words<size> words) {
  __asm__("vmovdqu%c3 {%1, %0%{%2%}|%0%{%2%}, %1}"
          : "+m"(*(Bytes<size> *)to)
          : "v"(words), "Yk"(mask), "i"(8 * size));
}

template <int size, int unit>
BRK_INLINE Words<size> gatherWords(const char *from, Offsets offsets, Mask mask) {
  Words<size> words = {};
#define BRK_GATHER_MASKED(mnemonic)                                                                \
  __asm__ volatile(mnemonic " {(%2,%3,%c4), %0%{%1%}|%0%{%1%}, [%2+%3*%c4]}"                       \
                   : "+&v"(words), "+Yk"(mask)                                                     \
                   : "r"(from), "v"(offsets), "i"(unit)                                            \
                   : "memory")
  if (size == 8)
    BRK_GATHER_MASKED("vpgatherdq");
  else
    BRK_GATHER_MASKED("vpgatherdd");
  return words;
}

template <int size, int unit>
BRK_INLINE void scatterWords(char *to, Offsets offsets, Mask mask, Words<size> words) {
#define BRK_SCATTER_MASKED(mnemonic)                                                               \
  __asm__ volatile(mnemonic " {%1, (%2,%3,%c4)%{%0%}|[%2+%3*%c4]%{%0%}, %1}"                       \
                   : "+Yk"(mask)                                                                   \
                   : "v"(words), "r"(to), "v"(offsets), "i"(unit)                                  \
                   : "memory")
  if (size == 8)
    BRK_SCATTER_MASKED("vpscatterdq");
  else
    BRK_SCATTER_MASKED("vpscatterdd");
}
