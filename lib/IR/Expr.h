// Typed kernel expressions. An Expr owns its operands, so copying one clones the tree.
//
// The checker makes every conversion explicit: operands of arithmetic have the node's own type,
// which has 32 bits or more, and are evaluated left to right.
#pragma once

#include "IR/Builtins.h"
#include "IR/Type.h"
#include "Support/Location.h"

namespace brookc::ir {

struct Function;
struct Variable;

enum class Op {
#define OP(enumerator, name, spelling, kind, attribute) enumerator,
#include "IR/Ops.def"
};

enum class OpKind {
  Leaf,
  Part,
  Value,
  Arithmetic,
  Bitwise,
  Ordering,
  Equality,
  Logical,
  Effect,
  Atomic,
  Marker
};

enum class OpAttribute { None, Type, Variable, VariableAxis, Axis, Fault };

struct OpInfo {
  Op op;
  std::string_view name;
  std::string_view spelling; ///< In C. Empty unless it is a unary or binary operator.
  OpKind kind;
  OpAttribute attribute;
};

std::span<const OpInfo> allOps();
inline const OpInfo &infoOf(Op op) { return allOps()[static_cast<int>(op)]; }
inline std::string_view spellingOf(Op op) { return infoOf(op).spelling; }
inline OpKind kindOf(Op op) { return infoOf(op).kind; }
inline bool isComparison(Op op) {
  return isOneOf(kindOf(op), {OpKind::Ordering, OpKind::Equality});
}
inline bool isShift(Op op) { return op == Op::ShiftLeft || op == Op::ShiftRight; }
inline bool isAtomic(Op op) { return kindOf(op) == OpKind::Atomic; }
/// Whether it writes to its first operand.
inline bool isStore(Op op) { return op == Op::Assign || isAtomic(op); }
/// Whether it makes a number from numbers of its own type.
inline bool isNumericOperator(Op op) {
  return isOneOf(kindOf(op), {OpKind::Arithmetic, OpKind::Bitwise});
}

enum class FaultKind { Assert, OutOfRange, ZeroDivisor, NotANumber };
constexpr FaultKind allFaults[] = {FaultKind::Assert, FaultKind::OutOfRange, FaultKind::ZeroDivisor,
                                   FaultKind::NotANumber};

struct Expr {
  Op op = Op::Zero;
  Type type;
  std::vector<Expr> operands;
  Location location = 0;

  std::int64_t integer = 0; ///< Sign- or zero-extended as its type demands.
  double real = 0;
  unsigned field = 0;
  unsigned axis = 0; ///< x is 0.
  FaultKind fault = FaultKind::Assert;
  std::vector<unsigned char> components;
  Variable *variable = nullptr;
  Function *callee = nullptr;
  const Builtin *builtin = nullptr;
  std::string text;
  bool yieldsOld = false;
  bool cannotOverflow = false; ///< Integer arithmetic that stays in range, and divides by no 0.

  Expr &operator[](std::size_t index) { return operands[index]; }
  const Expr &operator[](std::size_t index) const { return operands[index]; }
};

template <class... Operands> Expr makeExpr(Op op, const Type &type, Operands &&...operands) {
  Expr expr{op, type};
  (expr.operands.push_back(std::forward<Operands>(operands)), ...);
  if (!expr.operands.empty())
    expr.location = expr[0].location;
  return expr;
}

/// Wraps `value` to the range of `scalar`.
Expr makeInteger(std::int64_t value, Scalar scalar = Scalar::Int);
/// Rounds `value` to the precision of `scalar`.
Expr makeReal(double value, Scalar scalar = Scalar::Float);
Expr makeReference(Variable &variable, Location location = 0);
Expr makeAssign(Expr target, Expr value);
Expr makeMember(Expr record, unsigned field);
/// One component of a vector, or a scalar itself.
Expr makeComponent(Expr value, unsigned component);
/// Returns `value` itself if it already has the type.
Expr makeConvert(Expr value, const Type &type);
Expr makeBuiltin(std::string_view name, std::vector<Expr> operands);

/// Whether two trees are the same but for their locations.
bool areEqual(const Expr &left, const Expr &right);

/// Whether it is a literal, or one converted, which every schedule lets a compiler see.
inline bool isWrittenAsLiteral(const Expr &expr) {
  return (expr.op == Op::Convert ? expr[0] : expr).op == Op::Literal;
}

/// The variable that a place is part of, or null if `expr` is not a place.
Variable *rootOf(const Expr &expr);

/// Calls `visit` on `expr` and everything in it, operands first. It may replace the node.
template <class ExprT, class Visit> void forEachNode(ExprT &expr, Visit &&visit) {
  for (auto &operand : expr.operands)
    forEachNode(operand, visit);
  visit(expr);
}

} // namespace brookc::ir
