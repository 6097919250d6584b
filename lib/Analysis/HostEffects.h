// Tells which host code may run while kernel calls are held back.
#pragma once

#include "Analysis/Variability.h"

namespace brookc::analysis {

/// Whether libbrook's headers declare it.
bool isRuntimeFunction(const clang::FunctionDecl &function);

/// Code is inert if it surely neither launches a kernel nor throws. Any construct that is not
/// listed here, and any function whose body cannot be seen, is taken to do both.
class HostEffects {
public:
  HostEffects(const frontend::Program &program, const VariabilityFinder &variability)
      : program(program), variability(variability) {}

  bool isInert(const clang::Stmt &stmt);
  /// Covers the conversion to a kernel's parameter too, which the AST does not show.
  bool isInertArgument(const clang::Expr &argument, const ir::Variable &parameter);

private:
  bool isInertNode(const clang::Stmt &node);
  bool isInertCall(const clang::FunctionDecl *callee);
  bool isInertDefinition(const clang::FunctionDecl &definition);

  const frontend::Program &program;
  const VariabilityFinder &variability;
  llvm::DenseMap<const clang::FunctionDecl *, bool> definitions;
};

} // namespace brookc::analysis
