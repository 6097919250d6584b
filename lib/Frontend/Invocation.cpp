#include "Frontend/Invocation.h"

namespace brookc::frontend {
namespace {

/// Kernels have an `assert` of their own, so the name must reach them unexpanded.
constexpr char assertHeader[] = R"(
#undef assert
#ifdef NDEBUG
#define assert(...)
#endif
)";

/// Vectors have their layout and no more. Text that needs more fails, and is parsed again with the
/// runtime's headers.
constexpr char typesPrelude[] = R"(
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
#define BROOK_VECTORS(T)                                                             \
  struct T##2 { T x, y; T##2(); };                                                   \
  struct T##3 { T x, y, z; T##3(); };                                                \
  struct T##4 { T x, y, z, w; T##4(); };
BROOK_VECTORS(char) BROOK_VECTORS(short) BROOK_VECTORS(int) BROOK_VECTORS(long)
BROOK_VECTORS(uchar) BROOK_VECTORS(ushort) BROOK_VECTORS(uint) BROOK_VECTORS(ulong)
BROOK_VECTORS(float) BROOK_VECTORS(double)
#undef BROOK_VECTORS

struct __brook_kernel {};
)";

constexpr char runtimePrelude[] = R"(
#include <brook/abi/host_api.h>

struct __brook_kernel : ::brook::abi::KernelBase {
  template <class... Arguments> void operator()(Arguments &&...) const;
};
template <class Condition> void(assert)(const Condition &);
)";

} // namespace

std::string withMacros(const std::vector<MacroOption> &macros, const std::string &includes) {
  std::string before, after;
  for (const MacroOption &macro : macros) {
    const llvm::StringRef name = llvm::StringRef(macro.name).split('(').first;
    std::string &text = name.starts_with("_") || name == "NDEBUG" ? before : after;
    text += "#undef " + name.str() + "\n";
    if (macro.value)
      text += "#define " + macro.name + (macro.value->empty() ? "" : " ") + *macro.value + "\n";
  }
  return before + includes + after;
}

std::vector<std::string> prepareInvocation(const Options &options, Prelude prelude,
                                           llvm::StringRef input, SourceFileSystem &files) {
  // Clang only searches folders that exist, so the made-up headers borrow one.
  const std::string &ownHeaders = options.resourceDir;
  files.addFile(ownHeaders + "/assert.h", {assertHeader});
  files.addFile(ownHeaders + "/brookc_prelude.h",
                {prelude == Prelude::Types ? typesPrelude : runtimePrelude});
  files.addFile(ownHeaders + "/brookc_command_line.h",
                {"#pragma clang system_header\n" +
                 withMacros(options.macros, "#include <brookc_prelude.h>\n")});

  std::vector<std::string> arguments = {
      "clang++", "-fsyntax-only", "-xc++", "-std=" + options.standard, "-resource-dir",
      options.resourceDir, "-isystem", ownHeaders, "-include", "brookc_command_line.h",
      // Errors must all be seen, and typo correction could bind a name to the wrong stream.
      "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics"};
  for (const std::string &folder : options.includeDirs)
    arguments.insert(arguments.end(), {"-I", folder});
  for (const std::string &folder : options.systemIncludeDirs)
    arguments.insert(arguments.end(), {"-isystem", folder});
  if (prelude == Prelude::Runtime)
    arguments.insert(arguments.end(), {"-isystem", options.runtimeIncludeDir});
  else
    arguments.emplace_back("-nostdinc++");
  arguments.insert(arguments.end(), {"--", input.str()});
  return arguments;
}

} // namespace brookc::frontend
