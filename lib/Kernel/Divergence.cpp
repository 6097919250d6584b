#include "Kernel/Divergence.h"

#include "IR/Effects.h"
#include "Kernel/Constant.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace brookc::kernel {
namespace {

using namespace ir;

// The effort that a warning is worth.
constexpr unsigned stepsPerKernel = 200'000;
constexpr unsigned followedCalls = 8;

/// How a value differs within a group. Two kinds are told apart from the rest because programs
/// compute the group's number from them.
enum class Uniformity {
  Uniform,
  Instance, ///< The value, or its x, is instance().x.
  InGroup,  ///< The value, or its x, is instanceInGroup().x.
  Varying
};

/// Holds the variables that are not uniform.
using UniformityMap = llvm::DenseMap<const Variable *, Uniformity>;

void join(UniformityMap &into, const UniformityMap &other) {
  for (auto &[variable, uniformity] : into)
    if (other.lookup(variable) != uniformity)
      uniformity = Uniformity::Varying;
  for (const auto &entry : other)
    into.try_emplace(entry.first, Uniformity::Varying);
}

class BarrierCheck : Reporter {
public:
  BarrierCheck(const Function &kernel, Reporter reporter, llvm::DenseSet<Location> &reported,
               llvm::DenseSet<const Expr *> &governing)
      : Reporter(reporter), kernel(kernel), reported(reported), governing(governing) {}

  void run() {
    for (const Variable *parameter : kernel.parameters)
      if (parameter->role == Role::Scatter)
        common.insert(parameter);
      else if (parameter->role != Role::Constant && parameter->role != Role::Gather)
        state[parameter] = Uniformity::Varying;
    visit(kernel.body);
  }

private:
  /// The varying test for which some instances are missing here, if there is one.
  const Expr *divergence() const {
    for (const Expr *test : {branched, continued, broken, returned, discarded})
      if (test)
        return test;
    return nullptr;
  }

  /// From here until the caller restores `branched`, `test` decides who runs.
  void branchOn(const Expr &test) {
    if (visit(test) == Uniformity::Uniform)
      return;
    varyingTests.insert(&test);
    if (!divergence())
      branched = &test;
  }

  void store(const Expr &place, Uniformity uniformity) {
    const Variable *variable = rootOf(place);
    if (variable->role == Role::Shared || common.contains(variable))
      return;
    if (divergence() || (place.op != Op::Variable && uniformity != Uniformity::Uniform))
      state[variable] = Uniformity::Varying;
    else if (place.op == Op::Variable)
      bind(*variable, uniformity);
  }

  void bind(const Variable &variable, Uniformity uniformity) {
    if (uniformity == Uniformity::Uniform)
      state.erase(&variable);
    else
      state[&variable] = uniformity;
  }

  Uniformity visit(const Expr &expr) {
    ++steps;
    switch (expr.op) {
    case Op::Variable:
      return state.lookup(expr.variable);
    case Op::Instance:
    case Op::IndexOf:
      return Uniformity::Instance;
    case Op::InstanceInGroup:
      return Uniformity::InGroup;
    case Op::OldValue:
      return oldValue;
    case Op::Barrier:
      ++barriers;
      reportIfDivergent(expr);
      return Uniformity::Uniform;
    case Op::Assign:
      return visitAssign(expr);
    case Op::Call:
      return visitCall(expr);
    case Op::And:
    case Op::Or:
    case Op::Select:
      return visitConditional(expr);
    default:
      llvm::SmallVector<Uniformity, 4> operands;
      for (const Expr &operand : expr.operands)
        operands.push_back(visit(operand));
      return isAtomic(expr.op) ? Uniformity::Varying : combine(expr, operands);
    }
  }

  Uniformity combine(const Expr &expr, llvm::ArrayRef<Uniformity> operands) const {
    if (llvm::all_of(operands,
                     [](Uniformity uniformity) { return uniformity == Uniformity::Uniform; }))
      return Uniformity::Uniform;
    if (expr.op == Op::Convert || (expr.op == Op::Swizzle && expr.components.front() == 0))
      return expr.type.scalar >= Scalar::Int ? operands[0] : Uniformity::Varying;
    if (operands.size() != 2 || operands[0] != Uniformity::Instance || !expr[0].type.isScalar())
      return Uniformity::Varying;
    if (expr.op == Op::Subtract && operands[1] == Uniformity::InGroup)
      return Uniformity::Uniform;
    return namesGroup(expr) ? Uniformity::Uniform : Uniformity::Varying;
  }

