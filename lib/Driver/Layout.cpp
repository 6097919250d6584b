#include "Driver/Layout.h"

#include "clang/Format/Format.h"

namespace brookc::driver {

std::string layOutForReading(const std::string &code) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.ReflowComments = false;
  style.BreakStringLiterals = false;
  style.SeparateDefinitionBlocks = clang::format::FormatStyle::SDS_Always;
  const auto edits = clang::format::reformat(style, code, clang::tooling::Range(0, code.size()));
  return llvm::cantFail(clang::tooling::applyAllReplacements(code, edits));
}

} // namespace brookc::driver
