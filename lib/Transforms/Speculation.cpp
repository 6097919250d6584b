#include "Transforms/Speculation.h"

#include "IR/Places.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// The host tests the facts at every launch, so there is a limit to them.
constexpr std::size_t mostSteps = 2000;

constexpr unsigned alongX = 1, alongY = 2;
constexpr unsigned longestTileSide = 8;

/// One element that is gathered, with all its subscripts known.
struct Gather {
  const Variable *stream = nullptr;
  unsigned axes = 0; ///< Of the position, that it follows.
  Polynomial row;    ///< The subscript that follows y.
  bool isInLongLoop = false;
};

/// Along the rows, if the position is taken apart into those.
unsigned axesOf(const Polynomial &value, const Speculation &speculation) {
  const Algebra &algebra = speculation.numbers.algebra;
  const std::optional<Speculation::Rows> &rows = speculation.positionRows;
  if (!rows)
    return algebra.axesOf(value);
  unsigned axes = 0;
  for (const auto &term : value.terms) {
    for (const AtomId id : term.first) {
      const Atom &atom = algebra.atoms[id];
      axes |= id == rows->column ? alongX
              : id == rows->row  ? alongY
              : atom.step.kind == StepKind::Position
                  ? alongX | alongY
                  : axesOf(atom.left, speculation) | axesOf(atom.right, speculation);
    }
  }
  return axes;
}

std::vector<Gather> gathersOf(const Speculation &speculation) {
  const WholeNumbers &numbers = speculation.numbers;
  std::set<AtomId> longLoops;
  for (const CountedLoop &loop : numbers.loops)
    if (loop.trips.value.constant().value_or(INT32_MAX) > longestUnrolledLoop)
      longLoops.insert(loop.round);

  std::vector<Gather> gathers;
  bool isKnown = false;
  for (const Subscript &subscript : numbers.subscripts) {
    const Expr &index = *subscript.index;
    if (!isStreamView(index[0]))
      continue;
    if (subscript.operand == 1) {
      gathers.push_back({rootOf(index)});
      isKnown = true;
    }
    isKnown &= subscript.number.has_value();
    if (subscript.number) {
      Gather &gather = gathers.back();
      const Polynomial &value = subscript.number->value;
      gather.axes |= axesOf(value, speculation);
      gather.row = axesOf(value, speculation) & alongY ? value : gather.row;
      numbers.algebra.forEachAtom(
          value, [&](AtomId atom) { gather.isInLongLoop |= longLoops.contains(atom); });
    }
    if (!isKnown && subscript.operand + 1 == index.operands.size())
      gathers.pop_back();
  }
  return gathers;
}

} // namespace

std::optional<Speculation::Rows> Speculation::rowsOf(const Polynomial &count) {
  Algebra &algebra = numbers.algebra;
  std::optional<Polynomial> length;
  const auto visit = [&](AtomId id) {
    const Atom &atom = algebra.atoms[id];
    if (atom.step.kind == StepKind::Remainder && atom.left == count &&
        algebra.isLaunchInvariant(atom.right))
      length = atom.right;
  };
  for (const Subscript &site : numbers.subscripts)
    if (site.number && !length)
      algebra.forEachAtom(site.number->value, visit);
  if (!length)
    return std::nullopt;
  return Rows{*length, algebra.apply(StepKind::Quotient, count, *length).atom(),
              algebra.apply(StepKind::Remainder, count, *length).atom()};
}

void Speculation::addNest(const Polynomial &trips, LoopFacts &facts) {
  facts.nest = {guards.facts[facts.isExact].offset};
  if (!facts.rows)
    return;
  Algebra &algebra = numbers.algebra;
  const Polynomial &length = facts.rows->length;
  facts.hasWholeRows = guards.isWithin({algebra.apply(StepKind::Remainder, trips, length)}, 0, 0);
  const Polynomial rows = algebra.apply(StepKind::Quotient, trips, length);
  facts.nest = {guards.rangeOf(Number{algebra.apply(StepKind::Maximum, rows, 1)}),
                guards.rangeOf(Number{algebra.apply(StepKind::Minimum, trips, length)})};
}

