#include "Transforms/Guards.h"

#include <bit>

namespace brookc::transforms {

std::vector<std::pair<Polynomial::Monomial, std::int64_t>> termsOf(const Polynomial &value) {
  std::vector<std::pair<Polynomial::Monomial, std::int64_t>> terms(value.terms.begin(),
                                                                   value.terms.end());
  if (!terms.empty() && terms.front().first.empty())
    std::ranges::rotate(terms, terms.begin() + 1);
  return terms;
}

int Guards::add(StepKind kind, std::int64_t a, int b, int scalar) {
  const schedule::RangeStep step{kind, static_cast<int>(a), b, scalar};
  const auto [entry, isNew] = stepNumbers.try_emplace({kind, step.a, b}, steps.size());
  if (isNew)
    steps.push_back(step);
  return entry->second;
}

int Guards::stepOf(AtomId id) {
  const Atom &atom = algebra.atoms[id];
  if (atom.kind == Atom::Launch)
    return add(atom.step.kind, atom.step.a, atom.step.b, atom.step.scalar);
  const bool isRound = atom.kind == Atom::Round;
  const int left = rangeOf(atom.left);
  const int right =
      rangeOf(isRound ? algebra.expand(atom.definition.value().value).value() - 1 : atom.right);
  return add(isRound ? StepKind::Hull : atom.step.kind, left, right);
}

int Guards::rangeOf(const Polynomial &value) {
  std::optional<int> sum;
  for (const auto &[atoms, coefficient] : termsOf(value)) {
    std::optional<int> product;
    if (coefficient != 1 || atoms.empty())
      product = literal(coefficient);
    for (const AtomId atom : atoms) {
      const int factor = stepOf(atom);
      product = product ? add(StepKind::Multiply, *product, factor) : factor;
    }
    sum = sum ? add(StepKind::Add, *sum, product.value()) : product;
  }
  return sum ? *sum : literal(0);
}

int Guards::rangeOf(const Number &number) {
  std::optional<int> premises;
  for (const unsigned id : number.premises) {
    const Premise &premise = algebra.premises[id];
    const int value = rangeOf(premise.value), low = literal(premise.low);
    const int bounds = add(StepKind::Hull, low, literal(premise.high));
    const int holds = add(StepKind::Within, value, bounds);
    premises = premises ? add(StepKind::Provided, *premises, holds) : holds;
  }
  const int value = rangeOf(number.value);
  return premises ? add(StepKind::Provided, value, *premises) : value;
}

unsigned Guards::addFact(schedule::Fact fact) {
  const auto [entry, isNew] =
      factNumbers.try_emplace({fact.axis, fact.scale, fact.offset, fact.bounds}, facts.size());
  if (isNew)
    facts.push_back(fact);
  return entry->second;
}

unsigned Guards::isExact(const Number &number) {
  const int range = rangeOf(number);
  return addFact({0, literal(0), range, range});
}

/// The slowest axis that the number follows is the one along which an interior can keep it within.
unsigned Guards::isWithin(const Number &number, const Polynomial &low, const Polynomial &high) {
  const int axis = std::max(static_cast<int>(std::bit_width(algebra.axesOf(number.value))) - 1, 0);
  const AtomId position = algebra.position(axis).atom();
  Polynomial::Linear linear = number.value.in(position);
  if (!algebra.isLaunchInvariant(linear.slope))
    linear = {0, number.value};
  const int range = rangeOf(number), scale = rangeOf(linear.slope);
  const int offset = add(StepKind::Provided, rangeOf(linear.rest), range);
  const int least = rangeOf(low);
  return addFact({axis, scale, offset, add(StepKind::Between, least, rangeOf(high))});
}

std::vector<schedule::Range>
Guards::ranges(std::span<const std::optional<std::int32_t>> values) const {
  std::vector<schedule::Range> result(steps.size());
  const auto read = [&](const schedule::RangeStep &step) -> schedule::Range {
    const std::size_t number = &step - steps.data();
    const std::optional<std::int32_t> value =
        number < values.size() ? values[number] : std::nullopt;
    return value ? schedule::Range({*value, *value}) : std::nullopt;
  };
  schedule::evaluate(steps, read, result);
  return result;
}

TripBounds tripBoundsOf(WholeNumbers &numbers) {
  Guards guards(numbers.algebra);
  std::vector<int> steps;
  steps.reserve(numbers.loops.size());
  for (const CountedLoop &loop : numbers.loops)
    steps.push_back(guards.rangeOf(loop.trips));
  const std::vector<schedule::Range> ranges = guards.ranges();
  TripBounds bounds;
  for (auto [loop, step] : zip(numbers.loops, steps))
    if (const schedule::Range &trips = ranges[step])
      bounds[loop.loop] = trips->high;
  return bounds;
}

TripBounds tripBoundsOf(ir::Function &function) {
  WholeNumbers numbers(function, /*isKernel=*/false);
  return tripBoundsOf(numbers);
}

} // namespace brookc::transforms
