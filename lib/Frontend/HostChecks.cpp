#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"
#include "Frontend/TransferTypes.h"

#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace brookc::frontend {
namespace {

StringRef describe(ir::Role role) {
  switch (role) {
  case ir::Role::Constant:
    return "constant";
  case ir::Role::Input:
    return "input";
  case ir::Role::Iterator:
    return "iterator";
  case ir::Role::Reduce:
    return "reduction target";
  case ir::Role::Gather:
    return "gather";
  case ir::Role::Scatter:
    return "scatter";
  default:
    return "output";
  }
}

std::string countOf(size_t count, StringRef noun) {
  return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

bool containsCall(const Stmt *stmt) {
  return stmt && (isa<CallExpr>(stmt) || llvm::any_of(stmt->children(), containsCall));
}

class HostChecker {
public:
  HostChecker(Program &program, HostImports &imports, const Options &options, bool trustsTypes)
      : program(program), imports(imports), options(options), trustsTypes(trustsTypes) {}

  void checkDeclaration(const Decl &decl);
  void checkError(const ClangError &error);

private:
  void walk(const Stmt *stmt);
  void checkStream(const VarDecl &variable);
  void checkExtent(const VarDecl &variable, const Expr &extent);
  void checkCall(const KernelCall &call, const ir::Function &kernel);
  std::string findUnmetNeed(const ir::Variable &parameter, const Expr &argument);
  void checkTransfer(const RecoveryExpr &call);
  bool isValueOf(QualType type, const ir::Type &expected);
  bool mayBeDeclaredElsewhere(StringRef name) const;

  std::string describeType(QualType type) const;
  std::string describeArgument(const Expr &argument) const;
  void report(SourceLocation location, diag::ID id, ArrayRef<std::string> arguments) {
    program.diagnostics.report(location.getRawEncoding(), id, arguments);
  }
  /// The user's token for `location`, so that no report shows text that an edit made.
  SourceLocation written(SourceLocation location) const {
    std::optional<SourceText::Origin> origin = program.text.originOf(location);
    return origin ? program.text.locationOf(origin->token) : location;
  }

  Program &program;
  HostImports &imports;
  const Options &options;
  bool trustsTypes;
};

std::string HostChecker::describeType(QualType type) const {
  return type.getUnqualifiedType().getAsString(program.ast.getPrintingPolicy());
}

std::string HostChecker::describeArgument(const Expr &argument) const {
  const QualType type = argument.getType();
  switch (streamKindOf(type)) {
  case StreamKind::Typed:
    return "a stream of '" + describeType(elementTypeOf(type)) + "'";
  case StreamKind::Untyped:
    return "a stream";
  case StreamKind::Iterator:
    return "an iterator";
  case StreamKind::None:
    break;
  }
  const StringRef noun = type->isArrayType()       ? "a host array"
                         : type->isPointerType()   ? "a pointer"
                         : !argument.isLValue()    ? "a value"
                         : type.isConstQualified() ? "a constant"
                                                   : "a variable";
  return noun.str() + " of type '" + describeType(type) + "'";
}

/// Host types that kernels cannot have are left to the runtime, which compares sizes.
bool HostChecker::isValueOf(QualType type, const ir::Type &expected) {
  std::optional<ir::Type> actual = expectedToStdOptional(imports.importType(type));
  return actual ? *actual == expected : type->isRecordType() && expected.isStruct();
}

/// Completes "needs ...". Empty if the argument will do, or if only the C++ compiler can tell.
std::string HostChecker::findUnmetNeed(const ir::Variable &parameter, const Expr &argument) {
  const QualType type = argument.getType();
  const StreamKind kind = streamKindOf(type);
  const ir::Type element = parameter.type.element();
  const std::string quoted = "'" + element.str() + "'", stream = "a stream of " + quoted;
  const bool isRightStream = kind != StreamKind::None &&
                             (kind != StreamKind::Typed || isValueOf(elementTypeOf(type), element));
  // A class of the user's may derive from a stream, or convert to anything.
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl();
      record && kind == StreamKind::None && !ir::Type::named(record->getName()) &&
      (!record->hasDefinition() || !record->isCLike()))
    return "";

  switch (parameter.role) {
  case ir::Role::Constant: {
    const bool converts =
        element.isNumeric() && (type->isArithmeticType() || type->isEnumeralType());
    return converts || isValueOf(type, element) ? "" : "a value of type " + quoted;
  }
  case ir::Role::Iterator:
    return kind == StreamKind::Iterator ? "" : "an iterator";
  case ir::Role::Reduce:
    if ((isRightStream && kind != StreamKind::Iterator) ||
        (argument.isLValue() && !type.isConstQualified() && isValueOf(type, element)))
      return "";
    return "a variable or " + stream;
  case ir::Role::Gather:
    if (!llvm::is_contained(parameter.type.extents, 0U))
      return isRightStream || type->isArrayType() || type->isPointerType()
                 ? ""
                 : "a host array or " + stream;
    [[fallthrough]];
  case ir::Role::Input:
    return isRightStream ? "" : stream;
  default:
    return isRightStream && kind != StreamKind::Iterator ? "" : stream;
  }
}

void HostChecker::checkCall(const KernelCall &call, const ir::Function &kernel) {
  auto noteKernel = [&] {
    program.diagnostics.report(kernel.location, diag::note_host_declaration, {kernel.name});
  };
  if (!kernel.hasHostEntry) {
    report(call.expr->getBeginLoc(), diag::err_host_call_no_entry,
           {kernel.name, kernel.helperReason});
    return noteKernel();
  }
  if (!options.checkCalls)
    return;
  if (call.arguments.size() != kernel.parameters.size()) {
    report(call.expr->getBeginLoc(), diag::err_host_call_arity,
           {kernel.name, countOf(kernel.parameters.size(), "argument"),
            llvm::utostr(call.arguments.size())});
    return noteKernel();
  }
  for (auto [parameter, argument] : llvm::zip(kernel.parameters, call.arguments)) {
    const Expr &value = *argument->IgnoreImplicit();
    if (!trustsTypes || value.isTypeDependent() || value.containsErrors())
      continue;
    if (std::string need = findUnmetNeed(*parameter, value); !need.empty()) {
      report(value.getBeginLoc(), diag::err_host_call_argument,
             {describe(parameter->role).str(), parameter->name, kernel.name, need,
              describeArgument(value)});
      program.diagnostics.report(parameter->location, diag::note_host_declaration,
                                 {parameter->name});
    }
  }
}

/// Clang keeps a call that matches no function as its callee and arguments.
void HostChecker::checkTransfer(const RecoveryExpr &call) {
  const ArrayRef<const Expr *> parts = call.subExpressions();
  const auto *callee = parts.empty() ? nullptr : dyn_cast<OverloadExpr>(parts[0]);
  const std::string name = callee ? callee->getName().getAsString() : "";
  if (!trustsTypes || (name != "streamRead" && name != "streamWrite") ||
      llvm::any_of(parts.drop_front(), [](const Expr *part) {
        return part->isTypeDependent() || part->containsErrors();
      }))
    return;
  SmallVector<std::string> given;
  for (const Expr *argument : parts.drop_front())
    given.push_back(describeArgument(*argument));
  report(call.getBeginLoc(), diag::err_host_transfer_argument,
         {name, given.empty() ? "nothing" : llvm::join(given, " and ")});
}

void HostChecker::checkExtent(const VarDecl &variable, const Expr &extent) {
  if (extent.isValueDependent())
    return;
  const QualType type = extent.IgnoreImpCasts()->getType();
  const SourceLocation location = written(extent.getBeginLoc());
  // Brook+ did not know the type of a call such as ceil(n / 4.0), and cast it.
  if (!type->isIntegralOrEnumerationType() && !type->isRecordType() &&
      !(type->isFloatingType() && containsCall(&extent)))
    return report(location, diag::err_stream_extent_type,
                  {variable.getNameAsString(), describeType(type)});
  if (Expr::EvalResult result; extent.EvaluateAsInt(result, program.ast))
    if (const llvm::APSInt &value = result.Val.getInt(); value < 0 || value > INT32_MAX)
      report(location, diag::err_stream_extent_range,
             {variable.getNameAsString(), toString(value, 10)});
}

void HostChecker::checkStream(const VarDecl &variable) {
  const SmallVector<const Expr *, 4> extents = declaredExtents(variable);
  for (const Expr *extent : extents)
    checkExtent(variable, *extent);
  const QualType element = elementTypeOf(variable.getType());
  if (extents.empty() || element.isNull())
    return;
  // Such a struct may be sound once the C++ compiler has all its headers.
  if (const TagDecl *tag = element->getAsTagDecl();
      tag && (tag->isInvalidDecl() || mayBeDeclaredElsewhere(tag->getName())))
    return;
  if (Expected<ir::Type> type = imports.importType(element); !type)
    report(variable.getLocation(), diag::err_stream_element,
           {variable.getNameAsString(), describeType(element), toString(type.takeError())});
}

void HostChecker::walk(const Stmt *stmt) {
  if (!stmt)
    return;
  if (const auto *declarations = dyn_cast<DeclStmt>(stmt)) {
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        checkStream(*variable);
  } else if (const auto *recovery = dyn_cast<RecoveryExpr>(stmt)) {
    checkTransfer(*recovery);
  } else if (const auto *call = dyn_cast<CallExpr>(stmt); call && trustsTypes) {
    checkTransferTypes(*call, program, imports);
  }
  if (const std::optional<KernelCall> call = program.asKernelCall(stmt))
    for (const ir::Function *kernel : call->callees)
      checkCall(*call, *kernel);
  for (const Stmt *child : stmt->children())
    walk(child);
}

void HostChecker::checkDeclaration(const Decl &decl) {
  if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
    checkStream(*variable);
    walk(variable->getInit());
  } else if (const auto *function = dyn_cast<FunctionDecl>(&decl);
             function && function->doesThisDeclarationHaveABody()) {
    walk(function->getBody());
  }
}

