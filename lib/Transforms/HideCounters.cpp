// The flaw that replace-loop-tests avoids needs a constant bound, and a second counter with a
// constant start. Either may become one only when NVVM inlines a helper, so a taint analysis finds
// all that could. In each round such a counter goes through an idle instruction, and so is no
// induction variable to NVVM.

#include "Transforms/HideCounters.h"

#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"
#include "Transforms/Taint.h"

namespace brookc::transforms {
namespace {

using namespace ir;

// What a value, or a component of it, may fold to.
constexpr Taint::Sources constant = 1;
constexpr Taint::Sources negative = 2;

class Constants : public Taint {
public:
  Sources of(const Expr &expr) const override {
    if (expr.op == Op::Variable)
      return expr.variable->initializer ? of(*expr.variable->initializer) : heldBy(expr.variable);
    if (expr.op == Op::Call)
      return heldBy(expr.callee);
    if (expr.op == Op::Assign)
      return of(expr[0]);
    if (isOneOf(expr.op, {Op::Literal, Op::Zero}))
      return constant |
             (static_cast<std::int32_t>(expr.integer) < 0 || expr.real < 0 ? negative : 0);
    const bool needsOnlyOne = isOneOf(expr.op, {Op::Construct, Op::Select, Op::Comma});
    Sources sources = 0;
    for (const Expr &operand : expr.operands) {
      const Sources its = of(operand);
      if (!its && !needsOnlyOne)
        return 0;
      sources |= its;
    }
    return isOneOf(expr.op, {Op::Negate, Op::Subtract, Op::Complement}) ? sources | negative
                                                                        : sources;
  }
};

bool mentions(const Expr &expr, const Expr &place) {
  bool isFound = false;
  forEachNode(expr, [&](const Expr &node) { isFound |= areEqual(node, place); });
  return isFound;
}

/// What a loop does itself, outside its branches and inner loops.
class Round {
public:
  Round(const Stmt &loop, const Constants &constants) : constants(constants) { visit(loop); }

  std::vector<Variable *> secondCounters() const {
    std::vector<Variable *> found;
    for (const Expr *place : incremented) {
      // A test of one component may move to another.
      const auto isOnAnother = [&](const Expr *test) {
        return place->type.isVector() || !mentions(*test, *place);
      };
      Variable *variable = rootOf(*place);
      if (variable && canHide(*variable) && constants.of(*place) & negative &&
          std::ranges::any_of(constantTests, isOnAnother) && !contains(found, variable))
        found.push_back(variable);
    }
    return found;
  }

private:
  bool canHide(const Variable &variable) const {
    return variable.type.isNumeric() &&
           isOneOf(variable.type.scalar, {Scalar::Int, Scalar::UInt}) &&
           variable.role != Role::Shared && variable.home == Role::Local &&
           !contains(declared, &variable);
  }

  /// Whether it may add a positive constant to its target.
  bool isIncrement(const Expr &assignment) const {
    const Expr &place = assignment[0], &value = assignment[1];
    const auto movesBy = [&](unsigned side, Taint::Sources step) {
      const Expr &old = value[1 - side];
      return (old.op == Op::OldValue || areEqual(old, place)) && constants.of(value[side]) & step;
    };
    if (value.op == Op::Call)
      return mentions(value, place) && constants.of(value);
    return value.op == Op::Add ? movesBy(0, constant) || movesBy(1, constant)
                               : value.op == Op::Subtract && movesBy(1, negative);
  }

  void visit(const Expr &root, bool isExitTest) {
    forEachNode(root, [&](const Expr &expr) {
      if (expr.op == Op::Assign && isIncrement(expr))
        incremented.push_back(&expr[0]);
      if (isExitTest && kindOf(expr.op) == OpKind::Ordering && constants.of(expr))
        constantTests.push_back(&expr);
    });
  }

  void visit(const Stmt &stmt) {
    if (stmt.kind == StmtKind::Declare)
      declared.push_back(stmt.variable);
    if (stmt.value)
      visit(*stmt.value, isLoop(stmt) || jumps(stmt, StmtKind::Break));
    if (stmt.step)
      visit(*stmt.step, /*isExitTest=*/false);
    if (isLoop(stmt) || stmt.kind == StmtKind::Block)
      for (const Stmt &inner : stmt.body)
        if (!isLoop(inner))
          visit(inner);
  }

  const Constants &constants;
  std::vector<const Variable *> declared;
  std::vector<const Expr *> incremented, constantTests;
};

} // namespace

std::vector<SecondCounter> findSecondCounters(std::span<Function *const> functions) {
  Constants constants;
  constants.solve(functions);
  std::vector<SecondCounter> found;
  for (Function *function : functions)
    forEachStmt(function->body, [&](Stmt &stmt) {
      if (isLoop(stmt) && stmt.unroll != Unroll::Whole)
        for (Variable *variable : Round(stmt, constants).secondCounters())
          found.push_back({&stmt, variable});
    });
  return found;
}

void hideCounters(std::span<Function *> roots, const PassContext &context) {
  if (!context.options.avoidPtxasFlaws)
    return;
  // Inner loops come first, so none is moved before it is marked.
  for (const auto &[loop, variable] : findSecondCounters(reachableFrom(roots))) {
    const Expr counter = makeReference(*variable);
    std::vector<Stmt> &round = loop->body[0].body;
    round.insert(round.begin(),
                 makeEvaluate(makeAssign(counter, makeExpr(Op::Opaque, counter.type, counter))));
  }
}

} // namespace brookc::transforms
