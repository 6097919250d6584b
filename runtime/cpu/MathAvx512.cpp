#include "cpu/Math.h"

namespace brook::abi {

template <> inline unsigned infiniteLanes(const Doubles8 &values) {
  return _mm512_cmpeq_pd_mask(_mm512_abs_pd(values), _mm512_set1_pd(HUGE_VAL));
}

#define BRK_MATH(name, arity, provider)                                                            \
  DEFINE_FOR_VECTOR(Floats16, f16, avx512f, name, arity, provider)                                 \
  DEFINE_FOR_VECTOR(Doubles8, d8, avx512f, name, arity, provider)
#include "brook/abi/cpu_math.def"

} // namespace brook::abi
