#include "FlagFiles.h"

#include "CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace brookc::tool {
namespace {

void appendSharedFlags(StringRef path, StringSaver &saver, std::vector<std::string> &flags) {
  const auto file = MemoryBuffer::getFile(path);
  if (!file)
    throw UsageError("cannot read '" + path.str() + "': " + file.getError().message());
  SmallVector<const char *> words;
  for (StringRef line : split((*file)->getBuffer(), '\n')) {
    if (line.consume_front("SHELL:"))
      cl::TokenizeGNUCommandLine(line, saver, words);
    else if (!line.empty())
      words.push_back(saver.save(line).begin()); // Its copy ends in a zero.
  }
  constexpr StringRef shared[] = {
      "-D", "-U", "-I", "-isystem", "-iquote", "-std=", "-ffile-prefix-map="};
  bool isValue = false;
  for (const StringRef word : words) {
    if (isValue || word == "-include" ||
        any_of(shared, [&](StringRef flag) { return word.starts_with(flag); }))
      flags.push_back(word.str());
    isValue = !isValue && (word == "-include" || is_contained(shared, word));
  }
}

} // namespace

std::vector<std::string> expandFlags(const std::vector<std::string> &arguments) {
  SmallVector<const char *> words;
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  if (Error error =
          cl::ExpansionContext(allocator, cl::TokenizeGNUCommandLine).expandResponseFiles(words))
    throw UsageError(toString(std::move(error)));

  std::vector<std::string> flags;
  for (StringRef word : words) {
    if (word.consume_front("--compiler-flags="))
      appendSharedFlags(word, saver, flags);
    else if (!word.consume_front("-Wp,"))
      flags.push_back(word.str());
    else
      for (const StringRef part : split(word, ','))
        flags.push_back(part.str());
  }
  return flags;
}

} // namespace brookc::tool
