// Induction-variable canonicalisation, and what follows from it. The program's own counters are
// left to run beside the new ones, until they are found to be dead.

#include "IR/Arguments.h"
#include "IR/Builder.h"
#include "IR/Effects.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"
#include "Transforms/Slices.h"
#include "Transforms/Speculation.h"

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr std::size_t mostUnrolledNodes = 4000;

using Rows = Speculation::Rows;

class Rewriter {
public:
  Rewriter(Function &function, const PassContext &context)
      : function(function), module(context.module), assumed(context.assumptions),
        speculation(function), algebra(speculation.numbers.algebra) {}

  void run() {
    if (const auto &rows = speculation.positionRows; rows && assumed.hasRows) {
      const Expr cell = addParameter({generated("cell"), {Scalar::Int, 2}, Role::Cell});
      variables[rows->column] = makeComponent(cell, 0);
      variables[rows->row] = makeComponent(cell, 1);
    }
    for (auto [loop, facts] : zip(speculation.numbers.loops, speculation.loops))
      if (holds(facts.isExact))
        counted[loop.loop] = {&loop, prepareNest(loop, facts)};
    for (const Speculation::SubscriptFacts &facts : speculation.subscripts)
      rewrite(facts);
    for (const Speculation::Outcome &outcome : speculation.outcomes)
      if (holds(outcome.fact))
        decided[outcome.comparison] = outcome.value;

    forEachExpr(function.body, [&](Expr &expr) {
      if (const auto replacement = subscripts.find(&expr); replacement != subscripts.end())
        expr = std::move(replacement->second);
      else if (decided.contains(&expr))
        expr = truth(decided[&expr]);
    });
    forEachStmt(function.body, [&](Stmt &stmt) {
      if (const auto found = counted.find(&stmt); found != counted.end())
        countInInts(*found->second.first, found->second.second);
    });
    function.body.body.insert(function.body.body.begin(), prologue.begin(), prologue.end());
  }

private:
  bool holds(unsigned fact) const { return fact < assumed.facts.size() && assumed.facts[fact]; }

  Expr addCounter(std::string_view name) {
    return makeReference(module.addVariable({generated(name), Scalar::Int}));
  }

  /// The rows that a loop will be split into, if any. Their counters then stand for `/` and `%`.
  const Rows *prepareNest(const CountedLoop &loop, const Speculation::LoopFacts &facts) {
    if (!facts.rows || !holds(facts.hasWholeRows) || loop.test != &loop.loop->value.value() ||
        jumps(loop.loop->body[0], StmtKind::Break))
      return nullptr;
    variables[facts.rows->row] = addCounter("row");
    variables[facts.rows->column] = addCounter("column");
    return &*facts.rows;
  }

  Expr addParameter(Variable variable) {
    return makeReference(
        *function.parameters.emplace_back(&module.addVariable(std::move(variable))));
  }

  Expr position() {
    for (Variable *parameter : function.parameters)
      if (parameter->role == Role::Position && !parameter->standsFor)
        return makeReference(*parameter);
    return addParameter({"instance", {Scalar::Int, 4}, Role::Position});
  }

  /// A constant as an int. That of an iterator is in its bounds, which become a parameter.
  Expr declareSymbol(Expr source) {
    const std::string name = (source.variable ? source.variable : rootOf(source))->name;
    forEachNode(source, [&](Expr &node) {
      if (node.op == Op::Variable && node.variable->role == Role::Iterator)
        node = addParameter({.name = generated("bounds"),
                             .type = iteratorBoundsType(),
                             .role = Role::Constant,
                             .argument = node.variable->argument});
    });
    Variable &symbol = module.addVariable({generated("whole_" + name), Scalar::Int});
    prologue.push_back(makeDeclare(symbol, makeConvert(std::move(source), Scalar::Int)));
    return makeReference(symbol);
  }

  Expr build(AtomId id) {
    if (const auto known = variables.find(id); known != variables.end())
      return known->second;
    const Atom &atom = algebra.atoms[id];
    if (atom.kind == Atom::Operation) {
      const Expr left = build(atom.left), right = build(atom.right);
      if (atom.step.kind == StepKind::Minimum || atom.step.kind == StepKind::Maximum)
        return builtin(atom.step.kind == StepKind::Minimum ? "min" : "max", {left, right});
      if (atom.step.kind == StepKind::SignedQuotient)
        return left / right;
      // Neither is negative, and unsigned division is the cheaper.
      return cast(Scalar::Int,
                  makeBinary(atom.step.kind == StepKind::Quotient ? Op::Divide : Op::Remainder,
                             cast(Scalar::UInt, left), cast(Scalar::UInt, right)));
    }
    if (atom.step.kind == StepKind::Position)
      return makeComponent(position(), atom.step.a);
    if (atom.source) {
      const std::size_t step = speculation.guards.stepOf(id);
      if (const auto value = step < assumed.steps.size() ? assumed.steps[step] : std::nullopt)
        return makeInteger(*value);
    }
    return variables[id] = atom.source ? declareSymbol(*atom.source) : addCounter("trip");
  }

  Expr build(const Polynomial &value) {
    Expr sum = makeInteger(0);
    for (const auto &[atoms, coefficient] : termsOf(value)) {
      Expr product = makeInteger(coefficient);
      for (const AtomId atom : atoms)
        product = product * build(atom);
      sum = sum + product;
    }
    return sum;
  }

