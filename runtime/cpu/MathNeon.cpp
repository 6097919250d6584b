#include "cpu/Math.h"

namespace brook::abi {

template <> inline unsigned infiniteLanes(const Doubles2 &values) {
  return (std::isinf(values[0]) ? 1 : 0) | (std::isinf(values[1]) ? 2 : 0);
}

#define BRK_MATH(name, arity, provider)                                                            \
  DEFINE_FOR_VECTOR(Floats2, , , name, arity, libm) /* SLEEF has none so short. */                 \
  DEFINE_FOR_VECTOR(Floats4, f4, advsimd, name, arity, provider)                                   \
  DEFINE_FOR_VECTOR(Doubles2, d2, advsimd, name, arity, provider)
#include "brook/abi/cpu_math.def"

} // namespace brook::abi
