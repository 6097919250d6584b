#include "Rewrite/SharedDeclarations.h"

#include "Frontend/HostCode.h"
#include "Frontend/TokenView.h"
#include "Rewrite/KernelEntries.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace brookc::rewrite {
namespace {

class SharedFinder {
public:
  explicit SharedFinder(const frontend::Program &program);

  void addTypedefs();
  void add(const NamedDecl &decl);
  void addFunction(const FunctionDecl &function);
  SharedDeclarations finish();

private:
  std::optional<SharedDeclaration> rangeOf(const NamedDecl &decl) const;
  void addNamesIn(unsigned begin, unsigned end);
  bool isNeeded(const frontend::Directive &include) const;
  std::string guardOf(const SharedDeclaration &shared) const;
  FileID includerOf(FileID file) const {
    return text.sources.getFileID(text.sources.getIncludeLoc(file));
  }
  FileID fileOf(const Decl &decl) const {
    return text.sources.getFileID(text.sources.getExpansionLoc(decl.getLocation()));
  }

  const frontend::SourceText &text;
  const frontend::TokenView tokens;
  /// The types, enumerators and constants at namespace scope.
  llvm::StringMap<SmallVector<const NamedDecl *, 1>> declarationsByName;
  std::vector<const TypedefNameDecl *> typedefs;
  /// The input, and the files with kernels or streams, which C++ cannot include.
  llvm::DenseSet<FileID> brookFiles;
  llvm::DenseSet<const Decl *> visited;
  llvm::DenseSet<FileID> neededHeaders;
  std::map<unsigned, SharedDeclaration> chosen;
  std::vector<SharedDeclaration> functions;
};

SharedFinder::SharedFinder(const frontend::Program &program)
    : text(program.text), tokens(text.tokens) {
  auto addWithIncluders = [&](FileID file) {
    while (file.isValid() && brookFiles.insert(file).second)
      file = includerOf(file);
  };
  addWithIncluders(text.sources.getMainFileID());
  for (unsigned token : text.syntax.constructs)
    addWithIncluders(text.extentOf(token).file);
  for (const auto &[id, file] : text.files)
    if (file.needsInlining)
      addWithIncluders(id);

  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *variable = dyn_cast<VarDecl>(&decl);
    const bool isConstant = variable && variable->isUsableInConstantExpressions(program.ast);
    const auto *named = dyn_cast<NamedDecl>(&decl);
    if ((!isConstant && !isa<TypeDecl, EnumConstantDecl>(decl)) || !named->getIdentifier() ||
        decl.isInvalidDecl() || !decl.getDeclContext()->getRedeclContext()->isFileContext())
      return;
    declarationsByName[named->getName()].push_back(named);
    if (const auto *alias = dyn_cast<TypedefNameDecl>(named))
      typedefs.push_back(alias);
  });
}

/// The whole statement that declares `decl`. A struct is taken without any variables after it.
std::optional<SharedDeclaration> SharedFinder::rangeOf(const NamedDecl &decl) const {
  const Decl *described = decl.getDescribedTemplate();
  const auto origin = text.originOf((described ? described : &decl)->getBeginLoc());
  if (!origin)
    return std::nullopt;
  SharedDeclaration result{origin->token, origin->token, decl.getDeclContext()};
  bool isTypedef = false;
  for (unsigned at = result.begin - 1; tokens.isModifier(at); --at) {
    if (tokens[at] == "typedef") {
      isTypedef = true;
      result.begin = at;
    }
  }
  const auto *tag = dyn_cast<TagDecl>(&decl);
  const bool endsAtBody = tag && !isTypedef && tag->isEmbeddedInDeclarator();
  // `struct Node` in `struct Node *head;` declares nothing that a header needs.
  if (endsAtBody && !tag->isThisDeclarationADefinition())
    return std::nullopt;
  while (!tokens.is(result.end, {";", "", endsAtBody ? "{" : ";"}))
    result.end = tokens.skip(result.end);
  result.end = tokens.skip(result.end);
  return result;
}

void SharedFinder::addNamesIn(unsigned begin, unsigned end) {
  for (unsigned at = begin; at < end; ++at)
    if (auto found = declarationsByName.find(tokens[at]); found != declarationsByName.end())
      for (const NamedDecl *decl : found->second)
        add(*decl);
}

