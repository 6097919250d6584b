// What the C++ text of a kernel needs. cpu_driver.inc describes that text.
#ifndef BROOK_ABI_CPU_PRELUDE_H
#define BROOK_ABI_CPU_PRELUDE_H

#include "cpu_entries.h"
#include "layout.h"

#define BRK_FUNCTION static inline __attribute__((always_inline, unused))
#define BRK_OUTLINED static inline __attribute__((unused))
#ifdef __clang__
#define BRK_UNROLL _Pragma("unroll")
#else
#define BRK_UNROLL _Pragma("GCC unroll 64")
#endif

#define BRK_BARRIER(context) (context)->group->barrier((context)->group)

#define brk_atomic_add(p, v) __atomic_fetch_add(p, static_cast<unsigned>(v), __ATOMIC_RELAXED)

BRK_FUNCTION unsigned brk_atomic_min(unsigned *word, unsigned value) {
  unsigned old = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (value < old &&
         !__atomic_compare_exchange_n(word, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  return old;
}

// Whether each kernel gets a second set of loops, for libbrook to choose at run time.
#if defined(__x86_64__) && !(defined(__AVX2__) && defined(__FMA__)) &&                             \
    (defined(__OPTIMIZE__) || !defined(__clang__))
#define BRK_CPU_ADDS_AVX2 1
#else
#define BRK_CPU_ADDS_AVX2 0
#endif

#endif
