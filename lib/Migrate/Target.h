// What a migration's target language offers, and how it spells things.
#pragma once

#include "CodeGen/Dialect.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

namespace brookc::migrate {

struct Target {
  const char *name;
  const codegen::Dialect &dialect; ///< Its address spaces, its barrier and its atomics.
  /// It has references, overloads and templates, and compiles kernels with the host's code and
  /// types. Otherwise it is C with address spaces, and the kernels go in a file of their own.
  bool isCxx;
  /// Its vectors have operators, swizzles and maths functions.
  bool hasVectorArithmetic;

  const char *hostExtension;   ///< Of a file that launches kernels.
  const char *headerExtension; ///< Of a Brook file that others include.
  const char *function;        ///< Precedes a device function.
  const char *helper;          ///< Precedes one that several files may define.
  const char *entry;
  const char *supportScope; ///< Qualifies a name of the support code, on the device.
  const char *globalScope;  ///< Qualifies a name of the language, inside the support code.
  const char *makeVector;   ///< Given the type, what precedes its components in parentheses.
  const char *threadInGroup, *threadInGrid;
  const char *longType;    ///< Of 64 bits.
  llvm::Regex ownMacros;   ///< Those that its compilers define.
  llvm::Regex takenOnHost; ///< The names that host code can no longer declare at file scope.
  llvm::Regex reservedWords;

  bool isReserved(std::string_view word) const { return reservedWords.match(word); }
};

const Target &cudaTarget();
const Target &openCLTarget();

} // namespace brookc::migrate
