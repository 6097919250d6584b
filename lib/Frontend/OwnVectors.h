// Neither original had all of the vector types, so programs define some themselves. Such a name
// then means the program's type, and the runtime's headers are read with another name for theirs.
#pragma once

#include "Frontend/TokenFilter.h"
#include "Frontend/TokenView.h"

#include "llvm/Support/Allocator.h"

namespace brookc::frontend {

/// The names of vectors that the tokens define as types at file scope.
std::set<std::string> findOwnVectors(const TokenView &tokens);

/// The name of the runtime's vector, where the program has taken `name`.
std::string displacedName(llvm::StringRef name);

/// Wraps `includes` in macros that displace the runtime's vectors.
std::string displaceVectors(const BrookSyntax &syntax, const std::string &includes);

/// Spells the program's own vectors as `::name` in kernels, which makes them host types there.
void qualifyOwnVectors(llvm::MutableArrayRef<Token> tokens, const BrookSyntax &syntax,
                       llvm::BumpPtrAllocator &allocator);

} // namespace brookc::frontend
