// Walks a function's statements for the places where code can be added, and for what stands
// between one kernel call and the next.
#include "Analysis/FlowBuilder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace brookc::analysis {
namespace {

/// The statements that a statement controls, and the parts that it evaluates itself, in order.
struct Parts {
  SmallVector<const Stmt *, 2> bodies, heads;
};

Parts partsOf(const Stmt &stmt) {
  if (const auto *branch = dyn_cast<IfStmt>(&stmt))
    return {{branch->getThen(), branch->getElse()},
            {branch->getInit(), branch->getConditionVariableDeclStmt(), branch->getCond()}};
  if (const auto *choice = dyn_cast<SwitchStmt>(&stmt))
    return {{choice->getBody()},
            {choice->getInit(), choice->getConditionVariableDeclStmt(), choice->getCond()}};
  if (const auto *loop = dyn_cast<ForStmt>(&stmt))
    return {{loop->getBody()}, {loop->getInit(), loop->getConditionVariableDeclStmt()}};
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&stmt))
    return {{loop->getBody()}, {loop->getInit(), loop->getRangeStmt(), loop->getLoopVarStmt()}};
  if (const auto *loop = dyn_cast<WhileStmt>(&stmt))
    return {{loop->getBody()}, {loop->getConditionVariableDeclStmt()}};
  if (const auto *loop = dyn_cast<DoStmt>(&stmt))
    return {{loop->getBody()}, {}};
  if (const auto *attempt = dyn_cast<CXXTryStmt>(&stmt))
    return {SmallVector<const Stmt *, 2>(attempt->children()), {}};
  if (const auto *handler = dyn_cast<CXXCatchStmt>(&stmt))
    return {{handler->getHandlerBlock()}, {}};
  return {{}, {isa<Expr, DeclStmt, ReturnStmt>(stmt) ? &stmt : nullptr}};
}

bool anyNode(const Stmt &stmt, llvm::function_ref<bool(const Stmt &)> test) {
  return test(stmt) || llvm::any_of(stmt.children(), [&](const Stmt *child) {
           return child && anyNode(*child, test);
         });
}

class PointWalk {
public:
  explicit PointWalk(Draft &draft)
      : draft(draft), flow(draft.flow), program(draft.builder.program),
        names(draft.function.param_begin(), draft.function.param_end()) {}

  void visit(const Stmt &stmt, bool isInBraces, bool acceptsCode = true) {
    if (isa<SwitchCase, LabelStmt>(stmt)) {
      separation = "a label comes between them";
      return visit(isa<LabelStmt>(stmt) ? *cast<LabelStmt>(stmt).getSubStmt()
                                        : *cast<SwitchCase>(stmt).getSubStmt(),
                   isInBraces);
    }
    if (const auto *attributed = dyn_cast<AttributedStmt>(&stmt))
      return visit(*attributed->getSubStmt(), isInBraces, false);

    const Parts parts = partsOf(stmt);
    const auto point = acceptsCode ? addPoint(stmt, parts, isInBraces) : std::nullopt;
    const std::size_t outerNames = names.size();
    for (const Stmt *head : parts.heads)
      if (const auto *declarations = dyn_cast_or_null<DeclStmt>(head))
        for (const Decl *decl : declarations->decls())
          declare(*decl);
    if (parts.bodies.empty() && !isa<CompoundStmt>(stmt))
      return visitSimple(stmt, point);

    const char *const boundary = "they are in different blocks";
    // A loop that has nothing to do with streams must not pay for a call in each round.
    const bool isHostLoop =
        isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(stmt) &&
        !anyNode(stmt, [&](const Stmt &node) { return draft.events.contains(&node); });
    for (const Stmt *body : parts.bodies) {
      separation = boundary;
      if (body && !isHostLoop)
        visit(*body, false);
    }
    separation = boundary;
    if (const auto *block = dyn_cast<CompoundStmt>(&stmt))
      for (const Stmt *inner : block->body())
        visit(*inner, true);
    separation = boundary;
    names.truncate(outerNames);
  }

private:
  void declare(const Decl &decl) {
    if (const auto *named = dyn_cast<NamedDecl>(&decl))
      names.push_back(named);
    if (const auto *enumeration = dyn_cast<EnumDecl>(&decl))
      llvm::append_range(names, enumeration->enumerators());
    if (const auto *decomposition = dyn_cast<DecompositionDecl>(&decl))
      llvm::append_range(names, decomposition->bindings());
  }

  /// The locals and parameters that code at `location` can name.
  std::vector<StreamId> nameableAt(SourceLocation location) const {
    std::vector<StreamId> streams;
    llvm::DenseSet<const IdentifierInfo *> taken;
    for (const NamedDecl *decl : llvm::reverse(names)) {
      const auto stream = draft.variables.find(dyn_cast<VarDecl>(decl));
      if (taken.insert(decl->getIdentifier()).second && stream != draft.variables.end() &&
          flow.streams[stream->second].home != Stream::Elsewhere &&
          draft.variability.accompanies(decl->getLocation(), location))
        streams.push_back(stream->second);
    }
    std::reverse(streams.begin(), streams.end());
    return streams;
  }

