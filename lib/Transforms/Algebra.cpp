#include "Transforms/Algebra.h"

namespace brookc::transforms {
namespace {

/// A longer derivation is a computation of its own, and no subscript.
constexpr std::size_t mostPremises = 48;
constexpr unsigned mostAtoms = 128;

} // namespace

Polynomial Algebra::intern(const Key &key, Atom atom) {
  const auto [entry, isNew] = atomNumbers.try_emplace(key, atoms.size());
  if (isNew)
    atoms.push_back(std::move(atom));
  return Polynomial::of(entry->second);
}

Polynomial Algebra::launchValue(schedule::RangeStep step, std::optional<ir::Expr> source) {
  return intern({step.kind, step.a, step.b}, {.step = step, .source = std::move(source)});
}

Polynomial Algebra::position(unsigned axis) {
  return launchValue({StepKind::Position, static_cast<int>(axis)});
}

Polynomial Algebra::apply(StepKind kind, const Polynomial &left, const Polynomial &right) {
  const auto a = left.constant(), b = right.constant();
  if (kind == StepKind::Minimum || kind == StepKind::Maximum) {
    if (const auto difference = (left - right).constant())
      return (*difference < 0) == (kind == StepKind::Minimum) ? left : right;
  } else if (b == 1) {
    return kind == StepKind::Remainder ? 0 : left;
  } else if (a && b > 0) {
    return kind == StepKind::Remainder ? *a % *b : *a / *b;
  }
  return intern({kind, left, right}, {Atom::Operation,
                                      {kind},
                                      left,
                                      right,
                                      std::max(depthOf(left), depthOf(right)),
                                      1 + sizeOf(left) + sizeOf(right)});
}

AtomId Algebra::addLoopAtom(Atom::Kind kind, unsigned depth) {
  atoms.push_back({.kind = kind, .depth = depth});
  return atoms.size() - 1;
}

bool Algebra::require(Number &number, Premise premise) {
  if (!number.value.isSmall() || !premise.value.isSmall() || sizeOf(number.value) > mostAtoms)
    return false;
  if (const auto value = premise.value.constant())
    return *value >= premise.low && *value <= premise.high;
  const auto [entry, isNew] = premiseNumbers.try_emplace(premise, premises.size());
  if (isNew)
    premises.push_back(std::move(premise));
  number.premises.insert(entry->second);
  return number.premises.size() <= mostPremises;
}

Polynomial Algebra::withRemainders(Polynomial value) {
  for (const auto &term : Polynomial(value).terms) {
    for (const AtomId id : term.first) {
      const Atom &atom = atoms[id];
      if (atom.step.kind == StepKind::Quotient && value.in(id).slope + atom.right == 0)
        value = value.in(id).rest - atom.left + apply(StepKind::Remainder, atom.left, atom.right);
    }
  }
  return value;
}

std::optional<Polynomial> Algebra::exactQuotient(const Polynomial &value,
                                                 const Polynomial &divisor) {
  for (const auto &term : value.terms)
    for (const AtomId id : term.first)
      if (const Atom &atom = atoms[id]; atom.step.kind == StepKind::Remainder &&
                                        atom.right == divisor &&
                                        value + Polynomial::of(id) == atom.left)
        return apply(StepKind::Quotient, atom.left, divisor);
  return std::nullopt;
}

std::optional<Polynomial> Algebra::substitute(const Polynomial &value, const Replacement &replace) {
  const auto replaceAtom = [&](AtomId id) -> std::optional<Polynomial> {
    const Atom &atom = atoms[id];
    if (atom.depth == 0)
      return Polynomial::of(id);
    if (atom.kind != Atom::Operation)
      return replace(id);
    const auto left = substitute(atom.left, replace), right = substitute(atom.right, replace);
    return left && right ? std::optional(apply(atom.step.kind, *left, *right)) : std::nullopt;
  };
  Polynomial sum;
  for (const auto &[monomial, coefficient] : value.terms) {
    Polynomial product = coefficient;
    for (const AtomId id : monomial) {
      const std::optional<Polynomial> factor = replaceAtom(id);
      if (!factor || !factor->isSmall() || !product.isSmall())
        return std::nullopt;
      product = product * *factor;
    }
    sum = sum + product;
  }
  return sum.isSmall() ? std::optional(sum) : std::nullopt;
}

std::optional<Polynomial> Algebra::expand(const Polynomial &value) {
  return substitute(value, [&](AtomId id) {
    const Atom &atom = atoms[id];
    return atom.kind == Atom::Phi && atom.definition ? expand(atom.definition->value)
                                                     : Polynomial::of(id);
  });
}

/// A definition holds by induction on the rounds, so its premises may mention the atom itself.
std::optional<Number> Algebra::resolve(const Number &number) {
  std::set<AtomId> seen;
  Premises needed;
  bool isKnown = true;
  const std::function<void(const Number &)> follow = [&](const Number &from) {
    const auto visit = [&](AtomId id) {
      const Atom &atom = atoms[id];
      if ((atom.kind != Atom::Round && atom.kind != Atom::Phi) || !seen.insert(id).second)
        return;
      isKnown &= atom.definition.has_value();
      if (atom.definition)
        follow(*atom.definition);
    };
    forEachAtom(from.value, visit);
    for (const unsigned premise : from.premises)
      if (isKnown && needed.insert(premise).second)
        forEachAtom(premises[premise].value, visit);
  };
  follow(number);

  const std::optional<Polynomial> value = isKnown ? expand(number.value) : std::nullopt;
  if (!value)
    return std::nullopt;
  Number resolved{*value};
  for (const unsigned id : needed) {
    const Premise &premise = premises[id];
    const std::optional<Polynomial> bounded = expand(premise.value);
    Number one;
    if (!bounded || !require(one, {*bounded, premise.low, premise.high}))
      return std::nullopt;
    resolved.premises.merge(one.premises);
  }
  return resolved;
}

void Algebra::forEachAtom(const Polynomial &value, const std::function<void(AtomId)> &visit) const {
  std::set<AtomId> seen;
  for (std::vector<const Polynomial *> pending{&value}; !pending.empty();) {
    const Polynomial &next = *pending.back();
    pending.pop_back();
    for (const auto &term : next.terms) {
      for (const AtomId id : term.first) {
        if (!seen.insert(id).second)
          continue;
        visit(id);
        pending.insert(pending.end(), {&atoms[id].left, &atoms[id].right});
      }
    }
  }
}

unsigned Algebra::sizeOf(const Polynomial &value) const {
  unsigned size = 0;
  for (const auto &term : value.terms)
    for (const AtomId id : term.first)
      size += atoms[id].size;
  return size;
}

unsigned Algebra::depthOf(const Polynomial &value) const {
  unsigned depth = 0;
  for (const auto &term : value.terms)
    for (const AtomId id : term.first)
      depth = std::max(depth, atoms[id].depth);
  return depth;
}

unsigned Algebra::axesOf(const Polynomial &value) const {
  unsigned axes = 0;
  forEachAtom(value, [&](AtomId id) {
    if (atoms[id].step.kind == StepKind::Position)
      axes |= 1U << atoms[id].step.a;
  });
  return axes;
}

} // namespace brookc::transforms
