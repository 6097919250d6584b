// Defines the functions of <brook/abi/cpu_math.h>, in one file for each instruction set. SLEEF's
// "finz" functions give the same bits at every width, and whatever the other lanes hold.
#pragma once

#include "brook/abi/cpu_math.h"

#include <cmath>
#include <string_view>
#include <type_traits>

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

#define ARGUMENTS_1(first, part) first part
#define ARGUMENTS_2(first, part) first part, b part

namespace brook::abi {

/// SLEEF's exp and pow of doubles give infinity for results within 2 parts in a million of the
/// largest double. The C library then decides.
consteval bool overflowsEarly(std::string_view name, std::size_t size) {
  return size == sizeof(double) && (name == "exp" || name == "pow");
}

/// A bit for each. The file of each instruction set defines it for its doubles.
template <class Reals> unsigned infiniteLanes(const Reals &values);

/// The scalar functions may be SSE, which is slow while the upper halves are in use. GCC clears
/// them by itself only from -O2 on.
static inline void leaveVectors() {
#ifdef __AVX__
  __builtin_ia32_vzeroupper();
#endif
}

/// Gives the active lanes of `a` their results. `inAllLanes` may be null.
template <bool checksOverflow, class Reals, class InLane, class InAllLanes>
void computeLanes(Reals &a, unsigned active, InLane inLane, InAllLanes inAllLanes) {
  if ((active & (active - 1)) == 0) {
    leaveVectors();
    a = inLane(a, __builtin_ctz(active)) - Reals(); // The caller reads the vector whole.
    return;
  }
  const Reals given = a;
  if constexpr (!std::is_null_pointer_v<InAllLanes>) {
    inAllLanes();
    if constexpr (checksOverflow)
      active &= infiniteLanes(a);
    if (!checksOverflow || active == 0)
      return;
  }
  leaveVectors();
  for (; active != 0; active &= active - 1)
    a[__builtin_ctz(active)] = inLane(given, __builtin_ctz(active));
}

} // namespace brook::abi

/// SLEEF's names have a `shape`, such as f8, and an instruction set.
#define DEFINE_FOR_VECTOR(Reals, shape, isa, name, arity, provider)                                \
  template <> BROOK_API BRK_MATH_OF_VECTOR_##arity(math_##name, Reals) {                           \
    computeLanes<overflowsEarly(#name, sizeof a[0])>(                                              \
        a, active,                                                                                 \
        [&](const auto &given, int lane) {                                                         \
          return math_##name(ARGUMENTS_##arity(given, [lane]));                                    \
        },                                                                                         \
        PROVIDER_##provider(                                                                       \
            [&] { a = Sleef_finz_##name##shape##_##provider##isa(ARGUMENTS_##arity(a, )); },       \
            nullptr));                                                                             \
  }
