// How libbrook calls a kernel on the CPU. A translated file carries only the innermost loops, so
// that it compiles quickly; libbrook walks the shapes and schedules the threads.
#ifndef BROOK_ABI_CPU_ENTRIES_H
#define BROOK_ABI_CPU_ENTRIES_H

#include "guards.h"

namespace brook {
namespace abi {

struct CpuGroup {
  /// Returns when every other run of the group has reached a barrier, or finished.
  void (*barrier)(CpuGroup *group);
  char *shared; ///< Zeroed, and aligned to 32 bytes.
};

struct LogSite;

struct CpuObserver {
  /// Precedes an access to a scatter or to shared memory, of `size` bytes in scalars of `grain`.
  void (*observe)(CpuObserver *observer, const LogSite *site, const void *address, unsigned size,
                  unsigned grain);
};

/// Neighbouring elements along x, in one row or in several.
struct CpuRun {
  const void *arguments;
  /// For each row of the loop and then each slot: the start of the view, but for an Input or Output
  /// the run's elements, packed. An output may be an input too, and overlaps nothing else.
  char *const *data;
  unsigned *log; ///< Null mutes the kernel.
  int position[4];
  int count;
  int lead; ///< Lanes to leave idle in the first vector, so that the others are aligned.
  int rows; ///< If the loop takes more, they repeat the last.

  void *operands; ///< Where a reduction's operands, or the results of folding them, go.
  /// Result i folds the `length` operands from[i * across + k * along], in order of k.
  const void *from;
  int length;
  int across;
  int along;

  long long *cursors; ///< For each slot that is a vout, its pushes so far.
  bool onlyCounts;    ///< Store no pushes.

  CpuGroup *group; ///< With a group, a run has no more instances than the loop has lanes.
  int inGroup;

  CpuObserver *observer; ///< Null, unless races are being looked for.
};

/// The instruction sets that a loop may be compiled for.
enum CpuTarget : int {
  CpuBaseline,
  CpuVectors, ///< AVX2 with FMA, or NEON.
  CpuAvx512,  ///< F, DQ, BW and VL.
  CpuTargets
};

struct CpuLoop {
  void (*on[CpuTargets])(const CpuRun *run); ///< Any may be null.
  // The rest is about those above the baseline.
  unsigned laneBytes; ///< Of a vector register, for each instance. Zero if it takes one at a time.
  unsigned frameScalars; ///< The most that an instance holds at once.
  /// If not zero, no gather or scatter may span 2^31 times this many bytes.
  unsigned offsetUnit;
};

struct CpuEntries {
  CpuLoop run;      ///< Computes any elements, or a reduction's operands.
  CpuLoop interior; ///< The same, faster, where all the `guards` hold.
  CpuLoop tile;     ///< The same again, for `tileRows` rows at once.
  CpuLoop fold;     ///< Sets each operand to a fold of others.
  CpuLoop combine;  ///< Folds from[i] into operand i.
  const Guards *guards;
  int tileRows;
  int stripWidth; ///< Tiles share most through the cache in strips of so many columns.
};

} // namespace abi
} // namespace brook

#endif
