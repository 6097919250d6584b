#include "IR/Builtins.h"

#include "IR/Builder.h"

#include <limits>

namespace brookc::ir {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class... Operands> Expr call(std::string_view name, const Operands &...operands) {
  return builtin(name, {operands...});
}

Expr dot(const Expr &a, const Expr &b) {
  Expr sum = part(a, 0) * part(b, 0);
  for (unsigned i = 1; i < a.type.width; ++i)
    sum = call("__multiply_add", part(a, i), part(b, i), sum);
  return sum;
}

Expr cross(const Expr &a, const Expr &b) {
  Expr product{Op::Construct, a.type};
  for (const auto &[i, j] : {std::pair(1, 2), {2, 0}, {0, 1}})
    product.operands.push_back(part(a, i) * part(b, j) - part(a, j) * part(b, i));
  return product;
}

Expr testComponents(Op join, const Expr &a) {
  Expr test = part(a, 0) != 0;
  for (unsigned i = 1; i < a.type.width; ++i)
    test = makeBinary(join, test, part(a, i) != 0);
  return test;
}

Expr isNaN(const Expr &a) {
  return a.type.isReal() ? makeBinary(Op::NotEqual, a, a) : truth(false);
}

/// The second operand of C's ldexp is an int.
Expr scaleByPowerOfTwo(const Expr &a, const Expr &exponent) {
  return makeBuiltin("__ldexp", {a, cast(Scalar::Int, call("clamp", exponent, -4096, 4096))});
}

} // namespace

std::span<const Builtin> builtins() {
  static constexpr Builtin table[] = {
#define LIBRARY_AS(name, arity, shape, libraryName, accuracy)                                      \
  {#name, arity, Builtin::Real, Builtin::shape, #libraryName, Builtin::accuracy},
#define LIBRARY(name, arity, accuracy) LIBRARY_AS(name, arity, PerComponent, name, accuracy)
#define BUILTIN(name, arity, domain, shape, ...)                                                   \
  {#name,                                                                                          \
   arity,                                                                                          \
   Builtin::domain,                                                                                \
   Builtin::shape,                                                                                 \
   {},                                                                                             \
   Builtin::Instruction,                                                                           \
   [](const Expr &a, [[maybe_unused]] const Expr &b, [[maybe_unused]] const Expr &c) -> Expr {     \
     return __VA_ARGS__;                                                                           \
   }},
#include "IR/Builtins.def"
  };
  return table;
}

const Builtin *findBuiltin(std::string_view name) {
  const auto found = std::ranges::find(builtins(), name, &Builtin::name);
  return found == builtins().end() ? nullptr : &*found;
}

Expr expandBuiltin(const Builtin &builtin, std::span<const Expr> operands, bool contract) {
  const Type &type = operands[0].type;
  if (builtin.name == "__multiply_add" && contract && type.isReal())
    return makeBuiltin("__fmuladd", {operands.begin(), operands.end()});
  Expr value = builtin.define(operands[0], operands[operands.size() > 1], operands.back());
  // A kernel's integers wrap.
  forEachNode(value, [](Expr &node) { node.cannotOverflow = false; });
  return cast(builtin.shape == Builtin::ToScalar ? type.component() : type, std::move(value));
}

} // namespace brookc::ir