  void rewrite(const Speculation::SubscriptFacts &facts) {
    if (!holds(facts.isExact))
      return;
    const Expr &written = (*facts.site->index)[facts.site->operand];
    const auto simpler = std::ranges::find_if(facts.cases, [&](const Case &one) {
      return std::ranges::all_of(one.facts, [&](unsigned fact) { return holds(fact); });
    });
    const bool isSimpler = simpler != facts.cases.end();
    Expr value = build(isSimpler ? simpler->value : facts.value);
    if (isSimpler || written.op == Op::InRange || (facts.isInRange && holds(*facts.isInRange)))
      value = makeExpr(Op::InRange, Scalar::Int, std::move(value));
    subscripts[&written] = std::move(value);
  }

  std::size_t unrolledSize(const Stmt &stmt) const {
    std::size_t size = 1;
    if (stmt.value)
      forEachNode(*stmt.value, [&](const Expr &) { ++size; });
    for (const Stmt &inner : stmt.body)
      size += unrolledSize(inner);
    return stmt.unroll == Unroll::Whole ? size * stmt.value.value()[1].integer : size;
  }

  /// `count` as a literal, or in a variable that `statements` declare.
  Expr hold(Expr count, std::vector<Stmt> &statements) {
    if (constantOf(count))
      return count;
    Expr trips = addCounter("trips");
    statements.push_back(makeDeclare(*trips.variable, std::move(count)));
    return trips;
  }

  /// Declares the counter of a loop whose condition is `counter < trips`, or includes that.
  Stmt finishLoop(Stmt loop, const Expr &counter, std::int64_t longest) const {
    const Expr &condition = loop.value.value();
    const bool isCounted = condition.op == Op::Less && condition[0].variable == counter.variable;
    const std::int64_t trips = isCounted ? constantOf(condition[1]).value_or(INT32_MAX) : INT32_MAX;
    bool holdsLoop = false;
    forEachStmt(loop.body[0], [&](const Stmt &inner) {
      holdsLoop |= isLoop(inner) && inner.unroll != Unroll::Whole;
    });
    if (trips <= longest && !holdsLoop && unrolledSize(loop) * trips <= mostUnrolledNodes)
      loop.unroll = Unroll::Whole;
    return makeBlock({makeDeclare(*counter.variable), std::move(loop)});
  }

  /// Begins each round with the effects of a test such as `k-- > 0`. Gives them again, for the test
  /// that fails.
  static std::vector<Stmt> takeEffectsOfTest(Stmt &loop, const Expr &test) {
    Expr &condition = loop.value.value();
    if (condition.op != Op::Comma || &condition.operands.back() != &test ||
        jumps(loop.body[0], StmtKind::Break))
      return {};
    std::vector<Stmt> effects = takeEffects(condition);
    std::vector<Stmt> &body = loop.body[0].body;
    body.insert(body.begin(), effects.begin(), effects.end());
    return effects;
  }

  void countInInts(const CountedLoop &counting, const Rows *rows) {
    Stmt &loop = *counting.loop;
    const Expr round = build(counting.round), counter = rows ? build(rows->column) : round;
    std::vector<Stmt> statements;
    const Expr trips = hold(build(rows ? rows->length : counting.trips.value), statements);
    *counting.test = makeExpr(Op::Less, Scalar::Bool, counter, trips);
    loop.kind = StmtKind::Loop;
    const std::vector<Stmt> lastTest = takeEffectsOfTest(loop, *counting.test);

    // What is left of the old step may differ among the elements of a tile, which share the loop.
    if (loop.step)
      loop.body[0].body.push_back(makeEvaluate(std::move(*loop.step)));
    loop.step = makeAssign(counter, counter + 1);

    const std::int64_t longest =
        counting.trips.value.constant() ? longestUnrolledLoop : schedule::longestSpecializedLoop;
    if (!rows) {
      statements.push_back(finishLoop(std::move(loop), counter, longest));
    } else {
      const Expr row = build(rows->row);
      const Expr count = hold(build(counting.trips.value) / trips, statements);
      std::vector<Stmt> &body = loop.body[0].body;
      body.insert(body.begin(), makeDeclare(*round.variable, row * trips + counter));
      Stmt outer{.kind = StmtKind::Loop,
                 .value = makeExpr(Op::Less, Scalar::Bool, row, count),
                 .step = makeAssign(row, row + 1),
                 .body = {finishLoop(std::move(loop), counter, longest)}};
      statements.push_back(finishLoop(std::move(outer), row, longest));
    }
    statements.insert(statements.end(), lastTest.begin(), lastTest.end());
    loop = makeBlock(std::move(statements));
  }

  Function &function;
  Module &module;
  const Assumptions &assumed;
  Speculation speculation;
  Algebra &algebra;
  std::map<AtomId, Expr> variables;
  std::vector<Stmt> prologue;
  std::unordered_map<const Expr *, Expr> subscripts;
  std::unordered_map<const Expr *, bool> decided;
  std::unordered_map<const Stmt *, std::pair<const CountedLoop *, const Rows *>> counted;
};

} // namespace

void assumeFacts(Function &function, const PassContext &context) {
  Rewriter(function, context).run();
}

} // namespace brookc::transforms
