// One walk, in program order. In a loop each variable that it assigns starts as a Phi. If a round
// adds the same amount to it every time, it is an induction variable, and the Phi is defined as
// `start + round * step`. Once the walk is over, the definitions are put in.

#include "Transforms/WholeNumbers.h"

#include "IR/Places.h"
#include "Transforms/Numbers.h"

namespace brookc::transforms {
namespace {

using namespace ir;
using State = NumberEvaluator::State;

/// Leaves room for a counter that goes a chunk of rounds at a time.
constexpr std::int64_t mostTrips = INT32_MAX - (1 << 16);

/// Keeps in `state` what `other` agrees with. An absent state is that of a path that is not taken.
void meet(std::optional<State> &state, const std::optional<State> &other) {
  if (!state || !other) {
    state = state ? state : other;
    return;
  }
  for (auto &[variable, components] : *state) {
    const Components theirs = lookup(*other, variable);
    for (auto [mine, their] : zip(components, theirs)) {
      if (mine && their && mine->value == their->value && mine->hasHalf == their->hasHalf &&
          mine->divisor == their->divisor)
        mine->premises.insert(their->premises.begin(), their->premises.end());
      else
        mine.reset();
    }
  }
}

/// The test that a loop's condition ends in, or that is the first of several that it needs.
Expr &firstTestOf(Expr &condition) {
  if (condition.op == Op::Comma)
    return firstTestOf(condition.operands.back());
  return condition.op == Op::And ? firstTestOf(condition[0]) : condition;
}

class Walker {
public:
  explicit Walker(WholeNumbers &found) : found(found), algebra(found.algebra), values(algebra) {}

  void run(Function &function, bool isKernel) {
    if (isKernel)
      values.bindLaunch(function);
    declared.assign(function.parameters.begin(), function.parameters.end());
    walk(function.body);
  }

private:
  struct Induction {
    const Variable *variable;
    unsigned component;
    AtomId phi;
    Number start;
    std::optional<Polynomial> step;
  };

  struct Loop {
    AtomId round;
    std::vector<Induction> inductions;
    std::optional<State> atContinue;
    bool breaks = false;
  };

  MaybeNumber differenceOf(const Expr &comparison) {
    MaybeNumber difference = NumberEvaluator::add(values.evaluate(comparison[0])[0],
                                                  values.evaluate(comparison[1])[0], -1);
    return difference && difference->isWhole() ? difference : std::nullopt;
  }

  /// Nothing is known of what runs `onceMore` than the loop around it has rounds.
  void note(Expr &expr, bool onceMore) {
    if (expr.op == Op::Index && expr[0].type.isArray()) {
      const bool isRow = isStreamView(expr[0]) && expr[0].op != Op::Variable;
      for (unsigned operand = 1; operand < expr.operands.size(); ++operand) {
        Subscript &subscript = found.subscripts.emplace_back(
            Subscript{&expr, operand, onceMore ? std::nullopt : values.evaluate(expr[operand])[0]});
        if (!isRow)
          subscript.extent = values.extentOf(extentOf(expr, operand));
        for (const Loop &loop : loops)
          subscript.rounds.push_back(loop.round);
      }
    } else if (isComparison(expr.op) && expr.type == Scalar::Bool && !onceMore) {
      if (const MaybeNumber difference = differenceOf(expr))
        found.comparisons.push_back({&expr, *difference});
    }
  }

  void visit(Expr &expr, bool onceMore = false) {
    if (expr.op == Op::Comma) {
      for (Expr &operand : expr.operands)
        visit(operand, onceMore);
    } else if (expr.op == Op::When) {
      visit(expr[0], onceMore);
      std::optional<State> skipped = values.state;
      for (Expr &effect : dropFirst(expr.operands))
        visit(effect, onceMore);
      meet(skipped, values.state);
      values.state = skipped.value_or(State());
    } else {
      forEachNode(expr, [&](Expr &node) { note(node, onceMore); });
      values.execute(expr);
    }
  }

  /// A loop's test also runs when it fails, but not what follows its first `&&`.
  void visitTest(Expr &condition) {
    if (condition.op != Op::And)
      return visit(condition, /*onceMore=*/true);
    visitTest(condition[0]);
    visit(condition[1]);
  }

  /// Ends the path so far, and gives its state.
  std::optional<State> endPath() {
    return std::exchange(isReachable, false) ? std::optional(values.state) : std::nullopt;
  }

  void joinPath(std::optional<State> other) {
    meet(other, endPath());
    isReachable = other.has_value();
    values.state = std::move(other).value_or(State());
  }

  void walkIf(Stmt &choice) {
    const MaybeNumber margin = values.marginOf(choice.value.value());
    State before = values.state;
    const bool wasReachable = isReachable;
    walk(choice.body[0]);
    std::optional<State> afterThen = endPath();
    values.state = std::move(before);
    isReachable = wasReachable;
    if (choice.body.size() == 2)
      walk(choice.body[1]);
    if (margin && afterThen && isReachable)
      chooseBetween(*margin, *afterThen, values.state);
    joinPath(std::move(afterThen));
  }

