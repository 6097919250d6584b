// Tells what each use of a stream does to it.
#include "Analysis/FlowBuilder.h"
#include "Analysis/ShapeReader.h"
#include "IR/Effects.h"

#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace brookc::analysis {
namespace {

using frontend::StreamKind;
using frontend::streamKindOf;

bool isStream(QualType type) { return streamKindOf(type) != StreamKind::None; }

StringRef functionName(const FunctionDecl *function) {
  return function && function->getIdentifier() ? function->getName() : "";
}

const CXXMemberCallExpr *asView(const Expr &expr) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(&expr);
  const StringRef name = call ? functionName(call->getMethodDecl()) : "";
  return (name == "domain" || name == "execDomain") && isRuntimeFunction(*call->getMethodDecl())
             ? call
             : nullptr;
}

/// Whether the same text could give another stream, as `s[i++]` does. Making a view has no effect.
bool variesEachTime(const Stmt &stmt) {
  const auto *call = dyn_cast<CallExpr>(&stmt);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  const auto *binary = dyn_cast<BinaryOperator>(&stmt);
  const auto *unary = dyn_cast<UnaryOperator>(&stmt);
  const bool isPlain =
      callee && (isRuntimeFunction(*callee) || llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow},
                                                                  callee->getOverloadedOperator()));
  if ((call && !isPlain) || (binary && binary->isAssignmentOp()) ||
      (unary && unary->isIncrementDecrementOp()))
    return true;
  return llvm::any_of(stmt.children(),
                      [](const Stmt *child) { return child && variesEachTime(*child); });
}

bool isSynchronous(const Expr &flags) {
  const Expr *value = flags.IgnoreParenImpCasts();
  if (const auto *text = dyn_cast<StringLiteral>(value))
    return !text->getBytes().contains("async");
  return isa<CXXDefaultArgExpr, CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(value);
}

bool readsElements(const ir::Function &kernel, const ir::Variable &parameter) {
  return ir::containsExpr(kernel, [&](const ir::Expr &expr) {
    return expr.op == ir::Op::Variable && expr.variable == &parameter;
  });
}

/// A lambda's init-capture outlives each call, and a cleanup function sees its variable last.
bool endsWithItsScope(const VarDecl &variable) {
  return variable.hasLocalStorage() && !variable.getType()->isReferenceType() &&
         !variable.isInitCapture() && !variable.hasAttr<CleanupAttr>();
}

class StreamUseWalk {
public:
  explicit StreamUseWalk(Draft &draft)
      : draft(draft), flow(draft.flow), program(draft.builder.program), ast(program.ast),
        shapes(ast, *draft.function.getBody(), draft.parents, draft.variability.hiddenNames) {}

  void run() {
    for (const ParmVarDecl *parameter : draft.function.parameters())
      if (isStream(parameter->getType()) && parameter->getIdentifier())
        streamOf(*parameter);
    visit(draft.function.getBody());
  }

private:
  std::uint64_t elementSizeOf(QualType stream) const {
    const QualType element = frontend::elementTypeOf(stream);
    const auto size = element.isNull() ? std::nullopt : ast.getTypeSizeInCharsIfKnown(element);
    return size ? size->getQuantity() : 0;
  }

  StreamId streamOf(const VarDecl &variable) {
    if (const auto known = draft.variables.find(&variable); known != draft.variables.end())
      return known->second;
    const QualType type = variable.getType();
    Stream stream{variable.getNameAsString(), variable.getLocation().getRawEncoding()};
    stream.elementSize = elementSizeOf(type);
    stream.isConst = type.isConstQualified();
    if (variable.getDeclContext() == &draft.function && isa<ParmVarDecl>(variable))
      stream.home = Stream::Parameter;
    else if (variable.getDeclContext() == &draft.function && endsWithItsScope(variable) &&
             streamKindOf(type) != StreamKind::Iterator)
      stream.home = Stream::Local;
    else if (const auto shape =
                 variable.hasLocalStorage() ? std::nullopt : shapes.ofDeclaration(variable))
      stream.shape.extents = shape->extents;
    return draft.variables[&variable] = flow.addStream(std::move(stream));
  }

