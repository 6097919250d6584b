// A target language, as a record of its spellings and capabilities. The printers know nothing else
// of it. A qualifier that may be empty ends in a space; patterns are those of {fmt}.
#pragma once

#include "IR/Expr.h"

#include <array>
#include <string>

namespace brookc::codegen {

struct Dialect {
  /// Which vector types the target has. The printer defines the rest as structs.
  enum class Vectors {
    None,
    Narrow, ///< Plain structs. Those with 64-bit components are deprecated or not portable.
    All,    ///< With operators, swizzles and library functions; one of three is as large as four.
  };
  Vectors vectors = Vectors::None;
  /// C has no references, nor `{}` for zero, and spells structs as compound literals.
  bool isC = false;
  /// Functions that reach their group take the parameter `const abi::CpuRun *brk`.
  bool hasContext = false;
  /// Its compilers put a list of three-component vectors in constant data wrongly.
  bool misplacesTables = false;
  bool keepsComments = false;
  bool hasCScalarNames = true;

  /// Whether the user's name for a variable or member, or for a function or type, must be changed.
  /// If null, all are.
  bool (*isReservedLocally)(std::string_view name) = nullptr;
  bool (*isReservedGlobally)(std::string_view name) = nullptr;
  const char *generatedPrefix = ""; ///< Keeps brookc's own variables from the program's macros.

  const char *preamble = "";
  /// Unused variables, unreachable code and comparisons with a known result are the user's own.
  const char *pragmas = "";
  const char *doublePreamble = ""; ///< For a program that has doubles.

  const char *helper = nullptr; ///< Of the printer's own functions, if not `inlined`.
  const char *inlined = "";
  const char *outlined = "";
  const char *neverInlined = "";
  const char *withSharedMemory = ""; ///< If any, it replaces those for a function that takes some.
  const char *openBody = " {{";  ///< Of a function that has a line, for which {0} is the directive.
  const char *beforeEffect = ""; ///< On the line of a statement that is only an expression.
  const char *entry = "";
  const char *boundedGroup = ""; ///< {0} threads at most.
  const char *fixedGroup = "";   ///< {0} threads, as {1} by {2}.
  /// The same, and that {3} such groups fill a compute unit. {4} is schedule::residentGroupsMark.
  const char *residentGroups = "";

  const char *global = "";
  const char *local = "";  ///< Of a pointer to shared memory.
  const char *shared = ""; ///< Of a shared variable.
  const char *constant = "const ";
  const char *table = "const "; ///< Of a constant at file scope.
  const char *restricted = "";

  /// {0} is the number of the axis, and {1} its letter.
  const char *threadIndex = "";
  const char *groupIndex = "";
  const char *groupExtent = "";
  const char *barrier = "";
  const char *sharedBarrier = "";
  const char *warpBarrier = "";
  std::array<const char *, 8> atomics{}; ///< In the order of IR/Ops.def.
  /// The body of an atomic sum of the float `*a` and `b`, if the target has none. {0} is the
  /// address space, and {1} PTX's name for it.
  const char *atomicFloatSum = nullptr;
  const char *unrolled = "";
  const char *partlyUnrolled = ""; ///< {0} rounds at a time.

  const char *longSuffix = "ll"; ///< Of a literal, and of a conversion in printf.
  const char *infinity = "";     ///< These two are floats, and constant expressions.
  const char *notANumber = "";
  const char *makeVector = "make_{0}({1})";
  /// The library's function {0}, with {1} for the `f` of a float.
  const char *libraryFunction = "{0}{1}";
  /// The same for the functions that are not exact, and for rsqrt, if they are spelled otherwise.
  const char *approximateFunction = nullptr;
  const char *inverseRoot = nullptr;
  /// The body of a float's fmuladd over `a`, `b` and `c`, if some devices are slow at `fma`.
  const char *multiplyAdd = nullptr;
  /// Statements before a division by the integer `a`, if some compilers vectorise those wrongly.
  const char *beforeDivision = nullptr;
  /// Converts the float `a` to an int as Brook does, if the target has a quick way.
  const char *floatToInt = "";
  /// Whether the real `a` is one that converts to the integer 0 without a cast; {0} is as above.
  const char *convertsToZero = "a != a";
  /// GNU's `asm` with the text {0}, only where NVIDIA's compiler reads it.
  const char *inlinePtx = "";
  /// Whether inexact built-ins are kept from being folded, in some schedules and not in others.
  bool hidesOperands = false;

  const char *atomic(ir::Op op) const {
    return atomics.at(static_cast<int>(op) - static_cast<int>(ir::Op::AtomicAdd));
  }
  /// Of the address space `local` or `global`.
  const char *nameInPtx(std::string_view space) const {
    return space == local ? "shared" : "global";
  }
};

const Dialect &cudaDialect();
const Dialect &openCLDialect();
/// For the CPU. It leans on <brook/abi/cpu_prelude.h>.
const Dialect &cppDialect();

/// Statements after which NVVM cannot know the scalar `a`. That costs nothing. To hide it from
/// ptxas too takes one instruction, a `prmt` that leaves each byte where it is.
std::string optimizationBarrier(const Dialect &dialect, const ir::Type &type, bool fromAssembler);

} // namespace brookc::codegen
