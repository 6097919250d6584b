// In the output a kernel's name may be a function's: in a file that includes the output, or where
// the host has a function of that name. This finds the uses that a function would not serve.
#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"
#include "Frontend/TokenView.h"

#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace brookc::frontend {
namespace {

class ObjectUseFinder {
public:
  explicit ObjectUseFinder(Program &program) : program(program) {}

  void visit(const Decl &decl);
  void resolveAmbiguity(const TokenView &tokens, unsigned name, NameLookup find);

private:
  void walk(const Stmt *stmt);
  bool looksLikeCallOf(const TokenView &tokens, unsigned open, const ir::Function &kernel) const;

  Program &program;
  llvm::StringSet<> streamNames;
};

void ObjectUseFinder::visit(const Decl &decl) {
  if (const auto *value = dyn_cast<ValueDecl>(&decl);
      value && value->getIdentifier() && streamKindOf(value->getType()) != StreamKind::None)
    streamNames.insert(value->getName());
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    walk(variable->getInit());
  if (const auto *field = dyn_cast<FieldDecl>(&decl))
    walk(field->getInClassInitializer());
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (!function || !function->doesThisDeclarationHaveABody())
    return;
  for (const ParmVarDecl *parameter : function->parameters())
    visit(*parameter);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      walk(initializer->getInit());
  walk(function->getBody());
}

void ObjectUseFinder::walk(const Stmt *stmt) {
  if (const auto *declarations = dyn_cast_or_null<DeclStmt>(stmt)) {
    for (const Decl *decl : declarations->decls()) {
      visit(*decl);
      if (const auto *local = dyn_cast<CXXRecordDecl>(decl))
        forEachUserDecl(*local, [&](const Decl &member) { visit(member); });
    }
  } else if (const auto *reference = dyn_cast_or_null<DeclRefExpr>(stmt)) {
    if (program.kernelOf(reference->getDecl()))
      program.objectUses.push_back(reference);
    // A using-declaration may have brought the name to where its namespace is not known.
    if (const ir::Function *kernel = program.kernelOf(reference->getFoundDecl()))
      if (const auto origin = program.text.originOf(reference->getLocation()))
        program.objectTokens[origin->token] = kernel;
  } else if (stmt) {
    const std::optional<KernelCall> call = program.asKernelCall(stmt);
    for (const Stmt *child : stmt->children())
      if (!call || child != call->expr->getArg(0) || !isa<DeclRefExpr>(child))
        walk(child);
  }
}

bool ObjectUseFinder::looksLikeCallOf(const TokenView &tokens, unsigned open,
                                      const ir::Function &kernel) const {
  unsigned arguments = 0;
  bool hasStream = false;
  for (unsigned at = open + 1; at < tokens.skip(open); at = tokens.skip(at)) {
    arguments += tokens.is(at, {",", ")"});
    hasStream |= streamNames.contains(tokens[at]);
  }
  return tokens[open] == "(" && hasStream && arguments == kernel.parameters.size();
}

/// Clang resolves no use of a shared name. Overloading resolves most calls, but a template such as
/// std::copy would take streams too, and be the better match.
void ObjectUseFinder::resolveAmbiguity(const TokenView &tokens, unsigned name, NameLookup find) {
  auto kernels = llvm::make_filter_range(program.kernels, [&](const KernelDeclaration &kernel) {
    return kernel.function->name == tokens[name] && kernel.function->hasHostEntry;
  });
  if (kernels.empty())
    return;
  const KernelDeclaration &kernel = *kernels.begin();
  if (llvm::any_of(kernels, [&](auto &other) { return other.function != kernel.function; }))
    return;
  const bool hasPlainOverload =
      llvm::any_of(find(kernel.scope, tokens[name], false), llvm::IsaPred<FunctionDecl>);
  if (tokens[name + 1] == "." ||
      (!hasPlainOverload && looksLikeCallOf(tokens, name + 1, *kernel.function)))
    program.objectTokens[name] = kernel.function;
}

} // namespace

void findObjectUses(Program &program, ArrayRef<ClangError> errors, NameLookup find) {
  ObjectUseFinder finder(program);
  forEachUserDecl(*program.ast.getTranslationUnitDecl(),
                  [&](const Decl &decl) { finder.visit(decl); });
  const TokenView tokens(program.text.tokens);
  for (const ClangError &error : errors)
    if (const auto origin = program.text.originOf(error.location);
        origin && error.id == clang::diag::err_ambiguous_reference)
      finder.resolveAmbiguity(tokens, origin->token, find);
}

} // namespace brookc::frontend