  /// Expressions with the same text count as one stream. The runtime checks that before it fuses.
  StreamId streamOf(const Expr &expr, const std::string &text) {
    const auto [entry, isNew] = unnamed.try_emplace(text);
    if (isNew) {
      entry->second = flow.addStream({text});
      flow.streams.back().elementSize = elementSizeOf(expr.getType());
    }
    return entry->second;
  }

  void addCandidates(const Expr &written, Operand &operand) {
    const Expr &expr = *ignoreCopies(&written);
    const auto *reference = dyn_cast<DeclRefExpr>(&expr);
    if (reference && isa<VarDecl>(reference->getDecl()) && isStream(expr.getType())) {
      draft.understoodNames.push_back(reference->getLocation());
      operand.streams.push_back(streamOf(*cast<VarDecl>(reference->getDecl())));
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(&expr)) {
      visit(choice->getCond());
      addCandidates(*choice->getTrueExpr(), operand);
      addCandidates(*choice->getFalseExpr(), operand);
    } else if (const CXXMemberCallExpr *view = asView(expr)) {
      addObject(*view, operand);
      for (const Expr *corner : view->arguments())
        visit(corner);
      const Shape shape = shapes.ofView(*view);
      operand.isView = true;
      operand.mayBeEmpty |= !shape.isConstant() || llvm::is_contained(shape.extents, 0);
    } else {
      visit(&expr);
      operand.streams.push_back(streamOf(expr, textOf(expr, ast)));
      operand.mayBeEmpty |= !expr.isLValue() || variesEachTime(expr);
    }
  }

  void addObject(const CXXMemberCallExpr &call, Operand &operand) {
    const Expr &object = *call.getImplicitObjectArgument();
    if (!object.getType()->isPointerType())
      return addCandidates(object, operand);
    visit(&object);
    operand.streams.push_back(streamOf(object, "*" + textOf(*object.IgnoreParenImpCasts(), ast)));
  }

  Operand operandOf(const Expr &expr, const CXXMemberCallExpr *memberCall = nullptr) {
    Operand operand{textOf(*ignoreCopies(&expr), ast), expr.getBeginLoc().getRawEncoding()};
    if (memberCall)
      addObject(*memberCall, operand);
    else
      addCandidates(expr, operand);
    operand.isCertain = operand.streams.size() == 1 && !variesEachTime(expr);
    if (const CXXMemberCallExpr *view = asView(*ignoreCopies(&expr)))
      operand.viewShape = shapes.ofView(*view);
    return operand;
  }

  /// Whether the C++ compiler sees this use whenever it sees the stream's declaration.
  bool isAlwaysCompiled(const Operand &operand, StreamId stream) const {
    return draft.variability.accompanies(
        SourceLocation::getFromRawEncoding(operand.location),
        SourceLocation::getFromRawEncoding(flow.streams[stream].location));
  }

  void emit(const void *node, Event::Kind kind, const Operand &operand,
            std::optional<unsigned> call = std::nullopt) {
    for (StreamId stream : operand.streams) {
      Event event{kind, stream, operand.location, 0, call};
      if (kind == Event::Overwrite && !(operand.isWhole() && isAlwaysCompiled(operand, stream)))
        event.kind = Event::Modify;
      if (kind == Event::Read && !operand.isCertain)
        event.kind = Event::Keep;
      draft.events[node].push_back(event);
    }
  }

  void escape(const void *node, const Operand &operand, const llvm::Twine &how, bool mayRebind) {
    for (StreamId stream : operand.streams)
      flow.streams[stream].escapeBy(how.str(), mayRebind);
    emit(node, Event::Modify, operand);
  }

  void visitUnknownUse(const DeclRefExpr &use) {
    const auto *cast =
        dyn_cast_or_null<ImplicitCastExpr>(draft.parents.getParentIgnoreParens(&use));
    const Expr &passed = cast ? static_cast<const Expr &>(*cast) : use;
    escape(&use, operandOf(use), describeEscape(use), !passed.getType().isConstQualified());
  }

