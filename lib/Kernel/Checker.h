// Brook's typing rules. The parser hands each construct's operands to the Checker, which refuses
// them or builds the typed expression, with every conversion spelled out.
#pragma once

#include "Kernel/Constant.h"
#include "Kernel/Kernel.h"
#include "Kernel/Reporter.h"

namespace brookc::kernel {

/// An expression, or a list in braces.
struct Initializer {
  Location location = 0;
  std::optional<ir::Expr> value;
  std::vector<Initializer> items;
};

/// An argument of printf: a value, or the bytes of a string literal.
struct PrintArgument {
  Location location = 0;
  std::optional<ir::Expr> value;
  std::string text;
};

/// Checks the expressions of one kernel.
class Checker : Reporter {
public:
  using Expr = ir::Expr;
  using Type = ir::Type;

  /// `realScalar` is the type of 1.0. New variables go in `storage`.
  Checker(Reporter reporter, ir::Module &storage, ir::Scalar realScalar)
      : Reporter(reporter), realScalar(realScalar), storage(storage) {}

  const ir::Scalar realScalar;
  /// The const locals that are constants.
  KnownValues constants;
  /// What the kernel must declare for the expressions that were built.
  std::vector<ir::Variable *> temporaries;

  // CheckConversions.cpp

  /// Converts implicitly, and warns if a vector changes its width.
  Expr convert(Expr value, const Type &type);
  Expr cast(Expr value, const Type &type, Location location);
  Expr condition(Expr value);
  Expr construct(const Type &type, std::vector<Expr> arguments, Location location);
  /// `what` names the operand in the error, here and below.
  Expr requireNumber(Expr value, llvm::StringRef what);
  Expr requireInteger(Expr value, llvm::StringRef what);
  std::int64_t requireConstant(const Expr &value, llvm::StringRef what, std::int64_t low,
                               std::int64_t high);
  /// Records that the kernel has a value of this type.
  void noteType(const Type &type) { hasDouble |= type.scalar == ir::Scalar::Double; }
  bool usesDouble() const { return hasDouble; }

  // CheckOperators.cpp

  /// Unary plus is Op::Add.
  Expr unary(ir::Op op, const Token &token, Expr operand);
  Expr binary(ir::Op op, const Token &token, Expr left, Expr right);
  Expr select(Expr test, Expr then, Expr otherwise, Location location);
  Expr comma(Expr left, Expr right);
  Expr assign(Expr target, Expr value);
  /// `target op= value`.
  Expr update(ir::Op op, const Token &token, Expr target, Expr value);
  /// Prepares an expression whose value is not used.
  Expr drop(Expr value);

  // CheckAccess.cpp

  Expr member(Expr base, const Token &name);
  Expr subscript(Expr base, Expr index, Location location);
  /// Completes an operand whose parts have all been named. Only a helper can take a row.
  Expr loaded(Expr value);
  void requireWritable(const Expr &place, llvm::StringRef what);

  // CheckInitializers.cpp

  /// If `type` is an array whose first extent is 0, the result has the extent that was found.
  Expr initialize(const Type &type, Initializer initializer);

  // CheckCalls.cpp

  Expr call(ir::Function &callee, std::vector<Expr> arguments, Location location);
  Expr indexOf(const Expr &stream, Location location);

  // CheckBuiltins.cpp

  static bool isBuiltin(llvm::StringRef name);
  /// Whether the argument at `index` is written to, and so may have an `&`.
  static bool isBuiltinOutput(llvm::StringRef name, std::size_t index);
  Expr callBuiltin(const Token &name, std::vector<Expr> arguments);

  // CheckPrintf.cpp

  Expr print(std::vector<PrintArgument> arguments, Location location);

private:
  class BuiltinCall;
  class FormatCheck;
  class ListReader;

  /// The type in which operands of these types are computed.
  static Type commonType(const Type &a, const Type &b);
  /// Whether `value` is a 1 or 0 that C would have made an int.
  static bool isTruth(const Expr &value);
  /// Converts without a word, and folds literals.
  Expr coerce(Expr value, const Type &type);
  Expr logical(ir::Op op, Expr left, Expr right);
  Expr swizzle(Expr base, const Token &name);
  Expr arrayArgument(Expr argument, const ir::Function &callee, std::size_t index);
  void requireArity(llvm::StringRef name, std::size_t arity, std::size_t count, Location location);

  ir::Module &storage;
  bool hasDouble = false;
};

} // namespace brookc::kernel
