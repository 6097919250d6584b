#include "IR/Places.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

Expr makeNot(Expr condition) { return makeExpr(Op::Not, Scalar::Bool, std::move(condition)); }

/// Whether any component of `value` is not zero.
Expr makeAny(const Expr &value) {
  return makeConvert(value.type.isVector() ? makeBuiltin("any", {value}) : value, Scalar::Bool);
}

Expr faultIf(Expr condition, FaultKind kind, Location location, std::string text = {},
             std::vector<Expr> values = {}) {
  Expr fault{.op = Op::Fault, .operands = std::move(values), .location = location, .fault = kind};
  fault.text = std::move(text);
  return makeExpr(Op::When, {}, std::move(condition), std::move(fault));
}

std::string describeAccess(const Expr &index) {
  const Variable *root = rootOf(index);
  std::string kind = index[0].type.isArray() ? "array" : "vector";
  if (isStreamView(index[0]))
    kind = root->role == Role::Gather ? "gather" : "scatter";
  return root ? kind + " '" + root->name + "'" : kind;
}

class Checker {
public:
  explicit Checker(const PassContext &context) : module(context.module), options(context.options) {}

  void visit(Expr &expr) {
    const bool divides = expr.op == Op::Divide || expr.op == Op::Remainder;
    if (expr.op == Op::Assert)
      expr = faultIf(makeNot(expr[0]), FaultKind::Assert, expr.location, expr.text);
    else if (options.checked && expr.op == Op::Index)
      checkSubscripts(expr);
    else if (options.checked && divides && expr.type.isInteger())
      checkDivisor(expr);
  }

private:
  /// Leaves a temporary in the place of `value`, and gives the assignment that sets it.
  Expr capture(Expr &value) {
    const Expr temporary = module.addTemporary(value.type);
    return makeAssign(temporary, std::exchange(value, temporary));
  }

  void checkSubscripts(Expr &index) {
    for (unsigned operand = 1; operand < index.operands.size(); ++operand) {
      Expr &subscript = index[operand];
      const Expr extent = extentOf(index, operand);
      Expr evaluation = capture(subscript);
      Expr check = faultIf(makeNot(makeRangeTest(subscript, extent)), FaultKind::OutOfRange,
                           index.location, describeAccess(index), {subscript, extent});
      subscript =
          makeExpr(Op::Comma, Scalar::Int, std::move(evaluation), std::move(check), subscript);
    }
  }

  void checkDivisor(Expr &division) {
    Expr &divisor = division[1];
    Expr evaluation = capture(divisor);
    const Type result = divisor.type.isVector() ? divisor.type : Scalar::Bool;
    Expr isZero = makeExpr(Op::Equal, result, divisor, Expr{Op::Zero, divisor.type});
    Expr check = faultIf(makeAny(isZero), FaultKind::ZeroDivisor, division.location);
    divisor = makeExpr(Op::Comma, division.type, std::move(evaluation), std::move(check), divisor);
  }

  Module &module;
  const Options &options;
};

} // namespace

void insertChecks(Function &function, const PassContext &context) {
  Checker checker(context);
  forEachExpr(function.body, [&](Expr &expr) { checker.visit(expr); });
}

} // namespace brookc::transforms
