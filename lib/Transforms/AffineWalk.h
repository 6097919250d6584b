// Follows which values of a sequenced function are whole numbers of the form
//
//     position[axis] + constant + sum of (factor * counter of a loop with constant bounds)
//
// whether they are held in ints or in floats. Nothing is called affine unless it is exact.
#pragma once

#include "Transforms/Lower.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>

namespace brookc::transforms {

struct Affine {
  /// Bounds what is added to a position, and a position that passes through a float: their sum
  /// must be a float exactly.
  static constexpr std::int64_t limit = 1 << 23;

  struct Term {
    ir::Variable *counter;
    std::int64_t factor;
    std::int64_t low; ///< The range of the counter.
    std::int64_t high;
    std::int64_t step;
    std::optional<LoopEnd> end; ///< The counter stays below it, which `high` assumes to be small.
    std::optional<std::int64_t> first; ///< The counter's first value, if that is a constant.

    std::int64_t values() const { return (high - low) / std::abs(step) + 1; }
    bool operator==(const Term &) const = default;
  };

  std::int64_t constant = 0;
  std::optional<unsigned> axis;
  bool passedThroughFloat = false;
  llvm::SmallVector<Term, 2> terms;

  /// The range of all but the position.
  std::int64_t low() const;
  std::int64_t high() const;
  bool isConstant() const { return !axis && terms.empty(); }
  bool operator==(const Affine &) const = default;
};

class AffineWalk {
public:
  struct Visitor {
    /// Called for each Index, when `evaluate` gives the values that its subscripts see.
    llvm::function_ref<void(ir::Expr &index)> index;
    /// Called before the body of a loop that has a counter.
    llvm::function_ref<void(ir::Stmt &loop, const Affine::Term &counter)> countedLoop;
  };

  /// In an interior, every Position parameter holds the instance's position, and a constant may be
  /// a LoopEnd.
  explicit AffineWalk(bool isInterior) : isInterior(isInterior) {}

  void walk(ir::Stmt &stmt, const Visitor &visitor);
  std::optional<Affine> evaluate(const ir::Expr &expr, unsigned component = 0) const;
  /// The loops around the node that is being visited.
  unsigned loopDepth() const { return depth; }

private:
  using Components = std::array<std::optional<Affine>, 4>;
  using State = llvm::DenseMap<const ir::Variable *, Components>;

  std::optional<Affine> compute(const ir::Expr &expr, unsigned component) const;
  std::optional<Affine> read(const ir::Variable &variable, unsigned component) const;
  void visit(ir::Expr &expr, const Visitor &visitor);
  void assign(const ir::Expr &target, const ir::Expr &value);
  void forget(const ir::Variable *variable);
  void walkLoop(ir::Stmt &loop, const Visitor &visitor);
  std::optional<Affine::Term> counterOf(const ir::Stmt &loop, const Affine &start) const;

  bool isInterior;
  State state;
  unsigned depth = 0;
};

} // namespace brookc::transforms