void Speculation::addCases(SubscriptFacts &facts, CaseSplitter &splitter) {
  if (!facts.site->extent)
    return;
  facts.cases = splitter.casesOf(facts.value);
  std::erase_if(facts.cases, [](const Case &one) { return one.facts.empty(); });
  for (Case &one : facts.cases)
    one.facts.push_back(guards.isWithin({one.value}, 0, *facts.site->extent - 1));
}

void Speculation::addOutcomes(const Comparison &comparison) {
  const Op op = comparison.expr->op;
  const bool isEquality = kindOf(op) == OpKind::Equality;
  const std::int64_t highestBelow = isEquality || op == Op::Less || op == Op::GreaterEqual ? -1 : 0;
  const std::int64_t lowestAbove = isEquality ? 1 : highestBelow + 1;
  outcomes.push_back({comparison.expr,
                      guards.isWithin(comparison.difference, -INT32_MAX, highestBelow),
                      isOneOf(op, {Op::Less, Op::LessEqual, Op::NotEqual})});
  outcomes.push_back({comparison.expr,
                      guards.isWithin(comparison.difference, lowestAbove, INT32_MAX),
                      isOneOf(op, {Op::Greater, Op::GreaterEqual, Op::NotEqual})});
}

Speculation::Speculation(Function &element)
    : numbers(element, /*isKernel=*/true), guards(numbers.algebra) {
  for (const CountedLoop &loop : numbers.loops)
    loops.push_back({guards.isExact(loop.trips), rowsOf(Polynomial::of(loop.round))});
  loopFacts = guards.facts.size();
  unsigned axes = 0;
  for (const Subscript &site : numbers.subscripts) {
    if (!site.number || guards.steps.size() > mostSteps)
      continue;
    const Number &number = *site.number;
    const Expr &written = (*site.index)[site.operand];
    if (written.op == Op::Literal && !isStreamView((*site.index)[0]))
      continue;
    SubscriptFacts &facts =
        subscripts.emplace_back(SubscriptFacts{&site, number.value, guards.isExact(number)});
    if (site.extent)
      facts.isInRange = guards.isWithin(number, 0, *site.extent - 1);
    axes |= numbers.algebra.axesOf(number.value);
  }
  likelyFacts = guards.facts.size();

  if (axes == alongX)
    positionRows = rowsOf(numbers.algebra.position(0));
  if (positionRows)
    rowLengthStep = guards.rangeOf(Number{positionRows->length});
  for (auto [loop, facts] : zip(numbers.loops, loops))
    addNest(loop.trips.value, facts);
  CaseSplitter splitter(numbers.algebra, guards);
  for (SubscriptFacts &facts : subscripts)
    if (guards.steps.size() <= mostSteps)
      addCases(facts, splitter);
  for (const Comparison &comparison : numbers.comparisons)
    if (axes != 0 && numbers.algebra.axesOf(comparison.difference.value) &&
        guards.steps.size() <= mostSteps)
      addOutcomes(comparison);
}

/// Loops that repeat their loads get a block. A stencil gets a column, whose rows overlap.
std::array<unsigned, 2> sharingTile(const Speculation &speculation) {
  const std::vector<Gather> gathers = gathersOf(speculation);
  std::array<unsigned, 2> tile{1, 1};
  unsigned rows = 1;
  bool sharesLoop = false, loopFollowsPosition = false;
  for (const Gather &gather : gathers) {
    const unsigned axes = gather.axes & (alongX | alongY);
    if (gather.isInLongLoop && (axes == alongX || axes == alongY))
      tile[axes == alongX] = longestTileSide;
    sharesLoop |= gather.isInLongLoop && axes == 0;
    loopFollowsPosition |= gather.isInLongLoop && axes != 0;
    const bool spansRows = speculation.numbers.algebra.depthOf(gather.row) != 0 ||
                           std::ranges::any_of(gathers, [&](const Gather &other) {
                             return other.stream == gather.stream && other.axes == gather.axes &&
                                    other.row != gather.row;
                           });
    const std::uint64_t size = gather.stream->type.element().size();
    if (axes == (alongX | alongY) && spansRows && size <= 16)
      rows = std::max(rows, size <= 8 ? longestTileSide : longestTileSide / 2);
  }
  if (tile[0] * tile[1] == 1)
    return {1, std::max(rows, sharesLoop && loopFollowsPosition ? longestTileSide / 2 : 1)};
  return tile;
}

} // namespace brookc::transforms
