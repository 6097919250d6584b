// What the C++ text of a kernel needs, whether it runs one instance at a time or several. It comes
// after cpu_begin.inc.
#ifndef BROOK_ABI_CPU_PRELUDE_H
#define BROOK_ABI_CPU_PRELUDE_H

#include "cpu_entries.h"
#include "cpu_lanes.h"

// A text defines BRK_TARGET as BRK_BASELINE or BRK_AVX2.
#define BRK_FUNCTION static inline __attribute__((always_inline, unused))
#define BRK_OUTLINED static inline BRK_TARGET __attribute__((unused))
#define BRK_NEVER_INLINED static BRK_TARGET __attribute__((noinline, unused))

#define BRK_BARRIER(run) (run)->group->barrier((run)->group)

#define brk_atomic_add(p, v) __atomic_fetch_add(p, static_cast<unsigned>(v), __ATOMIC_RELAXED)

BRK_FUNCTION unsigned brk_atomic_min(unsigned *word, unsigned value) {
  unsigned old = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (value < old &&
         !__atomic_compare_exchange_n(word, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  return old;
}

#endif