  std::string describeEscape(const Stmt &use) const {
    for (const Stmt *user = &use; (user = draft.parents.getParent(user));) {
      if (const auto *unary = dyn_cast<UnaryOperator>(user);
          unary && unary->getOpcode() == UO_AddrOf)
        return "has its address taken";
      if (const auto *call = dyn_cast<CallExpr>(user); call && call->getDirectCallee())
        return "is passed to '" + call->getDirectCallee()->getNameAsString() + "'";
      if (isa<ReturnStmt>(user))
        return "is returned";
      if (isa<DeclStmt>(user))
        return "is bound to a reference or kept in an object";
    }
    return "is used in a way that brookc does not follow";
  }

  void understandNames(const Stmt &stmt) {
    if (const auto *use = dyn_cast<DeclRefExpr>(&stmt))
      draft.understoodNames.push_back(use->getLocation());
    else if (const auto *member = dyn_cast<MemberExpr>(&stmt))
      draft.understoodNames.push_back(member->getMemberLoc());
    else if (const auto *declarations = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declarations->decls())
        draft.understoodNames.push_back(decl->getLocation());
    else if (const auto *lambda = dyn_cast<LambdaExpr>(&stmt))
      for (const ParmVarDecl *parameter : lambda->getCallOperator()->parameters())
        draft.understoodNames.push_back(parameter->getLocation());
  }

  void visitLambda(const Stmt &stmt) {
    understandNames(stmt);
    const auto *use = dyn_cast<DeclRefExpr>(&stmt);
    if (const auto stream = draft.variables.find(use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr);
        stream != draft.variables.end()) {
      flow.streams[stream->second].escapeBy("is captured by a lambda", true);
      flow.streams[stream->second].hasUnseenUses = true;
    }
    for (const Stmt *child : stmt.children())
      if (child)
        visitLambda(*child);
  }

  /// Makes `target` another handle to the storage of `source`.
  void bind(const void *node, const Operand &target, const Operand &source) {
    emit(node, Event::Keep, source);
    for (StreamId stream : target.streams) {
      for (StreamId other : source.streams)
        flow.relate(other, stream);
      flow.streams[stream].isShared = true;
      flow.streams[stream].mayBeEmpty |= source.mayBeEmpty;
      emit(node, target.isWhole() && isAlwaysCompiled(target, stream) ? Event::Bind : Event::Keep,
           {"", target.location, {stream}});
    }
  }

  void rebind(const Operand &operand) {
    for (StreamId stream : operand.streams)
      flow.streams[stream].isRebound = true;
  }

  void visitVariable(const VarDecl &variable) {
    const bool isLocal =
        isStream(variable.getType()) && flow.streams[streamOf(variable)].home == Stream::Local;
    if (!isLocal || !variable.hasInit()) {
      shapes.forget();
      if (isStream(variable.getType()))
        if (const auto shape = shapes.ofDeclaration(variable))
          flow.streams[streamOf(variable)].shape.extents = shape->extents;
      return visit(variable.getInit());
    }
    const StreamId id = streamOf(variable);
    const Operand self{"", flow.streams[id].location, {id}, true};
    if (const auto shape = shapes.ofDeclaration(variable)) {
      flow.streams[id].shape = *shape;
      visit(variable.getInit());
      return emit(&variable, Event::Declare, self);
    }
    shapes.forget();
    const Operand source = operandOf(*variable.getInit());
    if (source.isView)
      flow.streams[id].shape = source.viewShape;
    bind(&variable, self, source);
  }

  void visitKernelCall(const frontend::KernelCall &written) {
    visit(written.expr->getArg(0));
    std::vector<Operand> arguments;
    for (const Expr *argument : written.arguments) {
      if (isStream(argument->getType())) {
        arguments.push_back(operandOf(*argument));
      } else {
        visit(argument);
        arguments.emplace_back();
      }
    }
    if (written.callees.size() == 1 && written.callees[0]->parameters.size() == arguments.size())
      return addCall(*written.expr, *written.callees[0], std::move(arguments));
    const auto hasVout = [](const ir::Function *kernel) {
      return ir::containsOp(*kernel, ir::Op::Push) || !kernel->isDefined;
    };
    for (const Operand &argument : arguments) {
      if (written.callees.empty() || llvm::any_of(written.callees, hasVout))
        escape(written.expr, argument, "is passed to a kernel that is chosen at run time", true);
      else
        emit(written.expr, Event::Modify, argument);
    }
  }

