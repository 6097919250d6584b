// Defines the functions of <brook/abi/cpu_math.h>, in one file for each instruction set. SLEEF's
// "finz" functions give the same bits at every width, and whatever the other lanes hold.
#pragma once

#include "brook/abi/cpu_math.h"

#if defined(__x86_64__) || defined(__aarch64__)
#undef FP_FAST_FMA
#define FP_FAST_FMA 1 // Declares those for scalars.
#include <sleef.h>
#define PROVIDER_u05(fromSleef, fromLibm) fromSleef
#else
#define PROVIDER_u05(fromSleef, fromLibm) fromLibm
#endif
#define PROVIDER_u10 PROVIDER_u05
#define PROVIDER_u15 PROVIDER_u05
#define PROVIDER_libm(fromSleef, fromLibm) fromLibm

#define ARGUMENTS_1(part) a part
#define ARGUMENTS_2(part) a part, b part

#define LANE_BY_LANE(name, arity)                                                                  \
  for (unsigned lane = 0; lane < sizeof a / sizeof a[0]; ++lane)                                   \
  a[lane] = math_##name(ARGUMENTS_##arity([lane]))

/// SLEEF's names have a `shape`, such as f8, and an instruction set.
#define DEFINE_FOR_VECTOR(Reals, shape, isa, name, arity, provider)                                \
  template <> BROOK_API BRK_MATH_OF_VECTOR_##arity(math_##name, Reals) {                           \
    PROVIDER_##provider(a = Sleef_finz_##name##shape##_##provider##isa(ARGUMENTS_##arity()),       \
                        LANE_BY_LANE(name, arity));                                                \
  }
