#include "Migrate/HostVectors.h"

#include "Frontend/HostCode.h"
#include "Migrate/HostNodes.h"
#include "Support/Text.h"

#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace brookc::migrate {
namespace {

using frontend::Program;

class VectorEditor {
public:
  VectorEditor(const Program &program, TokenEditor &editor) : program(program), editor(editor) {}

  void visit(const clang::Stmt &stmt) {
    if (const auto *construct = dyn_cast<CXXConstructExpr>(&stmt))
      editConstruction(*construct);
    else if (const auto *unresolved = dyn_cast<CXXUnresolvedConstructExpr>(&stmt))
      editArguments(unresolved->getTypeAsWritten(),
                    {unresolved->getLParenLoc(), unresolved->getRParenLoc()},
                    unresolved->getNumArgs());
    else if (const auto *call = dyn_cast<CallExpr>(&stmt))
      editCall(*call);
  }

  /// Makes the vectors that it declares or allocates start as zero.
  void zeroNew(const clang::Stmt &stmt) {
    if (const auto *allocation = dyn_cast<CXXNewExpr>(&stmt)) {
      // An instantiation's ends at `new`, so this takes the range that the template's had.
      const auto first =
          allocations.try_emplace(allocation->getBeginLoc(), allocation->getSourceRange());
      zero(allocation->getInitializer(), first.first->second, "()");
    }
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
          zero(variable->getInit(), variable->getSourceRange(), "{}");
  }

  /// An aggregate is zeroed where it is declared, and so stays fit for C and for shared memory.
  void zeroMember(const FieldDecl &field) {
    const auto *owner = cast<CXXRecordDecl>(field.getParent());
    const std::optional<Tokens> tokens = tokensOf(program, field.getSourceRange());
    if (tokens && !owner->isAggregate() && !owner->isUnion() && !owner->isLambda() &&
        field.getIdentifier() && !field.hasInClassInitializer() && holdsVector(field.getType()))
      append(tokens->end - 1, "{}");
  }

private:
  StringRef textOf(unsigned token) const { return program.text.tokens[token].text; }

  static std::string padding(const ir::Type &vector, unsigned given) {
    std::string zeros;
    for (; given < vector.width; ++given)
      zeros += ", 0";
    return zeros + ")";
  }

  /// Whether it is a vector, or an aggregate with one in it.
  bool holdsVector(QualType type) const {
    const CXXRecordDecl *record = program.ast.getBaseElementType(type)->getAsCXXRecordDecl();
    return vectorOf(program, type) || (record && record->hasDefinition() && record->isAggregate() &&
                                       llvm::any_of(record->fields(), [&](auto *field) {
                                         return holdsVector(field->getType());
                                       }));
  }

  void zero(const clang::Expr *initializer, SourceRange range, const char *brackets) {
    const auto *construct = dyn_cast_or_null<CXXConstructExpr>(initializer);
    const std::optional<Tokens> tokens = tokensOf(program, range);
    if (construct && tokens && construct->getConstructor()->isDefaultConstructor() &&
        !lookup(program.text.syntax.edits, tokens->end - 1).after.ends_with("{}") &&
        holdsVector(construct->getType()) && construct->getParenOrBraceRange().isInvalid() &&
        (!construct->getNumArgs() || isa<CXXDefaultArgExpr>(construct->getArg(0))))
      append(tokens->end - 1, brackets);
  }

  /// Only once, however often a template is instantiated.
  void append(unsigned token, const char *brackets) {
    if (zeroed.insert(token).second)
      editor.bracket({token, token + 1}, "", brackets);
  }

  /// Whether braces take it for a component of `vector`, which they do not if it may narrow.
  bool fitsBraces(const clang::Expr &argument, const ir::Type &vector, QualType type) const {
    const clang::Expr *value = argument.IgnoreImpCasts();
    if (const auto *sign = dyn_cast<UnaryOperator>(value);
        sign && vector.isReal() && sign->getOpcode() == UO_Minus &&
        isa<IntegerLiteral, FloatingLiteral>(sign->getSubExpr()))
      value = sign->getSubExpr();
    const auto *literal = dyn_cast<IntegerLiteral>(value);
    return isa<CXXDefaultArgExpr>(value) ||
           (literal && literal->getValue().ult(vector.isReal() ? 1 << 24 : 128)) ||
           (vector.isReal() && isa<FloatingLiteral>(value)) ||
           program.ast.hasSameUnqualifiedType(value->getType(),
                                              type->getAsRecordDecl()->field_begin()->getType());
  }

  /// The braces stay, since they evaluate from left to right.
  void castComponents(const CXXConstructExpr &construct, const ir::Type &vector) {
    for (const clang::Expr *argument : construct.arguments())
      if (const std::optional<Tokens> tokens = tokensOf(program, argument->getSourceRange());
          tokens && !fitsBraces(*argument, vector, construct.getType()))
        editor.wrap(*tokens, vector.component().str() + "(", ")");
  }

