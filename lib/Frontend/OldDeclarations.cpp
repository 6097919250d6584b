// Rewrites the habits of old C that only the AST shows: tentative definitions, calls without a
// prototype, a bare `return`, and `++` on an enum.
#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"
#include "Frontend/TokenView.h"

#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace brookc::frontend {
namespace {

/// Clang reads a type that it does not know as int, though it may be void.
bool returnsScalar(const FunctionDecl &function) {
  QualType type = function.getReturnType();
  for (; const auto *alias = type->getAs<TypedefType>(); type = alias->desugar())
    if (alias->getDecl()->isInvalidDecl())
      return false;
  return !function.isInvalidDecl() && type->isScalarType();
}

class OldCodeRewriter {
public:
  OldCodeRewriter(const Program &program, TokenEdits &edits);

  void completeReturns(const Stmt *stmt);
  void mergeDefinitions(ArrayRef<const VarDecl *> definitions);
  void declareCallee(unsigned name, bool isUndeclared);

  /// The definitions of variables at file scope, by name.
  llvm::MapVector<StringRef, SmallVector<const VarDecl *, 1>> variables;

private:
  unsigned tokenAt(SourceLocation location) const {
    const auto origin = program.text.originOf(location);
    return origin ? origin->token : TokenView::none;
  }
  /// The first of `stops` from `at` on, outside brackets that open on the way.
  unsigned find(unsigned at, std::initializer_list<StringRef> stops) const {
    while (at < tokens.size() && !tokens.is(at, stops))
      at = tokens.skip(at);
    return at;
  }
  bool isInitialized(const VarDecl *variable) const {
    return tokens[find(tokenAt(variable->getLocation()), {"=", "{", ",", ";"})] == "=";
  }
  void restate(const VarDecl &variable, const std::string &prefix, StringRef suffix);

  const Program &program;
  const TokenView tokens;
  TokenEdits &edits;
  llvm::StringMap<SmallVector<const FunctionDecl *, 2>> functions;
  llvm::DenseSet<const FunctionDecl *> declaredEarly;
};

OldCodeRewriter::OldCodeRewriter(const Program &program, TokenEdits &edits)
    : program(program), tokens(program.text.tokens), edits(edits) {
  forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *named = dyn_cast<NamedDecl>(&decl);
    if (!named || !named->getIdentifier() || decl.isTemplated() ||
        !decl.getDeclContext()->getRedeclContext()->isTranslationUnit())
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(named))
      functions[named->getName()].push_back(function);
    else if (const auto *variable = dyn_cast<VarDecl>(named);
             variable && !variable->hasExternalStorage())
      variables[named->getName()].push_back(variable);
  });
}

void OldCodeRewriter::completeReturns(const Stmt *stmt) {
  if (!stmt || isa<LambdaExpr>(stmt))
    return;
  if (const auto *exit = dyn_cast<ReturnStmt>(stmt); exit && !exit->getRetValue())
    if (const unsigned at = tokenAt(exit->getReturnLoc()); tokens[at + 1] == ";")
      edits[at].after = " {}";
  for (const Stmt *child : stmt->children())
    completeReturns(child);
}

/// Gives a variable a declaration of its own, with `prefix` in place of any `static`.
void OldCodeRewriter::restate(const VarDecl &variable, const std::string &prefix,
                              StringRef suffix) {
  const unsigned begin = tokenAt(variable.getBeginLoc()), name = tokenAt(variable.getLocation());
  unsigned first = begin;
  std::string type;
  for (; tokens.isWord(first) && !tokens.is(first + 1, {",", ";", "=", "["}); ++first)
    if (tokens[first] != "static")
      type += tokens[first].str() + " ";
  if (!tokens.isName(first) && !tokens.is(first, {"*", "("}))
    return;
  const std::string specifiers = spell(tokens.all(), {}, begin, first) + " ";
  for (unsigned at = first, end = 0; at < tokens.size(); at = end + 1) {
    end = find(at, {",", ";"});
    const bool isWanted = at <= name && name < end;
    if (isWanted && at == first) {
      edits[begin].before.insert(0, prefix);
      for (unsigned word = begin; word < first; ++word)
        if (tokens[word] == "static")
          edits[word].replacement = "";
    } else if (isWanted) {
      edits[at].before = prefix + type;
    } else if (at != first && edits[at].before.empty()) {
      edits[at].before = specifiers;
    }
    if (isWanted)
      edits[end].after += suffix;
    if (tokens[end] != ",")
      break;
    edits[end].replacement = ";";
  }
}

