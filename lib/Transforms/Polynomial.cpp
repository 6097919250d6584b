#include "Transforms/Polynomial.h"

#include "Support/Ranges.h"

namespace brookc::transforms {
namespace {

constexpr std::size_t mostTerms = 16;
constexpr std::size_t highestDegree = 4;
constexpr std::int64_t largestCoefficient = 1 << 28;

void addTerm(Polynomial &sum, const Polynomial::Monomial &atoms, std::int64_t coefficient) {
  const std::int64_t total = sum.terms[atoms] += coefficient;
  if (total == 0)
    sum.terms.erase(atoms);
}

} // namespace

Polynomial::Polynomial(std::int64_t constant) { addTerm(*this, {}, constant); }

Polynomial Polynomial::of(AtomId atom) {
  Polynomial polynomial;
  polynomial.terms[{atom}] = 1;
  return polynomial;
}

std::optional<std::int64_t> Polynomial::constant() const {
  const std::int64_t value = lookup(terms, {});
  return terms.size() == (value != 0) ? std::optional(value) : std::nullopt;
}

bool Polynomial::mentions(AtomId atom) const {
  return std::ranges::any_of(terms, [&](const auto &term) { return contains(term.first, atom); });
}

bool Polynomial::isSmall() const {
  return terms.size() <= mostTerms && std::ranges::all_of(terms, [](const auto &term) {
           return term.first.size() <= highestDegree && term.second <= largestCoefficient &&
                  term.second >= -largestCoefficient;
         });
}

Polynomial::Linear Polynomial::in(AtomId atom) const {
  Linear linear;
  for (const auto &[monomial, coefficient] : terms) {
    Monomial atoms = monomial;
    const auto found = std::ranges::find(atoms, atom);
    Polynomial &part = found == atoms.end() ? linear.rest : linear.slope;
    if (found != atoms.end())
      atoms.erase(found);
    addTerm(part, atoms, coefficient);
  }
  return linear;
}

Polynomial operator+(Polynomial left, const Polynomial &right) {
  for (const auto &[atoms, coefficient] : right.terms)
    addTerm(left, atoms, coefficient);
  return left;
}

Polynomial operator-(const Polynomial &left, const Polynomial &right) { return left + right * -1; }

Polynomial operator*(const Polynomial &left, const Polynomial &right) {
  Polynomial product;
  for (const auto &[leftAtoms, leftCoefficient] : left.terms) {
    for (const auto &[rightAtoms, rightCoefficient] : right.terms) {
      Polynomial::Monomial atoms;
      std::ranges::merge(leftAtoms, rightAtoms, std::back_inserter(atoms));
      addTerm(product, atoms, leftCoefficient * rightCoefficient);
    }
  }
  return product;
}

} // namespace brookc::transforms
