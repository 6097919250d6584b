#include "IR/Builder.h"
#include "IR/Places.h"
#include "Transforms/Passes.h"

#include <set>

namespace brookc::transforms {
namespace {

using namespace ir;

/// The backward slice of a kernel's barriers: the statements that decide which of them an instance
/// reaches. It is insensitive to flow and to the caller.
class BarrierSlice {
public:
  explicit BarrierSlice(const std::vector<Function *> &functions) {
    for (std::size_t before = -1; before != size();) {
      before = size();
      for (const Function *function : functions) {
        current = function;
        visit(function->body, nullptr, nullptr);
      }
    }
  }

  bool contains(const Stmt &stmt) const { return statements.contains(&stmt); }

private:
  std::size_t size() const { return statements.size() + variables.size() + results.size(); }

  /// Adds the variables that the value of `expr` comes from.
  void require(const Expr &expr) {
    if (expr.op == Op::Call) {
      results.insert(expr.callee);
      return;
    }
    if (expr.op == Op::Variable)
      variables.insert(expr.variable);
    for (const Expr &operand : expr.operands)
      require(operand);
  }

  /// Whether the slice needs the effects of `expr`.
  bool visit(const Expr &expr) {
    bool isNeeded = expr.op == Op::Barrier;
    for (const Expr &operand : expr.operands)
      isNeeded |= visit(operand);
    if (expr.op == Op::Call)
      return visitCall(expr) || isNeeded;
    if (expr.op == Op::Assign && !isPublic(expr[0]) && variables.contains(rootOf(expr[0]))) {
      require(expr);
      return true;
    }
    if (expr.op == Op::When && isNeeded)
      require(expr[0]);
    return isNeeded;
  }

  bool visitCall(const Expr &call) {
    for (std::size_t index = 0; index < call.operands.size(); ++index) {
      const Variable *parameter = call.callee->parameters[index];
      if (parameter->isByReference() && variables.contains(rootOf(call[index])))
        variables.insert(parameter);
      if (variables.contains(parameter))
        require(call[index]);
    }
    return contains(call.callee->body);
  }

  /// `loop` and `breakable` are the targets of `continue` and `break`.
  bool visit(const Stmt &stmt, const Stmt *loop, const Stmt *breakable) {
    bool isNeeded = stmt.value && visit(*stmt.value);
    isNeeded |= stmt.step && visit(*stmt.step);
    for (const Stmt &inner : stmt.body)
      isNeeded |= visit(inner, isLoop(stmt) ? &stmt : loop,
                        isLoop(stmt) || stmt.kind == StmtKind::Switch ? &stmt : breakable);

    const bool isValueNeeded = (stmt.variable && variables.contains(stmt.variable)) ||
                               (stmt.kind == StmtKind::Return && results.contains(current)) ||
                               (isNeeded && !stmt.body.empty());
    if (isValueNeeded && stmt.value)
      require(*stmt.value);
    const Stmt *target = stmt.kind == StmtKind::Return     ? &current->body
                         : stmt.kind == StmtKind::Break    ? breakable
                         : stmt.kind == StmtKind::Continue ? loop
                                                           : nullptr;
    if (isNeeded || isValueNeeded || statements.contains(target))
      statements.insert(&stmt);
    return contains(stmt);
  }

  const Function *current = nullptr;
  std::set<const Stmt *> statements;
  std::set<const Variable *> variables;
  std::set<const Function *> results;
};

class Predicator {
public:
  Predicator(Function &function, const BarrierSlice &slice, Module &module)
      : function(function), slice(slice), module(module) {}

  void visit(Stmt &stmt, bool isGuarded) {
    // Without its own writes to shared memory, a spare instance might never leave a loop.
    const bool skipsLoop = !isGuarded && isLoop(stmt) && !slice.contains(stmt);
    isGuarded |= skipsLoop;
    for (std::optional<Expr> *root : {&stmt.value, &stmt.step})
      if (*root)
        forEachNode(**root, [&](Expr &expr) { visit(expr, isGuarded); });
    for (Stmt &inner : stmt.body)
      visit(inner, isGuarded);
    if (skipsLoop) {
      Stmt guard = makeIf(isActive(), {});
      guard.body[0].body.push_back(std::move(stmt));
      stmt = std::move(guard);
    } else if (stmt.mayDiverge) {
      followFirstInstance(stmt);
    }
  }

private:
  static bool isPredicated(const Function &function) {
    return !function.parameters.empty() && function.parameters.back()->role == Role::Active;
  }

  /// A spare instance has no say in a test that leads to a barrier: it takes the first instance's.
  void followFirstInstance(Stmt &stmt) {
    Expr &value = stmt.value.value();
    Expr effects = value.op == Op::Comma ? std::move(value) : makeExpr(Op::Comma, {}, value);
    const Expr test = std::move(effects.operands.back());
    effects.operands.pop_back();

    const Expr own = makeReference(module.addVariable({generated("test"), test.type}));
    const Type word = test.type == Scalar::Bool ? Scalar::Int : test.type;
    const Expr first = makeReference(module.addVariable({generated("first"), word, Role::Shared}));
    const Expr isFirst = makeComponent(Expr{Op::InstanceInGroup, {Scalar::Int, 4}}, 0) == 0;
    effects.operands.insert(effects.operands.end(),
                            {makeAssign(own, test), Expr{Op::Barrier},
                             makeExpr(Op::When, {}, isFirst, makeAssign(first, cast(word, own))),
                             Expr{Op::Barrier},
                             makeAssign(own, select(isActive(), own, cast(test.type, first)))});

    std::vector statements{makeDeclare(*own.variable), makeDeclare(*first.variable)};
    if (isLoop(stmt)) {
      effects.type = test.type;
      effects.operands.push_back(own);
      value = std::move(effects);
    } else {
      statements.push_back(makeEvaluate(std::move(effects)));
      value = own;
    }
    statements.push_back(std::move(stmt));
    stmt = makeBlock(std::move(statements));
  }

  Expr isActive() {
    if (!isPredicated(function))
      function.parameters.push_back(&module.addVariable({"active", Scalar::Bool, Role::Active}));
    return makeReference(*function.parameters.back());
  }

  void visit(Expr &expr, bool isGuarded) {
    const bool isVisible =
        expr.op == Op::Printf || expr.op == Op::Fault || (isStore(expr.op) && isPublic(expr[0]));
    if (expr.op == Op::Call && isPredicated(*expr.callee))
      expr.operands.push_back(isActive());
    else if (isVisible && !isGuarded)
      expr = makeGuarded(isActive(), std::move(expr));
  }

  Function &function;
  const BarrierSlice &slice;
  Module &module;
};

} // namespace

void predicateSpares(Function &kernel, const PassContext &context) {
  if (!kernel.groupSize)
    return;
  const std::vector<Function *> functions = reachableFrom(kernel);
  const BarrierSlice slice(functions);
  for (Function *function : functions)
    Predicator(*function, slice, context.module).visit(function->body, /*isGuarded=*/false);
}

} // namespace brookc::transforms
