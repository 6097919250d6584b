// Evaluates finished IR symbolically, and leaves its SSA form in a Builder.
#pragma once

#include "IR/Effects.h"
#include "Vectorizer/Storage.h"
#include "Vectorizer/Vectorizer.h"

namespace brookc::vectorizer {

class Scalarizer {
public:
  Scalarizer(const Entry &entry, Builder &builder, Storage &storage)
      : entry(entry), builder(builder), storage(storage) {}

  void run();

private:
  /// The call that is being inlined.
  struct Activation {
    const ir::Function *function = nullptr;
    Place result;
    Builder::Label *end = nullptr, *breakTo = nullptr, *continueTo = nullptr;
  };
  struct Definition {
    std::deque<ir::Variable> parameters;
    ir::Expr value;
  };

  // Scalarizer.cpp
  void bindArgument(const ir::Variable &parameter, const std::string &source);
  void declare(const ir::Variable &variable, const ir::Expr *value);
  Place declareStream(const ir::Variable &variable, const ir::Expr &value);
  bool isWritten(const ir::Function &function, const ir::Variable &variable);
  const ir::VariableSet &writesIn(const ir::Stmt &stmt);
  void execute(const ir::Stmt &stmt);
  void executeAll(std::span<const ir::Stmt> statements);
  void executeRound(const ir::Stmt &loop);
  void executeLoop(const ir::Stmt &loop);
  void executeSwitch(const ir::Stmt &choice);
  void breakable(const Builder::Body &body);
  Nodes inlineCall(const ir::Expr &call);

  // ScalarizeExpressions.cpp
  Nodes evaluate(const ir::Expr &expr);
  Node *scalar(const ir::Expr &expr) { return evaluate(expr).front(); }
  Nodes leadingScalars(const ir::Expr &initializer);
  Place placeOf(const ir::Expr &expr);
  Nodes part(const ir::Expr &expr);
  Nodes choose(Node *condition, const ir::Type &type, const std::function<Nodes()> &then,
               const std::function<Nodes()> &otherwise);
  Nodes perComponent(const ir::Expr &expr, const std::function<Node *(const Nodes &)> &compute);
  Nodes conversion(const ir::Expr &expr);
  Nodes logical(const ir::Expr &expr);
  Nodes builtin(const ir::Expr &call);
  Nodes expand(const ir::Builtin &builtin, const ir::Type &type, const Nodes &operands);

  const Entry &entry;
  Builder &builder;
  Storage &storage;
  Activation activation;
  std::unordered_map<const ir::Variable *, Place> places;
  std::unordered_map<const ir::Stmt *, ir::VariableSet> writes;
  std::map<std::tuple<const ir::Builtin *, Scalar, unsigned>, Definition> definitions;
};

} // namespace brookc::vectorizer