void SharedFinder::add(const NamedDecl &decl) {
  if (decl.getLocation().isInvalid() || !visited.insert(&decl).second)
    return;
  if (const auto *outer = dyn_cast<TagDecl>(decl.getLexicalDeclContext()))
    return add(*outer);
  if (!brookFiles.contains(fileOf(decl))) {
    FileID header = fileOf(decl);
    while (includerOf(header).isValid() && !brookFiles.contains(includerOf(header)))
      header = includerOf(header);
    neededHeaders.insert(header);
    return;
  }
  const std::optional<SharedDeclaration> range = rangeOf(decl);
  if (!range)
    return;
  SharedDeclaration &shared = chosen.try_emplace(range->begin, *range).first->second;
  if (const auto *packing = decl.getAttr<MaxFieldAlignmentAttr>())
    shared.packing = packing->getAlignment() / 8;
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&decl))
    if (const TagDecl *tag = alias->getUnderlyingType()->getAsTagDecl())
      add(*tag);
  addNamesIn(range->begin, range->end);
}

void SharedFinder::addTypedefs() {
  for (const TypedefNameDecl *alias : typedefs) {
    const std::optional<SharedDeclaration> range = rangeOf(*alias);
    if (!range || !brookFiles.contains(fileOf(*alias)))
      continue;
    // One that names a C++ library's type would need that library's header.
    const TagDecl *tag = alias->getUnderlyingType()->getAsTagDecl();
    if ((!tag || !tag->isInvalidDecl()) &&
        llvm::none_of(llvm::seq(range->begin, range->end),
                      [&](unsigned at) { return tokens.is(at, {"::", "<"}); }))
      add(*alias);
  }
}

void SharedFinder::addFunction(const FunctionDecl &function) {
  const auto origin = text.originOf(function.getBeginLoc());
  if (!origin || !brookFiles.contains(fileOf(function)))
    return;
  SharedDeclaration signature{origin->token, origin->token, function.getDeclContext()};
  while (!tokens.is(signature.end, {";", "{", ""}))
    signature.end = tokens.skip(signature.end);
  addNamesIn(signature.begin, signature.end);
  functions.push_back(signature);
}

/// System headers come too, in case a declaration uses one of their types.
bool SharedFinder::isNeeded(const frontend::Directive &include) const {
  if (include.entered.isValid())
    return neededHeaders.contains(include.entered);
  return include.isSystem && (!chosen.empty() || !functions.empty());
}

/// Tells declarations apart by the names that they declare, and a definition from a mention.
std::string SharedFinder::guardOf(const SharedDeclaration &shared) const {
  SmallVector<StringRef> words;
  for (unsigned at = shared.begin; at < shared.end; at = tokens.skip(at)) {
    if (tokens.isName(at))
      words.push_back(tokens[at]);
    else if (tokens[at] == "{")
      words.push_back(tokens[at - 1] == "enum" && tokens.isName(at + 1) ? tokens[at + 1] : "body");
    else if (tokens[at] == "(" && tokens.isName(at + 2))
      words.push_back(tokens[at + 2]);
  }
  return guardFor("HAS", *shared.scope, llvm::join(words, "_"));
}

SharedDeclarations SharedFinder::finish() {
  SharedDeclarations result;
  for (const auto &[id, file] : text.files)
    for (const frontend::Directive &directive : file.directives)
      if (brookFiles.contains(id) && !directive.header.empty() && isNeeded(directive))
        result.includes.emplace_back(id, &directive);
  for (auto &[begin, shared] : chosen) {
    shared.guard = guardOf(shared);
    result.declarations.push_back(shared);
  }
  result.functions = std::move(functions);
  return result;
}

} // namespace

SharedDeclarations findSharedDeclarations(const frontend::Program &program, bool withFunctions) {
  SharedFinder finder(program);
  finder.addTypedefs();
  for (const NamedDecl *type : program.importedTypes)
    finder.add(*type);
  if (withFunctions)
    for (const FunctionDecl *function : program.functions)
      if (function->isExternallyVisible() && !function->isMain() && !function->isInlined() &&
          !function->isTemplated() && !function->isExternC() &&
          function->getDeclContext()->isTranslationUnit())
        finder.addFunction(*function->getFirstDecl());
  return finder.finish();
}

} // namespace brookc::rewrite