  std::optional<unsigned> addPoint(const Stmt &stmt, const Parts &parts, bool isInBraces) {
    const auto head = llvm::find_if(parts.heads, [](const Stmt *part) { return part; });
    const auto *counted = dyn_cast<ForStmt>(&stmt);
    const bool repeatsHead = isa<WhileStmt, DoStmt>(stmt) || (counted && !counted->getInit());
    const SourceLocation start = stmt.getBeginLoc();
    if ((head == parts.heads.end() && !repeatsHead) || draft.variability.followsPragma(start) ||
        (!isInBraces && (!isa<Expr>(stmt) || start.isMacroID())))
      return std::nullopt;
    // The scope ends here in any case.
    if (isa<ReturnStmt>(stmt) &&
        !anyNode(stmt, [](const Stmt &node) { return isa<CallExpr>(node); }))
      return std::nullopt;
    const auto location = program.before(stmt);
    if (!location)
      return std::nullopt;

    const unsigned point = flow.points.size();
    flow.points.push_back({location->getRawEncoding(), !isInBraces, nameableAt(start)});
    if (repeatsHead)
      draft.pointOfLoop[&stmt] = point;
    else
      assignNodes(**head, point);
    return point;
  }

  void assignNodes(const Stmt &node, unsigned point) {
    draft.pointOfNode[&node] = point;
    for (const Stmt *child : node.children())
      if (child)
        assignNodes(*child, point);
  }

  bool touchesContents(const void *node) const {
    const auto events = draft.events.find(node);
    return events != draft.events.end() &&
           llvm::any_of(events->second, [](const Event &event) { return event.isOnStream(); });
  }

  /// Whether nobody could tell that the calls before a node are held back until after it.
  bool isUnobservant(const Stmt &node) const {
    if (touchesContents(&node) || !isa<Expr, DeclStmt, NullStmt>(node) ||
        isa<StmtExpr, CXXThrowExpr>(node))
      return false;
    const FunctionDecl *callee = nullptr;
    if (const auto *construct = dyn_cast<CXXConstructExpr>(&node))
      callee = construct->getConstructor();
    else if (const auto *call = dyn_cast<CallExpr>(&node))
      callee = call->getDirectCallee();
    else
      return true;
    if (!callee)
      return false;
    const bool makesStream =
        isRuntimeFunction(*callee) &&
        (isa<CXXConstructorDecl>(callee) || callee->getReturnType()->isRecordType());
    return makesStream || callee->isTrivial() || callee->isConstexpr() ||
           callee->hasAttr<ConstAttr>() ||
           (callee->getBuiltinID() &&
            program.ast.BuiltinInfo.isConstWithoutErrnoAndExceptions(callee->getBuiltinID()));
  }

  void visitSimple(const Stmt &stmt, std::optional<unsigned> point) {
    const auto *expr = dyn_cast<Expr>(&stmt);
    const auto found = draft.calls.find(expr ? expr->IgnoreImplicit()->IgnoreParens() : nullptr);
    if (found == draft.calls.end()) {
      if (separation.empty() &&
          (!draft.builder.effects.isInert(stmt) ||
           anyNode(stmt, [&](const Stmt &node) { return !isUnobservant(node); })))
        separation =
            "the statement on line " +
            std::to_string(program.diagnostics.lineOf(stmt.getBeginLoc().getRawEncoding()).line) +
            " comes between them";
      return;
    }
    if (separation.empty() && draft.variability.hasDirectiveBetween(previousCall, stmt.getEndLoc()))
      separation = "a preprocessor directive comes between them";
    if (separation.empty() &&
        draft.variability.mayExpandDifferently({previousCall, stmt.getBeginLoc()}))
      separation = "a macro that the C++ compiler may expand differently comes between them";
    previousCall = stmt.getBeginLoc();

    Call &call = flow.calls[found->second];
    call.separation = std::exchange(separation, {});
    call.point = point;
    call.nextPoint = flow.points.size();
    const auto isInert = [&](auto pair) {
      const auto [argument, parameter] = pair;
      return draft.builder.effects.isInertArgument(*argument, *parameter) &&
             !anyNode(*argument, [&](const Stmt &node) { return touchesContents(&node); });
    };
    const frontend::KernelCall written = *program.asKernelCall(found->first);
    if (!llvm::all_of(llvm::zip(written.arguments, call.kernel->parameters), isInert) ||
        !draft.builder.effects.isInert(*written.expr->getArg(0)))
      call.obstacle = "has an argument that may itself use streams, or throw";
    else if (draft.variability.mayExpandDifferently(stmt.getSourceRange()))
      call.obstacle = "has a macro that the C++ compiler may expand differently";
    else
      call.obstacle.clear();
  }

  Draft &draft;
  Flow &flow;
  const frontend::Program &program;
  SmallVector<const NamedDecl *> names; ///< Those in scope, outermost first.
  std::string separation;               ///< From the last call, so far.
  SourceLocation previousCall;
};

} // namespace

void collectPoints(Draft &draft) { PointWalk(draft).visit(*draft.function.getBody(), false); }

} // namespace brookc::analysis
