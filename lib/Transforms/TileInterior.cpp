// Unroll and jam. Each statement that differs among the elements of a tile runs in a loop over
// them, inside the control flow that they have in common. Once those loops are unrolled, the
// device compiler sees the loads that neighbours share, and makes each of them once.

#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr std::size_t largestTiledFunction = 2000; // In expression nodes.
constexpr unsigned accumulatorBytes = 128;         // What a thread's registers hold with ease.

bool contains(const Stmt &stmt, std::initializer_list<StmtKind> kinds) {
  bool found = false;
  forEachStmt(stmt, [&](const Stmt &inner) { found |= llvm::is_contained(kinds, inner.kind); });
  return found;
}

/// Which variables differ among the elements of a tile, and which statements they run together.
class Variance {
public:
  explicit Variance(const Function &function) {
    for (const Variable *parameter : function.parameters)
      if (parameter->role != Role::Constant && parameter->role != Role::Gather)
        varying.insert(parameter);
    for (std::size_t known = 0; known != varying.size();) {
      known = varying.size();
      spread(function.body);
    }
  }

  bool varies(const Variable *variable) const { return varying.contains(variable); }

  bool varies(const Expr &expr) const {
    return varies(expr.variable) ||
           llvm::any_of(expr.operands, [&](const Expr &operand) { return varies(operand); });
  }

  bool varies(const Stmt &stmt) const {
    return headVaries(stmt) || varies(stmt.variable) ||
           llvm::any_of(stmt.body, [&](const Stmt &inner) { return varies(inner); });
  }

  /// Whether all the elements take one path through `stmt`, though its parts may vary.
  bool isCommon(const Stmt &stmt) const {
    if (stmt.kind == StmtKind::Block)
      return true;
    return (stmt.kind == StmtKind::If || stmt.kind == StmtKind::Loop) && !headVaries(stmt) &&
           !contains(stmt, {StmtKind::Break, StmtKind::Continue});
  }

private:
  bool headVaries(const Stmt &stmt) const {
    return (stmt.value && varies(*stmt.value)) || (stmt.step && varies(*stmt.step));
  }

  void spread(const Stmt &stmt) {
    if (isCommon(stmt)) {
      for (const Stmt &inner : stmt.body)
        spread(inner);
    } else if (varies(stmt)) {
      for (const Variable *written : writesIn(stmt))
        varying.insert(written);
      if (stmt.variable)
        varying.insert(stmt.variable);
    }
  }

  VariableSet varying;
};

/// The axes of the position along which a loop's gathers repeat, so that a tile can share them.
class Reuse {
public:
  explicit Reuse(const Variance &variance) : variance(variance) {}

  void scan(const Stmt &stmt, bool isInLongLoop = false) {
    if (variance.isCommon(stmt)) {
      for (const Stmt &inner : stmt.body)
        scan(inner, isInLongLoop || (stmt.kind == StmtKind::Loop && !stmt.unroll));
    } else if (isInLongLoop && stmt.body.empty()) {
      for (const Variable *written : writesIn(stmt))
        if (written->role != Role::Temporary && variance.varies(written))
          widest = std::max<unsigned>(widest, written->type.size());
      forEachExpr(stmt, [&](const Expr &expr) { note(expr); });
    }
  }

  std::array<bool, 2> along{};
  unsigned widest = 4; ///< Bytes in the largest value that such a loop accumulates.

private:
  void note(const Expr &index) {
    if (index.op != Op::Index || !isStreamView(index[0]))
      return;
    std::array<bool, 4> follows{};
    for (const Expr &subscript : llvm::drop_begin(index.operands)) {
      if (!variance.varies(subscript))
        continue;
      if (subscript.op != Op::InRange || subscript[0][0].op != Op::Swizzle)
        return;
      follows[subscript[0][0].components[0]] = true;
    }
    along[0] |= follows[1] && !follows[0];
    along[1] |= follows[0] && !follows[1];
  }

  const Variance &variance;
};

class Jammer {
public:
  Jammer(const Variance &variance, unsigned lanes, Module &module)
      : variance(variance), lanes(lanes), module(module) {}

