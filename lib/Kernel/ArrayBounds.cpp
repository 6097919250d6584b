#include "Kernel/ArrayBounds.h"

#include "IR/Effects.h"
#include "Kernel/Constant.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

namespace brookc::kernel {
namespace {

using namespace ir;

// The effort that a warning is worth, in expression nodes.
constexpr unsigned stepsPerKernel = 200'000;
constexpr unsigned stepsPerLoop = 4'000;
constexpr unsigned skippedRounds = 4'096;
constexpr unsigned followedCalls = 8;

using Value = std::optional<Constant>;
/// What is known at a point, or nothing if no path reaches it.
using State = std::optional<KnownValues>;

void join(State &into, const State &other) {
  if (!into || !other) {
    into = into ? into : other;
    return;
  }
  for (auto entry = into->begin(); entry != into->end(); ++entry)
    if (const auto match = other->find(entry->first);
        match == other->end() || match->second != entry->second)
      into->erase(entry);
}

bool isTracked(const Variable &variable) {
  return variable.type.isScalar() && !variable.isByReference() && variable.role != Role::Shared;
}

bool leavesEarly(const Stmt &stmt) {
  return stmt.kind == StmtKind::Break || stmt.kind == StmtKind::Return ||
         stmt.kind == StmtKind::Discard || llvm::any_of(stmt.body, leavesEarly);
}

std::string describe(const Expr &base) {
  if (base.type.isVector())
    return quoted(base.type.str());
  if (base.op == Op::Member)
    return "array " + quoted(base[0].type.record->fields[base.field].name);
  return base.op == Op::Variable ? "array " + quoted(base.variable->name) : describe(base[0]);
}

class Simulation : Reporter {
public:
  explicit Simulation(Reporter reporter) : Reporter(reporter) {}

  void check(const Function &function) {
    Frame top;
    frame = &top;
    state.emplace();
    steps = 0;
    run(function.body);
    frame = nullptr;
  }

private:
  struct Frame {
    llvm::DenseMap<const Variable *, Type> arrays; ///< What each array parameter was given.
    State breaks, continues;
    unsigned returns = 0;
    Value result;
  };

  // Expressions.

  Value run(const Expr &expr) {
    if (++steps > stepsPerKernel)
      return std::nullopt;
    switch (expr.op) {
    case Op::Literal:
    case Op::Zero:
    case Op::Variable:
      return evaluate(expr, *state);
    case Op::OldValue:
      return oldValue;
    case Op::Index:
      runIndex(expr);
      return std::nullopt;
    case Op::Assign:
      return runAssign(expr);
    case Op::Call:
      return runCall(expr);
    case Op::And:
    case Op::Or:
    case Op::Select:
      if (expr[0].type == Scalar::Bool)
        return runConditional(expr);
      [[fallthrough]];
    default:
      llvm::SmallVector<Constant, 3> known;
      for (const Expr &operand : expr.operands)
        if (const Value value = run(operand))
          known.push_back(*value);
      return known.size() == expr.operands.size() ? compute(expr, known) : std::nullopt;
    }
  }

  Value runConditional(const Expr &expr) {
    const Value test = run(expr[0]);
    if (expr.op == Op::Select) {
      if (test)
        return run(expr[test->isTrue() ? 1 : 2]);
      runEither(expr[0], [&] { run(expr[1]); }, [&] { run(expr[2]); }, writtenBy(expr));
      return std::nullopt;
    }
    const bool decisive = expr.op == Op::Or;
    if (test)
      return test->isTrue() == decisive ? test : run(expr[1]);
    Value second;
    runEither(expr[0], [&] { second = run(expr[1]); }, [] {}, writtenBy(expr));
    return second && second->isTrue() == decisive ? second : std::nullopt;
  }

  Value runAssign(const Expr &assign) {
    const Value old = run(assign[0]);
    const llvm::SaveAndRestore outer(oldValue, old);
    const Value value = run(assign[1]);
    set(*rootOf(assign[0]), value);
    return assign.yieldsOld ? old : value;
  }

  Value runCall(const Expr &call) {
    Frame inner;
    State entry = KnownValues();
    for (const auto &[parameter, argument] : llvm::zip(call.callee->parameters, call.operands)) {
      if (const Value value = run(argument); value && isTracked(*parameter))
        (*entry)[parameter] = *value;
      if (parameter->type.isArray())
        inner.arrays[parameter] = actualType(argument);
    }
    for (const auto &[parameter, argument] : llvm::zip(call.callee->parameters, call.operands))
      if (parameter->isByReference())
        state->erase(rootOf(argument));
    if (calls.size() == followedCalls)
      return std::nullopt;

    const llvm::SaveAndRestore callerState(state, entry);
    const llvm::SaveAndRestore callerFrame(frame, &inner);
    calls.push_back(&call);
    run(call.callee->body);
    calls.pop_back();
    return steps > stepsPerKernel ? std::nullopt : inner.result;
  }

