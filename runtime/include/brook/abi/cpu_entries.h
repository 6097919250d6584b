// How libbrook calls a kernel on the CPU. A translated file carries only the innermost loops, so
// that it compiles quickly; libbrook walks the shapes and schedules the threads.
#ifndef BROOK_ABI_CPU_ENTRIES_H
#define BROOK_ABI_CPU_ENTRIES_H

#include "guards.h"

namespace brook {
namespace abi {

struct CpuGroup {
  /// Returns when every other instance of the group has reached a barrier, or finished.
  void (*barrier)(CpuGroup *group);
  char *shared;
};

/// What the functions of a kernel with this many slots can see of a run.
template <class Arguments, unsigned slots> struct CpuContext {
  const Arguments *arguments;
  char *data[slots]; ///< Where the view of each gather, scatter and vout starts.
  int position[4];
  int inGroup;
  char *shared; ///< Zeroed, and aligned to 32 bytes.
  CpuGroup *group;
  unsigned *log; ///< Null mutes the kernel.
};

/// Neighbouring elements along x.
struct CpuRun {
  const void *arguments;
  /// For each slot, the start of its view; but for an Input or Output, the run's elements, packed.
  /// Nothing that is written overlaps anything else.
  char *const *data;
  unsigned *log;
  int position[4];
  int count;

  void *operands; ///< Where a reduction's operands go.

  long long *cursors; ///< For each slot that is a vout, its pushes so far.
  bool onlyCounts;    ///< Store neither pushes nor outputs.

  CpuGroup *group; ///< With a group, a run is one instance.
  int inGroup;
};

/// A reduction's body over arrays of operands that do not overlap. For each i below `count`, it
/// takes the `length` operands from[i * across + k * along], in order of k.
struct CpuFold {
  void *into;
  const void *from;
  int count;
  int length;
  int across;
  int along;
};

/// The loops around one kernel, for one instruction set. Those that it has no use for are null.
struct CpuLoops {
  void (*run)(const CpuRun &run);
  void (*runInterior)(const CpuRun &run);
  /// Sets into[i] to the fold of its operands.
  void (*fold)(const CpuRun &run, const CpuFold &fold);
  /// Folds from[i] into into[i].
  void (*combine)(const CpuRun &run, const CpuFold &fold);
};

struct CpuEntries {
  CpuLoops portable;
  CpuLoops avx2;          ///< Also needs FMA. All null where `portable` is as good.
  const Guards *interior; ///< Where all of these hold, `runInterior` may be used. It may be null.
};

} // namespace abi
} // namespace brook

#endif
