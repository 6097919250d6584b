// The built-in functions of kernels. Builtins.def has one row for each, which gives the checker
// its signature and every back end its body.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace brookc::ir {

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

  llvm::StringRef name;
  unsigned arity;
  Domain domain;
  Shape shape;
  llvm::StringRef body;
};

llvm::ArrayRef<Builtin> builtins();

/// Null if there is none of that name.
const Builtin *findBuiltin(llvm::StringRef name);

} // namespace brookc::ir
