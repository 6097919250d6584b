#include "Migrate/HostDeclarations.h"

#include "Frontend/HostCode.h"
#include "Frontend/HostTokens.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace brookc::migrate {
namespace {

bool isPlaceholder(const Decl &decl) {
  const auto *space = dyn_cast<NamespaceDecl>(decl.getDeclContext());
  return isa<UsingDecl, UsingDirectiveDecl>(decl) ||
         (space && space->getName().starts_with(frontend::placeholderPrefix));
}

std::optional<Tokens> wholeDeclaration(const frontend::SourceText &text, const Decl &decl) {
  const auto first = text.originOf(decl.getBeginLoc()), last = text.originOf(decl.getEndLoc());
  if (!first || !last)
    return std::nullopt;
  Tokens tokens{first->token, last->token};
  while (tokens.end + 1 < text.tokens.size() && text.tokens[tokens.end].text != ";")
    ++tokens.end;
  ++tokens.end;
  while (tokens.begin > 0 &&
         llvm::is_contained({"typedef", "const", "static"}, text.tokens[tokens.begin - 1].text))
    --tokens.begin;
  return tokens;
}

} // namespace

HostDeclarations::HostDeclarations(const frontend::Program &program)
    : names(program.text.macroNames), program(program) {
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *named = dyn_cast<NamedDecl>(&decl);
    if (!named || isPlaceholder(decl) ||
        !decl.getDeclContext()->getRedeclContext()->isFileContext())
      return;
    names.insert(named->getNameAsString());
    const auto *variable = dyn_cast<VarDecl>(named);
    const std::optional<Tokens> tokens = wholeDeclaration(program.text, decl);
    if (!tokens || !(isa<TypeDecl, EnumConstantDecl>(decl) ||
                     (variable && variable->getType().isConstant(program.ast))))
      return;
    if (all.empty() || tokens->begin >= all.back().tokens.end)
      all.push_back({*tokens});
    all.back().decls.push_back(named);
    byName[named->getNameAsString()].push_back(&all.back());
  });
}

const HostDeclaration *HostDeclarations::find(const Decl &decl) const {
  const Decl *wanted = &decl;
  if (const auto *tag = dyn_cast<TagDecl>(&decl); tag && tag->getDefinition())
    wanted = tag->getDefinition();
  const auto found =
      llvm::find_if(all, [&](auto &one) { return llvm::is_contained(one.decls, wanted); });
  return found == all.end() ? nullptr : &*found;
}

std::vector<const HostDeclaration *>
HostDeclarations::closure(std::vector<const HostDeclaration *> roots) const {
  llvm::SetVector<const HostDeclaration *> found(roots.begin(), roots.end());
  for (std::size_t next = 0; next < found.size(); ++next)
    for (unsigned token = found[next]->tokens.begin; token < found[next]->tokens.end; ++token)
      for (const HostDeclaration *mentioned : byName.lookup(program.text.tokens[token].text))
        found.insert(mentioned);
  roots.assign(found.begin(), found.end());
  std::ranges::sort(roots, {}, [](const HostDeclaration *one) { return one->tokens.begin; });
  return roots;
}

bool HostDeclarations::isPlain(const HostDeclaration &declaration, const Target &target) const {
  llvm::StringSet<> known{"char",  "const",  "double", "enum",   "float",   "int",     "long",
                          "short", "signed", "static", "struct", "typedef", "unsigned"};
  for (const NamedDecl *decl : declaration.decls) {
    if (!isa<TranslationUnitDecl, EnumDecl>(decl->getDeclContext()) || decl->hasAttrs() ||
        target.isReserved(decl->getName()))
      return false;
    if (const auto *variable = dyn_cast<VarDecl>(decl);
        variable && !program.ast.getBaseElementType(variable->getType())->isArithmeticType())
      return false;
    // The support code could not name a struct that is declared inside another.
    if (const auto *record = dyn_cast<RecordDecl>(decl);
        record && llvm::any_of(record->decls(), [](const Decl *inner) {
          return isa<RecordDecl>(inner) && !inner->isImplicit();
        }))
      return false;
    if (const auto *record = dyn_cast<RecordDecl>(decl))
      for (const FieldDecl *field : record->fields())
        if (!target.isReserved(field->getName()) && !field->hasInClassInitializer())
          known.insert(field->getName());
  }
  for (unsigned index = declaration.tokens.begin; index < declaration.tokens.end; ++index) {
    const frontend::Token &token = program.text.tokens[index];
    const StringRef next =
        index + 1 < declaration.tokens.end ? program.text.tokens[index + 1].text : "";
    const std::optional<ir::Type> type = ir::Type::named(token.text);
    const bool isKnown = known.contains(token.text) || byName.contains(token.text) ||
                         (type && type->encoding == ir::Encoding::Plain);
    if (program.text.syntax.edits.contains(index) || token.text == ":" || token.text == "::" ||
        (token.text == "long" && (next == "long" || next == "double")) ||
        (token.kind == frontend::Token::Number &&
         (token.text.contains_insensitive("ll") || token.text.contains('\''))) ||
        (token.kind == frontend::Token::Identifier && (!isKnown || next == "(")))
      return false;
  }
  return true;
}

bool HostDeclarations::isPortable(const HostDeclaration &declaration, const Target &target) const {
  return llvm::all_of(closure({&declaration}), [&](auto *one) { return isPlain(*one, target); });
}

std::vector<Tokens> enclosingBraces(const frontend::Program &program, const DeclContext *scope) {
  std::vector<Tokens> braces;
  for (; scope; scope = scope->getLexicalParent()) {
    const auto *space = dyn_cast<NamespaceDecl>(scope);
    const auto first = space ? program.text.originOf(space->getBeginLoc()) : std::nullopt;
    const auto last = space ? program.text.originOf(space->getRBraceLoc()) : std::nullopt;
    if (!first || !last || space->isNested())
      continue;
    unsigned open = first->token;
    while (program.text.tokens[open].text != "{")
      ++open;
    braces.push_back({first->token, open + 1});
    braces.push_back({last->token, last->token + 1});
  }
  return braces;
}

} // namespace brookc::migrate