  /// Where the arms of an `if` leave different numbers, gives both the choice between them.
  void chooseBetween(const Number &margin, State &then, State &otherwise) {
    // In the order of declaration, so that atoms are numbered alike in every run.
    for (const Variable *variable : declared) {
      if (!then.contains(variable) || !otherwise.contains(variable))
        continue;
      for (auto [first, second] : zip(then[variable], otherwise[variable]))
        if (first && second && first->value != second->value)
          first = second = values.heldIn(values.choose(margin, first, second), variable->type);
    }
  }

  void walkSwitch(Stmt &choice) {
    for (const Variable *variable : writesIn(choice))
      values.state.erase(variable);
    const State atLabels = values.state;
    const bool wasInSwitch = std::exchange(isInSwitch, true);
    for (Stmt &inner : choice.body) {
      values.state = atLabels;
      isReachable = true;
      walk(inner);
    }
    isInSwitch = wasInSwitch;
    values.state = atLabels;
    isReachable = true;
  }

  Loop enter(const Stmt &stmt) {
    const unsigned depth = loops.size() + 1;
    Loop loop{algebra.addLoopAtom(Atom::Round, depth)};
    // In the order of the text, so that atoms are numbered alike in every run.
    VariableSet written = writesIn(stmt);
    forEachExpr(stmt, [&](const Expr &expr) {
      const auto known = values.state.find(expr.variable);
      if (!written.erase(expr.variable) || known == values.state.end())
        return;
      for (auto [component, number] : enumerate(known->second)) {
        if (!number || number->divisor) {
          number.reset();
          continue;
        }
        const AtomId phi = algebra.addLoopAtom(Atom::Phi, depth);
        loop.inductions.push_back({expr.variable, component, phi, *number});
        number = Number{Polynomial::of(phi), {}, number->hasHalf};
        // Whatever is made from it then depends on its definition, even if it cancels.
        algebra.require(*number, {number->value});
      }
    });
    return loop;
  }

  /// `value`, if it is the same in every round of the innermost loop.
  std::optional<Polynomial> invariant(const Polynomial &value) {
    const std::optional<Polynomial> expanded = algebra.expand(value);
    return expanded && algebra.depthOf(*expanded) < loops.size() ? expanded : std::nullopt;
  }

  /// A step may be another component that does not change, so this goes round twice.
  void defineInductions(Loop &loop) {
    for (int attempt = 0; attempt < 2; ++attempt) {
      for (Induction &induction : loop.inductions) {
        const MaybeNumber next = lookup(values.state, induction.variable)[induction.component];
        if (induction.step || !next || next->divisor || next->hasHalf != induction.start.hasHalf)
          continue;
        const Polynomial step = next->value - Polynomial::of(induction.phi);
        induction.step = invariant(step);
        if (!induction.step)
          continue;
        Number definition = induction.start;
        definition.value = definition.value + Polynomial::of(loop.round) * *induction.step;
        definition.premises.insert(next->premises.begin(), next->premises.end());
        algebra.atoms[induction.phi].definition = definition;
      }
    }
  }

  /// How many times a test passes before it first fails.
  MaybeNumber countPasses(const Test &test, AtomId round) {
    const Number &difference = test.number;
    const std::optional<Polynomial> expanded = algebra.expand(difference.value);
    if (!expanded || test.kind == Test::Zero)
      return std::nullopt;
    const auto [slope, start] = expanded->in(round);
    const int sign = test.kind == Test::NonZero && slope.constant() > 0 ? -1 : 1;
    const Polynomial stride = slope * -sign, gap = start * sign;
    if (!invariant(stride) || !invariant(gap))
      return std::nullopt;

    Number passes{algebra.apply(StepKind::Quotient,
                                algebra.apply(StepKind::Maximum, gap, 0) + stride - 1, stride),
                  difference.premises};
    bool isCounted = algebra.require(passes, {stride, 1}) &&
                     algebra.require(passes, {.value = passes.value, .high = mostTrips});
    if (test.kind == Test::NonZero) // It must come to zero exactly.
      isCounted = isCounted && algebra.require(passes, {gap, 0}) &&
                  algebra.require(passes, {algebra.apply(StepKind::Remainder, gap, stride), 0, 0});
    // The test that fails must be exact too, and it comes a round later than any that runs.
    for (const unsigned id : difference.premises) {
      Premise premise = algebra.premises[id];
      std::optional<Polynomial> later = algebra.expand(premise.value);
      if (later)
        later = algebra.substitute(
            *later, [&](AtomId atom) { return Polynomial::of(atom) + (atom == round); });
      premise.value = later.value_or(0);
      isCounted = isCounted && later && algebra.require(passes, premise);
    }
    return isCounted ? MaybeNumber(passes) : std::nullopt;
  }

