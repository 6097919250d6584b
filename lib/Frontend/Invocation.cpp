#include "Frontend/Invocation.h"

#include "clang/Basic/SourceManager.h"

#include <filesystem>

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

constexpr char forcedHeader[] = "brookc_forced.h";

/// What -include names is a system header: the C++ compiler gets the flag too, so it is not copied.
std::string includeForced(const Options &options) {
  std::string text = "#pragma clang system_header\n";
  for (const std::string &header : options.forcedIncludes)
    text +=
        "#include \"" +
        (std::filesystem::exists(header) ? std::filesystem::absolute(header).string() : header) +
        "\"\n";
  return text;
}

/// Those that brookc's own parse shares with the C++ compiler.
std::vector<std::string> commonFlags(const Options &options) {
  std::vector<std::string> flags{"-std=" + options.standard};
  for (const auto &[flag, values] : {std::pair("-iquote", &options.quoteIncludeDirs),
                                     {"-I", &options.includeDirs},
                                     {"-isystem", &options.systemIncludeDirs}})
    for (const std::string &value : *values)
      flags.insert(flags.end(), {flag, value});
  for (const std::string &map : options.filePrefixMaps)
    flags.push_back("-ffile-prefix-map=" + map);
  return flags;
}

} // namespace

std::vector<std::string> compilerFlags(const Options &options) {
  std::vector<std::string> flags = commonFlags(options);
  if (options.forcedIncludes.empty())
    return flags;
  // The translated text repeats the macros, but too late for these headers.
  for (const MacroOption &macro : options.macros)
    flags.push_back(macro.value ? "-D" + macro.name + "=" + *macro.value : "-U" + macro.name);
  for (const std::string &header : options.forcedIncludes)
    flags.insert(flags.end(), {"-include", header});
  return flags;
}

std::vector<std::string> forcedFilesIn(const clang::SourceManager &sources) {
  std::vector<std::string> paths;
  for (const auto &[file, content] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    for (clang::SourceLocation at = sources.getIncludeLoc(sources.translateFile(file));
         at.isValid(); at = sources.getIncludeLoc(sources.getFileID(at)))
      if (sources.getFilename(at).ends_with(forcedHeader))
        paths.push_back(file.getName().str());
  llvm::sort(paths);
  return paths;
}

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
  files.addFile(ownHeaders + "/" + forcedHeader, {includeForced(options)});

  std::vector<std::string> arguments = {
      "clang++", "-fsyntax-only", "-xc++", "-resource-dir", options.resourceDir, "-isystem",
      ownHeaders, "-include", "brookc_command_line.h", "-include", forcedHeader,
      // Errors must all be seen, and typo correction could bind a name to the wrong stream.
      "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics"};
  llvm::append_range(arguments, commonFlags(options));
  if (prelude == Prelude::Runtime)
    arguments.insert(arguments.end(), {"-isystem", options.runtimeIncludeDir});
  else
    arguments.emplace_back("-nostdinc++");
  arguments.insert(arguments.end(), {"--", input.str()});
  return arguments;
}

} // namespace brookc::frontend
