#include "Frontend/Program.h"

#include "Frontend/SourceText.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace brookc::frontend {
namespace {

bool isInNamespace(const Decl &decl, StringRef name) {
  for (const DeclContext *scope = decl.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope); space && !space->isInline())
      return space->getName() == name;
  return false;
}

/// Adds the kernels that `callee` may be. Returns false if it may be something else.
bool collectCallees(const Program &program, const Expr *callee,
                    SmallVectorImpl<ir::Function *> &callees) {
  callee = callee->IgnoreParenImpCasts();
  if (const auto *choice = dyn_cast<ConditionalOperator>(callee))
    return collectCallees(program, choice->getTrueExpr(), callees) &&
           collectCallees(program, choice->getFalseExpr(), callees);
  const auto *reference = dyn_cast<DeclRefExpr>(callee);
  ir::Function *kernel = reference ? program.kernelOf(reference->getDecl()) : nullptr;
  if (kernel)
    callees.push_back(kernel);
  return kernel != nullptr;
}

} // namespace

StreamKind streamKindOf(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  if (!record || !record->getIdentifier() || !isInNamespace(*record, "brook"))
    return StreamKind::None;
  return llvm::StringSwitch<StreamKind>(record->getName())
      .Case("stream", StreamKind::Untyped)
      .Case("Stream", StreamKind::Typed)
      .Case("iter", StreamKind::Iterator)
      .Default(StreamKind::None);
}

QualType elementTypeOf(QualType type) {
  if (streamKindOf(type) != StreamKind::Typed)
    return {};
  const auto *instance =
      dyn_cast<ClassTemplateSpecializationDecl>(type.getNonReferenceType()->getAsCXXRecordDecl());
  return instance ? instance->getTemplateArgs()[0].getAsType() : QualType();
}

SmallVector<const Expr *, 4> declaredExtents(const VarDecl &variable) {
  // The call to shape() leads the arguments of the constructor, or of iterate() within them.
  const Expr *init =
      streamKindOf(variable.getType()) == StreamKind::None ? nullptr : variable.getInit();
  while (init) {
    init = init->IgnoreImplicit();
    if (const auto *construct = dyn_cast<CXXConstructExpr>(init)) {
      init = construct->getNumArgs() ? construct->getArg(0) : nullptr;
      continue;
    }
    if (const auto *list = dyn_cast<InitListExpr>(init)) {
      init = list->getNumInits() ? list->getInit(0) : nullptr;
      continue;
    }
    const auto *call = dyn_cast<CallExpr>(init);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (!callee || !callee->getIdentifier() || !isInNamespace(*callee, "abi"))
      break;
    if (callee->getName() == "shape")
      return {call->getArgs(), call->getArgs() + call->getNumArgs()};
    init = callee->getName() == "iterate" ? call->getArg(0) : nullptr;
  }
  return {};
}

ir::Function *Program::kernelOf(const Decl *decl) const {
  return decl ? kernelObjects.lookup(decl->getCanonicalDecl()) : nullptr;
}

std::optional<KernelCall> Program::asKernelCall(const Stmt *stmt) const {
  const auto *call = dyn_cast_or_null<CXXOperatorCallExpr>(stmt);
  if (!call || call->getOperator() != OO_Call)
    return std::nullopt;
  const CXXRecordDecl *object = call->getArg(0)->getType()->getAsCXXRecordDecl();
  if (!object || !object->getIdentifier() || object->getName() != "__brook_kernel")
    return std::nullopt;
  KernelCall result{call};
  if (!collectCallees(*this, call->getArg(0), result.callees))
    result.callees.clear();
  result.arguments.assign(call->getArgs() + 1, call->getArgs() + call->getNumArgs());
  return result;
}

std::optional<SourceLocation> Program::before(const Stmt &stmt) const {
  const std::optional<SourceText::Origin> origin = text.originOf(stmt.getBeginLoc());
  if (!origin || !origin->isFirst || text.expansionOf(origin->token).first != origin->token)
    return std::nullopt;
  const SourceText::Extent extent = text.extentOf(origin->token);
  return text.sources.getComposedLoc(extent.file, extent.begin);
}

std::optional<SourceLocation> Program::after(const Stmt &stmt) const {
  const std::optional<SourceText::Origin> origin = text.originOf(stmt.getEndLoc());
  if (!origin || !origin->isLast)
    return std::nullopt;
  unsigned last = origin->token;
  if (text.tokens[last].text != ";" && last + 1 < text.tokens.size() &&
      text.tokens[last + 1].text == ";")
    ++last;
  if (!llvm::is_contained({";", "}"}, text.tokens[last].text) ||
      text.expansionOf(last).second != last + 1)
    return std::nullopt;
  const SourceText::Extent extent = text.extentOf(last);
  return text.sources.getComposedLoc(extent.file, extent.end);
}

} // namespace brookc::frontend
