#include "Migrate/HostEditor.h"

#include "Frontend/HostCode.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace brookc::migrate {
namespace {

using frontend::Program;

/// The front end's edits name libbrook's private parts, from the global scope.
std::string withoutPrivateScopes(const std::string &text) {
  return replaceAll(replaceAll(text, "::brook::abi::", "brook::"), "::brook::", "brook::");
}

/// `T a[4], s<4>` becomes two declarations. If `T` is a macro, the second has it too.
std::string withTypeMacro(const Program &program, unsigned token, const std::string &edit) {
  const frontend::SourceText &text = program.text;
  const StringRef type = StringRef(edit).split("Stream<").second.split('>').first;
  if (type.empty() || text.locationOf(token).isMacroID())
    return edit;
  while (token > 0 && text.tokens[token].text != type && text.tokens[token].text != ";")
    --token;
  if (text.tokens[token].text != type || text.expansionOf(token) != std::pair(token, token + 1))
    return edit;
  return replaceAll(edit, ("<" + type + ">").str(),
                    "<" + TokenEditor(text).copy({token, token + 1}) + ">");
}

void forEachNode(const clang::Stmt *stmt, llvm::function_ref<void(const clang::Stmt &)> visit) {
  if (!stmt)
    return;
  for (const clang::Stmt *child : stmt->children())
    forEachNode(child, visit);
  visit(*stmt);
}

/// Visits the user's statements and expressions, inner ones first.
void forEachUserNode(const Program &program, llvm::function_ref<void(const clang::Stmt &)> visit) {
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    if (const auto *variable = dyn_cast<VarDecl>(&decl))
      forEachNode(variable->getInit(), visit);
    if (const auto *field = dyn_cast<FieldDecl>(&decl))
      forEachNode(field->getInClassInitializer(), visit);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        if (initializer->isWritten())
          forEachNode(initializer->getInit(), visit);
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (!function)
      return;
    for (const ParmVarDecl *parameter : function->parameters())
      if (!parameter->hasInheritedDefaultArg())
        forEachNode(parameter->getInit(), visit);
    if (function->doesThisDeclarationHaveABody() && !function->isDefaulted())
      forEachNode(function->getBody(), visit);
  });
}

/// The vector that `type` is, or is an array of, if it is one of Brook's.
std::optional<ir::Type> vectorOf(const Program &program, QualType type) {
  const RecordDecl *record = program.ast.getBaseElementType(type)->getAsRecordDecl();
  if (!record || !record->getIdentifier() ||
      !program.text.sources.isInSystemHeader(record->getLocation()))
    return std::nullopt;
  const std::optional<ir::Type> vector = ir::Type::named(record->getName());
  return vector && vector->encoding == ir::Encoding::Plain ? vector : std::nullopt;
}

