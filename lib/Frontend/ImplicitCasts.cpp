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

/// The type of x, if `vector` is one of the runtime's, such as float4.
std::optional<QualType> componentOf(QualType vector) {
  const RecordDecl *record = vector->getAsRecordDecl();
  if (!record || record->field_empty() || !ir::Type::named(record->getName()))
    return std::nullopt;
  return record->field_begin()->getType();
}

bool isVectorOf(const ASTContext &ast, QualType vector, QualType scalar) {
  const std::optional<QualType> component = componentOf(vector);
  return component && ast.hasSameUnqualifiedType(*component, scalar);
}

/// Clang keeps a call that matches no function as its callee and arguments.
const OverloadExpr *calleeOfFailedCall(const Stmt *stmt) {
  const auto *call = dyn_cast_or_null<RecoveryExpr>(stmt);
  return call && !call->subExpressions().empty()
             ? dyn_cast<OverloadExpr>(call->subExpressions().front())
             : nullptr;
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
  if (differInSign(ast, source, target))
    return true;
  if (isVectorOf(ast, source, target) || isVectorOf(ast, target, source))
    return target.isAtLeastAsQualifiedAs(source);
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
  void castAroundCalls(const Stmt *stmt);

private:
  void castArguments(const RecoveryExpr &call, const OverloadExpr &callee);
  void castUnknownResult(const Expr *value, QualType to);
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
       error.id == clang::diag::err_typecheck_convert_incompatible_pointer ||
       error.id == clang::diag::err_typecheck_convert_incompatible_pointer_sign ||
       error.id == clang::diag::err_typecheck_convert_incompatible))
    insertCast(error.range, QualType::getFromOpaquePtr(error.types[1]),
               QualType::getFromOpaquePtr(error.types[0]));
}

void CastInserter::castArguments(const RecoveryExpr &call, const OverloadExpr &callee) {
  if (callee.getNumDecls() != 1)
    return;
  if (const auto *function = dyn_cast<FunctionDecl>(callee.decls_begin()->getUnderlyingDecl()))
    for (auto [parameter, argument] :
         llvm::zip(function->parameters(), call.subExpressions().drop_front()))
      if (!program.ast.hasSameUnqualifiedType(argument->getType(), parameter->getType()))
        insertCast(argument->getSourceRange(), argument->getType(), parameter->getType());
}

/// Old build rules give brcc no include path, so an allocator's result may be unknown. If it goes
/// to a pointer to vectors it may point to their components, and the cast is harmless if it does
/// not.
void CastInserter::castUnknownResult(const Expr *value, QualType to) {
  const OverloadExpr *callee = calleeOfFailedCall(value);
  if (!callee || callee->getNumDecls() != 0 || !to->isPointerType())
    return;
  if (const std::optional<QualType> component = componentOf(to->getPointeeType()))
    insertCast(value->getSourceRange(), program.ast.getPointerType(*component), to);
}

void CastInserter::castAroundCalls(const Stmt *stmt) {
  if (!stmt)
    return;
  for (const Stmt *child : stmt->children())
    castAroundCalls(child);
  if (const OverloadExpr *callee = calleeOfFailedCall(stmt))
    castArguments(*cast<RecoveryExpr>(stmt), *callee);
  else if (const auto *assignment = dyn_cast<BinaryOperator>(stmt);
           assignment && assignment->getOpcode() == BO_Assign)
    castUnknownResult(assignment->getRHS(), assignment->getLHS()->getType());
  else if (const auto *declarations = dyn_cast<DeclStmt>(stmt))
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        castUnknownResult(variable->getInit(), variable->getType());
}

} // namespace

void insertCasts(const Program &program, ArrayRef<ClangError> errors, TokenEdits &edits) {
  if (errors.empty())
    return;
  CastInserter inserter(program, edits);
  for (const ClangError &error : errors)
    inserter.castForError(error);
  for (const FunctionDecl *function : program.functions)
    inserter.castAroundCalls(function->getBody());
}

} // namespace brookc::frontend
