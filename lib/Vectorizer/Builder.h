// Builds SSA from structured code in one walk, with constant folding and value numbering. The
// caller keeps each scalar variable in a slot, and phis appear where slots differ at a join.
#pragma once

#include "Vectorizer/Ssa.h"

#include <functional>
#include <map>

namespace brookc::vectorizer {

class Builder {
public:
  using Body = std::function<void()>;

  /// The end of a Block that is being built.
  struct Label {
    Node *block;
    std::size_t slotCount;
    std::vector<Nodes> arrivals; ///< The slots at each Jump.
  };

  /// Throws an Obstacle once `spend` has been called `budget` times. Each node calls it.
  Builder(Program &program, std::size_t budget) : program(program), budget(budget) {}

  Nodes slots;
  bool isReachable = true;

  void spend();
  /// Gives an equal node that is in scope, or else adds this one. What depends only on the launch
  /// is hoisted, if `isSpeculatable`.
  Node *value(Node node, bool isSpeculatable = true);
  /// As `value`, for what reads memory that may change.
  Node *volatileValue(Node node);
  Node *effect(Node node);

  /// Gives `compute` of each component of a vector, and notes the packs that this makes.
  Nodes forEachComponent(std::size_t width, const std::function<Node *(std::size_t)> &compute);

  void branch(Node *condition, const Body &then, const Body &otherwise = {});
  void block(const std::function<void(Label &end)> &body);
  void jump(Label &label);
  /// Repeats `body`, which may change the `carried` slots, until it jumps out.
  void loop(const std::vector<unsigned> &carried, const Body &body);
  void finish();

  // Folding.cpp
  Node *literal(const ir::Expr &literal);
  Node *integer(std::int64_t value, Scalar type = Scalar::Int);
  Node *number(double value, Scalar type);
  Node *apply(Op op, Node *left, Node *right);
  Node *negate(Node *value);
  Node *select(Node *condition, Node *then, Node *otherwise);
  Node *convert(Node *value, Scalar type);
  Node *bitcast(Node *value, Scalar type);
  Node *intrinsic(std::string_view name, Nodes operands);

private:
  struct Arm {
    Nodes nodes, slots;
    bool isReachable;
  };
  using Key = std::tuple<Kind, Scalar, Op, std::int64_t, std::uint64_t, std::int64_t, std::int64_t,
                         std::int64_t, unsigned, std::string, Nodes, unsigned>;

  Node *create(Node node);
  Node *findOrAdd(Node node, unsigned version, bool isInvariant);
  Nodes regionOf(const Body &body);
  Arm armOf(const Body &body);
  void splice(const Nodes &nodes);
  void resume(Arm arm);
  void appendIf(Node *condition, Nodes body);
  void join(const Label &label);

  Program &program;
  std::size_t budget;
  Nodes prologue, current;
  std::map<Key, Node *> numbered;
  unsigned memoryVersion = 1;
};

} // namespace brookc::vectorizer