  /// Inside a helper, an array has the extents of the caller's.
  Type actualType(const Expr &expr) const {
    if (expr.op == Op::Index && expr.type.isArray())
      return actualType(expr[0]).subscripted(expr.operands.size() - 1);
    const auto given = frame->arrays.find(expr.op == Op::Variable ? expr.variable : nullptr);
    return given == frame->arrays.end() ? expr.type : given->second;
  }

  void runIndex(const Expr &index) {
    run(index[0]);
    const Type type = actualType(index[0]);
    if (index[1].op == Op::Construct && index[1].operands.size() == type.extents.size()) {
      for (const auto &[part, extent] : llvm::zip(index[1].operands, llvm::reverse(type.extents)))
        runSubscript(index[0], part, extent);
      return;
    }
    for (std::size_t axis = 0; axis + 1 < index.operands.size(); ++axis)
      runSubscript(index[0], index[axis + 1], type.isArray() ? type.extents[axis] : type.width);
  }

  void runSubscript(const Expr &base, const Expr &subscript, unsigned extent) {
    Value value = run(subscript);
    if (!value || !extent)
      return;
    if (value->isReal())
      value->real = std::floor(value->real + 1.0 / 512);
    const std::int64_t index = value->convertedTo(Scalar::Long).integer;
    if ((index >= 0 && index < extent) || !reported.insert(subscript.location).second)
      return;
    report(subscript.location, diag::warn_array_bounds, index, describe(base), extent - 1);
    for (const Expr *call : llvm::reverse(calls))
      report(call->location, diag::note_through_call, call->callee->name);
  }

  // What is known.

  void set(const Variable &variable, const Value &value) {
    if (value && isTracked(variable))
      (*state)[&variable] = *value;
    else
      state->erase(&variable);
  }

  void forget(const VariableSet &variables) {
    for (const Variable *variable : variables)
      state->erase(variable);
  }

  static VariableSet writtenBy(const Expr &expr) {
    VariableSet written;
    collectWrites(expr, written);
    return written;
  }

  /// The known variables that `test` compares with something unknown, as `i < n` does i.
  void collectGuarded(const Expr &test, KnownValues &guarded) const {
    if (test.op == Op::Index || (isComparison(test.op) && evaluate(test, *state)))
      return;
    if (const auto known = state->find(test.variable); known != state->end())
      guarded.insert(*known);
    for (const Expr &operand : test.operands)
      collectGuarded(operand, guarded);
  }

  /// Takes both ways from a test that depends on the data. The test may be there to keep a
  /// subscript in range, so nothing is assumed of the variables that it guards.
  void runEither(const Expr &test, llvm::function_ref<void()> first,
                 llvm::function_ref<void()> second, const VariableSet &written) {
    KnownValues guarded;
    collectGuarded(test, guarded);
    for (const auto &entry : guarded)
      state->erase(entry.first);
    State other = state;
    first();
    std::swap(state, other);
    second();
    const bool bothArrive = state && other;
    join(state, other);
    for (const auto &entry : guarded)
      if (bothArrive && !written.contains(entry.first))
        state->insert(entry);
  }

  // Statements.

  void run(const Stmt &stmt) {
    if (!state || ++steps > stepsPerKernel)
      return;
    switch (stmt.kind) {
    case StmtKind::Declare:
      return set(*stmt.variable,
                 stmt.value ? run(*stmt.value) : Constant{stmt.variable->type.scalar});
    case StmtKind::Evaluate:
      run(*stmt.value);
      return;
    case StmtKind::If:
      return runIf(stmt);
    case StmtKind::Loop:
    case StmtKind::DoWhile:
      return runLoop(stmt);
    case StmtKind::Switch:
      return runSwitch(stmt);
    case StmtKind::Break:
      return join(frame->breaks, std::exchange(state, std::nullopt));
    case StmtKind::Continue:
      return join(frame->continues, std::exchange(state, std::nullopt));
    case StmtKind::Return:
    case StmtKind::Discard: {
      const Value result = stmt.value ? run(*stmt.value) : std::nullopt;
      frame->result = frame->returns++ ? std::nullopt : result;
      return state.reset();
    }
    default:
      for (const Stmt &inner : stmt.body)
        run(inner);
    }
  }

