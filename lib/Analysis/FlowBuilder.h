// Turns host functions into Flows. Three walks over the AST attach events to its nodes, and
// Clang's CFG then puts them in order.
#pragma once

#include "Analysis/Flow.h"
#include "Analysis/HostEffects.h"

#include "clang/AST/ParentMap.h"

#include <map>

namespace brookc::analysis {

class FlowBuilder {
public:
  explicit FlowBuilder(const frontend::Program &program);

  /// Null if the function has no body that can be followed, or while its Flow is being built.
  Flow *flowOf(const clang::FunctionDecl &function);
  /// Whether a call is done with a stream argument when it returns, and has not rebound it.
  bool onlyBorrows(const clang::FunctionDecl &callee, unsigned parameter);
  /// Whether domainOffset or domainSize may be applied to `kernel` in this file.
  bool mayBeNarrowed(const ir::Function &kernel) const;

  const frontend::Program &program;
  const VariabilityFinder variabilityFinder;
  HostEffects effects;

private:
  struct Result {
    Flow flow;
    llvm::DenseMap<const clang::VarDecl *, StreamId> variables;
  };

  std::optional<Result> build(const clang::FunctionDecl &function);

  std::map<const clang::FunctionDecl *, std::optional<Result>> results;
  llvm::DenseSet<const ir::Function *> narrowed;
  bool mayNarrowAny;
};

/// One function's Flow before its events have blocks.
struct Draft {
  FlowBuilder &builder;
  const clang::FunctionDecl &function;
  const Variability variability;
  const clang::ParentMap parents;

  Flow flow;
  llvm::DenseMap<const clang::VarDecl *, StreamId> variables{};
  /// The names whose meaning collectStreamUses has taken into account.
  std::vector<clang::SourceLocation> understoodNames{};
  llvm::DenseMap<const clang::Stmt *, unsigned> calls{};
  /// By the Stmt or VarDecl whose evaluation causes them.
  llvm::DenseMap<const void *, llvm::SmallVector<Event, 2>> events{};
  /// The Point that comes before each node of a statement's first expression.
  llvm::DenseMap<const clang::Stmt *, unsigned> pointOfNode{};
  /// The Point before each loop that starts with something that it repeats.
  llvm::DenseMap<const clang::Stmt *, unsigned> pointOfLoop{};
};

/// Adds the streams, calls and transfers. Any use of a stream that it does not know is an escape.
void collectStreamUses(Draft &draft);
/// Adds the pointers that may hold the address of one of those streams.
void collectPointerUses(Draft &draft);
/// Adds the points, and tells which calls follow each other directly.
void collectPoints(Draft &draft);

} // namespace brookc::analysis
