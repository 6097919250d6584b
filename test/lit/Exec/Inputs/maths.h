// A kernel body that calls the C maths library, and its comparison with the host's in long double.
#include "show.h"

#define UNARY(F) F(acos) F(asin) F(atan) F(asinh) F(atanh) F(cbrt) F(ceil) F(cos) F(cosh) F(erf) \
    F(erfc) F(exp) F(exp2) F(expm1) F(fabs) F(floor) F(log) F(log10) F(log1p) F(log2) F(logb) \
    F(rint) F(sin) F(sinh) F(sqrt) F(tan) F(tanh) F(tgamma) F(lgamma) F(trunc)
#define BINARY(F) F(atan2) F(copysign) F(fdim) F(fmax) F(fmin) F(fmod) F(hypot) F(pow) F(remainder)
#define OTHERS(F) F(acosh(y)) F(fma(x, y, y)) F(ldexp(x, 5)) F(ilogb(y)) F(lround(y)) F(sin(1000 * floor(y)))

#define NUMBER(f) f##Case,
enum { UNARY(NUMBER) BINARY(NUMBER) FirstOther, Count = FirstOther + 6, Points = 5 };

#define CALL1(f) if (which == f##Case) r = f(x);
#define CALL2(f) if (which == f##Case) r = f(y, x);
#define OTHER(e) if (which == other++) r = e;
#define EVALUATE int other = FirstOther; UNARY(CALL1) BINARY(CALL2) OTHERS(OTHER)

static long double expected(int which, long double x, long double y) {
    long double r = 0;
    EVALUATE
    return r;
}

// Fast maths may let a NaN pass a comparison.
static bool isNumber(double x) {
    char text[40];
    snprintf(text, sizeof text, "%g", x);
    return !strchr(text, 'n');
}

template <class T, class Kernel> static void compare(const char *label, Kernel evaluate, double tolerance) {
    const T xs[Points] = {T(0.001), T(0.13), T(0.37), T(0.61), T(0.83)};
    const T ys[Points] = {T(1.25), T(2.7), T(9.4), T(31.6), T(100.1)};
    unsigned row[] = {Points, 1}, table[] = {Points, Count};
    brook::Stream<T> x(2, row), y(2, row), r(2, table);
    streamRead(x, xs);
    streamRead(y, ys);
    evaluate(x, y, r);
    std::vector<T> got = contents<T>(r, Count * Points);
    int close = 0;
    for (int i = 0; i < Count * Points; i++) {
        long double want = expected(i / Points, xs[i % Points], ys[i % Points]);
        if (isNumber(got[i]) && fabsl(got[i] - want) <= tolerance * fabsl(want)) close++;
        else printf("function %d at point %d: %.17g, not %.17Lg\n", i / Points, i % Points, (double)got[i], want);
    }
    printf("%s: %d close\n", label, close);
}