  void addCall(const CallExpr &expr, ir::Function &kernel, std::vector<Operand> arguments) {
    const unsigned index = draft.calls[&expr] = flow.calls.size();
    const Location location = expr.getBeginLoc().getRawEncoding();
    draft.events[&expr].push_back({Event::BeginCall, index, location});
    for (auto [parameter, argument] : llvm::zip(kernel.parameters, arguments))
      if (llvm::is_contained({ir::Role::Input, ir::Role::Gather, ir::Role::Iterator},
                             parameter->role))
        emit(&expr, readsElements(kernel, *parameter) ? Event::Read : Event::Keep, argument, index);
    for (auto [parameter, argument] : llvm::zip(kernel.parameters, arguments)) {
      if (parameter->role == ir::Role::Reduce ||
          (parameter->role == ir::Role::Output && !ir::keepsOldValue(kernel, *parameter)))
        emit(&expr, Event::Overwrite, argument, index);
      else if (llvm::is_contained({ir::Role::Output, ir::Role::Scatter, ir::Role::Vout},
                                  parameter->role))
        emit(&expr, Event::Modify, argument, index);
      if (parameter->role == ir::Role::Vout) {
        rebind(argument);
        for (StreamId stream : argument.streams)
          flow.streams[stream].mayBeEmpty = true;
      }
    }
    draft.events[&expr].push_back({Event::EndCall, index, location});
    flow.calls.push_back({&kernel, location, std::move(arguments),
                          draft.builder.mayBeNarrowed(kernel), "is part of a larger expression"});
    flow.calls.back().cannotRun = cannotRun;
  }

  void addTransfer(const Operand &stream, const Expr &address) {
    const Expr *host = address.IgnoreParenCasts();
    const auto *unary = dyn_cast<UnaryOperator>(host);
    if (unary && unary->getOpcode() == UO_AddrOf)
      host = unary->getSubExpr()->IgnoreParens();
    else if (!host->getType()->isConstantArrayType())
      return;
    const auto *variable = dyn_cast<DeclRefExpr>(host);
    if (cannotRun || !variable || variable->getDecl()->getType()->isReferenceType())
      return;
    if (const auto size = ast.getTypeSizeInCharsIfKnown(host->getType()))
      flow.transfers.push_back({stream, textOf(*host, ast), host->getBeginLoc().getRawEncoding(),
                                static_cast<std::uint64_t>(size->getQuantity())});
  }

  /// `streams` has the call's object and its stream arguments, and `others` the rest.
  void applyOperation(const CallExpr &call, StringRef name, ArrayRef<Operand> streams,
                      ArrayRef<const Expr *> others) {
    const bool uploads = name == "streamRead" || name == "read";
    if (uploads || name == "streamWrite" || name == "write") {
      addTransfer(streams[0], *others[0]);
      if (isa<CXXMemberCallExpr>(call) && !isSynchronous(*others[1]))
        for (StreamId stream : streams[0].streams)
          flow.streams[stream].escapeBy("is transferred asynchronously", false);
      emit(&call, uploads ? Event::Overwrite : Event::Read, streams[0]);
    } else if ((name == "swap" || name == "streamSwap") && streams.size() == 2) {
      for (const Operand &operand : streams) {
        emit(&call, Event::Keep, operand);
        rebind(operand);
        for (StreamId stream : operand.streams) {
          flow.relate(streams[0].streams[0], stream);
          flow.streams[stream].isShared |= operand.isView || !streams[0].isWhole();
        }
      }
    } else if (name == "assign" && streams.size() == 2) {
      emit(&call, Event::Read, streams[1]);
      emit(&call, Event::Modify, streams[0]);
    } else if (name == "streamPrint") {
      emit(&call, Event::Read, streams[0]);
    } else if (name == "finish" || name == "isSync") {
      emit(&call, Event::Keep, streams[0]);
    } else if (llvm::is_contained({"error", "errorLog", "streamSize", "getDevices"}, name)) {
      emit(&call, Event::Inspect, streams[0]);
    } else {
      for (const Operand &operand : streams) {
        if (name == "streamGatherOp" || name == "streamScatterOp")
          emit(&call, Event::Modify, operand);
        else
          escape(&call, operand,
                 "is used through '" + call.getDirectCallee()->getNameAsString() + "'", true);
      }
    }
  }

