// Brings host declarations into the kernel IR: types with the layout that the host gives them, and
// constants with their values.
#pragma once

#include "Frontend/Program.h"
#include "Kernel/Kernel.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"

namespace brookc::frontend {

/// What a name finds in one namespace or class, through its using-directives too.
using NameLookup = llvm::function_ref<llvm::SmallVector<const clang::NamedDecl *, 2>(
    const clang::DeclContext *scope, llvm::StringRef name, bool isTag)>;

class HostImports final : public kernel::HostScope {
public:
  HostImports(Program &program, NameLookup find) : program(program), find(find) {}

  /// Lookups from now on see what a declaration at `location` in `scope` sees.
  void moveTo(const clang::DeclContext *scope, clang::SourceLocation location);
  kernel::HostName lookup(llvm::StringRef name) override { return resolve(name, false); }
  kernel::HostName lookupTag(llvm::StringRef name) override { return resolve(name, true); }
  const void *currentNamespace() const override { return currentScope->getPrimaryContext(); }

  /// An error's text completes "it is ...".
  llvm::Expected<ir::Type> importType(clang::QualType type);
  /// What was imported since the last call.
  Imports takeImports();

private:
  kernel::HostName resolve(llvm::StringRef name, bool isTag);
  const clang::NamedDecl *findDeclaration(llvm::StringRef name, bool isTag) const;
  llvm::Error importDeclaration(const clang::NamedDecl &decl, kernel::HostName &result);
  llvm::Expected<ir::Type> importRecord(const clang::CXXRecordDecl &decl);
  llvm::Expected<ir::Expr> importConstant(const clang::VarDecl &variable);
  bool comesLater(const clang::Decl &decl) const;

  Program &program;
  NameLookup find;
  const clang::DeclContext *currentScope = nullptr;
  clang::SourceLocation currentLocation;
  llvm::DenseMap<const clang::Decl *, const ir::Record *> records;
  llvm::DenseMap<const clang::Decl *, ir::Variable *> globals;
  llvm::DenseSet<const clang::Decl *> named;
  Imports imports;
};

} // namespace brookc::frontend
