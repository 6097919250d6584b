#include "Transforms/Stencil.h"

#include "IR/Builder.h"
#include "Schedule/Overlap.h"
#include "Transforms/Optimize.h"
#include "Transforms/Speculation.h"

namespace brookc::transforms {
namespace {

using namespace ir;
using schedule::Overlap;

/// A copy in which every indexof is the instance's own position.
Function &withoutResizing(Module &module, const Function &element) {
  Function &copy = module.clone(element);
  const auto isPosition = [](const Variable *one) { return one->role == Role::Position; };
  Variable &instance = module.addVariable({"instance", {Scalar::Int, 4}, Role::Position});
  for (const Variable *parameter : copy.parameters)
    if (isPosition(parameter))
      substitute(copy.body, *parameter, makeConvert(makeReference(instance), parameter->type));
  std::erase_if(copy.parameters, isPosition);
  copy.parameters.push_back(&instance);
  return copy;
}

/// The steps' ranges over all the launches in question.
std::vector<schedule::Range> rangesOf(const Guards &guards) {
  std::vector<schedule::Range> ranges(guards.steps.size());
  const auto read = [](const schedule::RangeStep &step) -> schedule::Range {
    if (step.kind != StepKind::Position)
      return std::nullopt;
    return schedule::Interval{0, step.a < 2 ? Overlap::longestSide - 1 : 0};
  };
  schedule::evaluate(guards.steps, read, ranges);
  return ranges;
}

/// How many times the function mentions `gather` other than to read one element.
int otherUses(const Function &function, const Variable &gather) {
  int uses = 0;
  forEachExpr(function.body, [&](const Expr &expr) {
    uses += expr.variable == &gather;
    uses -= expr.op == Op::Index && expr[0].variable == &gather && !expr.type.isArray();
  });
  return uses;
}

std::optional<unsigned> reachOf(const Variable &gather, Speculation &speculation) {
  Algebra &algebra = speculation.numbers.algebra;
  std::vector<int> values, offsets;
  for (const Subscript &subscript : speculation.numbers.subscripts) {
    if ((*subscript.index)[0].variable != &gather)
      continue;
    if (!subscript.number)
      return std::nullopt;
    const Polynomial offset =
        subscript.number->value - algebra.position(gather.type.extents.size() - subscript.operand);
    values.push_back(speculation.guards.rangeOf(*subscript.number));
    offsets.push_back(speculation.guards.rangeOf(Number{offset}));
  }
  const std::vector<schedule::Range> ranges = rangesOf(speculation.guards);
  std::int64_t reach = 0;
  for (auto [value, offset] : zip(values, offsets)) {
    if (!ranges[value] || !ranges[offset])
      return std::nullopt;
    reach = std::max({reach, -ranges[offset]->low, ranges[offset]->high});
  }
  return Overlap{.halo = static_cast<unsigned>(reach)}.isWorthwhile()
             ? std::optional<unsigned>(reach)
             : std::nullopt;
}

} // namespace

std::map<unsigned, unsigned> findReaches(Module &module, const Function &element) {
  Function &inlined = normalize(module, withoutResizing(module, element));
  Speculation speculation(inlined);
  std::map<unsigned, unsigned> reaches;
  for (const Variable *gather : inlined.parameters) {
    const Type &type = gather->type;
    if (gather->role != Role::Gather || type.record || type.extents.size() > 2 ||
        std::ranges::max(type.extents) != 0 || otherUses(inlined, *gather) != 0)
      continue;
    if (const std::optional<unsigned> reach = reachOf(*gather, speculation))
      reaches[gather->argument.value()] = *reach;
  }
  return reaches;
}

Function &gatherFromTiles(Module &module, const Function &element,
                          const std::map<unsigned, Type> &tiles, unsigned pitch,
                          const Options &options) {
  const Function &plain = withoutResizing(module, element);
  const Speculation speculation(normalize(module, plain));
  const std::vector<schedule::Range> ranges = rangesOf(speculation.guards);
  Assumptions assumed{.facts = std::vector(speculation.guards.facts.size(), false)};
  const auto assumeIfSure = [&](unsigned isExact) {
    assumed.facts[isExact] = ranges[speculation.guards.facts[isExact].offset].has_value();
  };
  for (const Speculation::LoopFacts &loop : speculation.loops)
    assumeIfSure(loop.isExact);
  for (const Speculation::SubscriptFacts &subscript : speculation.subscripts)
    assumeIfSure(subscript.isExact);
  Function &tiled = optimize(module, plain, assumed, options);

  const auto isTiled = [&](const Variable *one) {
    return one && one->role == Role::Gather && tiles.contains(one->argument.value());
  };
  Variable &origin = module.addVariable({generated("origin"), Scalar::Int, Role::Origin});
  forEachExpr(tiled.body, [&](Expr &expr) {
    if (expr.op != Op::Index || !isTiled(expr[0].variable))
      return;
    Expr tile = expr[0];
    tile.type = tiles.at(*tile.variable->argument);
    const Expr start =
        expr.operands.size() == 3 ? makeReference(origin) + expr[1] * pitch : makeReference(origin);
    expr = within(std::move(tile), start + expr.operands.back());
  });
  for (Variable *parameter : tiled.parameters)
    if (isTiled(parameter))
      *parameter = {.name = parameter->name,
                    .type = tiles.at(*parameter->argument),
                    .role = Role::Array,
                    .home = Role::Shared,
                    .argument = parameter->argument};
  tiled.parameters.push_back(&origin);
  return tiled;
}

} // namespace brookc::transforms
