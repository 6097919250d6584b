// What the C++ text of a kernel needs, whether it runs one instance at a time or several. It comes
// after cpu_begin.inc.
#ifndef BROOK_ABI_CPU_PRELUDE_H
#define BROOK_ABI_CPU_PRELUDE_H

#include "cpu_entries.h"
#include "cpu_lanes.h"

// A text defines BRK_TARGET as BRK_BASELINE or BRK_AVX2.
// A debugger steps over a BRK_FUNCTION, and sees all of a BRK_DEBUGGABLE one. gdb finds the end of
// Clang's prologue by the frame pointer, which aligning the stack keeps.
#ifdef __clang__
#define BRK_FUNCTION static inline __attribute__((always_inline, nodebug, unused))
#define BRK_DEBUGGABLE                                                                             \
  static BRK_TARGET __attribute__((noinline, optnone, force_align_arg_pointer, unused))
#else
#define BRK_FUNCTION static inline __attribute__((always_inline, artificial, unused))
#define BRK_DEBUGGABLE static BRK_TARGET __attribute__((noinline, optimize("O0"), unused))
#endif
#define BRK_OUTLINED static inline BRK_TARGET __attribute__((unused))
#define BRK_NEVER_INLINED static BRK_TARGET __attribute__((noinline, unused))

#define BRK_BARRIER(run) (run)->group->barrier((run)->group)

#define BRK_OBSERVE(run, address, site, grain)                                                     \
  ((run)->observer ? (run)->observer->observe((run)->observer, &brk_sites[site], address,          \
                                              sizeof *(address), grain)                            \
                   : void())

#include "cpu_atomics.inc"

#endif
