// Until cpu_end.inc, code is optimised, IEEE-exact and quiet, whatever flags the user compiles with.
// Clang alone cannot be made to optimise a file that is compiled with -O0.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#ifdef __FAST_MATH__
// Under -ffast-math, Clang's code generator fuses all but constrained operations.
#pragma clang fp exceptions(maytrap)
#endif
#else
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wcast-align"
#pragma GCC diagnostic ignored "-Wcast-qual"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wdouble-promotion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wfloat-equal"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wpsabi"
#pragma GCC diagnostic ignored "-Wredundant-decls"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-label"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wuseless-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#pragma GCC push_options
// GCC 12 can take a loop's own addressing for a null access, and then drop the call of its function.
#pragma GCC optimize("no-delete-null-pointer-checks")
#pragma GCC optimize("O3", "inline", "no-fast-math", "no-unsafe-math-optimizations")
#pragma GCC optimize("no-associative-math", "no-reciprocal-math", "no-finite-math-only")
#pragma GCC optimize("signed-zeros", "fp-contract=off", "no-math-errno", "no-trapping-math")
#pragma GCC optimize("no-strict-aliasing")
#endif

// The C library's square roots set errno, which keeps a loop from being vectorised, and no pragma
// turns that off. Clang drops it for an operand that cannot be negative. GCC drops it for a built-in
// that is declared const; the two that are used here are ones that host code does not call.
#ifndef BRK_HAS_ROOTS
#define BRK_HAS_ROOTS
#ifdef __clang__
BRK_FUNCTION float brk_cpu_sqrtf(float x) {
  return x < 0 ? __builtin_nanf("") : __builtin_copysignf(__builtin_sqrtf(__builtin_fabsf(x)), x);
}
BRK_FUNCTION double brk_cpu_sqrt(double x) {
  return x < 0 ? __builtin_nan("") : __builtin_copysign(__builtin_sqrt(__builtin_fabs(x)), x);
}
#else
extern "C" decltype(__builtin_sqrtf32) __builtin_sqrtf32 __attribute__((const));
extern "C" decltype(__builtin_sqrtf64) __builtin_sqrtf64 __attribute__((const));
#define brk_cpu_sqrtf(x) static_cast<float>(__builtin_sqrtf32(x))
#define brk_cpu_sqrt(x) static_cast<double>(__builtin_sqrtf64(x))
#endif
#endif
