// libbrook's maths library for kernels on the CPU. On one machine, a function gives the same bits
// for a scalar and for any lane of any vector.
#ifndef BROOK_ABI_CPU_MATH_H
#define BROOK_ABI_CPU_MATH_H

#include "export.h"

namespace brook {
namespace abi {

typedef float Floats2 __attribute__((vector_size(8)));
typedef float Floats4 __attribute__((vector_size(16)));
typedef float Floats8 __attribute__((vector_size(32)));
typedef float Floats16 __attribute__((vector_size(64)));
typedef double Doubles2 __attribute__((vector_size(16)));
typedef double Doubles4 __attribute__((vector_size(32)));
typedef double Doubles8 __attribute__((vector_size(64)));

#define BRK_MATH_OF_SCALAR_1(function, Real) Real function(Real a) noexcept
#define BRK_MATH_OF_SCALAR_2(function, Real) Real function(Real a, Real b) noexcept
// The result replaces `a`. GCC and Clang do not agree on how to pass a vector by value. `active`
// has a bit for each lane whose result is wanted, and at least one.
// NOLINTBEGIN(bugprone-macro-parentheses): `Reals` is a type.
#define BRK_MATH_OF_VECTOR_1(function, Reals) void function(Reals &a, unsigned active) noexcept
#define BRK_MATH_OF_VECTOR_2(function, Reals)                                                      \
  void function(Reals &a, const Reals &b, unsigned active) noexcept
// NOLINTEND(bugprone-macro-parentheses)

// libbrook has the templates for the vectors that fill one of the processor's registers, or half.
#define BRK_MATH(name, arity, provider)                                                            \
  BROOK_API __attribute__((const)) BRK_MATH_OF_SCALAR_##arity(math_##name, float);                 \
  BROOK_API __attribute__((const)) BRK_MATH_OF_SCALAR_##arity(math_##name, double);                \
  template <class Reals> BROOK_API BRK_MATH_OF_VECTOR_##arity(math_##name, Reals);
#include "cpu_math.def"

} // namespace abi
} // namespace brook

#endif
