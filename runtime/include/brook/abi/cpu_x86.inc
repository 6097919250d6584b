// What cpu_avx2.inc and cpu_avx512.inc have in common. They use assembly, which is the same for
// every compiler and width of vector, where <immintrin.h> would add half a second to each file.
// BRK_IN is the constraint for a vector register, and BRK_ROUND and BRK_INSERT are mnemonics.
//
// An asm names the memory that it touches as an operand, or else is volatile. A "memory" clobber
// alone does not stop GCC from hoisting it out of a loop that writes what it reads.

// Operands in AT&T's order, and in Intel's for -masm=intel.
#define BRK_OPERANDS_2 " {%1, %0|%0, %1}"
#define BRK_OPERANDS_3 " {%2, %1, %0|%0, %1, %2}"
#define BRK_OPERANDS_4 " {%3, %2, %1, %0|%0, %1, %2, %3}"

#ifdef __clang__
#if __has_builtin(__builtin_elementwise_fma)
#define BRK_HAS_ELEMENTWISE_FMA
#endif
#endif

// The compiler chooses among the twelve forms of this instruction.
#ifdef BRK_HAS_ELEMENTWISE_FMA
template <class Reals> BRK_INLINE Reals fma(Reals a, Reals b, Reals c) {
  return __builtin_elementwise_fma(a, b, c);
}
#else
#define BRK_DEFINE_FMA(Reals, call)                                                                \
  BRK_INLINE Reals fma(Reals a, Reals b, Reals c) { return call; }
BRK_DEFINE_FMA(Floats4, __builtin_ia32_vfmaddps(a, b, c))
BRK_DEFINE_FMA(Floats8, __builtin_ia32_vfmaddps256(a, b, c))
BRK_DEFINE_FMA(Doubles4, __builtin_ia32_vfmaddpd256(a, b, c))
BRK_DEFINE_WIDE_FMA(Floats16, __builtin_ia32_vfmaddps512_mask(a, b, c, -1, 4))
BRK_DEFINE_WIDE_FMA(Doubles8, __builtin_ia32_vfmaddpd512_mask(a, b, c, -1, 4))
#endif

template <class Reals> BRK_INLINE Reals sqrt(Reals a) {
  if (sizeof a[0] == 4)
    __asm__("vsqrtps" BRK_OPERANDS_2 : "=" BRK_IN(a) : BRK_IN(a));
  else
    __asm__("vsqrtpd" BRK_OPERANDS_2 : "=" BRK_IN(a) : BRK_IN(a));
  return a;
}

template <int mode, class Reals> BRK_INLINE Reals round(Reals a) {
  if (sizeof a[0] == 4)
    __asm__(BRK_ROUND "ps" BRK_OPERANDS_3 : "=" BRK_IN(a) : BRK_IN(a), "i"(mode));
  else
    __asm__(BRK_ROUND "pd" BRK_OPERANDS_3 : "=" BRK_IN(a) : BRK_IN(a), "i"(mode));
  return a;
}
template <class Reals> BRK_INLINE Reals rint(Reals a) { return round<8>(a); }
template <class Reals> BRK_INLINE Reals floor(Reals a) { return round<9>(a); }
template <class Reals> BRK_INLINE Reals ceil(Reals a) { return round<10>(a); }
template <class Reals> BRK_INLINE Reals trunc(Reals a) { return round<11>(a); }

template <int size> BRK_INLINE Words<size> widen(const char *from) {
  Words<size> words;
  if (size == 1)
    __asm__("vpmovzxbd" BRK_OPERANDS_2 : "=" BRK_IN(words) : "m"(*(const Bytes<size> *)from));
  else
    __asm__("vpmovzxwd" BRK_OPERANDS_2 : "=" BRK_IN(words) : "m"(*(const Bytes<size> *)from));
  return words;
}

template <int place, class Values> BRK_INLINE Values insert(Values into, Chunk chunk) {
  __asm__(BRK_INSERT BRK_OPERANDS_4 : "=" BRK_IN(into) : BRK_IN(into), BRK_IN(chunk), "i"(place));
  return into;
}

/// The code that runs next may be SSE, which is slow while the upper halves are in use.
BRK_INLINE void finish() { __builtin_ia32_vzeroupper(); }

#undef BRK_IN
#undef BRK_ROUND
#undef BRK_INSERT
#undef BRK_DEFINE_WIDE_FMA
