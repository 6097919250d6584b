#include "Frontend/HostCode.h"
#include "Frontend/HostTokens.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace brookc::frontend {
namespace {

/// The placeholder of each kernel, by the index of the token that names the kernel.
llvm::DenseMap<unsigned, const VarDecl *> findPlaceholders(const Program &program) {
  llvm::DenseMap<unsigned, const VarDecl *> placeholders;
  forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *space = dyn_cast<NamespaceDecl>(decl.getDeclContext());
    if (isa<VarDecl>(decl) && space && space->getName().starts_with(placeholderPrefix))
      if (std::optional<SourceText::Origin> origin = program.text.originOf(decl.getLocation()))
        placeholders[origin->token] = cast<VarDecl>(&decl);
  });
  return placeholders;
}

void checkName(Program &program, KernelDeclaration &kernel, NameLookup find) {
  const ir::Function &function = *kernel.function;
  for (const NamedDecl *other : find(kernel.scope, function.name, false)) {
    if (other->getAsFunction()) {
      kernel.sharesName = true;
    } else if (!isa<TagDecl>(other) &&
               other->getDeclContext()->getRedeclContext()->Equals(kernel.scope)) {
      program.diagnostics.report(function.location, diag::err_kernel_name_taken,
                                 {function.name, isa<VarDecl>(other) ? "variable" : "declaration"});
      program.diagnostics.report(other->getLocation().getRawEncoding(), diag::note_host_declaration,
                                 {function.name});
    }
  }
}

} // namespace

void forEachUserDecl(const DeclContext &scope, llvm::function_ref<void(const Decl &)> visit) {
  for (const Decl *decl : scope.decls()) {
    if (decl->isImplicit() ||
        decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation()))
      continue;
    if (const auto *befriending = dyn_cast<FriendDecl>(decl))
      decl = befriending->getFriendDecl();
    if (const auto *pattern = dyn_cast_or_null<TemplateDecl>(decl))
      decl = pattern->getTemplatedDecl();
    if (!decl)
      continue;
    visit(*decl);
    if (isa<NamespaceDecl, LinkageSpecDecl, TagDecl>(decl))
      forEachUserDecl(*cast<DeclContext>(decl), visit);
  }
}

void bindKernels(Program &program, HostImports &imports, NameLookup find, const Options &options) {
  const SourceText &text = program.text;
  const TranslationUnitDecl *unit = program.ast.getTranslationUnitDecl();
  const auto placeholders = findPlaceholders(program);
  for (const KernelSpan &span : text.syntax.kernels) {
    // Clang's recovery from a host error may have swallowed the placeholder.
    const VarDecl *placeholder = placeholders.lookup(span.name);
    const DeclContext *scope =
        placeholder ? placeholder->getDeclContext()->getParent()->getRedeclContext() : unit;
    imports.moveTo(scope, text.locationOf(span.name));
    kernel::SyntaxNode syntax;
    ir::Function *function = kernel::parseKernel(
        ArrayRef(text.tokens).slice(span.signature, span.end - span.signature), imports,
        program.module, program.diagnostics, options.recordsSyntax ? &syntax : nullptr);
    if (!function)
      continue;
    if (placeholder && (function->hasHostEntry || !program.kernelOf(placeholder)))
      program.kernelObjects[placeholder->getCanonicalDecl()] = function;
    const bool isInline =
        llvm::any_of(ArrayRef(text.tokens).slice(span.begin, span.name - span.begin),
                     [](const Token &token) { return token.text == "inline"; });
    program.kernels.push_back({function, scope, text.tokens[span.end - 1].text == "}", false,
                               span.begin, span.end, imports.takeImports(), std::move(syntax),
                               isInline});
  }
  kernel::finishKernels(program.module, program.diagnostics);
  imports.moveTo(unit, {});

  for (KernelDeclaration &kernel : program.kernels)
    if (kernel.function->hasHostEntry)
      checkName(program, kernel, find);
  forEachUserDecl(*unit, [&](const Decl &decl) {
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (function && function->doesThisDeclarationHaveABody() && function->getBody() &&
        !function->isDefaulted())
      program.functions.push_back(function);
  });
}

} // namespace brookc::frontend