/// One of them stays a definition, and the others become extern.
void OldCodeRewriter::mergeDefinitions(ArrayRef<const VarDecl *> definitions) {
  const VarDecl *kept = definitions.front();
  if (definitions.size() < 2 || kept->isInvalidDecl() || !kept->getType().isPODType(program.ast))
    return;
  for (const VarDecl *other : definitions.drop_front()) {
    if (!program.ast.hasSameType(other->getType(), kept->getType()) ||
        other->getStorageClass() != kept->getStorageClass() ||
        (isInitialized(other) && isInitialized(kept)))
      return;
    if (isInitialized(other))
      kept = other;
  }
  // C++ can declare a static variable ahead only in an unnamed namespace.
  const bool isEnclosed = kept != definitions.front() && kept->getStorageClass() == SC_Static;
  for (const VarDecl *variable : definitions) {
    if (isEnclosed)
      restate(*variable, variable == kept ? "namespace { " : "namespace { extern ", " }");
    else if (variable != kept)
      restate(*variable, "extern ", "");
  }
}

/// Repeats the callee's later prototype before the function that calls it.
void OldCodeRewriter::declareCallee(unsigned name, bool isUndeclared) {
  const auto found = functions.find(tokens[name]);
  const auto caller = llvm::find_if(program.functions, [&](const FunctionDecl *function) {
    return tokenAt(function->getBeginLoc()) < name && name < tokenAt(function->getEndLoc());
  });
  if (tokens[name + 1] != "(" || found == functions.end() || caller == program.functions.end() ||
      (*caller)->isTemplated())
    return;
  // The C++ compiler may see a prototype in a branch that brookc skipped.
  if (isUndeclared && llvm::any_of(program.hiddenNames, [&](const HiddenName &hidden) {
        return hidden.name == tokens[name] && program.text.sources.isBeforeInTranslationUnit(
                                                  hidden.location, (*caller)->getBeginLoc());
      }))
    return;
  for (const FunctionDecl *callee : found->second) {
    if (!isUndeclared && callee->param_empty() && !callee->isDefined())
      continue;
    const unsigned begin = tokenAt(callee->getBeginLoc()), at = tokenAt(callee->getLocation());
    if (at > name && find(begin, {"("}) == at + 1 &&
        callee->getLexicalDeclContext() == (*caller)->getLexicalDeclContext() &&
        declaredEarly.insert(callee).second)
      edits[tokenAt((*caller)->getBeginLoc())].before.insert(
          0, spell(tokens.all(), edits, begin, tokens.skip(at + 1)) + "; ");
    return;
  }
}

} // namespace

void modernizeOldCode(const Program &program, ArrayRef<ClangError> errors, BrookSyntax &syntax) {
  OldCodeRewriter rewriter(program, syntax.edits);
  for (const FunctionDecl *function : program.functions)
    if (returnsScalar(*function))
      rewriter.completeReturns(function->getBody());
  for (const auto &[name, definitions] : rewriter.variables)
    rewriter.mergeDefinitions(definitions);

  for (const ClangError &error : errors) {
    syntax.stepsEnums |= error.id == clang::diag::err_increment_decrement_enum;
    const bool isUndeclared = error.id == clang::diag::err_undeclared_var_use;
    const auto origin = program.text.originOf(error.location);
    // A header that brookc lacks may have the prototype.
    if (origin && (isUndeclared ? program.text.missingHeaders.empty()
                                : error.id == clang::diag::err_ovl_no_viable_function_in_call))
      rewriter.declareCallee(origin->token, isUndeclared);
  }
}

} // namespace brookc::frontend
