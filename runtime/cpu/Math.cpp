// SLEEF's functions need FMA. A processor without it runs no lanes, and gets the C library's.
#include "cpu/Math.h"
#include "cpu/InstructionSet.h"
#include "support/ForkSafety.h"

namespace brook::abi {

[[maybe_unused]] static bool hasFma() {
  return rt::madeOnce([] { return rt::processorHas(CpuVectors); });
}

#define DEFINE_FOR_SCALAR(Real, shape, name, arity, provider)                                      \
  BRK_MATH_OF_SCALAR_##arity(math_##name, Real) {                                                  \
    PROVIDER_##provider(                                                                           \
        if (hasFma()) {                                                                            \
          const Real result =                                                                      \
              Sleef_finz_##name##shape##_##provider##purecfma(ARGUMENTS_##arity(a, ));             \
          if (!overflowsEarly(#name, sizeof a) || !std::isinf(result))                             \
            return result;                                                                         \
        }, ) return std::name(ARGUMENTS_##arity(a, ));                                             \
  }

#define BRK_MATH(...)                                                                              \
  DEFINE_FOR_SCALAR(float, f1, __VA_ARGS__) DEFINE_FOR_SCALAR(double, d1, __VA_ARGS__)
#include "brook/abi/cpu_math.def"

} // namespace brook::abi
