#include "IR/Places.h"
#include "Transforms/AffineWalk.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Leaves room to add any offset to an int position.
constexpr std::int64_t intPositionLimit = (std::int64_t(1) << 31) - 2 * Affine::limit;

/// Short loops are unrolled, so that their subscripts become constant offsets.
constexpr std::int64_t longestUnrolledLoop = 9;
constexpr std::size_t mostUnrolledNodes = 4000;

Expr makeExact(Op op, Expr left, Expr right) {
  Expr result = makeExpr(op, Scalar::Int, std::move(left), std::move(right));
  result.cannotOverflow = true;
  return result;
}

/// Positions are ints in the interior, even where the kernel asked only for indexof(input).
Variable &instanceOf(Function &function, Module &module) {
  for (Variable *parameter : function.parameters)
    if (parameter->role == Role::Position && !parameter->positionOf)
      return *parameter;
  return *function.parameters.emplace_back(
      &module.addVariable({"instance", {Scalar::Int, 4}, Role::Position}));
}

class InteriorFinder {
public:
  InteriorFinder(Function &function, Module &module)
      : module(module), position(instanceOf(function, module)),
        interior{.element = &function, .positionLimit = intPositionLimit} {}

  std::optional<Interior> find() {
    Stmt &body = interior.element->body;
    walk.walk(body, {[&](Expr &index) { removeClamps(index); },
                     [&](Stmt &loop, const Affine::Term &counter) { noteLoop(loop, counter); }});
    if (loadsFreed < 2)
      return std::nullopt;
    forEachStmt(body, [&](Stmt &stmt) {
      stmt.unroll = counters.contains(&stmt) && counters[&stmt].values() <= longestUnrolledLoop;
      stmt.unroll = stmt.unroll && unrolledSize(stmt) <= mostUnrolledNodes;
    });
    forEachStmt(body, [&](Stmt &stmt) { countInInts(stmt); });
    return interior;
  }

private:
  void noteLoop(Stmt &loop, const Affine::Term &counter) {
    counters[&loop] = counter;
    if (counter.end && !llvm::is_contained(interior.ends, *counter.end))
      interior.ends.push_back(*counter.end);
    if (counter.counter->type.isReal())
      twins[counter.counter] = &module.addVariable({counter.counter->name, Scalar::Int});
    else
      twins.erase(counter.counter);
    twinOfLoop[&loop] = twins.lookup(counter.counter);
    // NVVM folds no conversion from float before it unrolls, so constants must be written as ints.
    if (const auto bound = walk.evaluate((*loop.value)[1]); bound && twinOfLoop[&loop])
      (*loop.value)[1] = rebuild(*bound);
  }

  /// Lets an int drive a loop that a float counted, so that the device compiler can unroll it.
  void countInInts(Stmt &loop) {
    Variable *twin = twinOfLoop.lookup(&loop);
    if (!twin)
      return;
    const Expr counter = makeReference(*twin);
    Expr advance =
        makeAssign(counter, makeExact(Op::Add, counter, makeInteger(counters[&loop].step)));
    if (loop.step)
      loop.step = makeExpr(Op::Comma, Scalar::Int, std::move(*loop.step), std::move(advance));
    else
      loop.body[0].body.push_back(makeEvaluate(std::move(advance)));
    loop.value =
        makeExpr(loop.value->op, Scalar::Bool, counter, makeConvert((*loop.value)[1], Scalar::Int));
    const Affine::Term &term = counters[&loop];
    Stmt start =
        makeDeclare(*twin, term.first ? makeInteger(*term.first)
                                      : makeConvert(makeReference(*term.counter), Scalar::Int));
    Stmt moved = std::move(loop);
    loop = makeBlock();
    loop.body.push_back(std::move(start));
    loop.body.push_back(std::move(moved));
  }

  /// Computes `value` in ints, straight from the position and the counters.
  Expr rebuild(const Affine &value) const {
    Expr offset = makeInteger(value.constant);
    for (const Affine::Term &term : value.terms) {
      Variable *twin = twins.lookup(term.counter);
      Expr counter = makeConvert(makeReference(twin ? *twin : *term.counter), Scalar::Int);
      offset = makeExact(Op::Add, std::move(offset),
                         makeExact(Op::Multiply, makeInteger(term.factor), std::move(counter)));
    }
    Expr along = value.axis ? makeComponent(makeReference(position), *value.axis) : makeInteger(0);
    return makeExact(Op::Add, std::move(along), std::move(offset));
  }

  /// What must hold for `value` to need no clamp, if that is likely to hold.
  static std::optional<Margin> marginFor(const Affine &value, const Expr &extent) {
    Margin margin{extent.variable, unsigned(extent.integer), value.axis, {}, value.low(),
                  value.high()};
    for (const Affine::Term &term : value.terms) {
      if (!term.end)
        continue;
      if (margin.end || term.factor != 1)
        return std::nullopt;
      margin.end = term.end;
      margin.high -= LoopEnd::most;
    }
    return value.axis || (margin.end && margin.low >= 0) ? std::optional(margin) : std::nullopt;
  }

  void require(const Margin &margin) {
    for (Margin &known : interior.margins) {
      if (std::tie(known.gather, known.gatherAxis, known.positionAxis, known.end) !=
          std::tie(margin.gather, margin.gatherAxis, margin.positionAxis, margin.end))
        continue;
      known.low = std::min(known.low, margin.low);
      known.high = std::max(known.high, margin.high);
      return;
    }
    interior.margins.push_back(margin);
  }

  void removeClamps(Expr &index) {
    if (index[0].op != Op::Variable || !isStreamView(index[0]))
      return;
    bool isFreed = false;
    for (unsigned operand = 1; operand < index.operands.size(); ++operand) {
      const auto value = walk.evaluate(index[operand]);
      const auto margin = value ? marginFor(*value, extentOf(index, operand)) : std::nullopt;
      if (!margin)
        continue;
      require(*margin);
      if (value->passedThroughFloat)
        interior.positionLimit = Affine::limit;
      index[operand] = makeExpr(Op::InRange, Scalar::Int, rebuild(*value));
      isFreed = true;
    }
    if (isFreed)
      loadsFreed += walk.loopDepth() ? 2 : 1;
  }

  std::size_t unrolledSize(const Stmt &stmt) const {
    std::size_t size = 1;
    if (stmt.value)
      forEachNode(*stmt.value, [&](const Expr &) { ++size; });
    for (const Stmt &inner : stmt.body)
      size += unrolledSize(inner);
    return stmt.unroll ? size * counters.lookup(&stmt).values() : size;
  }

  Module &module;
  Variable &position;
  Interior interior;
  AffineWalk walk{/*isInterior=*/true};
  unsigned loadsFreed = 0;
  llvm::DenseMap<const Stmt *, Affine::Term> counters;
  /// The int that counts beside a float, in the latest loop that the float counted.
  llvm::DenseMap<const Variable *, Variable *> twins;
  llvm::DenseMap<const Stmt *, Variable *> twinOfLoop;
};

} // namespace

std::optional<Interior> findInterior(const Function &element, Module &module) {
  const auto has = [&](Role role) {
    return llvm::any_of(element.parameters, [&](const Variable *one) { return one->role == role; });
  };
  if (!has(Role::Gather) || !has(Role::Position))
    return std::nullopt;

  Function &function = module.clone(element);
  function.name += "_interior";
  inlineGatherCalls(function, module);
  return InteriorFinder(function, module).find();
}

} // namespace brookc::transforms
