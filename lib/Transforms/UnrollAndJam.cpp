// Unroll and jam. Each statement that differs among the elements of a tile runs in a loop over
// them, inside the control flow that they have in common. Once those loops are unrolled, the
// device compiler sees the loads that neighbours share, and makes each of them once.

#include "Transforms/Passes.h"
#include "Transforms/Uniformity.h"

namespace brookc::transforms {
namespace {

using namespace ir;

class Jammer {
public:
  Jammer(const Uniformity &uniformity, unsigned lanes, Module &module)
      : uniformity(uniformity), lanes(lanes), module(module) {}

  void jam(Function &function) {
    for (Variable *parameter : function.parameters)
      if (uniformity.varies(parameter))
        widened.insert(parameter);
    jamBlock(function.body);
    for (Variable *variable : widened) {
      variable->type = arrayOf(variable->type);
      variable->isConst = false;
      if (contains(function.parameters, variable))
        variable->role = Role::Array;
    }
  }

private:
  Type arrayOf(const Type &type) const {
    Type array = type.plain();
    array.extents.insert(array.extents.begin(), lanes);
    return array;
  }

  Stmt forEachLane(Stmt stmt) {
    Variable &counter = module.addVariable({generated("lane"), Scalar::Int});
    const Expr lane = makeReference(counter);
    forEachExpr(stmt, [&](Expr &expr) {
      if (expr.op != Op::Variable || !widened.contains(expr.variable))
        return;
      Expr array = expr;
      array.type = arrayOf(expr.type);
      expr = makeExpr(Op::Index, expr.type, array, makeExpr(Op::InRange, Scalar::Int, lane));
    });
    Expr next = makeExpr(Op::Add, Scalar::Int, lane, makeInteger(1));
    next.cannotOverflow = true;
    Stmt loop{.kind = StmtKind::Loop,
              .value = makeExpr(Op::Less, Scalar::Bool, lane, makeInteger(lanes)),
              .step = makeAssign(lane, std::move(next)),
              .body = {makeBlock({std::move(stmt)})},
              .unroll = Unroll::Whole};
    return makeBlock({makeDeclare(counter), std::move(loop)});
  }

  void jamBlock(Stmt &block) {
    std::vector<Stmt> jammed;
    for (Stmt &stmt : block.body) {
      if (stmt.kind == StmtKind::Block) {
        jamBlock(stmt);
      } else if (uniformity.isUniform(stmt)) {
        for (Stmt &inner : stmt.body)
          jamBlock(inner);
      } else if (stmt.kind == StmtKind::Declare && uniformity.varies(stmt.variable)) {
        widened.insert(stmt.variable);
        jammed.push_back(makeDeclare(*stmt.variable));
        if (!stmt.value)
          continue;
        stmt = forEachLane(makeEvaluate(makeAssign(makeReference(*stmt.variable), *stmt.value)));
      } else if (uniformity.varies(stmt)) {
        stmt = forEachLane(std::move(stmt));
      }
      jammed.push_back(std::move(stmt));
    }
    block.body = std::move(jammed);
  }

  const Uniformity &uniformity;
  unsigned lanes;
  Module &module;
  std::unordered_set<Variable *> widened;
};

} // namespace

void unrollAndJam(Function &function, const PassContext &context) {
  const Uniformity uniformity(function);
  Jammer(uniformity, context.lanes, context.module).jam(function);
}

} // namespace brookc::transforms
