// The types and constants that host code declares at namespace scope, as ranges of tokens. Those
// that kernels need can then be copied, as the user wrote them, to a file without the host code.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/Target.h"
#include "Migrate/TokenEditor.h"

namespace brookc::migrate {

struct HostDeclaration {
  Tokens tokens; ///< With the semicolon.
  /// `struct S { ... }` and a typedef or variable that follows it are one declaration.
  std::vector<const clang::NamedDecl *> decls;
};

class HostDeclarations {
public:
  explicit HostDeclarations(const frontend::Program &program);

  /// The macros, and all that the user declares at namespace scope but for kernels.
  llvm::StringSet<> names;

  /// Null for what a system header or a function declares.
  const HostDeclaration *find(const clang::Decl &decl) const;
  /// `roots` and the declarations that they mention, in the order of the text.
  std::vector<const HostDeclaration *> closure(std::vector<const HostDeclaration *> roots) const;
  /// Whether it is plain C that means the same to `target`, as is all that it mentions.
  bool isPortable(const HostDeclaration &declaration, const Target &target) const;

private:
  bool isPlain(const HostDeclaration &declaration, const Target &target) const;

  const frontend::Program &program;
  std::deque<HostDeclaration> all;
  llvm::StringMap<std::vector<const HostDeclaration *>> byName;
};

/// The heads and closing braces of the namespaces around a declaration.
std::vector<Tokens> enclosingBraces(const frontend::Program &program,
                                    const clang::DeclContext *scope);

} // namespace brookc::migrate
