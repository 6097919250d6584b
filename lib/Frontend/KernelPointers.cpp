// A kernel's name is an object in its own file, which no function pointer can hold. This finds,
// from the errors that Sema gave, where one is wanted, and names a function there.
#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"
#include "Frontend/TokenView.h"

using namespace clang;

namespace brookc::frontend {
namespace {

bool isKernel(QualType type) {
  const CXXRecordDecl *record =
      (type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl();
  return record && record->getName() == "__brook_kernel";
}

bool wantsFunction(QualType type) {
  type = type.getNonReferenceType();
  return type->isFunctionPointerType() || type->isFunctionType();
}

class PointerFinder {
public:
  PointerFinder(Program &program, BrookSyntax &syntax)
      : program(program), syntax(syntax), tokens(program.text.tokens) {}

  void visitError(const ClangError &error);
  void visitCalls(const Stmt *stmt);

private:
  void nameFunctions(SourceRange value);
  void nameFunction(unsigned token);

  Program &program;
  BrookSyntax &syntax;
  const TokenView tokens;
};

void PointerFinder::nameFunction(unsigned token) {
  if (tokens.is(token - 1, {".", "->"}) || tokens.is(token + 1, {"(", "."}))
    return;
  for (const KernelDeclaration &kernel : program.kernels) {
    if (kernel.function->hasHostEntry && kernel.function->name == tokens[token]) {
      program.objectTokens[token] = kernel.function;
      syntax.edits[token].replacement = kernelFunctionName.str();
      syntax.pointedKernels.insert(kernel.function->name);
    }
  }
}

void PointerFinder::nameFunctions(SourceRange value) {
  const auto first = program.text.originOf(value.getBegin());
  const auto last = program.text.originOf(value.getEnd());
  if (first && last)
    for (unsigned token = first->token; token <= last->token; ++token)
      nameFunction(token);
}

void PointerFinder::visitError(const ClangError &error) {
  const auto types = llvm::map_range(error.types, QualType::getFromOpaquePtr);
  if (llvm::none_of(types, isKernel) || llvm::none_of(types, wantsFunction))
    return;
  nameFunctions(error.range);
  // The range of a comparison is its left operand.
  if (const auto at = program.text.originOf(error.location);
      at && tokens.is(at->token, {"==", "!="}))
    nameFunction(at->token + (tokens[at->token + 1] == "&" ? 2 : 1));
}

/// Clang keeps a call that matches no function as its callee and arguments.
void PointerFinder::visitCalls(const Stmt *stmt) {
  if (!stmt)
    return;
  for (const Stmt *child : stmt->children())
    visitCalls(child);
  const auto *call = dyn_cast<RecoveryExpr>(stmt);
  const ArrayRef<const Expr *> parts = call ? call->subExpressions() : std::nullopt;
  const auto *callee = parts.empty() ? nullptr : dyn_cast<OverloadExpr>(parts[0]);
  if (!callee)
    return;
  for (const NamedDecl *candidate : callee->decls())
    if (const FunctionDecl *function = candidate->getUnderlyingDecl()->getAsFunction())
      for (auto [parameter, argument] : llvm::zip(function->parameters(), parts.drop_front()))
        if (wantsFunction(parameter->getType()) && isKernel(argument->getType()))
          nameFunctions(argument->getSourceRange());
}

} // namespace

void findKernelPointers(Program &program, ArrayRef<ClangError> errors, BrookSyntax &syntax) {
  if (errors.empty())
    return;
  PointerFinder finder(program, syntax);
  for (const ClangError &error : errors)
    finder.visitError(error);
  for (const FunctionDecl *function : program.functions)
    finder.visitCalls(function->getBody());
}

} // namespace brookc::frontend
