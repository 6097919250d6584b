#include "Migrate/Layout.h"

#include "clang/Format/Format.h"

namespace brookc::migrate {

std::string layOut(const std::string &code, const std::string &indent, bool separatesDefinitions) {
  using Style = clang::format::FormatStyle;
  Style style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.ReflowComments = false;
  style.BreakStringLiterals = false;
  style.UseTab = indent == "\t" ? Style::UT_ForIndentation : Style::UT_Never;
  style.TabWidth = style.IndentWidth = indent == "\t" ? 4 : indent.size();
  style.SeparateDefinitionBlocks = separatesDefinitions ? Style::SDS_Always : Style::SDS_Leave;
  const auto edits = clang::format::reformat(style, code, clang::tooling::Range(0, code.size()));
  return llvm::cantFail(clang::tooling::applyAllReplacements(code, edits));
}

} // namespace brookc::migrate
