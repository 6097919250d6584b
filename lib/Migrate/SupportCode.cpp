#include "Migrate/SupportCode.h"

#include "Emit/ExportedFile.h"
#include "Migrate/Layout.h"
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
  const char *const open = "//@\nnamespace brks {\n", *const close = "//@\n} // namespace brks\n";
  const char *const openDevice = "//@\n#ifdef __CUDACC__\n", *const closeDevice =
                                                                 "//@\n#endif // __CUDACC__\n";
  std::vector<std::string> parts{preamble, scalars, "//@\n", fixed};
  if (target.isCxx)
    parts.insert(parts.end(), {shapes, cuda_unaligned, openDevice, cuda_kernels,
                               "//@\n" + helpersLine.str(), closeDevice, close, cuda_device});
  else
    parts.insert(parts.end(), {opencl_vectors, shapes, close, opencl_device});
  parts.insert(parts.end(), {streams, callers});
  if (launches && target.isCxx)
    parts.insert(parts.end(), {open, openDevice, cuda_launch, launch, closeDevice, close});
  else if (launches)
    parts.insert(parts.end(), {open, opencl_launch, launch, close});

  std::string text = join(parts, "\n");
  text = replaceAll(text, "HOST_AND_DEVICE ", target.isCxx ? "__host__ __device__ " : "");
  text = replaceAll(text, "CONST_POINTER ", target.isCxx ? "const T *" : "cl_mem ");
  return replaceAll(text, "POINTER ", target.isCxx ? "T *" : "cl_mem ");
}

/// The support code names its own parts without their namespace.
void mention(StringRef text, llvm::StringSet<> &words) {
  llvm::StringSet<> own;
  addIdentifiers(text, own);
  for (const StringRef word : own.keys())
    for (const char *scope : {"", "brks::"})
      words.insert(scope + word.str());
}

struct Section {
  llvm::SmallVector<StringRef> triggers;
  StringRef text;
  bool isKept = false;
};

/// Adds what they mention to `words`.
std::vector<Section> neededSections(StringRef source, llvm::StringSet<> &words) {
  std::vector<Section> sections;
  for (const StringRef part : llvm::drop_begin(llvm::split(source, marker))) {
    const auto [head, text] = part.split('\n');
    head.split(sections.emplace_back(Section{.text = text}).triggers, ' ', -1, false);
  }
  const auto holds = [&](StringRef condition) {
    return llvm::all_of(llvm::split(condition, '+'), [&](StringRef word) {
      const bool isNegated = word.consume_front("!");
      return words.contains(word) != isNegated;
    });
  };
  for (bool grows = true; std::exchange(grows, false);) {
    for (Section &section : sections) {
      if (section.isKept || (!section.triggers.empty() && llvm::none_of(section.triggers, holds)))
        continue;
      grows = section.isKept = true;
      mention(section.text, words);
    }
  }
  std::erase_if(sections, [](const Section &section) { return !section.isKept; });
  return sections;
}

std::string helpersByTopic(const Library &library) {
  std::string text;
  for (const auto &[topic, heading] :
       {std::pair(Topic::Swizzle, "Swizzles: xy(v) is v.xy."),
        {Topic::Function, "Conversions and built-in functions."},
        {Topic::Operator, "Operators on vectors, which work on each component."}}) {
    std::string part;
    for (const Definition &definition : library.common) {
      const bool isLong = StringRef(definition.text).count('\n') > 1;
      if (definition.topic == topic)
        part += isLong ? "\n" + definition.text + "\n" : definition.text;
    }
    text += part.empty() || !library.target.isCxx ? part : format("\n// {}\n{}", heading, part);
  }
  return text;
}

/// Puts the library's helpers in their place, and drops the sections that nothing mentions.
std::string select(StringRef source, const Library &library, llvm::StringSet<> words) {
  const std::string helpers = helpersByTopic(library);
  mention(helpers, words);
  std::string text;
  for (const Section &section : neededSections(source, words))
    text += section.text.str();
  if (const std::size_t place = text.find(helpersLine); place != std::string::npos)
    text.replace(place, helpersLine.size(), helpers);
  // What is left out leaves gaps, and sometimes a namespace with nothing in it.
  for (const auto &[pattern, replacement] :
       {std::pair("namespace [a-z]+ [{]\n+[}] // namespace [a-z]+\n", ""),
        {"#ifdef __CUDACC__\n+#endif[^\n]*\n", ""},
        {"[}] // namespace brks\n+namespace brks [{]\n", ""},
        {"\n\n\n+", "\n\n"}})
    for (const llvm::Regex gap(pattern); gap.match(text);)
      text = gap.sub(replacement, text);
  return StringRef(text).rtrim().str() + "\n";
}

} // namespace

std::string supportHeader(const Library &library, llvm::StringSet<> words) {
  const Library none(library.target, library.isExact);
  for (const std::string &feature : library.features)
    words.insert("@" + feature);
  words.insert(library.target.isCxx ? "@cuda" : "@opencl");
  if (words.contains("domain"))
    words.insert("@views");
  // Outputs of different shapes meet in a box, as do an output and its limit.
  if (words.contains("@views") || words.contains("@outputs") || words.contains("execDomain"))
    words.insert("@boxes");
  const std::string source = hostSource(library.target, words.contains("brks::Launch"));
  return layOut(select(source, library.target.isCxx ? library : none, std::move(words)));
}

std::string deviceSupport(const Library &library, llvm::StringSet<> words) {
  return "// The types and functions that this project's kernels share.\n\n" +
         select(format("{}\n//@\n{}", sources::opencl_kernels, helpersLine.data()), library,
                std::move(words));
}

ExportedSupport exportedSupport(const Library &library, llvm::StringSet<> interfaceWords,
                                llvm::StringSet<> words) {
  std::set<std::string> written{"brk_shape"};
  const auto guardedSections = [&](StringRef source, llvm::StringSet<> &wanted) {
    std::string text;
    for (const Section &section : neededSections(source, wanted))
      if (StringRef name = section.triggers.front(); written.insert(name.str()).second) {
        name.consume_front("brks::");
        text += emit::guarded(name.str(), section.text.str());
      }
    return text;
  };
  const auto inNamespace = [](const std::string &text) {
    return text.empty() ? "" : "namespace brks {\n\n" + text + "} // namespace brks\n\n";
  };
  std::string helpers;
  for (const Definition &definition : library.common)
    helpers += emit::guarded(definition.key, definition.text);
  mention(helpers, words);
  if (!library.target.isCxx)
    return {"", guardedSections(sources::opencl_kernels, words) + helpers};

  const std::string outer = format("{}{}", sources::scalars, sources::cuda_export);
  const auto typesFor = [&](llvm::StringSet<> &wanted) {
    const std::string unaligned = inNamespace(guardedSections(sources::cuda_unaligned, wanted));
    return guardedSections(outer, wanted) + unaligned;
  };
  const std::string types = typesFor(interfaceWords);
  const std::string functions = guardedSections(sources::cuda_kernels, words) + helpers;
  return {types, typesFor(words) + inNamespace(functions)};
}

llvm::StringSet<> offeredNames(const Target &target) {
  llvm::StringSet<> names;
  addIdentifiers(hostSource(target), names);
  return names;
}

} // namespace brookc::migrate
