// Chooses the host declarations that a header repeats, so that C++ callers have the kernels' types.
#pragma once

#include "Frontend/Program.h"
#include "Frontend/SourceText.h"

namespace brookc::rewrite {

/// One declaration at namespace scope, as a half-open range of tokens.
struct SharedDeclaration {
  unsigned begin = 0, end = 0;
  const clang::DeclContext *scope = nullptr;
  /// Lets the header and the translated file meet in one translation unit.
  std::string guard;
  unsigned packing = 0; ///< The #pragma pack in force, or zero.
};

struct SharedDeclarations {
  /// Those in ordinary headers are shared by including the headers. Each is with its includer.
  std::vector<std::pair<clang::FileID, const frontend::Directive *>> includes;
  std::vector<SharedDeclaration> declarations; ///< In source order.
  /// The host functions that brcc's -e exports. The range is the signature.
  std::vector<SharedDeclaration> functions;
};

/// The typedefs of the Brook files, as in Brook+, the types that kernels name, and all that those
/// need.
SharedDeclarations findSharedDeclarations(const frontend::Program &program, bool withFunctions);

} // namespace brookc::rewrite
