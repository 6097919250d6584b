// Brook's scalar arithmetic at translation time, for extents, case labels and bounds warnings.
#pragma once

#include "IR/Module.h"
#include "Support/Diagnostics.h"

#include "llvm/ADT/DenseMap.h"

namespace brookc::kernel {

struct Constant {
  ir::Scalar scalar = ir::Scalar::Int;
  std::int64_t integer = 0; ///< Sign- or zero-extended as its type demands.
  double real = 0;

  bool operator==(const Constant &) const = default;

  static Constant of(const ir::Expr &literal);
  ir::Expr toLiteral(Location location) const;

  bool isReal() const { return scalar >= ir::Scalar::Float; }
  bool isTrue() const { return integer != 0 || real != 0; }
  Constant convertedTo(ir::Scalar target) const;
};

/// The scalar variables whose values are known.
using KnownValues = llvm::DenseMap<const ir::Variable *, Constant>;

/// The result of the scalar operation `node` on these operands, if it is one that we compute.
std::optional<Constant> compute(const ir::Expr &node, llvm::ArrayRef<Constant> operands);

/// The value of `expr`, if it is a scalar that depends only on literals, on constants at file scope
/// and on `known`, and has no effect.
std::optional<Constant> evaluate(const ir::Expr &expr, const KnownValues &known = KnownValues());

} // namespace brookc::kernel
