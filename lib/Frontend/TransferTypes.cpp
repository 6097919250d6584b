#include "Frontend/TransferTypes.h"

using namespace clang;

namespace brookc::frontend {
namespace {

/// The one scalar type that all of `type` is made of, if it has no fixed-point part.
std::optional<ir::Type> scalarOf(const ir::Type &type) {
  if (!type.record)
    return type.encoding == ir::Encoding::Plain ? std::optional(type.component()) : std::nullopt;
  const auto scalars = llvm::map_range(type.record->fields,
                                       [](const ir::Field &field) { return scalarOf(field.type); });
  return !scalars.empty() && llvm::all_equal(scalars) ? *scalars.begin() : std::nullopt;
}

/// A change of sign keeps the numbers, and bytes are packed into words on purpose.
bool isMisread(const ir::Type &a, const ir::Type &b) {
  if (a.isReal() || b.isReal())
    return a != b;
  return a.size() != b.size() && a.size() != 1 && b.size() != 1;
}

} // namespace

void checkTransferTypes(const CallExpr &call, Program &program, HostImports &imports) {
  const FunctionDecl *callee = call.getDirectCallee();
  const auto *method = dyn_cast<CXXMemberCallExpr>(&call);
  const unsigned position = method ? 0 : 1;
  if (!callee || !callee->getIdentifier() || call.getNumArgs() <= position ||
      !program.ast.getSourceManager().isInSystemHeader(callee->getLocation()) ||
      !llvm::is_contained({"streamRead", "streamWrite", "read", "write"}, callee->getName()))
    return;
  const Expr &stream = *(method ? method->getImplicitObjectArgument() : call.getArg(0));
  const QualType streamType = stream.IgnoreUnlessSpelledInSource()->getType();
  const QualType element =
      elementTypeOf(streamType->isPointerType() ? streamType->getPointeeType() : streamType);
  const Expr &host = *call.getArg(position)->IgnoreParenImpCasts();
  const QualType pointee = program.ast.getBaseElementType(
      host.getType()->isPointerType() ? host.getType()->getPointeeType() : host.getType());
  // Plain char and std::byte, like void, stand for memory of any type.
  if (element.isNull() || pointee->isStdByteType() ||
      program.ast.hasSameUnqualifiedType(pointee, program.ast.CharTy))
    return;

  const auto importScalar = [&](QualType type) {
    const std::optional<ir::Type> imported = expectedToStdOptional(imports.importType(type));
    return imported && !imported->isVoid() ? scalarOf(*imported) : std::nullopt;
  };
  const std::optional<ir::Type> held = importScalar(element), given = importScalar(pointee);
  if (held && given && isMisread(*held, *given))
    program.diagnostics.report(host.getBeginLoc().getRawEncoding(), diag::warn_transfer_type,
                               {callee->getNameAsString(), given->str(), held->str()});
}

} // namespace brookc::frontend
