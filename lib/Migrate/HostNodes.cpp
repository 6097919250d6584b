#include "Migrate/HostNodes.h"

#include "Frontend/HostCode.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace brookc::migrate {

using frontend::Program;

static void forEachNodeIn(const clang::Stmt *stmt, NodeVisitor visit) {
  if (!stmt)
    return;
  for (const clang::Stmt *child : stmt->children())
    forEachNodeIn(child, visit);
  visit(*stmt);
}

void forEachNodeOf(const Decl &decl, NodeVisitor visit) {
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    forEachNodeIn(variable->getInit(), visit);
  if (const auto *field = dyn_cast<FieldDecl>(&decl))
    forEachNodeIn(field->getInClassInitializer(), visit);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      if (initializer->isWritten())
        forEachNodeIn(initializer->getInit(), visit);
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (!function)
    return;
  for (const ParmVarDecl *parameter : function->parameters())
    if (!parameter->hasInheritedDefaultArg())
      forEachNodeIn(parameter->getInit(), visit);
  if (function->doesThisDeclarationHaveABody() && !function->isDefaulted())
    forEachNodeIn(function->getBody(), visit);
}

void forEachUserNode(const Program &program, NodeVisitor visit) {
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(),
                            [&](const Decl &decl) { forEachNodeOf(decl, visit); });
}

void forEachInstantiation(const Program &program, llvm::function_ref<void(const Decl &)> visit) {
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const TemplateDecl *pattern = decl.getDescribedTemplate();
    if (const auto *function = dyn_cast_or_null<FunctionTemplateDecl>(pattern))
      for (const FunctionDecl *instance : function->specializations())
        visit(*instance);
    if (const auto *record = dyn_cast_or_null<ClassTemplateDecl>(pattern))
      for (const CXXRecordDecl *instance : record->specializations()) {
        visit(*instance);
        frontend::forEachUserDecl(*instance, visit);
      }
  });
}

std::optional<ir::Type> vectorOf(const Program &program, QualType type) {
  const RecordDecl *record = program.ast.getBaseElementType(type)->getAsRecordDecl();
  if (!record || !record->getIdentifier() ||
      !program.text.sources.isInSystemHeader(record->getLocation()))
    return std::nullopt;
  const std::optional<ir::Type> vector = ir::Type::named(record->getName());
  return vector && vector->encoding == ir::Encoding::Plain ? vector : std::nullopt;
}

std::optional<Tokens> tokensOf(const Program &program, SourceRange range) {
  const auto first = program.text.originOf(range.getBegin()),
             last = program.text.originOf(range.getEnd());
  return first && last ? std::optional(Tokens{first->token, last->token + 1}) : std::nullopt;
}

void noteAt(const Program &program, SourceLocation place, Note note, Notes &notes) {
  if (const auto origin = program.text.originOf(place)) {
    note.location = program.text.tokens[origin->token].location;
    notes.push_back(std::move(note));
  }
}

} // namespace brookc::migrate
