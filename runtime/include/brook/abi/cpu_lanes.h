// Compiles the vectoriser's text for each instruction set that libbrook may choose.
//
//   BRK_SCALAR_LOOP(name, statements)             for the baseline, as name_baseline::run
//   BRK_LOOP(name, laneBytes, statements)         for AVX2 or NEON
//   BRK_WIDE_LOOP(name, laneBytes, statements)    for AVX-512 as well
//
// BRK_ON_VECTORS(name) and BRK_ON_AVX512(name) are then the functions, or null. The statements are
// a member of a struct that has all of cpu_lanes.inc, so that they see none of the program's names.
#ifndef BROOK_ABI_CPU_LANES_H
#define BROOK_ABI_CPU_LANES_H

#include "cpu_math.h"

// Clang cannot be made to optimise a file that is compiled with -O0.
#if defined(__clang__) ? defined(__OPTIMIZE__) && __clang_major__ >= 10 : __GNUC__ >= 9
#if defined(__x86_64__)
#define BRK_HAS_AVX 1
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define BRK_HAS_NEON 1
#endif
#endif
#if defined(BRK_HAS_AVX) || defined(BRK_HAS_NEON)
#define BRK_HAS_LANES 1
// The baseline runs on old processors, and for streams that 32-bit offsets cannot reach. Compiling
// it for size takes much less time.
#define BRK_BASELINE __attribute__((cold))
#else
// The baseline is all that runs.
#define BRK_HAS_LANES 0
#define BRK_BASELINE
#endif

#define BRK_AVX2 __attribute__((target("avx2,fma")))
#define BRK_AVX512 __attribute__((target("avx2,fma,avx512f,avx512dq,avx512bw,avx512vl")))

#define BRK_2_LANES(BRK_X) BRK_X(0), BRK_X(1)
#define BRK_4_LANES(BRK_X) BRK_2_LANES(BRK_X), BRK_X(2), BRK_X(3)
#define BRK_8_LANES(BRK_X) BRK_4_LANES(BRK_X), BRK_X(4), BRK_X(5), BRK_X(6), BRK_X(7)
#define BRK_16_LANES(BRK_X)                                                                        \
  BRK_8_LANES(BRK_X), BRK_X(8), BRK_X(9), BRK_X(10), BRK_X(11), BRK_X(12), BRK_X(13), BRK_X(14),   \
      BRK_X(15)

namespace brook {
namespace abi {
namespace {

template <int size> struct UnsignedOf;
template <> struct UnsignedOf<1> {
  typedef unsigned char Stored;
  typedef unsigned Word;
};
template <> struct UnsignedOf<2> {
  typedef unsigned short Stored;
  typedef unsigned Word;
};
template <> struct UnsignedOf<4> {
  typedef unsigned Stored, Word;
};
template <> struct UnsignedOf<8> {
  typedef unsigned long long Stored, Word;
};

template <class Scalar, int lanes> struct VectorOf {
  typedef Scalar Type __attribute__((vector_size(sizeof(Scalar) * lanes)));
};

/// What a shuffle is fastest within.
typedef VectorOf<unsigned long long, 2>::Type Chunk;

template <int number> struct Number {};

#define BRK_INLINE static inline BRK_ISA __attribute__((always_inline))
#define BRK_CALLED static BRK_ISA __attribute__((noinline))

#define BRK_ISA
struct Scalars {
#include "cpu_scalars.inc"
  BRK_INLINE void finish() {}
};
#undef BRK_ISA

#if defined(BRK_HAS_AVX)
#define BRK_ISA BRK_AVX512
#define BRK_INSTRUCTIONS "cpu_avx512.inc"
struct Avx512Lanes4 {
#define BRK_EACH_LANE BRK_16_LANES
#include "cpu_lanes.inc"
};
struct Avx512Lanes8 {
#define BRK_EACH_LANE BRK_8_LANES
#include "cpu_lanes.inc"
};
#undef BRK_ISA
#undef BRK_INSTRUCTIONS

#define BRK_ISA BRK_AVX2
#define BRK_INSTRUCTIONS "cpu_avx2.inc"
struct VectorLanes4 {
#define BRK_EACH_LANE BRK_8_LANES
#include "cpu_lanes.inc"
};
struct VectorLanes8 {
#define BRK_EACH_LANE BRK_4_LANES
#include "cpu_lanes.inc"
};
#elif defined(BRK_HAS_NEON)
#define BRK_ISA
#define BRK_INSTRUCTIONS "cpu_neon.inc"
struct VectorLanes4 {
#define BRK_EACH_LANE BRK_4_LANES
#include "cpu_lanes.inc"
};
struct VectorLanes8 {
#define BRK_EACH_LANE BRK_2_LANES
#include "cpu_lanes.inc"
};
#endif

} // namespace
} // namespace abi
} // namespace brook

#define BRK_LOOP_ON(Lanes, attributes, name, ...)                                                  \
  struct name : ::brook::abi::Lanes {                                                              \
    static attributes void run(const ::brook::abi::CpuRun *brk) { __VA_ARGS__ finish(); }          \
  };

#define BRK_SCALAR_LOOP(name, ...) BRK_LOOP_ON(Scalars, BRK_BASELINE, name##_baseline, __VA_ARGS__)

#if BRK_HAS_LANES
#define BRK_LOOP(name, bytes, ...)                                                                 \
  BRK_LOOP_ON(VectorLanes##bytes, BRK_ISA, name##_vectors, __VA_ARGS__)
#define BRK_ON_VECTORS(name) name##_vectors::run
#else
#define BRK_LOOP(name, bytes, ...)
#define BRK_ON_VECTORS(name) nullptr
#endif

#ifdef BRK_HAS_AVX
#define BRK_WIDE_LOOP(name, bytes, ...)                                                            \
  BRK_LOOP(name, bytes, __VA_ARGS__)                                                               \
  BRK_LOOP_ON(Avx512Lanes##bytes, BRK_AVX512, name##_avx512, __VA_ARGS__)
#define BRK_ON_AVX512(name) name##_avx512::run
#define BRK_ON_AVX2(function) function
#else
#define BRK_WIDE_LOOP BRK_LOOP
#define BRK_ON_AVX512(name) nullptr
#define BRK_ON_AVX2(function) nullptr
#endif

#endif
