#include "Kernel/Results.h"

#include "IR/Effects.h"
#include "Kernel/Interpreter.h"
#include "Kernel/Reporter.h"
#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace brookc::kernel {
namespace {

using namespace ir;

void checkOutputs(const Function &function, Reporter reporter) {
  // A kernel that scatters or prints may have an output only to give the launch its shape.
  bool mayGiveShape = function.has(Role::Scatter) || containsOp(function, Op::Printf) ||
                      containsOp(function, Op::Assert);
  for (const Variable *parameter : function.parameters) {
    if (parameter->role == Role::Output && std::exchange(mayGiveShape, false))
      continue;
    if (isOneOf(parameter->role, {Role::Output, Role::Reduce}) && !mayWrite(function, *parameter))
      reporter.report(parameter->location, diag::warn_output_unassigned, parameter->name,
                      function.name);
  }
}

/// What the body makes of an accumulator and an input. Its constants are 2, which is no identity.
std::optional<Scalars> combine(const Function &reduction, const std::optional<Scalars> &left,
                               const std::optional<Scalars> &right) {
  std::vector<Scalars> arguments;
  std::size_t result = 0;
  for (const Variable *parameter : reduction.parameters) {
    if (parameter->role == Role::Reduce)
      result = arguments.size();
    const std::optional<Scalars> argument = parameter->role == Role::Reduce  ? left
                                            : parameter->role == Role::Input ? right
                                            : parameter->role == Role::Constant
                                                ? filledWith(parameter->type, 2)
                                                : std::nullopt;
    if (!argument)
      return std::nullopt;
    arguments.push_back(*argument);
  }
  return interpret(reduction, arguments) ? std::optional(arguments[result]) : std::nullopt;
}

/// By more than rounding explains. Nothing differs from a NaN or an infinity.
bool differ(const Constant &a, const Constant &b) {
  return a.integer != b.integer ||
         std::fabs(a.real - b.real) > 1e-4 * std::max({std::fabs(a.real), std::fabs(b.real), 1.0});
}

std::string spell(const Constant &value) {
  return value.isReal() ? format("{:g}", value.real) : std::to_string(value.integer);
}

/// Looks for a counterexample. The parts of a vector or a struct may be flags, or in order, so they
/// get only zeros or only ones.
void checkAssociativity(const Function &reduction, Reporter reporter) {
  const Type type = reduction.find(Role::Reduce)->type.plain();
  std::vector<std::array<int, 3>> triples{{1, 1, 1}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1},
                                          {1, 0, 0}, {1, 0, 1}, {1, 1, 0}, {0, 0, 0}};
  if (type.isScalar() && type.size() > 1)
    triples.push_back({1000, 1000, 1000});
  if (type.isScalar() && (type.isReal() || type.isSigned()))
    triples.insert(triples.end(), {{-1, -1, -1}, {0, -1, 0}});

  for (const auto [i, j, k] : triples) {
    const auto a = filledWith(type, i), b = filledWith(type, j), c = filledWith(type, k);
    const auto fromLeft = combine(reduction, combine(reduction, a, b), c);
    const auto fromRight = combine(reduction, a, combine(reduction, b, c));
    if (!fromLeft || !fromRight)
      return;
    for (const auto [left, right] : llvm::zip(*fromLeft, *fromRight))
      if (differ(left, right))
        return reporter.report(reduction.location, diag::warn_not_associative, reduction.name,
                               format("({}, {}), {}", i, j, k), spell(left),
                               format("{}, ({}, {})", i, j, k), spell(right));
  }
}

} // namespace

void checkResults(const Module &module, llvm::ArrayRef<const Function *> operators,
                  Diagnostics &diagnostics) {
  const Reporter reporter(diagnostics);
  for (const Function &function : module.functions) {
    if (!function.isDefined)
      continue;
    checkOutputs(function, reporter);
    if (function.isReduction && !llvm::is_contained(operators, &function))
      checkAssociativity(function, reporter);
  }
}

} // namespace brookc::kernel