  /// Its value in the round of that `number`, if it is a constant there.
  std::optional<std::int64_t> constantIn(const MaybeNumber &value, AtomId round,
                                         const Polynomial &number) {
    const std::optional<Polynomial> expanded = value ? algebra.expand(value->value) : std::nullopt;
    if (!expanded)
      return std::nullopt;
    const auto [slope, start] = expanded->in(round);
    return (start + slope * number).constant();
  }

  /// Gives the induction variables the values that they have after `trips` rounds.
  void leave(const Loop &loop, const MaybeNumber &trips) {
    for (const Induction &induction : loop.inductions) {
      const std::optional<Number> &definition = algebra.atoms[induction.phi].definition;
      if (!definition || !induction.step || (*induction.step != 0 && !trips))
        continue;
      Number last = *definition;
      last.value = induction.start.value;
      if (trips && *induction.step != 0) {
        last.value = last.value + trips->value * *induction.step;
        last.premises.insert(trips->premises.begin(), trips->premises.end());
      }
      if (last.value.isSmall())
        values.state[induction.variable][induction.component] = last;
    }
  }

  void walkLoop(Stmt &stmt) {
    State outside = values.state;
    for (const Variable *variable : writesIn(stmt))
      outside.erase(variable);
    loops.push_back(enter(stmt));
    const bool wasInSwitch = std::exchange(isInSwitch, false);

    const bool testsLast = stmt.kind == StmtKind::DoWhile;
    Expr *test = stmt.value ? &firstTestOf(*stmt.value) : nullptr;
    const bool isWholeCondition = stmt.value && test == &*stmt.value;
    std::optional<Test> normalForm;
    MaybeNumber difference;
    const auto visitCondition = [&] {
      if (stmt.value)
        visitTest(*stmt.value);
      if (test && (isWholeCondition || !testsLast))
        normalForm = values.testOf(*test);
      if (normalForm && isComparison(test->op))
        difference = differenceOf(*test);
    };
    if (!testsLast)
      visitCondition();
    walk(stmt.body[0]);
    joinPath(loops.back().atContinue);
    if (stmt.step)
      visit(*stmt.step);
    if (testsLast)
      visitCondition();

    Loop &loop = loops.back();
    defineInductions(loop);
    MaybeNumber trips = normalForm ? countPasses(*normalForm, loop.round) : std::nullopt;
    if (trips) {
      const std::optional<std::int64_t> last = constantIn(difference, loop.round, trips->value);
      trips->value = trips->value + testsLast;
      algebra.atoms[loop.round].definition = trips;
      found.loops.push_back({&stmt, test, loop.round, *trips, last});
    }
    values.state = std::move(outside);
    isReachable = true;
    if (isWholeCondition && !loop.breaks)
      leave(loop, trips);
    isInSwitch = wasInSwitch;
    loops.pop_back();
  }

  void walkBlock(Stmt &block) {
    const std::size_t outer = declared.size();
    for (Stmt &inner : block.body)
      walk(inner);
    for (; declared.size() > outer; declared.pop_back())
      values.state.erase(declared.back());
  }

  void walk(Stmt &stmt) {
    if (isLoop(stmt))
      return walkLoop(stmt);
    if (stmt.kind == StmtKind::Declare) {
      if (stmt.value)
        forEachNode(*stmt.value, [&](Expr &node) { note(node, false); });
      declared.push_back(stmt.variable);
      return values.execute(stmt);
    }
    if (stmt.value)
      visit(*stmt.value);
    switch (stmt.kind) {
    case StmtKind::If:
      return walkIf(stmt);
    case StmtKind::Switch:
      return walkSwitch(stmt);
    case StmtKind::Continue:
      return meet(loops.back().atContinue, endPath());
    case StmtKind::Break:
      if (!isInSwitch)
        loops.back().breaks = true;
      [[fallthrough]];
    case StmtKind::Return:
      isReachable = false;
      return;
    default:
      walkBlock(stmt);
    }
  }

  WholeNumbers &found;
  Algebra &algebra;
  NumberEvaluator values;
  std::deque<Loop> loops;
  std::vector<const Variable *> declared; ///< Those in scope.
  bool isReachable = true;
  bool isInSwitch = false;
};

/// Resolves a member of each of `sites`, and drops the sites of which nothing is then known.
template <class Site>
void resolveAll(std::vector<Site> &sites, Number Site::*member, Algebra &algebra) {
  std::vector<Site> known;
  for (Site &site : sites) {
    if (MaybeNumber number = algebra.resolve(site.*member)) {
      site.*member = std::move(*number);
      known.push_back(std::move(site));
    }
  }
  sites = std::move(known);
}

} // namespace

WholeNumbers::WholeNumbers(Function &function, bool isKernel) {
  Walker(*this).run(function, isKernel);
  resolveAll(loops, &CountedLoop::trips, algebra);
  resolveAll(comparisons, &Comparison::difference, algebra);
  for (Subscript &subscript : subscripts)
    if (subscript.number)
      subscript.number = algebra.resolve(*subscript.number);
}

} // namespace brookc::transforms
