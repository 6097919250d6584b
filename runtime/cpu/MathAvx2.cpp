#include "cpu/Math.h"

namespace brook::abi {

#define BRK_MATH(name, arity, provider)                                                            \
  DEFINE_FOR_VECTOR(Floats4, f4, avx2128, name, arity, provider)                                   \
  DEFINE_FOR_VECTOR(Floats8, f8, avx2, name, arity, provider)                                      \
  DEFINE_FOR_VECTOR(Doubles4, d4, avx2, name, arity, provider)
#include "brook/abi/cpu_math.def"

} // namespace brook::abi
