#include "Frontend/HostImports.h"

#include "Frontend/HostTokens.h"

#include "clang/AST/QualTypeNames.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using llvm::createStringError;

namespace brookc::frontend {
namespace {

std::optional<ir::Scalar> scalarOf(const ASTContext &ast, QualType type) {
  using enum ir::Scalar;
  if (type->isBooleanType())
    return Bool;
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return Float;
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return Double;
  if (!type->isBuiltinType() || !type->isIntegerType())
    return std::nullopt;
  const bool isSigned =
      type->isSignedIntegerType() || type->isSpecificBuiltinType(BuiltinType::Char_U);
  switch (ast.getTypeSize(type)) {
  case 8:
    return isSigned ? Char : UChar;
  case 16:
    return isSigned ? Short : UShort;
  case 32:
    return isSigned ? Int : UInt;
  case 64:
    return isSigned ? Long : ULong;
  default:
    return std::nullopt;
  }
}

/// As in C, a plain enum is an int if its values allow.
QualType integerTypeOf(const EnumDecl &decl) {
  return decl.isFixed() ? decl.getIntegerType() : decl.getPromotionType();
}

/// The spelling of a struct that is right at any later place in the file, or else empty.
std::string hostNameOf(const CXXRecordDecl &decl) {
  const ASTContext &ast = decl.getASTContext();
  const TypedefNameDecl *alias = decl.getTypedefNameForAnonDecl();
  if (!decl.getIdentifier() && !alias)
    return "";
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  const std::string name = TypeName::getFullyQualifiedName(
      alias ? ast.getTypedefType(alias) : ast.getRecordType(&decl), ast, policy, true);
  // A function or a kernel may hide a bare tag.
  return alias ? name : decl.getKindName().str() + " " + name;
}

std::optional<ir::Expr> toExpr(const APValue &value, const ir::Type &type) {
  if (value.isInt())
    return ir::makeInteger(value.getInt().getExtValue(), type.scalar);
  if (value.isFloat())
    return ir::makeReal(value.getFloat().convertToDouble(), type.scalar);
  if (type.encoding != ir::Encoding::Plain || (!value.isArray() && !value.isStruct()))
    return std::nullopt;

  ir::Expr result = ir::makeExpr(type.isVector() ? ir::Op::Construct : ir::Op::Aggregate, type);
  const unsigned count = value.isArray() ? value.getArraySize() : value.getStructNumFields();
  for (unsigned index = 0; index < count; ++index) {
    std::optional<ir::Expr> part;
    if (value.isStruct()) {
      part = toExpr(value.getStructField(index),
                    type.record ? type.record->fields[index].type : type.component());
    } else if (index < value.getArrayInitializedElts()) {
      part = toExpr(value.getArrayInitializedElt(index), type.subscripted(1));
    } else {
      part = toExpr(value.getArrayFiller(), type.subscripted(1));
      bool isZero = part.has_value();
      if (part)
        ir::forEachNode(*part, [&](ir::Expr &node) { isZero &= !node.integer && node.real == 0; });
      if (isZero)
        break;
    }
    if (!part)
      return std::nullopt;
    result.operands.push_back(std::move(*part));
  }
  return result;
}

/// Whether the output can test it at namespace scope, and has a reason to.
bool needsCheck(const NamedDecl &decl) {
  const bool isOfLanguage =
      ir::Type::named(decl.getName()) &&
      decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
  return (decl.getAccess() == AS_none || decl.getAccess() == AS_public) && !isOfLanguage;
}

bool isPlaceholder(const NamedDecl &decl) {
  const auto *space = dyn_cast<NamespaceDecl>(decl.getDeclContext());
  return space && space->getName().starts_with(placeholderPrefix);
}

} // namespace

void HostImports::moveTo(const DeclContext *scope, SourceLocation location) {
  currentScope = scope;
  currentLocation = location;
}

Imports HostImports::takeImports() {
  named.clear();
  return std::exchange(imports, {});
}

bool HostImports::comesLater(const Decl &decl) const {
  return currentLocation.isValid() && decl.getLocation().isValid() &&
         program.ast.getSourceManager().isBeforeInTranslationUnit(currentLocation,
                                                                  decl.getLocation());
}

const NamedDecl *HostImports::findDeclaration(StringRef name, bool isTag) const {
  const DeclContext *scope =
      name.consume_front("::") ? program.ast.getTranslationUnitDecl() : currentScope;
  for (bool mayLookOutward = true;; mayLookOutward = false) {
    auto [head, rest] = name.split("::");
    const NamedDecl *found = nullptr, *later = nullptr;
    for (; scope && !found; scope = mayLookOutward ? scope->getParent() : nullptr)
      for (const NamedDecl *decl : find(scope->getRedeclContext(), head, isTag && rest.empty()))
        if (!isPlaceholder(*decl))
          (comesLater(*decl->getCanonicalDecl()) ? later : found) = decl;
    if (!found || rest.empty())
      return found ? found : later;

    if (const auto *alias = dyn_cast<NamespaceAliasDecl>(found))
      found = alias->getNamespace();
    else if (const auto *alias = dyn_cast<TypedefNameDecl>(found))
      found = alias->getUnderlyingType()->getAsTagDecl();
    if (const auto *tag = dyn_cast_or_null<TagDecl>(found))
      scope = tag->getDefinition();
    else
      scope = dyn_cast_or_null<NamespaceDecl>(found);
    name = rest;
  }
}

kernel::HostName HostImports::resolve(StringRef name, bool isTag) {
  kernel::HostName result;
  const NamedDecl *decl = findDeclaration(name, isTag);
  if (!decl)
    return result;
  result.location = decl->getLocation().getRawEncoding();
  if (llvm::Error error = importDeclaration(*decl, result)) {
    result.kind = kernel::HostName::Unusable;
    result.reason = toString(std::move(error));
  } else if (needsCheck(*decl) && named.insert(decl).second) {
    imports.names.push_back({.decl = decl, .type = result.type, .spelling = name.str()});
    if (result.kind == kernel::HostName::Constant)
      imports.names.back().value = result.value;
  }
  return result;
}

llvm::Error HostImports::importDeclaration(const NamedDecl &decl, kernel::HostName &result) {
  if (decl.getAsFunction())
    return createStringError("a host function");
  if (comesLater(*decl.getCanonicalDecl()))
    return createStringError("declared after the kernel");
  if (decl.isInvalidDecl())
    return createStringError("declared with an error, which -Rhost-errors shows");

  if (const auto *type = dyn_cast<TypeDecl>(&decl)) {
    result.kind = kernel::HostName::Type;
    program.importedTypes.push_back(&decl);
    return importType(program.ast.getTypeDeclType(type)).moveInto(result.type);
  }
  result.kind = kernel::HostName::Constant;
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    return importConstant(*variable).moveInto(result.value);
  const auto *enumerator = dyn_cast<EnumConstantDecl>(&decl);
  if (!enumerator)
    return createStringError(isa<TemplateDecl>(decl) ? "a template" : "not a type or a constant");
  if (llvm::Error error = importType(enumerator->getType()).moveInto(result.type))
    return error;
  result.value = ir::makeInteger(enumerator->getInitVal().getExtValue(), result.type.scalar);
  return llvm::Error::success();
}

Expected<ir::Expr> HostImports::importConstant(const VarDecl &variable) {
  if (streamKindOf(variable.getType()) != StreamKind::None)
    return createStringError("a host stream; pass it as an argument");
  if (!variable.getType().isConstant(program.ast))
    return createStringError("a host variable; make it const, or pass it as an argument");
  if (ir::Variable *known = globals.lookup(variable.getCanonicalDecl()))
    return ir::makeReference(*known);

  const VarDecl *definition = &variable;
  const Expr *init = variable.getAnyInitializer(definition);
  Expected<ir::Type> type = importType(definition->getType());
  if (!type)
    return type.takeError();
  const APValue *value = init && !init->isValueDependent() ? definition->evaluateValue() : nullptr;
  std::optional<ir::Expr> initializer = value ? toExpr(*value, *type) : std::nullopt;
  if (!initializer)
    return createStringError("a constant whose value is not known at translation time");
  if (type->isScalar())
    return std::move(*initializer);

  ir::Variable &global =
      program.module.addVariable({variable.getNameAsString(), *type, ir::Role::Global,
                                  variable.getLocation().getRawEncoding(), true});
  global.initializer = std::move(initializer);
  globals[variable.getCanonicalDecl()] = &global;
  return ir::makeReference(global);
}

Expected<ir::Type> HostImports::importType(QualType type) {
  const ASTContext &ast = program.ast;
  type = type.getCanonicalType();
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(type)) {
    if (array->isZeroSize() || array->getZExtSize() > INT32_MAX)
      return createStringError("an array that is empty or too large");
    Expected<ir::Type> result = importType(array->getElementType());
    if (result)
      result->extents.insert(result->extents.begin(), array->getZExtSize());
    return result;
  }
  if (const auto *enumeration = type->getAs<EnumType>();
      enumeration && enumeration->getDecl()->isComplete())
    return importType(integerTypeOf(*enumeration->getDecl()));
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl())
    return importRecord(*record);
  if (std::optional<ir::Scalar> scalar = scalarOf(ast, type))
    return ir::Type(*scalar);
  if (type->isPointerType() || type->isReferenceType())
    return createStringError("a pointer");
  return createStringError("a type that kernels do not have");
}

