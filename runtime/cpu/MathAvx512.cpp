#include "cpu/Math.h"

namespace brook::abi {

#define BRK_MATH(name, arity, provider)                                                            \
  DEFINE_FOR_VECTOR(Floats16, f16, avx512f, name, arity, provider)                                 \
  DEFINE_FOR_VECTOR(Doubles8, d8, avx512f, name, arity, provider)
#include "brook/abi/cpu_math.def"

} // namespace brook::abi