  /// Whether `instance().x op constant` is the same throughout each group.
  bool namesGroup(const Expr &expr) const {
    const std::optional<Constant> constant = evaluate(expr[1], constants);
    if (!constant || constant->isReal())
      return false;
    if (expr.op == Op::ShiftRight)
      return (1U << (constant->integer & 31)) % kernel.groupSize == 0;
    if (expr.op == Op::Greater || expr.op == Op::LessEqual)
      return (std::uint64_t(constant->integer) + 1) % kernel.groupSize == 0;
    return llvm::is_contained({Op::Divide, Op::Less, Op::GreaterEqual}, expr.op) &&
           constant->integer % kernel.groupSize == 0;
  }

  Uniformity visitAssign(const Expr &assign) {
    const llvm::SaveAndRestore outer(oldValue, visit(assign[0]));
    const Uniformity value = visit(assign[1]);
    const bool partVaries = assign[0].op != Op::Variable && oldValue != Uniformity::Uniform;
    store(assign[0], partVaries ? Uniformity::Varying : value);
    return value;
  }

  Uniformity visitConditional(const Expr &expr) {
    const llvm::SaveAndRestore outer(branched);
    bool varies = visit(expr[0]) != Uniformity::Uniform;
    if (varies && !divergence() && expr[0].type == Scalar::Bool)
      branched = &expr[0];
    for (const Expr &arm : llvm::drop_begin(expr.operands)) {
      const UniformityMap before = state;
      varies |= visit(arm) != Uniformity::Uniform;
      join(state, before);
    }
    return varies ? Uniformity::Varying : Uniformity::Uniform;
  }

  Uniformity visitCall(const Expr &call) {
    llvm::SmallVector<Uniformity, 8> arguments;
    for (const Expr &argument : call.operands)
      arguments.push_back(visit(argument));
    if (calls.size() == followedCalls)
      return combine(call, arguments);

    const auto bindings = llvm::zip(call.callee->parameters, call.operands, arguments);
    for (const auto &[parameter, argument, uniformity] : bindings) {
      bind(*parameter, uniformity);
      common.erase(parameter);
      if (parameter->isByReference() &&
          (rootOf(argument)->role == Role::Shared || common.contains(rootOf(argument))))
        common.insert(parameter);
    }
    const Expr *const outerReturned = returned;
    const llvm::SaveAndRestore outerResult(result, std::optional<Uniformity>());
    calls.push_back(&call);
    visit(call.callee->body);
    calls.pop_back();
    returned = outerReturned;
    for (const auto &[parameter, argument, uniformity] : bindings)
      if (parameter->isByReference() && mayWrite(*call.callee, *parameter))
        store(argument, state.lookup(parameter));
    return result.value_or(Uniformity::Uniform);
  }

  void reportIfDivergent(const Expr &barrier) {
    const Expr *test = divergence();
    if (!test || !reported.insert(barrier.location).second)
      return;
    report(barrier.location, diag::warn_divergent_barrier);
    for (const Expr *call : llvm::reverse(calls))
      report(call->location, diag::note_through_call, call->callee->name);
    report(test->location, diag::note_varying_condition);
  }

  void visit(const Stmt &stmt) {
    const unsigned before = barriers;
    if (++steps <= stepsPerKernel)
      follow(stmt);
    if (barriers != before && stmt.value && varyingTests.contains(&*stmt.value))
      governing.insert(&*stmt.value);
  }

