// Finds the conversions that C makes and C++ refuses, from the errors that Sema gave for them.
#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"

#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace brookc::frontend {
namespace {

bool differInSign(const ASTContext &ast, QualType first, QualType second) {
  auto withoutSign = [&](QualType type) {
    type = type.getCanonicalType().getUnqualifiedType();
    if (type->isCharType())
      return QualType(ast.UnsignedCharTy);
    return type->isBuiltinType() && type->isSignedIntegerType()
               ? ast.getCorrespondingUnsignedType(type)
               : type;
  };
  return !ast.hasSameUnqualifiedType(first, second) &&
         ast.hasSameType(withoutSign(first), withoutSign(second));
}

/// Whether `vector` is one of the runtime's, such as float4, and `scalar` the type of its x.
bool isVectorOf(const ASTContext &ast, QualType vector, QualType scalar) {
  const RecordDecl *record = vector->getAsRecordDecl();
  return record && !record->field_empty() && ir::Type::named(record->getName()) &&
         ast.hasSameUnqualifiedType(record->field_begin()->getType(), scalar);
}

bool convertsInC(const ASTContext &ast, QualType from, QualType to) {
  if (const auto *enumeration = to->getAs<EnumType>())
    return from->isIntegralOrUnscopedEnumerationType() && !enumeration->getDecl()->isScoped() &&
           enumeration->getDecl()->hasNameForLinkage();
  if (!to->isPointerType() || !(from->isPointerType() || from->isArrayType()))
    return false;
  const QualType source =
      from->isArrayType() ? ast.getAsArrayType(from)->getElementType() : from->getPointeeType();
  const QualType target = to->getPointeeType();
  if (differInSign(ast, source, target) || isVectorOf(ast, source, target) ||
      isVectorOf(ast, target, source))
    return true;
  if (!from->isPointerType())
    return false;
  // C++ gives strchr and its kin a const result for a const argument.
  return source->isVoidType() ||
         (source->isCharType() &&
          source.getCanonicalType().getUnqualifiedType() == target.getCanonicalType());
}

class CastInserter {
public:
  CastInserter(const Program &program, TokenEdits &edits) : program(program), edits(edits) {}

  void castForError(const ClangError &error);
  void castArguments(const Stmt *stmt);

private:
  void insertCast(SourceRange value, QualType from, QualType to);

  const Program &program;
  TokenEdits &edits;
};

void CastInserter::insertCast(SourceRange value, QualType from, QualType to) {
  const auto first = program.text.originOf(value.getBegin());
  const auto last = program.text.originOf(value.getEnd());
  if (!first || !last || !convertsInC(program.ast, from, to))
    return;
  const std::string type = to.getUnqualifiedType().getAsString(program.ast.getPrintingPolicy());
  edits[first->token].before += "(" + type + ")(";
  edits[last->token].after.insert(0, ")");
}

void CastInserter::castForError(const ClangError &error) {
  if (error.types.size() >= 2 &&
      (error.id == clang::diag::err_init_conversion_failed ||
       error.id == clang::diag::err_typecheck_convert_incompatible_pointer_sign ||
       error.id == clang::diag::err_typecheck_convert_incompatible))
    insertCast(error.range, QualType::getFromOpaquePtr(error.types[1]),
               QualType::getFromOpaquePtr(error.types[0]));
}

/// Clang keeps a call that matches no function as its callee and arguments.
void CastInserter::castArguments(const Stmt *stmt) {
  if (!stmt)
    return;
  for (const Stmt *child : stmt->children())
    castArguments(child);
  const auto *call = dyn_cast<RecoveryExpr>(stmt);
  const ArrayRef<const Expr *> parts = call ? call->subExpressions() : std::nullopt;
  const auto *callee = parts.empty() ? nullptr : dyn_cast<OverloadExpr>(parts[0]);
  if (!callee || callee->getNumDecls() != 1)
    return;
  if (const auto *function = dyn_cast<FunctionDecl>(callee->decls_begin()->getUnderlyingDecl()))
    for (auto [parameter, argument] : llvm::zip(function->parameters(), parts.drop_front()))
      if (!program.ast.hasSameUnqualifiedType(argument->getType(), parameter->getType()))
        insertCast(argument->getSourceRange(), argument->getType(), parameter->getType());
}

} // namespace

void insertCasts(const Program &program, ArrayRef<ClangError> errors, TokenEdits &edits) {
  if (errors.empty())
    return;
  CastInserter inserter(program, edits);
  for (const ClangError &error : errors)
    inserter.castForError(error);
  for (const FunctionDecl *function : program.functions)
    inserter.castArguments(function->getBody());
}

} // namespace brookc::frontend