  void visitRuntimeCall(const CallExpr &call) {
    SmallVector<Operand, 2> streams;
    SmallVector<const Expr *, 2> others;
    const auto *member = dyn_cast<CXXMemberCallExpr>(&call);
    if (member && isStream(member->getObjectType()))
      streams.push_back(operandOf(*member->getImplicitObjectArgument(), member));
    else
      visit(call.getCallee());
    for (const Expr *argument : call.arguments()) {
      if (isStream(argument->getType())) {
        streams.push_back(operandOf(*argument));
      } else {
        visit(argument);
        others.push_back(argument);
      }
    }
    const auto *operation = dyn_cast<CXXOperatorCallExpr>(&call);
    if (operation && operation->getOperator() == OO_Equal && streams.size() == 2 &&
        !draft.parents.isConsumedExpr(&call)) {
      rebind(streams[0]);
      bind(&call, streams[0], streams[1]);
    } else if (!streams.empty()) {
      applyOperation(call, functionName(call.getDirectCallee()), streams, others);
    }
  }

  void visitCall(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    const bool isSwap = functionName(callee) == "swap" && callee->isInStdNamespace();
    if (callee && (isSwap || isRuntimeFunction(*callee)))
      return visitRuntimeCall(call);
    visit(call.getCallee());
    for (auto [index, argument] : llvm::enumerate(call.arguments())) {
      if (callee && !isa<CXXOperatorCallExpr>(call) && isStream(argument->getType()) &&
          draft.builder.onlyBorrows(*callee, index))
        emit(&call, Event::Modify, operandOf(*argument));
      else
        visit(argument);
    }
  }

  const Stmt *armThatCannotRun(const Stmt &stmt) const {
    const auto *branch = dyn_cast<IfStmt>(&stmt);
    const auto test =
        branch && branch->getCond() ? shapes.valueOf(*branch->getCond()) : std::nullopt;
    if (!test)
      return nullptr;
    return *test ? branch->getElse() : branch->getThen();
  }

  void visit(const Stmt *stmt) {
    if (!stmt)
      return;
    understandNames(*stmt);
    if (const auto kernelCall = program.asKernelCall(stmt))
      return visitKernelCall(*kernelCall);
    if (const auto *call = dyn_cast<CallExpr>(stmt))
      return visitCall(*call);
    if (isa<LambdaExpr>(stmt))
      return visitLambda(*stmt);
    if (const auto *use = dyn_cast<DeclRefExpr>(stmt)) {
      if (isStream(use->getType()) && isa<VarDecl>(use->getDecl()))
        visitUnknownUse(*use);
      return;
    }
    if (const auto *declarations = dyn_cast<DeclStmt>(stmt)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          visitVariable(*variable);
      return;
    }
    if (isa<CXXTryStmt>(stmt)) { // The CFG has no edges for exceptions.
      for (Stream &stream : flow.streams) {
        if (stream.home != Stream::Elsewhere)
          stream.escapeBy("is declared outside a try block", false);
        stream.hasUnseenUses = true;
      }
    }
    if (!isa<Expr>(stmt))
      shapes.forget();
    const Stmt *skippedArm = armThatCannotRun(*stmt);
    for (const Stmt *child : stmt->children()) {
      const llvm::SaveAndRestore outer(cannotRun, cannotRun || child == skippedArm);
      visit(child);
      if (!isa<Expr>(stmt) && !(isa<CompoundStmt>(stmt) && isa<DeclStmt>(child)))
        shapes.forget();
    }
  }

  Draft &draft;
  Flow &flow;
  const frontend::Program &program;
  const ASTContext &ast;
  ShapeReader shapes;
  llvm::StringMap<StreamId> unnamed;
  bool cannotRun = false; ///< Inside an arm that a constant condition rules out.
};

} // namespace

void collectStreamUses(Draft &draft) { StreamUseWalk(draft).run(); }

} // namespace brookc::analysis