  void follow(const Stmt &stmt) {
    switch (stmt.kind) {
    case StmtKind::Declare:
      if (stmt.value && stmt.variable->isConst)
        if (const std::optional<Constant> constant = evaluate(*stmt.value, constants))
          constants[stmt.variable] = *constant;
      return bind(*stmt.variable, stmt.value ? visit(*stmt.value) : Uniformity::Uniform);
    case StmtKind::Evaluate:
      visit(*stmt.value);
      return;
    case StmtKind::If:
      return visitIf(stmt);
    case StmtKind::Loop:
    case StmtKind::DoWhile:
      return visitLoop(stmt);
    case StmtKind::Switch:
      return visitSwitch(stmt);
    case StmtKind::Break:
      return jump(broken);
    case StmtKind::Continue:
      return jump(continued);
    case StmtKind::Discard:
      return jump(discarded);
    case StmtKind::Return: {
      const Uniformity value = stmt.value ? visit(*stmt.value) : Uniformity::Uniform;
      result = divergence() || result.value_or(value) != value ? Uniformity::Varying : value;
      return jump(returned);
    }
    default:
      for (const Stmt &inner : stmt.body)
        visit(inner);
    }
  }

  /// Those that jump are missing until the jump's target. What varies here still varies there.
  void jump(const Expr *&missing) {
    missing = divergence();
    for (const auto &entry : state)
      if (entry.second == Uniformity::Varying)
        varyingAtJumps.insert(entry);
  }

  void landJumps() {
    for (const auto &entry : varyingAtJumps)
      state[entry.first] = Uniformity::Varying;
  }

  void visitIf(const Stmt &stmt) {
    const llvm::SaveAndRestore outer(branched);
    branchOn(*stmt.value);
    UniformityMap other = state;
    visit(stmt.body[0]);
    std::swap(state, other);
    if (stmt.body.size() > 1)
      visit(stmt.body[1]);
    join(state, other);
  }

  void visitSwitch(const Stmt &stmt) {
    const llvm::SaveAndRestore outerBranched(branched), outerBroken(broken);
    branchOn(*stmt.value);
    const UniformityMap entry = state;
    for (const Stmt &inner : stmt.body) {
      if (inner.kind == StmtKind::Case)
        join(state, entry);
      visit(inner);
    }
    join(state, entry);
    landJumps();
  }

  /// Repeats the body until a round teaches nothing new.
  void visitLoop(const Stmt &loop) {
    const llvm::SaveAndRestore outerBranched(branched), outerBroken(broken);
    const Expr *const outerContinued = continued;
    const llvm::SaveAndRestore outerJumps(varyingAtJumps, UniformityMap());
    for (bool isStable = false; !isStable && steps <= stepsPerKernel;) {
      const UniformityMap before = state;
      const Expr *missing = divergence();
      if (loop.kind == StmtKind::Loop && loop.value)
        branchOn(*loop.value);
      visit(loop.body[0]);
      landJumps();
      continued = outerContinued;
      if (loop.step)
        visit(*loop.step);
      if (loop.kind == StmtKind::DoWhile)
        branchOn(*loop.value);
      join(state, before);
      isStable = state == before && (missing || !divergence());
    }
  }

  const Function &kernel;
  llvm::DenseSet<Location> &reported;
  llvm::DenseSet<const Expr *> &governing; ///< Varying tests of statements that hold a barrier.
  llvm::DenseSet<const Expr *> varyingTests;
  unsigned barriers = 0;
  UniformityMap state, varyingAtJumps;
  VariableSet common; ///< Parameters that name memory which the whole group sees.
  KnownValues constants;
  const Expr *branched = nullptr, *continued = nullptr, *broken = nullptr, *returned = nullptr,
             *discarded = nullptr;
  Uniformity oldValue = Uniformity::Uniform;
  std::optional<Uniformity> result;
  std::vector<const Expr *> calls;
  unsigned steps = 0;
};

} // namespace

void checkBarriers(Module &module, Reporter reporter) {
  llvm::DenseSet<Location> reported;
  llvm::DenseSet<const Expr *> governing;
  for (const Function &function : module.functions)
    if (function.groupSize && containsOp(function, Op::Barrier))
      BarrierCheck(function, reporter, reported, governing).run();
  for (Function &function : module.functions)
    forEachStmt(function.body, [&](Stmt &stmt) {
      stmt.mayDiverge = stmt.value && governing.contains(&*stmt.value);
    });
}

} // namespace brookc::kernel