std::optional<Tokens> tokensOf(const Program &program, SourceRange range) {
  const auto first = program.text.originOf(range.getBegin()),
             last = program.text.originOf(range.getEnd());
  return first && last ? std::optional(Tokens{first->token, last->token + 1}) : std::nullopt;
}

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
    else if (const auto *call = dyn_cast<CXXMemberCallExpr>(&stmt))
      editMemberCall(*call);
    else if (const auto *allocation = dyn_cast<CXXNewExpr>(&stmt))
      zero(allocation->getInitializer(), allocation->getSourceRange(), "()");
    else if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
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
      editor.bracket({tokens->end - 1, tokens->end}, "", "{}");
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
      editor.bracket({tokens->end - 1, tokens->end}, "", brackets);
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
    const bool takesBraces =
        brackets && !isCast && isa<CXXTemporaryObjectExpr>(construct) &&
        editor.isFromMacro(brackets->begin - 1) && !editor.isFromMacro(brackets->begin) &&
        llvm::all_of(construct.arguments(), [&](const clang::Expr *argument) {
          const auto *literal = dyn_cast<IntegerLiteral>(argument->IgnoreImpCasts());
          const QualType component =
              construct.getType()->getAsRecordDecl()->field_begin()->getType();
          return (literal && literal->getValue().ult(128)) ||
                 (vector->isReal() && isa<FloatingLiteral>(argument->IgnoreImpCasts())) ||
                 program.ast.hasSameUnqualifiedType(argument->IgnoreImpCasts()->getType(),
                                                    component);
        });
    if (takesBraces) {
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

  void editMemberCall(const CXXMemberCallExpr &call) {
    const CXXMethodDecl *method = call.getMethodDecl();
    const std::optional<ir::Type> vector = vectorOf(program, call.getType());
    if (!method || !method->getIdentifier() || !method->getName().starts_with("emplace_") ||
        !vector || call.getNumArgs() == 0 || vectorOf(program, call.getArg(0)->getType()))
      return editConversion(call);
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
};

class LayoutKeeper {
public:
  LayoutKeeper(const Program &program, TokenEditor &editor) : program(program), editor(editor) {}

  void visit(const RecordDecl &record) {
    if (!isLaidOut(&record))
      return;
    const ASTRecordLayout &layout = program.ast.getASTRecordLayout(&record);
    const bool moves = llvm::any_of(record.fields(), [&](const FieldDecl *field) {
      const unsigned alignment = vectorAlignment(field->getType());
      return layout.getFieldOffset(field->getFieldIndex()) / 8 % alignment ||
             layout.getSize().getQuantity() % alignment;
    });
    if (moves)
      relax(record);
  }

private:
  static bool isLaidOut(const RecordDecl *record) {
    return record && record->isThisDeclarationADefinition() && !record->isInvalidDecl() &&
           !record->isDependentType() && cast<CXXRecordDecl>(record)->isAggregate();
  }

  unsigned vectorAlignment(QualType type) const {
    if (const std::optional<ir::Type> vector = vectorOf(program, type))
      return vector->width == 3 ? 1 : std::min<unsigned>(vector->size(), 16);
    unsigned alignment = 1;
    if (const RecordDecl *record = program.ast.getBaseElementType(type)->getAsRecordDecl();
        isLaidOut(record))
      for (const FieldDecl *field : record->fields())
        alignment = std::max(alignment, vectorAlignment(field->getType()));
    return alignment;
  }

  void relax(const RecordDecl &record) {
    for (const FieldDecl *field : record.fields()) {
      if (vectorAlignment(field->getType()) == 1)
        continue;
      const std::optional<ir::Type> vector = vectorOf(program, field->getType());
      const auto type = program.text.originOf(field->getTypeSpecStartLoc());
      if (!vector)
        relax(*program.ast.getBaseElementType(field->getType())->getAsRecordDecl());
      else if (type)
        editor.replace(type->token, format("brks::unaligned_{}", vector->str()));
    }
  }

  const Program &program;
  TokenEditor &editor;
};

} // namespace

void editHostSyntax(const Program &program, TokenEditor &editor, bool zeroesStructs) {
  for (const auto &[token, edit] : program.text.syntax.edits) {
    const auto forSupportHeader = [&, at = token](const std::string &text) {
      return withTypeMacro(program, at, withoutPrivateScopes(text));
    };
    // A launcher is a function already.
    if (edit.replacement && *edit.replacement != frontend::kernelFunctionName)
      editor.replace(token, forSupportHeader(*edit.replacement));
    editor.attach(token, forSupportHeader(edit.before),
                  edit.after == "{}" && !zeroesStructs ? "" : forSupportHeader(edit.after));
  }
  const std::vector<frontend::Token> &tokens = program.text.tokens;
  for (unsigned at = 2; at + 1 < tokens.size(); ++at)
    if (tokens[at - 2].text == "brook" && tokens[at].text == "abi")
      editor.replace({at, at + 2}, "");
}

void useCudaVectors(const Program &program, TokenEditor &editor, Notes &notes) {
  VectorEditor vectors(program, editor);
  forEachUserNode(program, [&](const clang::Stmt &stmt) { vectors.visit(stmt); });
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    if (const auto *field = dyn_cast<FieldDecl>(&decl))
      vectors.zeroMember(*field);
    const auto *type = dyn_cast<TypeDecl>(&decl);
    if (type && program.text.syntax.ownVectors.contains(type->getNameAsString()))
      notes.push_back({Note::LeftToAPerson,
                       format("CUDA has a type '{}' too, so this one needs another name",
                              type->getNameAsString()),
                       decl.getBeginLoc().getRawEncoding()});
  });
}