bool HostChecker::mayBeDeclaredElsewhere(StringRef name) const {
  return options.lacksFlags || !program.text.missingHeaders.empty() ||
         llvm::any_of(program.hiddenNames, [&](HiddenName hidden) { return hidden.name == name; });
}

/// Restates an undeclared name, where it is a mistake in Brook.
void HostChecker::checkError(const ClangError &error) {
  const SourceText &text = program.text;
  const std::optional<SourceText::Origin> origin = text.originOf(error.location);
  if (!origin || (error.id != clang::diag::err_undeclared_var_use &&
                  error.id != clang::diag::err_unknown_typename))
    return;
  const std::string name = text.tokens[origin->token].text.str();
  if (origin->token + 1 < text.tokens.size() && text.tokens[origin->token + 1].text == "void")
    for (StringRef keyword : {"kernel", "reduce"})
      if (keyword.edit_distance(name) <= 2)
        return report(error.location, diag::err_kernel_misspelt, {name, keyword.str()});
  if (mayBeDeclaredElsewhere(name))
    return;
  for (const StreamSpan &stream : text.syntax.streams)
    if (stream.elementType == origin->token)
      return report(error.location, diag::err_stream_unknown_element,
                    {text.tokens[stream.name].text.str(), name});
  for (const KernelDeclaration &kernel : program.kernels)
    if (kernel.function->name == name && !kernel.function->result.isVoid())
      return report(error.location, diag::err_host_call_no_entry,
                    {name, kernel.function->helperReason});
}

} // namespace

void checkHostCode(Program &program, HostImports &imports, ArrayRef<ClangError> errors,
                   const Options &options) {
  // Clang reads a type that it does not know as int, and carries on.
  bool trustsTypes = llvm::none_of(errors, [](const ClangError &error) {
    return error.id == clang::diag::err_unknown_typename;
  });
  forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    trustsTypes &= !isa<TypedefNameDecl>(decl) || !decl.isInvalidDecl();
  });
  HostChecker checker(program, imports, options, trustsTypes);
  forEachUserDecl(*program.ast.getTranslationUnitDecl(),
                  [&](const Decl &decl) { checker.checkDeclaration(decl); });
  for (const ClangError &error : errors)
    checker.checkError(error);
}

} // namespace brookc::frontend
