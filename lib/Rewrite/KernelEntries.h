// The C++ by which host code reaches a kernel. Brook+ programs expect an object, with members such
// as domainSize, and Stanford's a function that they may declare by hand. Both exist:
//
//   namespace brook_kernel_k { const Kernel<...> k; }      the object
//   struct brook_entry_k { friend void k(stream) {...} };  the function, linkable but not visible
//
// One scope cannot see both, so whatever names the kernel first chooses: `using namespace
// brook_kernel_k`, or a declaration of the function.
#pragma once

#include "Frontend/Program.h"

namespace brookc::rewrite {

enum class Naming {
  Object,
  Function,
  /// As `chooseNaming` decides when the file is compiled.
  ByIncluder,
};

/// The directives that Naming::ByIncluder needs, ahead of any #include.
llvm::StringRef chooseNaming();

/// The C++ for a type that is not an array. Empty for a struct that has no name.
std::string hostType(const ir::Type &type);

/// Whether other files cannot call the kernel.
bool isLocal(const frontend::KernelDeclaration &kernel);

/// The namespace that holds the kernel's object.
std::string objectNamespace(const ir::Function &kernel);

/// For the scope that the kernel stands in. An empty `descriptor` declares without defining.
/// The `lineDirective` precedes each function that it defines.
std::string writeEntry(const frontend::KernelDeclaration &kernel, Naming naming,
                       llvm::StringRef descriptor, llvm::StringRef lineDirective = "");

/// The functions that function pointers get in the kernel's place. They follow its entry.
std::string writePointerTargets(const frontend::KernelDeclaration &kernel);

/// Makes the C++ compiler confirm the layout that kernels assume.
std::string assertLayout(const ir::Record &record);

/// The name of a macro that guards the declaration of `name` in `scope`.
std::string guardFor(llvm::StringRef kind, const clang::DeclContext &scope, llvm::StringRef name);

} // namespace brookc::rewrite
