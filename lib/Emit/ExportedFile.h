// Puts exported kernels together as a file and its header. Any number of either can be included in
// one translation unit: what they may have in common is guarded, and in CUDA the rest has a
// namespace of its own.
#pragma once

#include "Emit/Launchers.h"

namespace brookc::emit {

struct ExportParts {
  std::string notice;
  std::string space;   ///< The namespace of `bodies`.
  std::string types;   ///< Those that the launchers take. Guarded.
  std::string support; ///< Guarded.
  std::string bodies;
  /// An entry's text is empty if `bodies` has it.
  std::vector<std::pair<EntrySignature, std::string>> entries;
};

struct Export {
  std::string text, header;
};

/// Breaks the lines of generated code.
using LayOut = std::string (*)(const std::string &);

Export assembleCuda(const ExportParts &parts, LayOut layOut);
Export assembleOpenCL(const ExportParts &parts, LayOut layOut);

std::string namespaceFor(const std::string &fileName);

/// The start of an include guard. Two definitions of `name` share it only if they have the same
/// `content`, so that others clash, and neither stands in for the other.
std::string openGuard(const std::string &name, const std::string &content);
std::string guarded(const std::string &name, const std::string &text);

} // namespace brookc::emit
