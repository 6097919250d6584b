// A struct with a vector in it has an implicit constructor. Two C files may each have such a struct
// under one name, and the linker then keeps one constructor for both. Empty braces do its work in
// line.
#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"
#include "Frontend/TokenView.h"

using namespace clang;

namespace brookc::frontend {
namespace {

/// Clang evaluates the braces of a static array element by element, as it compiles.
constexpr std::uint64_t mostStaticElements = 4096;

bool callsImplicitConstructor(const VarDecl &variable) {
  const auto *call = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  if (!call || call->getNumArgs() != 0 || call->getParenOrBraceRange().isValid())
    return false;
  const CXXRecordDecl &record = *call->getConstructor()->getParent();
  return record.isAggregate() && record.isTriviallyCopyable() && !record.isInvalidDecl() &&
         record.hasNonTrivialDefaultConstructor();
}

bool canHaveBraces(const VarDecl &variable) {
  const ASTContext &ast = variable.getASTContext();
  const ConstantArrayType *array = ast.getAsConstantArrayType(variable.getType());
  return !variable.getType()->isVariablyModifiedType() &&
         (!array || variable.hasLocalStorage() ||
          ast.getConstantArrayElementCount(array) <= mostStaticElements);
}

/// An edit would expand a macro, or copy an ordinary header into the output.
bool isInBrookText(const SourceManager &sources, SourceLocation location) {
  return location.isFileID() &&
         (sources.isWrittenInMainFile(location) || sources.getFilename(location).ends_with(".br"));
}

void addBraces(const SourceText &text, const Decl &decl, TokenEdits &edits) {
  const auto *variable = dyn_cast<VarDecl>(&decl);
  const auto name = variable ? text.originOf(variable->getLocation()) : std::nullopt;
  if (!name || !callsImplicitConstructor(*variable) || !canHaveBraces(*variable))
    return;
  const TokenView tokens(text.tokens);
  unsigned end = name->token + 1;
  while (tokens[end] == "[")
    end = tokens.skip(end);
  if (tokens.is(end, {",", ";"}) && isInBrookText(text.sources, text.locationOf(end - 1)))
    edits[end - 1].after += "{}";
}

} // namespace

void braceStructVariables(const Program &program, TokenEdits &edits) {
  forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    addBraces(program.text, decl, edits);
    if (const auto *function = dyn_cast<FunctionDecl>(&decl))
      for (const Decl *local : function->decls())
        addBraces(program.text, *local, edits);
  });
}

} // namespace brookc::frontend
