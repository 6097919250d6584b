#include "Transforms/Cases.h"

namespace brookc::transforms {

/// Enough for two axes that each wrap round with `?:`.
constexpr std::size_t mostCases = 36;

static std::vector<unsigned> factsOfBoth(const Case &left, const Case &right) {
  std::vector<unsigned> facts = left.facts;
  facts.insert(facts.end(), right.facts.begin(), right.facts.end());
  return facts;
}

void CaseSplitter::split(StepKind kind, const Case &left, const Case &right,
                         std::vector<Case> &cases) {
  const auto add = [&](Polynomial value) -> Case & {
    return cases.emplace_back(Case{std::move(value), factsOfBoth(left, right)});
  };
  const Polynomial difference = left.value - right.value;
  const bool varies = algebra.axesOf(difference) != 0;
  if (varies && kind == StepKind::Remainder) {
    for (const Polynomial &rest : {left.value, difference})
      add(rest).facts.push_back(guards.isWithin({rest}, 0, right.value - 1));
  } else if (varies && (kind == StepKind::Minimum || kind == StepKind::Maximum)) {
    const bool isMinimum = kind == StepKind::Minimum;
    add(isMinimum ? left.value : right.value)
        .facts.push_back(guards.isWithin({difference}, -INT32_MAX, 0));
    add(isMinimum ? right.value : left.value)
        .facts.push_back(guards.isWithin({difference}, 0, INT32_MAX));
  } else {
    add(algebra.apply(kind, left.value, right.value));
  }
}

const std::vector<Case> &CaseSplitter::casesOf(AtomId id) {
  if (const auto found = known.find(id); found != known.end())
    return found->second;
  const Atom &atom = algebra.atoms[id];
  std::vector<Case> cases;
  if (atom.kind == Atom::Operation && algebra.axesOf(Polynomial::of(id)) != 0) {
    const std::vector<Case> lefts = casesOf(atom.left), rights = casesOf(atom.right);
    if (2 * lefts.size() * rights.size() <= mostCases)
      for (const Case &left : lefts)
        for (const Case &right : rights)
          split(atom.step.kind, left, right, cases);
  }
  if (cases.empty())
    cases.push_back({Polynomial::of(id)});
  return known[id] = std::move(cases);
}

std::vector<Case> CaseSplitter::casesOf(const Polynomial &value) {
  std::set<AtomId> atoms;
  for (const auto &term : value.terms)
    atoms.insert(term.first.begin(), term.first.end());

  std::vector<Case> cases{{value}};
  for (const AtomId atom : atoms) {
    std::vector<Case> finer;
    for (const Case &coarse : cases) {
      const auto [slope, rest] = coarse.value.in(atom);
      for (const Case &outcome : casesOf(atom)) {
        finer.push_back({slope * outcome.value + rest, factsOfBoth(coarse, outcome)});
        if (finer.size() > mostCases || !finer.back().value.isSmall())
          return {{value}};
      }
    }
    cases = std::move(finer);
  }
  return cases;
}

} // namespace brookc::transforms
