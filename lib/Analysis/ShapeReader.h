// Reads what it can of a stream's shape from its declaration, or of a view's from its corners.
#pragma once

#include "Analysis/Flow.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace brookc::analysis {

/// Looks through all that keeps a stream the same: parentheses, casts and copies of the handle.
const clang::Expr *ignoreCopies(const clang::Expr *expr);
/// As Clang prints it, after macros.
std::string textOf(const clang::Expr &expr, const clang::ASTContext &ast);

class ShapeReader {
public:
  ShapeReader(const clang::ASTContext &ast, const clang::Stmt &body,
              const clang::ParentMap &parents, const llvm::StringSet<> &hiddenNames);

  /// None unless the declaration makes a new stream.
  std::optional<Shape> ofDeclaration(const clang::VarDecl &variable);
  Shape ofView(const clang::CXXMemberCallExpr &domain) const;

  /// Code has run that may have changed any variable.
  void forget() { ++epoch; }

  /// The value of an integer expression, if it is the same on every run.
  std::optional<std::int64_t> valueOf(const clang::Expr &expr) const;

private:
  using Extents = decltype(Shape::extents);

  void findChanges(const clang::Stmt &stmt, const clang::ParentMap &parents);
  const clang::VarDecl *asUnchanging(const clang::Expr &expr) const;
  Extents elementsOf(const clang::Expr &expr) const;
  bool isStable(const clang::Stmt &stmt, std::string &variables) const;
  std::string keyOf(llvm::ArrayRef<const clang::Expr *> arguments);

  const clang::ASTContext &ast;
  const llvm::StringSet<> &hiddenNames;
  llvm::DenseSet<const clang::ValueDecl *> changing;
  mutable llvm::DenseMap<const clang::VarDecl *, std::optional<std::int64_t>> values;
  unsigned epoch = 0;
};

} // namespace brookc::analysis
