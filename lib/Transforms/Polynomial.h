// The normal form of whole numbers: polynomials with integer coefficients over numbered atoms.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace brookc::transforms {

using AtomId = unsigned;

struct Polynomial {
  using Monomial = std::vector<AtomId>; ///< Sorted. Empty in the constant term.

  std::map<Monomial, std::int64_t> terms; ///< No coefficient is zero.

  Polynomial(std::int64_t constant = 0);
  static Polynomial of(AtomId atom);

  std::optional<std::int64_t> constant() const;
  /// Of a polynomial that is one atom.
  AtomId atom() const { return terms.begin()->first.front(); }
  bool mentions(AtomId atom) const;
  /// Whether it is simple enough to follow, and to multiply by another without overflow.
  bool isSmall() const;

  /// `slope * atom + rest`. The slope still mentions an atom that is raised to a power.
  struct Linear;
  Linear in(AtomId atom) const;

  auto operator<=>(const Polynomial &) const = default;
};

struct Polynomial::Linear {
  Polynomial slope, rest;
};

Polynomial operator+(Polynomial left, const Polynomial &right);
Polynomial operator-(const Polynomial &left, const Polynomial &right);
Polynomial operator*(const Polynomial &left, const Polynomial &right);

} // namespace brookc::transforms
