#include "Analysis/HostEffects.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace brookc::analysis {
namespace {

StringRef folderOf(const Decl &decl) {
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  return llvm::sys::path::parent_path(
      sources.getFilename(sources.getExpansionLoc(decl.getLocation())));
}

bool isInSystemHeader(const Decl &decl) {
  return decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

/// Streams, vectors and their operators. Those that touch a stream flush the held calls.
bool isPartOfRuntime(const Decl &decl) {
  const StringRef folder = folderOf(decl);
  return folder.ends_with("brook/abi") || (folder.ends_with("/brook") && isInSystemHeader(decl));
}

bool cannotThrow(const FunctionDecl &function) {
  const auto *type = function.getType()->getAs<FunctionProtoType>();
  return function.hasAttr<NoThrowAttr>() ||
         (type && !isUnresolvedExceptionSpec(type->getExceptionSpecType()) && type->isNothrow());
}

/// As `sqrt`, `rand` and `atoi`, which are given nothing that they could call.
bool isPlainCFunction(const FunctionDecl &function) {
  const auto isPlain = [](const ParmVarDecl *parameter) {
    const QualType type = parameter->getType();
    return (type->isPointerType() ? type->getPointeeType() : type)->isArithmeticType();
  };
  return function.isExternC() && cannotThrow(function) && !function.isNoReturn() &&
         !function.isVariadic() && llvm::all_of(function.parameters(), isPlain);
}

/// As `v[i]`, `v.size()` and `*p` in the standard library.
bool isPlainAccessor(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || !method->getParent()->isInStdNamespace() || !cannotThrow(function))
    return false;
  if (method->getIdentifier())
    return llvm::is_contained({"size", "data", "get", "front", "back"}, method->getName());
  return llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow}, method->getOverloadedOperator());
}

bool isInertDestruction(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !type.isDestructedType() || (record && isPartOfRuntime(*record));
}

/// Its initialiser is not part of it.
bool isInertDeclaration(const Decl &decl) {
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&decl))
    return !alias->getUnderlyingType()->isVariablyModifiedType();
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (!variable)
    return isa<TagDecl, StaticAssertDecl, UsingDecl, UsingDirectiveDecl>(decl);
  return !isa<DecompositionDecl>(decl) && !variable->getType()->isVariablyModifiedType() &&
         !variable->hasAttr<CleanupAttr>() && isInertDestruction(variable->getType());
}

} // namespace

bool isRuntimeFunction(const FunctionDecl &function) {
  return folderOf(function).ends_with("brook/abi");
}

bool HostEffects::isInert(const Stmt &stmt) {
  return isInertNode(stmt) && llvm::all_of(stmt.children(), [&](const Stmt *child) {
           return !child || isInert(*child);
         });
}

bool HostEffects::isInertArgument(const Expr &argument, const ir::Variable &parameter) {
  const CXXRecordDecl *record = argument.getType()->getAsCXXRecordDecl();
  const bool mayConvert =
      record ? !isPartOfRuntime(*record) &&
                   (!record->hasDefinition() || !record->getVisibleConversionFunctions().empty())
             : parameter.type.record && parameter.role == ir::Role::Constant;
  return !mayConvert && isInert(argument);
}

bool HostEffects::isInertNode(const Stmt &node) {
  if (const auto *call = dyn_cast<CallExpr>(&node))
    return !program.asKernelCall(call) && isInertCall(call->getDirectCallee());
  if (const auto *construct = dyn_cast<CXXConstructExpr>(&node))
    return isInertCall(construct->getConstructor());
  if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&node))
    return isInertDestruction(temporary->getType());
  if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(&node))
    return isInert(*omitted->getExpr());
  if (const auto *omitted = dyn_cast<CXXDefaultInitExpr>(&node))
    return isInert(*omitted->getExpr());
  if (const auto *list = dyn_cast<InitListExpr>(&node))
    return !list->hasArrayFiller() || isInert(*list->getArrayFiller());
  if (const auto *declarations = dyn_cast<DeclStmt>(&node))
    return llvm::all_of(declarations->decls(),
                        [](const Decl *decl) { return isInertDeclaration(*decl); });
  if (const auto *conversion = dyn_cast<CastExpr>(&node))
    return !isa<CXXDynamicCastExpr>(node) && !conversion->getType()->isVariablyModifiedType();
  if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&node))
    return !size->getTypeOfArgument()->isVariablyModifiedType();
  // The first use of a thread_local runs its initialiser.
  if (const auto *use = dyn_cast<DeclRefExpr>(&node))
    return !isa<VarDecl>(use->getDecl()) ||
           cast<VarDecl>(use->getDecl())->getTLSKind() != VarDecl::TLS_Dynamic;
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, SourceLocExpr, PredefinedExpr, CXXThisExpr,
             ImplicitValueInitExpr, CXXScalarValueInitExpr, SubstNonTypeTemplateParmExpr, ParenExpr,
             FullExpr, MaterializeTemporaryExpr, UnaryOperator, BinaryOperator, ConditionalOperator,
             ArraySubscriptExpr, MemberExpr, OffsetOfExpr, NullStmt, CompoundStmt, ReturnStmt,
             IfStmt, SwitchStmt, SwitchCase, ForStmt, WhileStmt, DoStmt, BreakStmt, ContinueStmt>(
      node);
}

bool HostEffects::isInertCall(const FunctionDecl *callee) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!callee || (method && method->isVirtual()))
    return false;
  // The call operator is that of another file's kernel.
  if (isPartOfRuntime(*callee))
    return callee->getOverloadedOperator() != OO_Call;
  const unsigned builtin = callee->getBuiltinID();
  const Builtin::Context &builtins = program.ast.BuiltinInfo;
  if (callee->isTrivial() || (builtin && (builtins.isConst(builtin) ||
                                          builtins.isConstWithoutErrnoAndExceptions(builtin))))
    return true;
  if (isInSystemHeader(*callee) && (isPlainCFunction(*callee) || isPlainAccessor(*callee)))
    return true;
  const FunctionDecl *definition = nullptr;
  if (!callee->getBody(definition))
    return false;
  if (const auto [known, isNew] = definitions.try_emplace(definition, false); !isNew)
    return known->second;
  const bool result = isInertDefinition(*definition);
  return definitions[definition] = result;
}

bool HostEffects::isInertDefinition(const FunctionDecl &definition) {
  if (!isInSystemHeader(definition) && !definition.isDefaulted() &&
      (variability.isConditional(definition.getLocation()) ||
       !variability.inspect(definition).isInvariant()))
    return false;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      if (!isInert(*initializer->getInit()))
        return false;
  return isInert(*definition.getBody());
}

} // namespace brookc::analysis
