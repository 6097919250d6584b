// What a translated file tells libbrook about its kernels. Everything is constant data.
#ifndef BROOK_ABI_KERNEL_INFO_H
#define BROOK_ABI_KERNEL_INFO_H

#pragma pack(push)
#pragma pack()

#include "requirements.h"

namespace brook {
namespace abi {

/// Changes whenever files must be translated again.
__attribute__((unused)) constexpr unsigned version = 6;

enum class Scalar : unsigned char {
  Char,
  UChar,
  Short,
  UShort,
  Int,
  UInt,
  Long,
  ULong,
  Float,
  Double,
  Fixed,
  ShortFixed
};

/// `count` scalars in a row.
struct Field {
  Scalar scalar;
  unsigned count;
  unsigned offset;
};

/// A scalar or vector is one field; a struct is flattened. A bool is a UChar.
struct ElementType {
  const char *name;
  unsigned size;
  bool isStruct;
  unsigned fieldCount; ///< Zero for a struct of which only the size is known.
  const Field *fields;
};

enum class Role : unsigned char {
  Constant,
  Input,
  Iterator,
  Output,
  Reduce,
  Vout,
  Gather,
  Scatter
};

/// The one atomic that a kernel applies to a scatter, if it does nothing else with the scatter and
/// uses no result.
enum class Accumulation : unsigned char { None, Add, Min, Max, And, Or, Xor };

struct Parameter {
  const char *name;
  Role role;
  const ElementType *type;
  /// Its index among the views and buffers. Constant and Reduce parameters have none.
  unsigned slot;
  /// Where in the argument block a Constant goes, or an Iterator's bounds: four floats of the
  /// start, then four of the end, then its rank as an int.
  unsigned offset;
  bool keepsOldValue;  ///< An Output that the kernel may read first, or leave unassigned.
  unsigned rank;       ///< Subscripts of a Gather or Scatter.
  unsigned extents[4]; ///< The declared sizes of a Gather, x first, or zeros.
  unsigned pushLimit;  ///< The n of vout[n]. Zero is no limit.
  int reach; ///< How far from the position a Gather can be subscripted, or -1 if it may be far.
  Accumulation accumulation;
  unsigned identity; ///< The bits of the accumulation's identity element.
};

enum class SiteKind : unsigned char {
  Printf,      ///< `text` is the format, with one conversion for each value and no %s.
  Assert,      ///< `text` is the condition.
  OutOfRange,  ///< `text` names the access, as in "gather 'g'". Values: the index, the extent.
  ZeroDivisor, ///< No text or values.
  NotANumber,  ///< `text` names the operation.
  Read,        ///< These three are shown to a CpuObserver, and not logged. `text` is the variable.
  Write,
  Atomic,
};

/// A place in a kernel that reports. All that it logs but Printf are faults.
struct LogSite {
  SiteKind kind;
  const char *file;
  unsigned line;
  const char *text;
  /// A letter for each value: int, uint, long, m for ulong, and the bits of a float or double.
  const char *values;
};

enum KernelFlag : unsigned {
  UsesPosition = 1,     ///< Rows cannot be joined into one.
  UsesFloatIndex = 2,   ///< It calls indexof.
  UsesDouble = 4,       ///< The device needs doubles.
  Commutative = 8,      ///< The reduction's operands may be swapped.
  Discards = 16,        ///< An element may leave its outputs unwritten.
  Contracts = 32,       ///< Its built-ins fuse their multiply-adds.
  OperandIsInput = 64,  ///< A reduction into which nothing was fused.
  DependsOnOrder = 128, ///< The order in which its atomics run may show in its results.
  ChecksRaces = 256,    ///< Its CPU loops show their accesses to an observer.
  IsDebuggable = 512,   ///< Its CPU loops show their position to a debugger.
};

/// See <brook/abi/cpu_entries.h>.
struct CpuEntries;

struct KernelInfo {
  unsigned version;
  const char *name;
  const char *file;
  unsigned line;
  unsigned flags;

  unsigned parameterCount;
  const Parameter *parameters;
  unsigned slotCount;
  /// Bytes in the argument block: a brk_launch, a brk_view for each slot, then the constants.
  unsigned argumentSize;

  unsigned groupSize;   ///< From GroupSize. Zero is none.
  unsigned sharedSize;  ///< Bytes of shared arrays in a group.
  unsigned privateSize; ///< Bytes of local arrays in an instance, at most.
  unsigned cost;        ///< Roughly the GPU instructions in an element; 2^20 if it cannot be told.
  const char *obstacleToFusion; ///< Completes "it ...". Null if there is none.

  unsigned siteCount; ///< Those of the whole file, or none if this kernel has none.
  const LogSite *sites;

  const char *ir;     ///< What the generator builds other schedules from.
  const char *opencl; ///< These two are whole programs, in the plain schedule.
  const char *cuda;
  const CpuEntries *cpu;
  unsigned number; ///< Among the `fileCount` kernels of its file, which are `inFile`.
  unsigned fileCount;
  const KernelInfo *const *inFile;
  /// Two null pointers, where libbrook may keep what it learns.
  void **state;
};

} // namespace abi
} // namespace brook

#pragma pack(pop)
#endif
