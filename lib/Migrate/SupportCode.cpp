#include "Migrate/SupportCode.h"

#include "Migrate/SupportSources.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace brookc::migrate {
namespace {

constexpr llvm::StringLiteral marker = "//@", helpersLine = "//! helpers\n";

std::string hostSource(const Target &target, bool launches = true) {
  using namespace sources;
  std::string text = std::string(preamble) + fixed +
                     (target.isCxx ? std::string(cuda_kernels) + cuda_device : opencl_device) +
                     streams;
  return launches ? text + (target.isCxx ? cuda_launch : opencl_launch) + launch : text;
}

/// Puts the library's helpers in their place, and drops the sections that nothing mentions.
std::string select(StringRef source, const Library &library, llvm::StringSet<> words) {
  std::string helpers;
  for (const Definition &definition : library.common) {
    const bool isLong = StringRef(definition.text).count('\n') > 1;
    helpers += isLong ? "\n" + definition.text + "\n" : definition.text;
  }
  // The support code names its own parts without their namespace.
  const auto mention = [&](StringRef text) {
    llvm::StringSet<> own;
    addIdentifiers(text, own);
    for (const StringRef word : own.keys())
      for (const char *scope : {"", "brk::"})
        words.insert(scope + word.str());
  };
  mention(helpers);

  struct Section {
    llvm::SmallVector<StringRef> triggers;
    StringRef text;
    bool isKept = false;
  };
  std::vector<Section> sections;
  for (const StringRef part : llvm::split(source, marker)) {
    const auto [head, text] = part.split('\n');
    head.split(sections.emplace_back(Section{.text = text}).triggers, ' ', -1, false);
  }
  for (bool grows = true; std::exchange(grows, false);) {
    for (Section &section : sections) {
      if (section.isKept ||
          (!section.triggers.empty() &&
           llvm::none_of(section.triggers, [&](StringRef word) { return words.contains(word); })))
        continue;
      grows = section.isKept = true;
      mention(section.text);
    }
  }

  std::string text;
  for (const Section &section : sections)
    if (section.isKept)
      text += section.text.str();
  if (const std::size_t place = text.find(helpersLine); place != std::string::npos)
    text.replace(place, helpersLine.size(), helpers);
  // What is left out leaves gaps, and sometimes a namespace with nothing in it.
  for (const auto &[pattern, replacement] :
       {std::pair("namespace [a-z]+ [{]\n+[}] // namespace [a-z]+\n", ""),
        {"#ifdef __CUDACC__\n+#endif[^\n]*\n", ""},
        {"\n\n\n+", "\n\n"}})
    for (const llvm::Regex gap(pattern); gap.match(text);)
      text = gap.sub(replacement, text);
  return StringRef(text).rtrim().str() + "\n";
}

} // namespace

std::string supportHeader(const Library &library, llvm::StringSet<> words) {
  const Library none(library.target, library.isExact);
  const bool launches =
      llvm::any_of(std::array{"brk::Launch", "brk::Result", "brk::Table", "brk::Domain"},
                   [&](const char *word) { return words.contains(word); });
  words.insert("brk::Launch");
  return select(hostSource(library.target, launches), library.target.isCxx ? library : none,
                std::move(words));
}

std::string deviceSupport(const Library &library, llvm::StringSet<> words) {
  return "// The types and functions that this project's kernels share.\n\n" +
         select(sources::opencl_kernels, library, std::move(words));
}

llvm::StringSet<> offeredNames(const Target &target) {
  llvm::StringSet<> names;
  addIdentifiers(hostSource(target), names);
  return names;
}

} // namespace brookc::migrate
