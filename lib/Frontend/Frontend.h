// Reads a source file into a Program.
//
//   bytes -> SourceFileSystem -> Clang's preprocessor -> TokenFilter -+-> Sema ---------+-> Program
//                                                                     +-> kernel parser +
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>
#include <vector>

namespace brookc::frontend {

struct Program;

/// The stack that `parse` needs. Clang and brookc both recurse over expressions, and generated
/// programs have very long ones.
constexpr unsigned stackBytes = 512U << 20;

struct DiagnosticOptions {
  /// The -W and -R flags as typed, in order.
  std::vector<std::string> flags;
  bool muteWarnings = false;
  bool color = false;
  unsigned errorLimit = 200; ///< Zero is no limit.
};

/// One -D or -U.
struct MacroOption {
  std::string name;                 ///< With the parameter list, if it has one.
  std::optional<std::string> value; ///< None for -U.
};

struct Options {
  std::string input; ///< "-" is standard input.
  std::vector<std::string> includeDirs;
  std::vector<std::string> systemIncludeDirs;
  std::vector<std::string> quoteIncludeDirs;
  std::vector<std::string> forcedIncludes; ///< Of -include.
  std::vector<std::string> filePrefixMaps; ///< Each is OLD=NEW.
  std::vector<MacroOption> macros;
  std::string standard = "gnu++17";
  std::string runtimeIncludeDir;
  std::string resourceDir;
  /// The header that this run writes. If the input includes it, it reads as empty.
  std::string ownHeader;
  /// The C++ compiler is likely to get -D and -I flags that brookc did not.
  bool lacksFlags = false;
  bool checkCalls = true;
  bool recordsSyntax = false; ///< Fills in each KernelDeclaration's `syntax`.
  DiagnosticOptions diagnostics;
};

/// Calls `use` unless the file has errors. Returns false if an error was reported, by `use` too.
bool parse(const Options &options, llvm::function_ref<void(Program &)> use);

/// What a C++ compiler needs of the options, to compile the translated text.
std::vector<std::string> compilerFlags(const Options &options);

/// Whether a -W or -R flag names a group in the table of diagnostics.
bool isKnownDiagnosticFlag(const std::string &flag);

/// The directives that repeat `macros` around `includes`. Those that configure the C library come
/// before, and the others after, where they cannot disturb a header.
std::string withMacros(const std::vector<MacroOption> &macros, const std::string &includes);

} // namespace brookc::frontend