  void jam(Function &function) {
    for (Variable *parameter : function.parameters)
      if (variance.varies(parameter))
        widened.insert(parameter);
    jamBlock(function.body);
    for (Variable *variable : widened) {
      variable->type = arrayOf(variable->type);
      variable->isConst = false;
      if (llvm::is_contained(function.parameters, variable))
        variable->role = Role::Array;
    }
  }

private:
  Type arrayOf(const Type &type) const {
    Type array = type.plain();
    array.extents.insert(array.extents.begin(), lanes);
    return array;
  }

  Stmt forEachLane(Stmt stmt) {
    Variable &counter = module.addVariable({"lane", Scalar::Int});
    const Expr lane = makeReference(counter);
    forEachExpr(stmt, [&](Expr &expr) {
      if (expr.op != Op::Variable || !widened.contains(expr.variable))
        return;
      Expr array = expr;
      array.type = arrayOf(expr.type);
      expr = makeExpr(Op::Index, expr.type, array, makeExpr(Op::InRange, Scalar::Int, lane));
    });
    Expr next = makeExpr(Op::Add, Scalar::Int, lane, makeInteger(1));
    next.cannotOverflow = true;
    Stmt loop{.kind = StmtKind::Loop,
              .value = makeExpr(Op::Less, Scalar::Bool, lane, makeInteger(lanes)),
              .step = makeAssign(lane, std::move(next)),
              .body = {makeBlock({std::move(stmt)})},
              .unroll = true};
    return makeBlock({makeDeclare(counter), std::move(loop)});
  }

  void jamBlock(Stmt &block) {
    std::vector<Stmt> jammed;
    for (Stmt &stmt : block.body) {
      if (stmt.kind == StmtKind::Block) {
        jamBlock(stmt);
      } else if (variance.isCommon(stmt)) {
        for (Stmt &inner : stmt.body)
          jamBlock(inner);
      } else if (stmt.kind == StmtKind::Declare && variance.varies(stmt.variable)) {
        widened.insert(stmt.variable);
        jammed.push_back(makeDeclare(*stmt.variable));
        if (!stmt.value)
          continue;
        stmt = forEachLane(makeEvaluate(makeAssign(makeReference(*stmt.variable), *stmt.value)));
      } else if (variance.varies(stmt)) {
        stmt = forEachLane(std::move(stmt));
      }
      jammed.push_back(std::move(stmt));
    }
    block.body = std::move(jammed);
  }

  const Variance &variance;
  unsigned lanes;
  Module &module;
  llvm::SmallPtrSet<Variable *, 16> widened;
};

bool canJam(const Function &function, const Variance &variance) {
  std::size_t nodes = 0;
  bool hasVaryingArray = false;
  forEachExpr(function.body, [&](const Expr &) { ++nodes; });
  forEachStmt(function.body, [&](const Stmt &stmt) {
    hasVaryingArray |= variance.varies(stmt.variable) && stmt.variable->type.isArray();
  });
  return nodes <= largestTiledFunction && !hasVaryingArray &&
         !contains(function.body, {StmtKind::Return});
}

/// Loops that repeat their loads get a block. A stencil gets a column, whose rows overlap.
std::array<unsigned, 2> chooseShape(const Interior &interior, const Variance &variance) {
  Reuse reuse(variance);
  reuse.scan(interior.element->body);
  if (reuse.along[0] || reuse.along[1]) {
    std::array<unsigned, 2> shape{reuse.along[0] ? 8U : 1U, reuse.along[1] ? 8U : 1U};
    while (shape[0] * shape[1] > 1 && shape[0] * shape[1] * reuse.widest > accumulatorBytes)
      shape[shape[0] < shape[1]] /= 2;
    return shape;
  }
  unsigned rows = 1;
  for (const Margin &margin : interior.margins) {
    const Type element = margin.gather->type.element();
    if (margin.positionAxis == 1U && !margin.end && margin.low < margin.high)
      rows = std::max(rows, element.size() <= 8 ? 8U : element.size() <= 16 ? 4U : 1U);
  }
  return {1, rows};
}

} // namespace

void tileInterior(Interior &interior, Module &module) {
  const Variance original(*interior.element);
  const auto shape = chooseShape(interior, original);
  if (shape[0] * shape[1] == 1 || !canJam(*interior.element, original))
    return;
  Function &tile = module.clone(*interior.element);
  tile.name += "_tile";
  const Variance variance(tile);
  Jammer(variance, shape[0] * shape[1], module).jam(tile);
  interior.tile = &tile;
  interior.tileShape = shape;
}

} // namespace brookc::transforms
