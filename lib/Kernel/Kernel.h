// Parses and type-checks kernels into the IR. It sees preprocessed tokens and no Clang header.
#pragma once

#include "IR/Module.h"
#include "Kernel/Syntax.h"
#include "Support/Diagnostics.h"

#include "llvm/ADT/StringMap.h"

namespace brookc::kernel {

struct Token {
  /// Keywords are identifiers. A Number is a preprocessing number, not yet checked.
  enum Kind { Identifier, Number, Character, String, Punctuator, Unknown };

  Kind kind = Unknown;
  llvm::StringRef text; ///< The spelling, with any quotes.
  Location location = 0;
  llvm::StringRef comment; ///< The comments since the token before, one to a line.
};

/// What a name that host code declares means inside a kernel.
struct HostName {
  enum Kind { Undeclared, Type, Constant, Unusable };

  Kind kind = Undeclared;
  ir::Type type;      ///< Type: a typedef, struct or enum. An enum is its integer type.
  ir::Expr value;     ///< Constant: a Literal, or a reference to a Role::Global variable.
  std::string reason; ///< Unusable: completes "it is ...", as in "a host function".
  Location location = 0;
};

/// The host declarations that are visible where a kernel stands.
class HostScope {
public:
  virtual ~HostScope() = default;

  /// `name` may be qualified with `::`.
  virtual HostName lookup(llvm::StringRef name) = 0;
  /// The name after `struct` or `enum`.
  virtual HostName lookupTag(llvm::StringRef name) = 0;

  /// The same for two kernels only if they stand in one namespace.
  virtual const void *currentNamespace() const { return nullptr; }

  struct Overloads {
    const void *space = nullptr;
    std::vector<ir::Function *> functions;
  };
  /// The kernels declared so far. parseKernel adds to it.
  llvm::StringMap<Overloads> kernels;
};

/// Parses one definition or prototype, from its `Attribute[...]` or first specifier to its closing
/// brace or semicolon. A definition completes the Function of an earlier prototype. Returns null
/// if even the signature is unusable. Fills in `syntax`, if it is given.
ir::Function *parseKernel(llvm::ArrayRef<Token> tokens, HostScope &host, ir::Module &module,
                          Diagnostics &diagnostics, SyntaxNode *syntax = nullptr);

/// Makes the checks that need every kernel, such as recursion, and decides `hasHostEntry`.
void finishKernels(ir::Module &module, Diagnostics &diagnostics);

} // namespace brookc::kernel
