// ptxas folds `rsqrt` and its kin to other last bits than the hardware gives. What it knows depends
// on unrolling and on fusion, and results must not. So an operand goes through an idle instruction
// first, unless it comes from memory: that instruction would slow the loops that matter most.

#include "IR/Effects.h"
#include "Support/Ranges.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

#include <utility>

namespace brookc::transforms {
namespace {

using namespace ir;

bool isOwnCounter(const Expr &expr) {
  const Variable *counter = (expr.op == Op::InRange ? expr[0] : expr).variable;
  return counter && isGenerated(counter->name);
}

/// Unroll-and-jam makes an array of each variable, and such a loop round each statement.
bool runsOverLanes(const Stmt &stmt) {
  return stmt.unroll == Unroll::Whole && stmt.step && stmt.step->op == Op::Assign &&
         isOwnCounter((*stmt.step)[0]) && !jumps(stmt.body[0], StmtKind::Break) &&
         !jumps(stmt.body[0], StmtKind::Continue);
}

/// The variable that `expr` gives a new value to, in whole or for each lane.
const Variable *assignedBy(const Expr &expr) {
  if (expr.op != Op::Assign)
    return nullptr;
  const Expr &place = expr[0];
  const bool isLane = place.op == Op::Index && place[0].type.isArray() && isOwnCounter(place[1]);
  return (isLane ? place[0] : place).variable;
}

/// A forward analysis of the variables whose every component no compiler can know.
class Unknowns {
public:
  explicit Unknowns(VariableSet parameters) : unknown(std::move(parameters)) {}

  void visit(Stmt &stmt) {
    if (runsOverLanes(stmt)) {
      visit(stmt.body[0]);
      return visit(stmt.body[0]); // With what one round leaves to the next.
    }
    if (isLoop(stmt) || stmt.kind == StmtKind::Switch)
      return visitWithJumps(stmt);
    if (stmt.value)
      visit(*stmt.value);
    if (stmt.kind == StmtKind::Declare)
      set(stmt.variable, stmt.value && isUnknown(*stmt.value));
    if (stmt.kind == StmtKind::Case)
      unknown = throughout;
    if (stmt.kind != StmtKind::If) {
      for (Stmt &inner : stmt.body)
        visit(inner);
      return;
    }
    VariableSet other = unknown;
    for (Stmt &arm : stmt.body) {
      visit(arm);
      std::swap(unknown, other);
    }
    std::erase_if(unknown, [&](const Variable *variable) { return !other.contains(variable); });
  }

private:
  /// Whatever it writes may be known wherever a jump lands.
  void visitWithJumps(Stmt &stmt) {
    for (const Variable *written : writesIn(stmt))
      unknown.erase(written);
    VariableSet outer = std::exchange(throughout, unknown);
    for (std::optional<Expr> *root : {&stmt.value, &stmt.step}) {
      if (*root)
        visit(**root);
      unknown = throughout;
    }
    for (Stmt &inner : stmt.body)
      visit(inner);
    unknown = std::exchange(throughout, std::move(outer));
  }

  void visit(Expr &root) {
    const Variable *assigned = assignedBy(root);
    VariableSet written;
    collectWrites(assigned ? root[1] : root, written);
    for (const Variable *variable : written)
      unknown.erase(variable);
    forEachNode(root, [&](Expr &call) {
      if (call.op == Op::CallBuiltin && call.builtin->accuracy == Builtin::Approximate)
        for (Expr &operand : call.operands)
          if (const Type type = operand.type; !isWrittenAsLiteral(operand) && !isUnknown(operand))
            operand = makeExpr(Op::Opaque, type, std::move(operand));
    });
    if (assigned)
      set(assigned, isUnknown(root[1]));
  }

  void set(const Variable *variable, bool isNowUnknown) {
    if (isNowUnknown)
      unknown.insert(variable);
    else
      unknown.erase(variable);
  }

  bool isUnknown(const Expr &expr) const {
    const auto test = [&](const Expr &operand) { return isUnknown(operand); };
    if (expr.op == Op::Variable)
      return unknown.contains(expr.variable) || expr.variable->isStreamArray() ||
             expr.variable->home != Role::Local;
    if (kindOf(expr.op) == OpKind::Part || expr.op == Op::Convert)
      return isUnknown(expr[0]);
    if (expr.op == Op::Select)
      return isUnknown(expr[1]) && isUnknown(expr[2]);
    if (expr.op == Op::Construct)
      return std::ranges::all_of(expr.operands, test);
    const bool mixes = expr.op == Op::CallBuiltin || kindOf(expr.op) == OpKind::Arithmetic;
    return expr.op == Op::Opaque ||
           (mixes && expr.type.isReal() && std::ranges::any_of(expr.operands, test));
  }

  VariableSet unknown;
  VariableSet throughout; ///< The innermost loop or switch.
};

} // namespace

void hideConstants(std::span<Function *> roots, const PassContext &context) {
  if (!context.options.avoidPtxasFlaws)
    return;
  for (Function *function : reachableFrom(roots)) {
    VariableSet streamed;
    for (const Variable *parameter : function->parameters)
      if (parameter->role == Role::Input && contains(roots, function))
        streamed.insert(parameter);
    Unknowns(std::move(streamed)).visit(function->body);
  }
}

} // namespace brookc::transforms