  void runIf(const Stmt &stmt) {
    const auto runArm = [&](std::size_t arm) {
      if (arm < stmt.body.size())
        run(stmt.body[arm]);
    };
    if (const Value test = run(*stmt.value))
      runArm(test->isTrue() ? 0 : 1);
    else
      runEither(*stmt.value, [&] { runArm(0); }, [&] { runArm(1); }, writtenBy(stmt));
  }

  void runSwitch(const Stmt &stmt) {
    const llvm::SaveAndRestore outer(frame->breaks, State());
    const Value value = run(*stmt.value);
    const auto matches = [&](const Stmt &label) {
      return label.kind == StmtKind::Case && label.value && value == Constant::of(*label.value);
    };
    const bool hasMatch = llvm::any_of(stmt.body, matches);
    bool mayFallPast = !hasMatch;
    const State entry = std::exchange(state, std::nullopt);
    for (const Stmt &inner : stmt.body) {
      if (inner.kind == StmtKind::Case && (!value || (inner.value ? matches(inner) : !hasMatch)))
        join(state, entry);
      mayFallPast &= inner.kind != StmtKind::Case || inner.value;
      run(inner);
    }
    join(state, frame->breaks);
    if (mayFallPast)
      join(state, entry);
  }

  Value runTest(const Stmt &loop) {
    return loop.value ? run(*loop.value) : Constant{Scalar::Bool, 1};
  }

  void runRound(const Stmt &loop) {
    run(loop.body[0]);
    join(state, std::exchange(frame->continues, std::nullopt));
    if (state && loop.step)
      run(*loop.step);
  }

  void runLoop(const Stmt &loop) {
    const llvm::SaveAndRestore outerBreaks(frame->breaks, State());
    const llvm::SaveAndRestore outerContinues(frame->continues, State());
    if (loop.kind == StmtKind::DoWhile)
      runRound(loop);
    if (!runKnownRounds(loop)) {
      forget(writtenBy(loop));
      if (const Value test = runTest(loop); !test)
        runEither(*loop.value, [&] { runRound(loop); }, [] {}, writtenBy(loop));
      else if (test->isTrue())
        runRound(loop);
    }
    join(state, frame->breaks);
  }

  /// Runs the loop for as long as its test is known. Returns whether that ended it.
  bool runKnownRounds(const Stmt &loop) {
    const unsigned start = steps, returns = frame->returns;
    const bool isEndless = !loop.value || evaluate(*loop.value);
    bool hasSkipped = false;
    while (state) {
      // Once the data may have ended the loop, only the bounds of a `for` still say anything.
      if (frame->breaks || frame->returns != returns) {
        if (isEndless)
          return false;
        forget(writtenBy(loop.body[0]));
      }
      const Value test = runTest(loop);
      if (!test || !test->isTrue())
        return test.has_value();
      if (steps - start > stepsPerLoop && (std::exchange(hasSkipped, true) || !skipRounds(loop)))
        return false;
      runRound(loop);
    }
    return true;
  }

  /// Moves a long `for` on to its last round, where a bound that is one too far shows.
  bool skipRounds(const Stmt &loop) {
    if (!loop.step || leavesEarly(loop.body[0]))
      return false;
    for (unsigned round = 0; round < skippedRounds; ++round) {
      forget(writtenBy(loop.body[0]));
      State before = state;
      run(*loop.step);
      if (const Value test = runTest(loop); !test || !test->isTrue()) {
        state = std::move(before);
        return test.has_value();
      }
    }
    return true;
  }

  const VariableSet &writtenBy(const Stmt &stmt) {
    std::unique_ptr<VariableSet> &written = writes[&stmt];
    if (!written)
      written = std::make_unique<VariableSet>(writesIn(stmt));
    return *written;
  }

  State state;
  Frame *frame = nullptr;
  Value oldValue;
  unsigned steps = 0;
  std::vector<const Expr *> calls;
  llvm::DenseMap<const Stmt *, std::unique_ptr<VariableSet>> writes;
  llvm::DenseSet<Location> reported;
};

} // namespace

void checkArrayBounds(const Module &module, Reporter reporter) {
  const auto hasKnownExtent = [](const Expr &expr) {
    return (expr.op == Op::Index && expr[0].type.isVector()) ||
           llvm::any_of(expr.type.extents, [](unsigned extent) { return extent != 0; });
  };
  Simulation simulation(reporter);
  for (const Function &function : module.functions)
    if (containsExpr(function, hasKnownExtent))
      simulation.check(function);
}

} // namespace brookc::kernel
