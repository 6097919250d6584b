// The built-in functions of kernels. Builtins.def has one row for each, which gives the checker
// its signature and every back end its definition.
#pragma once

#include <span>
#include <string_view>

namespace brookc::ir {

struct Expr;

/// Every operand of a built-in has one type, T.
struct Builtin {
  enum Domain {
    Real,  ///< T is made of float or double; integer arguments are converted.
    Number ///< T is made of any scalar of 32 bits or more.
  };
  enum Shape {
    PerComponent, ///< Gives T.
    ToInt,        ///< As PerComponent, and the checker converts the result to int.
    ToLong,       ///< As PerComponent, and the checker converts the result to long.
    ToScalar,     ///< Takes whole vectors and gives one component of T.
    Whole,        ///< Takes whole vectors and gives T.
    Whole3,       ///< As Whole, and T has three components.
  };
  /// What a function of the C library is like.
  enum Accuracy {
    Instruction, ///< Exact, and as cheap as a sum.
    Exact,       ///< Every implementation gives the same bits.
    Approximate, ///< A compiler that folds it may get other bits than the device would.
  };

  std::string_view name;
  unsigned arity;
  Domain domain;
  Shape shape;
  std::string_view libraryName; ///< The C function that it is, or empty if it has a definition.
  Accuracy accuracy = Instruction;
  Expr (*define)(const Expr &a, const Expr &b, const Expr &c) = nullptr;

  bool takesWholeVectors() const { return shape == ToScalar || shape == Whole || shape == Whole3; }
};

std::span<const Builtin> builtins();

/// Null if there is none of that name.
const Builtin *findBuiltin(std::string_view name);

/// What a built-in that is not the library's computes from `operands`, which may be repeated. They
/// are scalars unless it takes whole vectors. With `contract`, its multiply-adds are fused.
Expr expandBuiltin(const Builtin &builtin, std::span<const Expr> operands, bool contract);

} // namespace brookc::ir
