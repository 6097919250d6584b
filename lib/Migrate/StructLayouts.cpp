#include "Migrate/StructLayouts.h"

#include "Frontend/HostCode.h"
#include "Migrate/HostNodes.h"
#include "Support/Text.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace brookc::migrate {
namespace {

bool isLaidOut(const CXXRecordDecl *record) {
  return record && record->isThisDeclarationADefinition() && !record->isInvalidDecl() &&
         !record->isDependentType() && !record->isLambda();
}

/// The class that a member is, or is an array of.
const CXXRecordDecl *classOf(const FieldDecl &field) {
  return field.getASTContext().getBaseElementType(field.getType())->getAsCXXRecordDecl();
}

/// Whether `parent` needs no vector's address for `child`, which is a vector, an array or a
/// pointer.
bool takesValueOf(const clang::Stmt &parent, const clang::Expr &child) {
  if (const auto *cast = dyn_cast<CastExpr>(&parent))
    return cast->getCastKind() == CK_BitCast &&
           cast->getType()->getPointeeCXXRecordDecl() == nullptr;
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&parent);
      call && call->getOperator() == OO_Equal)
    return true;
  if (isa<CallExpr, CXXConstructExpr>(parent))
    return child.getType().isConstQualified() && child.isGLValue();
  return isa<MemberExpr, UnaryExprOrTypeTraitExpr>(parent);
}

/// Whether `parent` still denotes the memory that its operand does.
bool passesAddressOn(const clang::Stmt &parent) {
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&parent))
    return isOneOf(cast->getCastKind(), {CK_NoOp, CK_ArrayToPointerDecay});
  const auto *unary = dyn_cast<UnaryOperator>(&parent);
  return isa<ParenExpr, ArraySubscriptExpr>(parent) || (unary && unary->getOpcode() == UO_AddrOf);
}

} // namespace

StructLayouts::StructLayouts(const frontend::Program &program) : program(program) {
  const auto visit = [&](const Decl &decl) { check(decl); };
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), visit);
  forEachInstantiation(program, visit);
  forEachUserNode(program, [&](const clang::Stmt &stmt) {
    if (const auto *local = dyn_cast<DeclStmt>(&stmt))
      llvm::for_each(local->decls(), [&](const Decl *decl) { check(*decl); });
  });
}

/// What CUDA's vectors in it would need.
unsigned StructLayouts::alignmentOf(QualType type) const {
  if (const std::optional<ir::Type> vector = vectorOf(program, type))
    return vector->width == 3 ? 1 : std::min<unsigned>(vector->size(), 16);
  unsigned alignment = 1;
  if (const CXXRecordDecl *record = program.ast.getBaseElementType(type)->getAsCXXRecordDecl();
      isLaidOut(record))
    for (const FieldDecl *field : record->fields())
      alignment = std::max(alignment, alignmentOf(field->getType()));
  return alignment;
}

void StructLayouts::check(const Decl &decl) {
  const auto *record = dyn_cast<CXXRecordDecl>(&decl);
  if (!isLaidOut(record))
    return;
  const ASTRecordLayout &layout = program.ast.getASTRecordLayout(record);
  const bool moves = llvm::any_of(record->fields(), [&](const FieldDecl *field) {
    const unsigned alignment = alignmentOf(field->getType());
    return layout.getFieldOffset(field->getFieldIndex()) / 8 % alignment ||
           layout.getSize().getQuantity() % alignment;
  });
  if (moves && canRelax(*record))
    relax(*record);
  else if (moves)
    changed.push_back(record);
}

/// Only plain structs reach streams. A class is better off with real vectors, and a template's text
/// serves other types too.
bool StructLayouts::canRelax(const CXXRecordDecl &record) const {
  return record.isAggregate() && !record.getTemplateInstantiationPattern() &&
         llvm::all_of(record.fields(), [&](const FieldDecl *field) {
           return alignmentOf(field->getType()) == 1 || vectorOf(program, field->getType()) ||
                  canRelax(*classOf(*field));
         });
}

void StructLayouts::relax(const CXXRecordDecl &record) {
  for (const FieldDecl *field : record.fields()) {
    if (alignmentOf(field->getType()) == 1)
      continue;
    if (vectorOf(program, field->getType()))
      unaligned.insert(field);
    else
      relax(*classOf(*field));
  }
}

bool StructLayouts::isUnaligned(StringRef member) const {
  return llvm::any_of(unaligned,
                      [&](const FieldDecl *field) { return field->getName() == member; });
}

void StructLayouts::edit(TokenEditor &editor) const {
  std::set<unsigned> edited; // Several members may share one type.
  for (const FieldDecl *field : unaligned) {
    TypeLoc type = field->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    while (const auto array = type.getAs<ArrayTypeLoc>())
      type = array.getElementLoc().getUnqualifiedLoc();
    std::optional<Tokens> tokens = tokensOf(program, type.getSourceRange());
    if (!tokens || !edited.insert(tokens->end).second)
      continue;
    if (llvm::is_contained({"unsigned", "signed"}, program.text.tokens[tokens->begin - 1].text))
      --tokens->begin;
    editor.wrap(*tokens, "brks::Unaligned<", ">");
  }
}

void StructLayouts::noteHostCode(Notes &notes) const {
  for (const CXXRecordDecl *record : changed)
    noteAt(
        program, record->getLocation(),
        {Note::Difference,
         format("CUDA's vectors are aligned, which moves the members of `{}` or makes it larger.",
                record->getNameAsString())},
        notes);
  noteReferences(notes);
}

void StructLayouts::noteReferences(Notes &notes) const {
  llvm::SetVector<const clang::Stmt *> addresses;
  forEachUserNode(program, [&](const clang::Stmt &stmt) {
    for (const clang::Stmt *child : stmt.children()) {
      if (!addresses.contains(child) ||
          !(passesAddressOn(stmt) || takesValueOf(stmt, *cast<clang::Expr>(child))))
        continue;
      addresses.remove(child);
      if (passesAddressOn(stmt))
        addresses.insert(&stmt);
    }
    if (const auto *member = dyn_cast<MemberExpr>(&stmt);
        member && unaligned.contains(dyn_cast<FieldDecl>(member->getMemberDecl())))
      addresses.insert(&stmt);
  });
  for (const clang::Stmt *address : addresses)
    noteAt(program, address->getBeginLoc(),
           {Note::LeftToAPerson, "this refers to a member that is not aligned as CUDA's vectors "
                                 "must be, so it needs a copy"},
           notes);
}

} // namespace brookc::migrate
