// A parsed source file, as the stages after the front end see it: Clang's AST for the host code,
// the IR for the kernels, and what the C++ compiler may see differently from brookc.
//
// In the AST, `T s<H, W>` is `brook::Stream<T> s{brook::abi::shape(H, W)}`, and every kernel is an
// object whose call operator takes `auto &&...`, so that arguments appear without conversions.
#pragma once

#include "IR/Module.h"
#include "Kernel/Syntax.h"
#include "Support/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseMap.h"

#include <map>

namespace clang {
class Preprocessor;
}

namespace brookc::frontend {

class SourceText;

/// The runtime's classes that stand for streams.
enum class StreamKind {
  None,
  Untyped,  ///< brook::stream
  Typed,    ///< brook::Stream<T>
  Iterator, ///< brook::iter
};

/// Looks through references, typedefs and qualifiers.
StreamKind streamKindOf(clang::QualType type);
/// The T of a brook::Stream<T>, or else null.
clang::QualType elementTypeOf(clang::QualType type);
/// The extents of a variable declared as `T s<H, W>`, slowest first. Otherwise empty.
llvm::SmallVector<const clang::Expr *, 4> declaredExtents(const clang::VarDecl &variable);

struct KernelCall {
  const clang::CXXOperatorCallExpr *expr = nullptr;
  /// More than one for `(c ? k1 : k2)(...)`, and none if the callee cannot be told.
  llvm::SmallVector<ir::Function *, 1> callees;
  /// Without errors, there is one for each parameter.
  llvm::SmallVector<const clang::Expr *, 8> arguments;
};

/// An identifier that is not in the AST, but that the C++ compiler may see.
struct HiddenName {
  llvm::StringRef name;
  clang::SourceLocation location; ///< A file location.
};

/// A host type or constant that a kernel names.
struct ImportedName {
  const clang::NamedDecl *decl = nullptr;
  ir::Type type;                 ///< For a type.
  std::optional<ir::Expr> value; ///< For a constant: a literal, or a reference to a global.
  std::string spelling;          ///< As the kernel first wrote it.
};

/// What a kernel took from host code, and the C++ compiler must see alike.
struct Imports {
  std::vector<ImportedName> names;
  std::vector<const ir::Record *> newRecords; ///< Those that no earlier kernel has.
};

/// One definition or prototype of a kernel.
struct KernelDeclaration {
  ir::Function *function = nullptr;
  const clang::DeclContext *scope = nullptr; ///< The namespace that it stands in.
  bool isDefinition = false;
  /// Host code has a function of the same name, so the kernel must be an overload of it.
  bool sharesName = false;
  /// Its tokens in the SourceText, as a half-open range.
  unsigned begin = 0, end = 0;
  Imports imports;
  kernel::SyntaxNode syntax;
  bool isInline = false; ///< Several files of a program may define it.

  bool definesEntry() const { return isDefinition && function->hasHostEntry; }
  bool definesExternalEntry() const { return definesEntry() && !function->isStatic; }
};

/// Text to add to the host code. It holds no line break. Those at one place keep their order.
struct Insertion {
  clang::SourceLocation location; ///< From Program::before or Program::after.
  std::string text;
};

struct Program {
  clang::ASTContext &ast;
  const clang::Preprocessor &preprocessor;
  ir::Module &module;
  Diagnostics &diagnostics;
  const SourceText &text;

  std::vector<KernelDeclaration> kernels;
  /// The variables that stand for kernels, by canonical declaration.
  llvm::DenseMap<const clang::Decl *, ir::Function *> kernelObjects{};
  /// Function and method definitions outside system headers, in source order, with templates as
  /// written and without lambdas.
  std::vector<const clang::FunctionDecl *> functions;
  /// Uses of a kernel's name as anything but the callee of a call, as in `k.domainSize(...)`.
  std::vector<const clang::DeclRefExpr *> objectUses;
  /// The tokens that must mean a kernel's object even where its name is a function's.
  std::map<unsigned, const ir::Function *> objectTokens;
  /// The host declarations that kernels name.
  std::vector<const clang::NamedDecl *> importedTypes;

  // These three hold file locations outside system headers.
  /// Where Clang found errors in host code. The AST around them cannot be trusted.
  std::vector<clang::SourceLocation> hostErrors;
  /// The `#` of every directive, in skipped ranges too.
  std::vector<clang::SourceLocation> directives;
  /// The identifiers in skipped ranges and in macro arguments that were discarded, by location.
  std::vector<HiddenName> hiddenNames;

  /// Null unless `decl` stands for a kernel.
  ir::Function *kernelOf(const clang::Decl *decl) const;
  std::optional<KernelCall> asKernelCall(const clang::Stmt *stmt) const;

  /// Where text can go just before a statement. None if that is inside a macro's expansion.
  std::optional<clang::SourceLocation> before(const clang::Stmt &stmt) const;
  /// Where text can go just after a statement and its semicolon. None if that is inside a macro's
  /// expansion.
  std::optional<clang::SourceLocation> after(const clang::Stmt &stmt) const;
};

} // namespace brookc::frontend
