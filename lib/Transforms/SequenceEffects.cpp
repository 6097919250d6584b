#include "IR/Effects.h"
#include "Transforms/EffectOrder.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;
using Steps = EffectOrder::Steps;
using Statements = std::vector<Stmt>;

Stmt toStatement(Expr step) {
  if (step.op != Op::When)
    return makeEvaluate(std::move(step));
  Statements body;
  for (Expr &guarded : dropFirst(step.operands))
    body.push_back(toStatement(std::move(guarded)));
  return makeIf(std::move(step[0]), std::move(body));
}

class Sequencer {
public:
  explicit Sequencer(Module &module) : order(module) {}

  void rewriteBlock(Stmt &block) {
    Statements rewritten;
    for (Stmt &stmt : block.body)
      rewrite(std::move(stmt), rewritten);
    block.body = std::move(rewritten);
  }

private:
  void declareTemporaries(const Expr &expr, Statements &out) {
    forEachNode(expr, [&](const Expr &node) {
      if (node.variable && node.variable->role == Role::Temporary &&
          declared.insert(node.variable).second)
        out.push_back(makeDeclare(*node.variable));
    });
  }

  void append(Steps steps, Statements &out) {
    for (Expr &step : steps) {
      Variable *target = step.op == Op::Assign ? step[0].variable : nullptr;
      const bool declares =
          target && target->role == Role::Temporary && declared.insert(target).second;
      declareTemporaries(step, out);
      out.push_back(declares ? makeDeclare(*target, std::move(step[1]))
                             : toStatement(std::move(step)));
    }
  }

  /// A loop's condition and step run in every round, so they keep their effects, in a Comma.
  std::optional<Expr> join(Steps steps, Statements &out) {
    if (steps.empty())
      return std::nullopt;
    const Type type = steps.back().type;
    Expr joined = steps.size() == 1 ? std::move(steps[0]) : Expr{Op::Comma, type, std::move(steps)};
    declareTemporaries(joined, out);
    return joined;
  }

  void rewriteLoop(Stmt &loop, Statements &out) {
    Steps condition;
    Steps step;
    if (loop.value) {
      Expr test = order.value(std::move(*loop.value), condition);
      condition.push_back(std::move(test));
    }
    if (loop.step)
      order.effects(std::move(*loop.step), step);
    loop.value = join(std::move(condition), out);
    loop.step = join(std::move(step), out);
  }

  /// Declares the variable in `declarations`, as zero, and assigns its value in `out`.
  void splitDeclaration(Stmt declaration, Statements &declarations, Statements &out) {
    Variable &variable = *declaration.variable;
    variable.isConst = false;
    declarations.push_back(makeDeclare(variable));
    if (declaration.value)
      rewrite(makeEvaluate(makeAssign(makeReference(variable), std::move(*declaration.value))),
              out);
  }

  /// C++ forbids a jump to a label past a declaration, so none stays directly inside a switch.
  void rewriteCases(Stmt &choice, Statements &out) {
    Statements cases;
    for (Stmt &stmt : choice.body) {
      Statements rewritten;
      if (stmt.kind == StmtKind::Declare)
        splitDeclaration(std::move(stmt), out, rewritten);
      else
        rewrite(std::move(stmt), rewritten);
      if (std::ranges::any_of(rewritten, [](const Stmt &inner) { return inner.variable; }))
        cases.push_back(makeBlock(std::move(rewritten)));
      else
        std::ranges::move(rewritten, std::back_inserter(cases));
    }
    choice.body = std::move(cases);
  }

  void rewrite(Stmt stmt, Statements &out) {
    if (stmt.variable && stmt.value && mentions(*stmt.value, *stmt.variable))
      return splitDeclaration(std::move(stmt), out, out);
    const std::size_t first = out.size();
    std::string comment = std::exchange(stmt.comment, {});
    Steps steps;
    if (stmt.kind == StmtKind::Loop || stmt.kind == StmtKind::DoWhile)
      rewriteLoop(stmt, out);
    else if (stmt.kind == StmtKind::Evaluate)
      order.effects(std::move(*stmt.value), steps);
    else if (stmt.kind == StmtKind::Declare && stmt.value)
      stmt.value = order.initializer(std::move(*stmt.value), steps);
    else if (stmt.value)
      stmt.value = order.value(std::move(*stmt.value), steps);
    append(std::move(steps), out);
    for (Stmt &step : dropFirst(out, first))
      forEachStmt(step, [&](Stmt &inner) { inner.location = stmt.location; });
    if (stmt.value && stmt.kind == StmtKind::Return && stmt.value->type.isVoid())
      stmt.value.reset();

    if (stmt.kind == StmtKind::Block)
      rewriteBlock(stmt);
    else if (stmt.kind == StmtKind::Switch)
      rewriteCases(stmt, out);
    else
      for (Stmt &block : stmt.body)
        rewriteBlock(block);

    if (stmt.kind != StmtKind::Evaluate)
      out.push_back(std::move(stmt));
    if (first < out.size())
      out[first].comment = std::move(comment);
  }

  EffectOrder order;
  VariableSet declared;
};

} // namespace

void sequenceEffects(Function &function, const PassContext &context) {
  Sequencer(context.module).rewriteBlock(function.body);
}

} // namespace brookc::transforms
