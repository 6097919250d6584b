// Joins the host's AST with the kernels, and checks how host code declares streams and calls
// kernels. Clang's own messages about these would name the runtime's templates.
#pragma once

#include "Frontend/Frontend.h"
#include "Frontend/HostImports.h"
#include "Frontend/Reporter.h"
#include "Frontend/TokenFilter.h"

namespace brookc::frontend {

/// Parses the kernels where they stand, and fills the Program's lists of kernels and functions.
void bindKernels(Program &program, HostImports &imports, NameLookup find, const Options &options);

void checkHostCode(Program &program, HostImports &imports, llvm::ArrayRef<ClangError> errors,
                   const Options &options);

/// Fills the Program's `objectUses` and `objectTokens`.
void findObjectUses(Program &program, llvm::ArrayRef<ClangError> errors, NameLookup find);

/// Edits each kernel's name that is given to a function pointer into that of a function.
void findKernelPointers(Program &program, llvm::ArrayRef<ClangError> errors, BrookSyntax &syntax);

/// Edits in a cast wherever C converts implicitly and C++ refuses to: from `void *`, from an
/// integer to an enum, from `const char *` to `char *`, and between pointers that differ in sign.
void insertCasts(const Program &program, llvm::ArrayRef<ClangError> errors, TokenEdits &edits);

/// Edits tentative definitions, calls without a prototype and bare returns into C++.
void modernizeOldCode(const Program &program, llvm::ArrayRef<ClangError> errors,
                      BrookSyntax &syntax);

/// Edits `Item x;` into `Item x{};` where that avoids a constructor that other files may share.
void braceStructVariables(const Program &program, TokenEdits &edits);

/// Calls `visit` on each of the user's declarations in namespaces and classes, in source order. A
/// template is visited as what it declares.
void forEachUserDecl(const clang::DeclContext &scope,
                     llvm::function_ref<void(const clang::Decl &)> visit);

} // namespace brookc::frontend