Expected<ir::Type> HostImports::importRecord(const CXXRecordDecl &named) {
  const ASTContext &ast = program.ast;
  const CXXRecordDecl *decl = named.getDefinition();
  const SourceManager &sources = ast.getSourceManager();
  if (std::optional<ir::Type> vector = ir::Type::named(named.getName());
      vector && sources.isInSystemHeader(named.getLocation()))
    return *vector;
  if (streamKindOf(ast.getRecordType(&named)) != StreamKind::None)
    return createStringError("a stream");
  if (!decl || comesLater(*decl))
    return createStringError("a struct that is not yet defined");
  if (const ir::Record *known = records.lookup(decl))
    return ir::Type(known);
  if (decl->isInvalidDecl())
    return createStringError("a struct with an error, which -Rhost-errors shows");
  if (decl->isUnion())
    return createStringError("a union");
  if (decl->getNumBases() > 0 || !decl->isTriviallyCopyable() || !decl->isStandardLayout())
    return createStringError("a class, not a plain struct");
  if (decl->field_empty())
    return createStringError("a struct with no members");

  const ASTRecordLayout &layout = ast.getASTRecordLayout(decl);
  if (layout.getSize().getQuantity() > INT32_MAX)
    return createStringError("a struct of more than 2 GiB");
  const NamedDecl *alias = decl->getTypedefNameForAnonDecl();
  // `typedef struct ray_t {...} Ray;` is known as Ray.
  if (const auto *next = dyn_cast_or_null<TypedefNameDecl>(decl->getNextDeclInContext());
      next && next->getUnderlyingType()->getAsCXXRecordDecl() == decl)
    alias = next;
  ir::Record record{(alias ? alias : decl)->getNameAsString(), hostNameOf(*decl)};
  if (record.name.empty())
    record.name = "unnamed";
  record.size = layout.getSize().getQuantity();
  record.alignment = layout.getAlignment().getQuantity();
  for (const FieldDecl *field : decl->fields()) {
    auto refuse = [&](const Twine &reason) {
      return createStringError("a struct whose member '" + field->getName() + "' is " + reason);
    };
    if (field->isBitField())
      return refuse("a bit-field");
    if (field->getAccess() != AS_public)
      return refuse("not public");
    if (!field->getIdentifier())
      return createStringError("a struct with an unnamed member");
    Expected<ir::Type> type = importType(field->getType());
    if (!type)
      return refuse(toString(type.takeError()));
    const unsigned offset = layout.getFieldOffset(field->getFieldIndex()) / ast.getCharWidth();
    record.fields.push_back({field->getNameAsString(), *type, offset});
  }
  const ir::Record &added = program.module.records.emplace_back(std::move(record));
  records[decl] = &added;
  imports.newRecords.push_back(&added);
  return ir::Type(&added);
}

} // namespace brookc::frontend
