#include "Kernel/Overloads.h"

#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {
namespace {

using namespace ir;

/// From the best to the worst.
enum class Rank { Exact, Promotion, Conversion, Splat, ConvertingSplat, Resize, None };

bool isSameAsParameter(const Type &a, const Type &b) {
  return a.element().plain() == b.element().plain() && a.extents.size() == b.extents.size();
}

Rank rankOf(const Type &argument, const Variable &parameter) {
  const Type &type = parameter.type;
  if (isSameAsParameter(argument, type))
    return Rank::Exact;
  if (parameter.isByReference() || !argument.isNumeric() || !type.isNumeric())
    return Rank::None;
  if (argument.width != type.width)
    return argument.isVector()              ? Rank::Resize
           : argument.scalar == type.scalar ? Rank::Splat
                                            : Rank::ConvertingSplat;
  const bool promotes = argument.scalar == Scalar::Float
                            ? type.scalar == Scalar::Double
                            : argument.scalar < Scalar::Int && type.scalar == Scalar::Int;
  return promotes ? Rank::Promotion : Rank::Conversion;
}

} // namespace

bool haveSameParameterTypes(const Function &a, const Function &b) {
  return std::ranges::equal(a.parameters, b.parameters, isSameAsParameter, &Variable::type,
                            &Variable::type);
}

Function *resolveOverload(llvm::ArrayRef<Function *> candidates, llvm::ArrayRef<Expr> arguments,
                          bool keepsWidths, Location location, Reporter reporter) {
  if (candidates.size() == 1)
    return candidates.front();
  const Rank worst = keepsWidths ? Rank::Conversion : Rank::Resize;
  std::vector<std::pair<Function *, std::vector<Rank>>> viable;
  for (Function *candidate : candidates) {
    std::vector<Rank> ranks;
    for (auto [argument, parameter] : llvm::zip(arguments, candidate->parameters))
      ranks.push_back(rankOf(argument.type, *parameter));
    if (arguments.size() == candidate->parameters.size() &&
        llvm::all_of(ranks, [&](Rank rank) { return rank <= worst; }))
      viable.emplace_back(candidate, std::move(ranks));
  }
  if (viable.empty())
    return nullptr;
  for (const auto &one : viable) {
    const auto beats = [&](const auto &other) {
      return &one == &other || (one.second != other.second &&
                                std::ranges::equal(one.second, other.second, std::less_equal()));
    };
    if (llvm::all_of(viable, beats))
      return one.first;
  }
  reporter.report(location, diag::err_ambiguous_call, candidates.front()->name,
                  spellTypes(arguments));
  for (const auto &[candidate, ranks] : viable)
    reporter.noteDeclared(candidate->name, candidate->location);
  throw Refused();
}

std::string spellTypes(llvm::ArrayRef<Expr> arguments) {
  std::vector<std::string> types;
  for (const Expr &argument : arguments)
    types.push_back(argument.type.str());
  return "(" + join(types) + ")";
}

} // namespace brookc::kernel