  void editConstruction(const CXXConstructExpr &construct) {
    const std::optional<ir::Type> vector = vectorOf(program, construct.getType());
    const unsigned count = llvm::count_if(
        construct.arguments(), [](const clang::Expr *one) { return !isa<CXXDefaultArgExpr>(one); });
    if (!vector || count == 0 || construct.getConstructor()->isCopyOrMoveConstructor())
      return;
    const std::optional<Tokens> first = tokensOf(program, construct.getArg(0)->getSourceRange());
    const std::optional<Tokens> brackets = tokensOf(program, construct.getParenOrBraceRange());
    const bool isCast = brackets && first && brackets->begin >= first->begin;
    // Braces keep a macro that names the type, but they allow no narrowing.
    const bool takesBraces = brackets && !isCast && isa<CXXTemporaryObjectExpr>(construct) &&
                             editor.isFromMacro(brackets->begin - 1) &&
                             !editor.isFromMacro(brackets->begin) &&
                             llvm::all_of(construct.arguments(), [&](const clang::Expr *argument) {
                               return fitsBraces(*argument, *vector, construct.getType());
                             });
    if (brackets && textOf(brackets->begin) == "{") {
      castComponents(construct, *vector);
    } else if (takesBraces) {
      editor.replace(brackets->begin, "{");
      editor.replace(brackets->end - 1, "}");
    } else if (brackets && !isCast)
      editArguments(construct.getType(), construct.getParenOrBraceRange(), count,
                    !isa<CXXTemporaryObjectExpr>(construct) &&
                            construct.getLocation() != construct.getParenOrBraceRange().getBegin()
                        ? construct.getLocation()
                        : SourceLocation());
    else if (first)
      editor.wrap(*first, "make_" + vector->str() + "(", padding(*vector, 1));
  }

  /// `name` is that of the variable or member that they initialize, if there is one.
  void editArguments(QualType type, SourceRange range, unsigned count, SourceLocation name = {}) {
    const std::optional<ir::Type> vector = vectorOf(program, type);
    const std::optional<Tokens> brackets = tokensOf(program, range);
    if (!vector || !brackets || count == 0)
      return;
    const std::string make = "make_" + vector->str();
    const unsigned open = brackets->begin, close = brackets->end - 1;
    const StringRef before = textOf(open - 2);
    if (textOf(open - 1) == vector->str() &&
        !llvm::is_contained({"new", "unsigned", "signed", "::"}, before)) {
      editor.replace(open - 1, make);
      if (textOf(open) != "(")
        editor.replace(open, "(");
      if (count < vector->width || textOf(open) != "(")
        editor.replace(close, padding(*vector, count));
    } else if (textOf(open) == "(" && name.isValid() && ir::Type::named(before)) {
      editor.replace(open, " = " + make + "(");
      editor.replace(close, padding(*vector, count));
    } else if (textOf(open) == "(" || llvm::any_of(llvm::seq(open + 1, close), [&](unsigned token) {
                 return program.text.tokens[token].kind == frontend::Token::Identifier ||
                        (vector->isInteger() &&
                         textOf(token).find_first_of(".-") != StringRef::npos);
               })) {
      // Braces alone would refuse to narrow.
      editor.bracket({open + 1, close - (textOf(close - 1) == ",")}, make + "(",
                     padding(*vector, count));
    }
  }

  /// The vector that a function of the standard library constructs from its arguments, if any.
  std::optional<ir::Type> constructedBy(const CallExpr &call) const {
    const FunctionDecl *callee = call.getDirectCallee();
    const StringRef name = callee && callee->getIdentifier() ? callee->getName() : "";
    if (name.starts_with("emplace_"))
      return vectorOf(program, call.getType());
    if ((name != "make_shared" && name != "make_unique") || !callee->isInStdNamespace())
      return std::nullopt;
    const QualType made = callee->getTemplateSpecializationArgs()->get(0).getAsType();
    return made->isArrayType() ? std::nullopt : vectorOf(program, made);
  }

  void editCall(const CallExpr &call) {
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
      editConversion(*member);
    const std::optional<ir::Type> vector = constructedBy(call);
    if (!vector || call.getNumArgs() == 0 || vectorOf(program, call.getArg(0)->getType()))
      return;
    if (const std::optional<Tokens> arguments =
            tokensOf(program, {call.getArg(0)->getBeginLoc(),
                               call.getArg(call.getNumArgs() - 1)->getEndLoc()}))
      editor.wrap(*arguments, "make_" + vector->str() + "(", padding(*vector, call.getNumArgs()));
  }

  void editConversion(const CXXMemberCallExpr &call) {
    const clang::Expr *object = call.getImplicitObjectArgument();
    if (!isa_and_nonnull<CXXConversionDecl>(call.getMethodDecl()) ||
        !vectorOf(program, object->getType()))
      return;
    const bool isSimple =
        isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ParenExpr>(object->IgnoreImpCasts());
    if (const std::optional<Tokens> tokens = tokensOf(program, object->getSourceRange()))
      editor.wrap(*tokens, isSimple ? "(&" : "(&(", isSimple ? ".x)" : ").x)");
  }

  const Program &program;
  TokenEditor &editor;
  std::set<unsigned> zeroed;
  std::map<SourceLocation, SourceRange> allocations;
};

} // namespace

void useCudaVectors(const Program &program, TokenEditor &editor, Notes &notes) {
  VectorEditor vectors(program, editor);
  forEachUserNode(program, [&](const clang::Stmt &stmt) { vectors.visit(stmt); });
  const auto zeroAll = [&](const Decl &decl) {
    forEachNodeOf(decl, [&](const clang::Stmt &stmt) { vectors.zeroNew(stmt); });
    if (const auto *field = dyn_cast<FieldDecl>(&decl))
      vectors.zeroMember(*field);
  };
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), zeroAll);
  forEachInstantiation(program, zeroAll);
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *type = dyn_cast<TypeDecl>(&decl);
    if (type && program.text.syntax.ownVectors.contains(type->getNameAsString()))
      notes.push_back({Note::LeftToAPerson,
                       format("CUDA has a type '{}' too, so this one needs another name",
                              type->getNameAsString()),
                       decl.getBeginLoc().getRawEncoding()});
  });
}

} // namespace brookc::migrate
