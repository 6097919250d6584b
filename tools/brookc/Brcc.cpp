// The originals give some letters different meanings and arguments, which the next word tells
// apart. That is beyond an option library, so this turns their flags into brookc's by hand.
#include "Brcc.h"

#include "core/LegacyNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace brookc::tool {
namespace {

class BrccParser {
public:
  explicit BrccParser(llvm::ArrayRef<std::string> words) : words(words) {}

  Command run();

private:
  void parseLetter(char letter);
  std::string takeValue(char letter);
  bool takeValueAmong(llvm::ArrayRef<std::string_view> values);

  llvm::ArrayRef<std::string> words; ///< Those not yet read.
  StringRef bundle;                  ///< What is left of the current word.
  std::vector<std::string> translated{"-fmasked-multiply"};
  std::string prefix;
  bool checksCalls = true, exportsHostFunctions = false, lineDirectives = true;
  bool keepsShaders = false;
};

/// Whether brookc's parser gets the word as it is. `-fcgc` and `-fl` are the originals'.
bool isOwnOption(StringRef word) {
  return word.starts_with("--") || word == "-g" || word == "-g0" || word.starts_with("-std=") ||
         word.starts_with("-isystem") ||
         (word.starts_with("-f") && word.drop_front(2).contains('-')) ||
         (word.size() > 2 && StringRef("WRM").contains(word[1]));
}

std::string BrccParser::takeValue(char letter) {
  if (!bundle.empty())
    return std::exchange(bundle, "").str();
  if (words.empty())
    throw UsageError(std::string("-") + letter + " needs a value");
  return std::exchange(words, words.drop_front()).front();
}

bool BrccParser::takeValueAmong(llvm::ArrayRef<std::string_view> values) {
  const StringRef next = !bundle.empty() || words.empty() ? bundle : StringRef(words.front());
  if (!llvm::is_contained(values, std::string_view(next)))
    return false;
  takeValue(' ');
  return true;
}

void BrccParser::parseLetter(char letter) {
  switch (letter) {
  case 'o':
    prefix = takeValue(letter);
    break;
  case 'D':
  case 'U':
    translated.push_back(std::string("-") + letter + takeValue(letter));
    break;
  case 'i':
  case 'I':
    translated.push_back("-I" + takeValue(letter));
    break;
  case 'e':
    exportsHostFunctions = true;
    break;
  case 'k':
    keepsShaders = true;
    break;
  case 'l':
    lineDirectives = true;
    break;
  case 'n':
    if (takeValueAmong({"l"}))
      lineDirectives = false;
    else
      translated.emplace_back("-fsyntax-only");
    break;
  case 't':
    checksCalls = false;
    break;
  case 'x':
    translated.emplace_back("-Werror=vector-width");
    break;
  case 'h':
    translated.emplace_back("--help");
    break;
  // The rest chose among back ends, limits and traces that are gone.
  case 'p':
    if (!takeValueAmong({"p", "cpu", "cuda", "opencl", brook::rt::legacyCpuName}) &&
        !takeValueAmong(brook::rt::legacyGpuNames))
      throw UsageError("unknown back end '" + takeValue(letter) + "' after -p");
    break;
  case 'w':
    if (!llvm::all_of(takeValue(letter), llvm::isDigit))
      throw UsageError("-w takes a number");
    break;
  case 'a':
    takeValueAmong({"x800", "6800", "default"});
    break;
  case 'f':
    takeValueAmong({"cgc", "fxc", "default"});
    break;
  case 'd':
    // Brook+ took a value, and Stanford none. The last word is the input.
    if (!bundle.empty() || (words.size() > 1 && !words.front().starts_with("-")))
      takeValue(letter);
    break;
  default:
    if (!StringRef("bcrsvyANS").contains(letter))
      throw UsageError(std::string("unknown option '-") + letter + "'");
  }
}

Command BrccParser::run() {
  while (!words.empty()) {
    const StringRef word = std::exchange(words, words.drop_front()).front();
    if (!word.starts_with("-") || word == "-" || isOwnOption(word)) {
      translated.push_back(word.str());
      continue;
    }
    for (bundle = word.drop_front(); !bundle.empty();)
      parseLetter(std::exchange(bundle, bundle.drop_front()).front());
  }

  if (!prefix.empty())
    translated.insert(
        translated.begin(),
        {"-o",
         prefix + (llvm::any_of(translated, [](StringRef word) { return word.ends_with(".brh"); })
                       ? ".hpp"
                       : ".cpp")});
  Command command = parseCommandLine(translated);
  driver::Options &options = command.options;
  options.frontend.lacksFlags = true;
  options.keepsUnchangedHeader = false; // Old Makefiles have a rule for it.
  options.frontend.checkCalls = checksCalls;
  options.exportsHostFunctions = exportsHostFunctions;
  options.lineDirectives &= lineDirectives;
  if (keepsShaders && command.action == Command::Translate &&
      !options.frontend.diagnostics.muteWarnings)
    llvm::errs() << "brcc: note: -k writes no AMD IL and no shaders; --emit=cuda and "
                    "--emit=opencl show the kernels\n";
  if (command.action == Command::Translate && options.output != "-" &&
      (options.emit == driver::Emit::Source || options.emit == driver::Emit::FunctionHeader)) {
    prefix = StringRef(options.output).rsplit('.').first;
    options.header = prefix + ".h";
    options.emptyHeader = prefix + "_gpu.h";
    options.sparesForeignHeaders = true;
  }
  return command;
}

} // namespace

Command parseBrccCommandLine(const std::vector<std::string> &arguments) {
  return BrccParser(arguments).run();
}

std::string brccUsage() {
  return R"(Usage: brcc [options] FILE.br
This is brookc with the command line of AMD's Brook+ and Stanford's BrookGPU. It writes PREFIX.cpp,
PREFIX.h and PREFIX_gpu.h; for FILE.brh, PREFIX.hpp takes the place of PREFIX.cpp.

  -o PREFIX        the output's path without an extension (default: the input's)
  -D NAME[=VALUE]  define a macro
  -i DIR, -I DIR   search DIR for included files
  -e               give host functions C linkage, and declare them in PREFIX.h
  -k               say that there is no AMD IL or shader text to keep
  -l, -n l         write #line directives (the default), or leave them out
  -n               check the input and write nothing
  -t               do not check the arguments of kernel calls
  -x               make warnings about conversions errors
  -h               show this text

Accepted, with no effect:
  -a [GPU]  -b  -c  -d [WHAT]  -f [COMPILER]  -p BACKEND  -pp  -r  -s  -v  -w N  -y  -A  -N  -S

brookc's options that start with --, -f, -M, -R, -U and -W work too; see brookc --help.
BROOKC_FLAGS holds more of brookc's options, for a build rule that cannot be edited.
)";
}

} // namespace brookc::tool
