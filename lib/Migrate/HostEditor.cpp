#include "Migrate/HostEditor.h"

#include "Frontend/HostCode.h"
#include "Migrate/HostNodes.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

using namespace clang;

namespace brookc::migrate {
namespace {

using frontend::Program;

/// The front end's edits name libbrook's private parts, from the global scope.
std::string withoutPrivateScopes(std::string text) {
  for (const auto &[from, to] : {std::pair("::brook::abi::shape", "brks::dimensions"),
                                 {"::brook::abi::iterate", "brks::iterate"},
                                 {"::brook::abi::", "brook::"},
                                 {"::brook::", "brook::"}})
    text = replaceAll(text, from, to);
  return text;
}

/// `T a[4], s<4>` becomes two declarations. If `T` is a macro, the second has it too.
std::string withTypeMacro(const Program &program, unsigned token, const std::string &edit) {
  const frontend::SourceText &text = program.text;
  const StringRef type = StringRef(edit).split("Stream<").second.split('>').first;
  if (type.empty() || text.locationOf(token).isMacroID())
    return edit;
  while (token > 0 && text.tokens[token].text != type && text.tokens[token].text != ";")
    --token;
  if (text.tokens[token].text != type || text.expansionOf(token) != std::pair(token, token + 1))
    return edit;
  return replaceAll(edit, ("<" + type + ">").str(),
                    "<" + TokenEditor(text).copy({token, token + 1}) + ">");
}

/// Whether it redefines, or would lose calls to, one of the functions that CUDA adds to C's.
bool clashesWithCudaMaths(const NamedDecl &decl) {
  static const llvm::Regex names(
      "^(u?(ll)?(min|max)|(rsqrt|rcbrt|(sin|cos|sincos)pi|erfc?inv|erfcx|"
      "normcdf(inv)?|rhypot|r?norm([34]d)?|fdivide)f?)$");
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  const auto isNumber = [](const ParmVarDecl *one) { return one->getType()->isArithmeticType(); };
  if (!names.match(decl.getNameAsString()))
    return false;
  if (!function)
    return isa<VarDecl, TypedefNameDecl, EnumConstantDecl>(decl);
  // CUDA's norm takes a count and a pointer.
  return llvm::all_of(function->parameters(), isNumber) &&
         !llvm::is_contained({"norm", "normf"}, decl.getName());
}

} // namespace

void editHostSyntax(const Program &program, TokenEditor &editor, bool zeroesStructs) {
  for (const auto &[token, edit] : program.text.syntax.edits) {
    const auto forSupportHeader = [&, at = token](const std::string &text) {
      return withTypeMacro(program, at, withoutPrivateScopes(text));
    };
    // A launcher is a function already.
    if (edit.replacement && *edit.replacement != frontend::kernelFunctionName)
      editor.replace(token, forSupportHeader(*edit.replacement));
    editor.attach(token, forSupportHeader(edit.before),
                  edit.after == "{}" && !zeroesStructs ? "" : forSupportHeader(edit.after));
  }
  const std::vector<frontend::Token> &tokens = program.text.tokens;
  for (unsigned at = 2; at + 2 < tokens.size(); ++at)
    if (tokens[at - 2].text == "brook" && tokens[at].text == "abi")
      editor.replace({at - 2, at + 3},
                     withoutPrivateScopes("::brook::abi::" + tokens[at + 2].text.str()));
}

void noteTakenNames(const Program &program, const Target &target, bool hasDeviceCode,
                    Notes &notes) {
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *named = dyn_cast<NamedDecl>(&decl);
    const auto origin = program.text.originOf(decl.getLocation());
    if (named && origin && decl.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        (target.takenOnHost.match(named->getNameAsString()) ||
         (hasDeviceCode && target.isCxx && clashesWithCudaMaths(*named))))
      notes.push_back({Note::LeftToAPerson,
                       format("{} or the support header has a '{}' too, so this one needs another "
                              "name",
                              target.name, named->getNameAsString()),
                       program.text.tokens[origin->token].location});
  });
  std::set<StringRef> noted;
  for (const frontend::MacroUse &use : program.text.macroUses)
    if ((use.name == "brks" || (use.name == "dimensions" && !program.text.syntax.edits.empty())) &&
        noted.insert(use.name).second)
      notes.push_back(
          {Note::LeftToAPerson,
           format("the macro '{}' would replace a name of the support header", use.name.str()),
           use.location.getRawEncoding()});
}

void noteMissingApi(const Program &program, StringRef runtimeIncludeDir,
                    const llvm::StringSet<> &offered, Notes &notes) {
  const SourceManager &sources = program.text.sources;
  const auto note = [&](const std::string &name, Location location) {
    notes.push_back({Note::LeftToAPerson,
                     format("the support header has no counterpart of libbrook's '{}'", name),
                     location});
  };
  const auto noteError = [&](Location location) {
    notes.push_back({Note::Difference,
                     "`error()` is now always false, since a failure throws `brks::Error`. Catch "
                     "that, or else the program aborts.",
                     location});
  };
  forEachUserNode(program, [&](const clang::Stmt &stmt) {
    // The form of `initialize` that describes the device has no counterpart either.
    if (const auto *call = dyn_cast<CallExpr>(&stmt);
        call && call->getNumArgs() > 2 && call->getDirectCallee() &&
        StringRef(call->getDirectCallee()->getQualifiedNameAsString()).starts_with("brook::") &&
        call->getDirectCallee()->getNameAsString() == "initialize")
      if (const auto origin = program.text.originOf(call->getBeginLoc()))
        note("initialize, with results", program.text.tokens[origin->token].location);
    if (const auto *dependent = dyn_cast<CXXDependentScopeMemberExpr>(&stmt);
        dependent && dependent->getMember().getAsString() == "error" &&
        StringRef(dependent->getBaseType().getAsString()).contains("Stream<"))
      noteError(dependent->getMemberLoc().getRawEncoding());
    const auto *member = dyn_cast<MemberExpr>(&stmt);
    const auto *reference = dyn_cast<DeclRefExpr>(&stmt);
    const NamedDecl *decl = member      ? member->getMemberDecl()
                            : reference ? reference->getDecl()
                                        : nullptr;
    const bool asksForError = member && decl->getIdentifier() && decl->getName() == "error";
    if (!decl || !decl->getIdentifier() || (offered.contains(decl->getName()) && !asksForError) ||
        !sources.getFilename(sources.getExpansionLoc(decl->getLocation()))
             .starts_with((runtimeIncludeDir + "/brook/").str()))
      return;
    const auto origin =
        program.text.originOf(member ? member->getMemberLoc() : reference->getLocation());
    if (origin && asksForError)
      noteError(program.text.tokens[origin->token].location);
    else if (origin)
      note(decl->getNameAsString(), program.text.tokens[origin->token].location);
  });
  const std::vector<frontend::Token> &tokens = program.text.tokens;
  for (std::size_t at = 2; at < tokens.size(); ++at)
    if ((tokens[at - 2].text == "brook" ||
         (at > 3 && tokens[at - 4].text == "brook" && tokens[at - 2].text == "abi")) &&
        tokens[at - 1].text == "::" && tokens[at].text != "abi" &&
        !offered.contains(tokens[at].text))
      note(tokens[at].text.str(), tokens[at].location);
}

} // namespace brookc::migrate