void keepStructLayouts(const Program &program, TokenEditor &editor) {
  LayoutKeeper keeper(program, editor);
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    if (const auto *record = dyn_cast<RecordDecl>(&decl))
      keeper.visit(*record);
  });
}

void noteTakenNames(const Program &program, const Target &target, Notes &notes) {
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *named = dyn_cast<NamedDecl>(&decl);
    const auto origin = program.text.originOf(decl.getLocation());
    if (named && origin && decl.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        target.takenOnHost.match(named->getNameAsString()))
      notes.push_back({Note::LeftToAPerson,
                       format("{} or the support header has a '{}' too, so this one needs another "
                              "name",
                              target.name, named->getNameAsString()),
                       program.text.tokens[origin->token].location});
  });
  std::set<StringRef> noted;
  for (const frontend::MacroUse &use : program.text.macroUses)
    if ((use.name == "brks" || (use.name == "shape" && !program.text.syntax.edits.empty())) &&
        noted.insert(use.name).second)
      notes.push_back(
          {Note::LeftToAPerson,
           format("the macro '{}' would replace a name of the support header", use.name.str()),
           use.location.getRawEncoding()});
}

void noteMissingApi(const Program &program, StringRef runtimeIncludeDir,
                    const llvm::StringSet<> &offered, Notes &notes) {
  const SourceManager &sources = program.text.sources;
  const auto note = [&](const std::string &name, Location location) {
    notes.push_back({Note::LeftToAPerson,
                     format("the support header has no counterpart of libbrook's '{}'", name),
                     location});
  };
  forEachUserNode(program, [&](const clang::Stmt &stmt) {
    // The form of `initialize` that describes the device has no counterpart either.
    if (const auto *call = dyn_cast<CallExpr>(&stmt);
        call && call->getNumArgs() > 2 && call->getDirectCallee() &&
        StringRef(call->getDirectCallee()->getQualifiedNameAsString()).starts_with("brook::") &&
        call->getDirectCallee()->getNameAsString() == "initialize")
      if (const auto origin = program.text.originOf(call->getBeginLoc()))
        note("initialize, with results", program.text.tokens[origin->token].location);
    const auto *member = dyn_cast<MemberExpr>(&stmt);
    const auto *reference = dyn_cast<DeclRefExpr>(&stmt);
    const NamedDecl *decl = member      ? member->getMemberDecl()
                            : reference ? reference->getDecl()
                                        : nullptr;
    const bool asksForError = member && decl->getIdentifier() && decl->getName() == "error";
    if (!decl || !decl->getIdentifier() || (offered.contains(decl->getName()) && !asksForError) ||
        !sources.getFilename(sources.getExpansionLoc(decl->getLocation()))
             .starts_with((runtimeIncludeDir + "/brook/").str()))
      return;
    const auto origin =
        program.text.originOf(member ? member->getMemberLoc() : reference->getLocation());
    if (origin && asksForError)
      notes.push_back({Note::Difference,
                       "`error()` is now always false, since a failure throws `brks::Error`. Catch "
                       "that, if this caller should recover.",
                       program.text.tokens[origin->token].location});
    else if (origin)
      note(decl->getNameAsString(), program.text.tokens[origin->token].location);
  });
  const std::vector<frontend::Token> &tokens = program.text.tokens;
  for (std::size_t at = 2; at < tokens.size(); ++at)
    if ((tokens[at - 2].text == "brook" ||
         (at > 3 && tokens[at - 4].text == "brook" && tokens[at - 2].text == "abi")) &&
        tokens[at - 1].text == "::" && tokens[at].text != "abi" &&
        !offered.contains(tokens[at].text))
      note(tokens[at].text.str(), tokens[at].location);
}

} // namespace brookc::migrate
