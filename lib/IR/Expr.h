// Typed kernel expressions. An Expr owns its operands, so copying one clones the tree.
//
// The checker makes every conversion explicit: operands of arithmetic have the node's own type,
// which has 32 bits or more, and are evaluated left to right.
#pragma once

#include "IR/Builtins.h"
#include "IR/Type.h"
#include "Support/Diagnostics.h"

namespace brookc::ir {

struct Function;
struct Variable;

enum class Op {
  // Leaves.
  Literal,         ///< A scalar: `integer`, or `real` already rounded to its type.
  Zero,            ///< All zeros, of any type.
  Variable,        ///< Reads `variable`, or names it as a place.
  Instance,        ///< int4.
  InstanceInGroup, ///< int4.
  IndexOf,         ///< float4: the position in the stream parameter `variable`.
  OldValue,        ///< What the target of the nearest enclosing Assign holds: the `a` of `a += b`.

  // Parts of a value. Each is a place if its base is.
  Member,  ///< Field number `integer` of a struct.
  Swizzle, ///< The `components` of a vector. A scalar base is splatted with Convert instead.
  /// (base, subscripts...). A vector takes one subscript. An array takes up to one scalar for each
  /// axis, slowest first, or one vector, x first, as wide as its rank. Subscripts keep their type.
  Index,

  // Values.
  Construct, ///< A vector from scalars and vectors of its scalar type, whose widths add up.
  Aggregate, ///< A struct or array from its leading members or rows; the rest are zero.
  Convert,   ///< Between any numeric types: splats, drops the tail or pads with 0. To Bool is != 0.
  Negate,
  Complement,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  // Two operands of one type. Scalars give Bool; vectors give 1 or 0 in their own type.
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  // On Bool these short-circuit; on vectors of the node's type they work per component.
  Not,
  And,
  Or,
  /// (condition, then, else). A Bool condition evaluates one arm. Otherwise it is a vector of any
  /// scalar type, as wide as the arms, and both are evaluated.
  Select,
  CallBuiltin,

  // Effects.
  /// (target, value), both of the node's type. Yields the new value, or the old if `yieldsOld`.
  Assign,
  Comma, ///< Evaluates any number of operands and yields the last.
  /// Calls `callee`. The operand for an Output, Reduce or array parameter is a place of its type.
  Call,
  /// Prints the operands by the C format in `text`, which has one conversion for each component
  /// and no %s. The operands are made of scalars of 32 bits or more.
  Printf,
  Assert,  ///< (Bool); `text` is the condition as written.
  Push,    ///< Appends the value of the vout parameter `variable` to its stream.
  Barrier, ///< syncGroup().

  // Only lowering makes these.
  Extent,  ///< The extent of the stream array `variable` along axis `integer`, x first.
  InRange, ///< (subscript): known to need no clamp.
  When,    ///< (Bool, effects...): evaluates the effects if the condition holds.
  Fault,   ///< Reports the FaultKind `integer`, with `text` and the operands.
};

enum class FaultKind { Assert, OutOfRange, ZeroDivisor, NotANumber };

struct Expr {
  Op op = Op::Zero;
  Type type;
  std::vector<Expr> operands;
  Location location = 0;

  std::int64_t integer = 0; ///< Sign- or zero-extended as its type demands.
  double real = 0;
  llvm::SmallVector<unsigned char, 4> components;
  Variable *variable = nullptr;
  Function *callee = nullptr;
  const Builtin *builtin = nullptr;
  std::string text;
  bool yieldsOld = false;
  bool cannotOverflow = false; ///< Signed arithmetic that is known to stay in range.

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
/// One component of a vector, or a scalar itself.
Expr makeComponent(Expr value, unsigned component);
/// Returns `value` itself if it already has the type.
Expr makeConvert(Expr value, const Type &type);
Expr makeBuiltin(llvm::StringRef name, std::vector<Expr> operands);

/// The C spelling of a unary or binary operator, and empty for any other Op.
llvm::StringRef spellingOf(Op op);
inline bool isComparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }

/// Whether two trees are the same but for their locations.
bool areEqual(const Expr &left, const Expr &right);

/// The variable that a place is part of, or null if `expr` is not a place.
Variable *rootOf(const Expr &expr);

/// Calls `visit` on `expr` and everything in it, operands first. It may replace the node.
template <class ExprT, class Visit> void forEachNode(ExprT &expr, Visit &&visit) {
  for (auto &operand : expr.operands)
    forEachNode(operand, visit);
  visit(expr);
}

} // namespace brookc::ir
