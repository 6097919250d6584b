// Tells where the addresses of a function's streams go, for -Wstream-dangling.
#include "Analysis/FlowBuilder.h"
#include "Analysis/ShapeReader.h"

using namespace clang;

namespace brookc::analysis {
namespace {

bool pointsToStream(QualType type) {
  return type->isPointerType() &&
         frontend::streamKindOf(type->getPointeeType()) != frontend::StreamKind::None;
}

const VarDecl *variableOf(const Expr &expr) {
  const auto *use = dyn_cast<DeclRefExpr>(&expr);
  return use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
}

/// Whether a place is certainly still there when the function has returned.
bool outlivesFunction(const Expr &written, bool isBehindPointer = false) {
  const Expr &place = *written.IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(&place))
    return outlivesFunction(*member->getBase(), isBehindPointer || member->isArrow());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&place))
    return outlivesFunction(
        *element->getBase(),
        isBehindPointer || element->getBase()->IgnoreParenImpCasts()->getType()->isPointerType());
  if (const auto *unary = dyn_cast<UnaryOperator>(&place))
    return unary->getOpcode() == UO_Deref && outlivesFunction(*unary->getSubExpr(), true);
  const VarDecl *variable = variableOf(place);
  if (!variable)
    return isa<CXXThisExpr>(place);
  return !variable->hasLocalStorage() ||
         (isa<ParmVarDecl>(variable) &&
          (isBehindPointer || variable->getType()->isReferenceType()));
}

class PointerUseWalk {
public:
  explicit PointerUseWalk(Draft &draft) : draft(draft), ast(draft.builder.program.ast) {}

  void visit(const Stmt *stmt) {
    if (!stmt || isa<LambdaExpr>(stmt))
      return;
    for (const Stmt *child : stmt->children())
      visit(child);
    if (const auto *declarations = dyn_cast<DeclStmt>(stmt)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && pointsToStream(variable->getType()))
          assign(variable, pointerOf(*variable), variable->getInit());
    } else if (const auto *exit = dyn_cast<ReturnStmt>(stmt)) {
      visitReturn(*exit);
    } else if (const auto *place = dyn_cast<Expr>(stmt);
               isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator>(stmt) &&
               place->isLValue() && pointsToStream(place->getType())) {
      visitPointer(*place);
    }
  }

private:
  unsigned pointerOf(const std::string &key, Pointer pointer) {
    const auto [entry, isNew] = pointers.try_emplace(key, draft.flow.pointers.size());
    pointer.outlivesFunction &= !draft.function.isMain();
    if (isNew)
      draft.flow.pointers.push_back(std::move(pointer));
    return entry->second;
  }

  unsigned pointerOf(const VarDecl &variable) {
    return pointerOf(std::to_string(variable.getLocation().getRawEncoding()),
                     {"'" + variable.getNameAsString() + "'",
                      !variable.hasLocalStorage() ||
                          (isa<ParmVarDecl>(variable) && variable.getType()->isReferenceType())});
  }

  unsigned pointerOf(const Expr &place) {
    if (const VarDecl *variable = variableOf(place))
      return pointerOf(*variable);
    const std::string text = "'" + textOf(place, ast) + "'";
    return pointerOf(text, {text, outlivesFunction(place)});
  }

  void emit(const void *node, Event::Kind kind, unsigned pointer, const Expr *where,
            unsigned other = 0) {
    draft.events[node].push_back(
        {kind, pointer, where ? where->getBeginLoc().getRawEncoding() : 0, other});
  }

  /// `value` is a pointer to a stream, or the stream itself where a reference is bound.
  void addTargets(const void *node, unsigned pointer, const Expr &written, const Expr &whole) {
    const Expr &value = *written.IgnoreParenCasts();
    const VarDecl *variable = variableOf(value);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&value)) {
      addTargets(node, pointer, *choice->getTrueExpr(), whole);
      addTargets(node, pointer, *choice->getFalseExpr(), whole);
    } else if (value.isLValue() && pointsToStream(value.getType())) {
      emit(node, Event::PointLike, pointer, &whole, pointerOf(value));
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&value)) {
      addTargets(node, pointer, *unary->getSubExpr(), whole);
    } else if (variable && variable->getType()->isReferenceType()) {
      if (variable->isLocalVarDecl() && variable->hasInit() &&
          variable->getInit()->getEndLoc() < value.getBeginLoc())
        addTargets(node, pointer, *variable->getInit(), whole);
    } else if (const auto stream = draft.variables.find(variable);
               stream != draft.variables.end()) {
      emit(node, Event::PointTo, pointer, &whole, stream->second);
    }
  }

  void assign(const void *node, unsigned pointer, const Expr *value) {
    emit(node, Event::PointAway, pointer, value);
    if (value)
      addTargets(node, pointer, *value, *value);
  }

  void visitReturn(const ReturnStmt &exit) {
    const QualType type = draft.function.getReturnType();
    if (exit.getRetValue() && (type->isReferenceType() || type->isPointerType()) &&
        frontend::streamKindOf(type->getPointeeType()) != frontend::StreamKind::None)
      assign(&exit,
             pointerOf(
                 "return",
                 {type->isPointerType() ? "the returned pointer" : "the returned reference", true}),
             exit.getRetValue());
  }

  void visitPointer(const Expr &place) {
    const Stmt *parent = draft.parents.getParentIgnoreParens(&place);
    const auto *load = dyn_cast_or_null<ImplicitCastExpr>(parent);
    if (const auto *binary = dyn_cast_or_null<BinaryOperator>(parent);
        binary && binary->getOpcode() == BO_Assign)
      return assign(binary, pointerOf(place), binary->getRHS());
    if (!load || load->getCastKind() != CK_LValueToRValue)
      return assign(&place, pointerOf(place), nullptr);
    // Testing or copying a stale pointer does no harm yet.
    const Stmt *user =
        draft.parents.getParentIgnoreParenImpCasts(const_cast<ImplicitCastExpr *>(load));
    const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
    if (unary ? unary->getOpcode() == UO_Deref
              : isa_and_nonnull<MemberExpr, ArraySubscriptExpr, CallExpr>(user))
      emit(load, Event::UsePointer, pointerOf(place), &place);
  }

  Draft &draft;
  const ASTContext &ast;
  llvm::StringMap<unsigned> pointers;
};

} // namespace

void collectPointerUses(Draft &draft) { PointerUseWalk(draft).visit(draft.function.getBody()); }

} // namespace brookc::analysis
