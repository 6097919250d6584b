#include "cpu/Math.h"

namespace brook::abi {

template <> inline unsigned infiniteLanes(const Doubles4 &values) {
  return _mm256_movemask_pd(Doubles4((values == HUGE_VAL) | (values == -HUGE_VAL)));
}

#define BRK_MATH(name, arity, provider)                                                            \
  DEFINE_FOR_VECTOR(Floats4, f4, avx2128, name, arity, provider)                                   \
  DEFINE_FOR_VECTOR(Floats8, f8, avx2, name, arity, provider)                                      \
  DEFINE_FOR_VECTOR(Doubles4, d4, avx2, name, arity, provider)
#include "brook/abi/cpu_math.def"

} // namespace brook::abi
