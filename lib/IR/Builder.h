// Writes IR in the notation of C: operators on expressions, and a Builder for statements.
//
// The operators convert as C does, and fold integer constants. Their signed arithmetic is marked as
// unable to overflow, which the writer must see to.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// An expression, or a C++ number, which takes the type of the operand that it meets.
struct Operand {
  Operand(Expr expr) : expr(std::move(expr)) {}
  Operand(double value) : expr(makeReal(value, Scalar::Double)), isUntyped(true) {}
  template <std::integral Integer>
  Operand(Integer value) : expr(makeInteger(value, Scalar::Long)), isUntyped(true) {}

  Expr expr;
  bool isUntyped = false;
};

Expr cast(const Type &type, Operand value);
Expr makeBinary(Op op, Operand left, Operand right);
Expr select(Expr condition, Operand then, Operand otherwise);
/// A call of a built-in, with its operands brought to one type.
Expr builtin(std::string_view name, std::vector<Operand> operands);
/// A component of a vector, which is found at once in one that is built from scalars.
Expr part(const Expr &vector, unsigned component);
Expr vectorOf(std::vector<Expr> scalars);
/// `array[subscript]`.
Expr at(Expr array, Operand subscript);
/// The same before subscripts are bounded, for one that needs no clamp.
Expr within(Expr array, Operand subscript);
Expr truth(bool value);
Expr threadIndex(unsigned axis = 0);
Expr groupIndex(unsigned axis = 0);
Expr sharedBarrier();
/// The value of an integer or Bool literal.
std::optional<std::int64_t> constantOf(const Expr &expr);

Expr operator-(Expr value);
Expr operator!(Expr value);

#define BROOKC_OPERATOR(spelling, op)                                                              \
  inline Expr operator spelling(Operand left, Operand right) {                                     \
    return makeBinary(Op::op, std::move(left), std::move(right));                                  \
  }
BROOKC_OPERATOR(+, Add)
BROOKC_OPERATOR(-, Subtract)
BROOKC_OPERATOR(*, Multiply)
BROOKC_OPERATOR(/, Divide)
BROOKC_OPERATOR(%, Remainder)
BROOKC_OPERATOR(&, BitAnd)
BROOKC_OPERATOR(|, BitOr)
BROOKC_OPERATOR(<<, ShiftLeft)
BROOKC_OPERATOR(>>, ShiftRight)
BROOKC_OPERATOR(<, Less)
BROOKC_OPERATOR(<=, LessEqual)
BROOKC_OPERATOR(>, Greater)
BROOKC_OPERATOR(>=, GreaterEqual)
BROOKC_OPERATOR(==, Equal)
BROOKC_OPERATOR(!=, NotEqual)
BROOKC_OPERATOR(&&, And)
BROOKC_OPERATOR(||, Or)
#undef BROOKC_OPERATOR

/// Appends statements to the body of a new function. The names that it is given are generated ones.
class Builder {
public:
  using Body = std::function<void()>;

  Builder(Module &module, std::string name, const Type &result = {});

  Module &module;
  Function &function;

  Expr parameter(Variable variable);
  Expr declare(Variable variable, std::optional<Expr> value = std::nullopt);
  /// Declares a variable that may be assigned again.
  Expr variable(std::string_view name, Expr value);
  /// Gives `value` as it is now: in a new constant, unless it is one already.
  Expr let(std::string_view name, Expr value);

  void append(Stmt stmt);
  void evaluate(Expr effect);
  void assign(const Expr &target, Operand value);
  void leave(std::optional<Expr> result = std::nullopt);
  /// Only the arm that runs is built, if the condition is a literal.
  void when(Expr condition, const Body &then, const Body &otherwise = {});
  void loop(Expr condition, const Body &body, Unroll unroll = Unroll::Freely);
  /// `for (name = first; name < end; name += step)`.
  void count(std::string_view name, Expr first, const Operand &end, const Operand &step,
             const std::function<void(const Expr &counter)> &body, Unroll unroll = Unroll::Freely);
  /// Gives what `body` builds, and does not append it.
  Stmt blockOf(const Body &body);

private:
  std::vector<Stmt> *current;
};

} // namespace brookc::ir
