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
  Expr fault{Op::Fault, {}, std::move(values), location, static_cast<int>(kind)};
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
    const bool computes = (expr.op >= Op::Add && expr.op <= Op::Remainder) || expr.builtin;
    if (expr.op == Op::Assert)
      expr = faultIf(makeNot(expr[0]), FaultKind::Assert, expr.location, expr.text);
    else if (options.checked && expr.op == Op::Index)
      checkSubscripts(expr);
    else if (options.checked && divides && expr.type.isInteger())
      checkDivisor(expr);
    else if (options.checkNaN && computes && expr.type.isReal())
      checkResult(expr);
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

  /// Reports a NaN where it is made, and not where it is only passed on.
  void checkResult(Expr &operation) {
    const std::string name =
        (operation.builtin ? operation.builtin->name.ltrim('_') : spellingOf(operation.op)).str();
    const auto isNaN = [](const Expr &value) { return makeBuiltin("isnan", {value}); };
    Expr sequence{Op::Comma, operation.type, {}, operation.location};
    std::vector<Expr> operands;
    for (Expr &operand : operation.operands) {
      sequence.operands.push_back(capture(operand));
      operands.push_back(operand);
    }
    sequence.operands.push_back(capture(operation));

    Expr isNew = isNaN(operation);
    for (const Expr &operand : operands) {
      Expr wasNaN =
          operand.type == operation.type ? isNaN(operand) : makeBuiltin("any", {isNaN(operand)});
      isNew = makeExpr(Op::Subtract, operation.type, std::move(isNew), std::move(wasNaN));
    }
    isNew = makeBuiltin("max", {std::move(isNew), Expr{Op::Zero, operation.type}});
    sequence.operands.push_back(
        faultIf(makeAny(isNew), FaultKind::NotANumber, sequence.location, "'" + name + "'"));
    sequence.operands.push_back(operation);
    operation = std::move(sequence);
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
