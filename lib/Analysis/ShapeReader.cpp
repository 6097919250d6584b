#include "Analysis/ShapeReader.h"

#include "Frontend/Program.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace brookc::analysis {
namespace {

bool isStream(const Expr &expr) {
  return frontend::streamKindOf(expr.getType()) != frontend::StreamKind::None;
}

/// Whether a use of a variable only reads it, as a number or as a stream's list of extents.
bool onlyReads(const Stmt &use, const ParentMap &parents) {
  const Stmt *parent = parents.getParentIgnoreParens(&use);
  if (const auto *cast = dyn_cast_or_null<ImplicitCastExpr>(parent))
    return cast->getCastKind() == CK_LValueToRValue || onlyReads(*cast, parents);
  if (const auto *unary = dyn_cast_or_null<UnaryOperator>(parent))
    return unary->getOpcode() == UO_AddrOf && onlyReads(*unary, parents);
  if (isa_and_nonnull<ArraySubscriptExpr>(parent))
    return onlyReads(*parent, parents);
  return isa_and_nonnull<CXXConstructExpr>(parent) && isStream(*cast<Expr>(parent));
}

SmallVector<const Expr *, 4> writtenArguments(ArrayRef<const Expr *> arguments) {
  return SmallVector<const Expr *, 4>(
      arguments.take_until([](const Expr *argument) { return isa<CXXDefaultArgExpr>(argument); }));
}

} // namespace

const Expr *ignoreCopies(const Expr *expr) {
  for (;;) {
    const Expr *inner = expr->IgnoreParens()->IgnoreImplicit();
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(inner); cast && isStream(*cast->getSubExpr()))
      inner = cast->getSubExpr();
    else if (const auto *copy = dyn_cast<CXXConstructExpr>(inner);
             copy && isStream(*copy) && copy->getNumArgs() == 1 && isStream(*copy->getArg(0)))
      inner = copy->getArg(0);
    if (inner == expr)
      return expr;
    expr = inner;
  }
}

std::string textOf(const Expr &expr, const ASTContext &ast) {
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressImplicitBase = true;
  std::string text;
  llvm::raw_string_ostream out(text);
  expr.printPretty(out, nullptr, policy);
  return text;
}

ShapeReader::ShapeReader(const ASTContext &ast, const Stmt &body, const ParentMap &parents,
                         const llvm::StringSet<> &hiddenNames)
    : ast(ast), hiddenNames(hiddenNames) {
  findChanges(body, parents);
}

void ShapeReader::findChanges(const Stmt &stmt, const ParentMap &parents) {
  if (const auto *use = dyn_cast<DeclRefExpr>(&stmt))
    if (use->refersToEnclosingVariableOrCapture() || !onlyReads(*use, parents))
      changing.insert(use->getDecl());
  for (const Stmt *child : stmt.children())
    if (child)
      findChanges(*child, parents);
}

const VarDecl *ShapeReader::asUnchanging(const Expr &expr) const {
  const auto *use = dyn_cast<DeclRefExpr>(expr.IgnoreParenImpCasts());
  const auto *variable = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
  if (!variable || !variable->getIdentifier() ||
      !ast.getBaseElementType(variable->getType())->isArithmeticType())
    return nullptr;
  const bool staysPut = variable->hasLocalStorage() && !changing.contains(variable) &&
                        !hiddenNames.contains(variable->getName());
  return staysPut || variable->getType().isConstant(ast) ? variable : nullptr;
}

std::optional<std::int64_t> ShapeReader::valueOf(const Expr &expr) const {
  if (Expr::EvalResult result; !expr.isValueDependent() && expr.EvaluateAsInt(result, ast))
    return result.Val.getInt().tryExtValue();
  if (const auto *test = dyn_cast<BinaryOperator>(expr.IgnoreParenImpCasts());
      test && test->isRelationalOp() && test->getLHS()->getType()->isSignedIntegerType()) {
    auto low = valueOf(*test->getLHS());
    auto high = valueOf(*test->getRHS());
    if (!low || !high)
      return std::nullopt;
    const BinaryOperatorKind op = test->getOpcode();
    if (op == BO_GT || op == BO_GE)
      std::swap(low, high);
    return op == BO_LT || op == BO_GT ? *low < *high : *low <= *high;
  }
  const VarDecl *variable = asUnchanging(expr);
  const Expr *init = variable && !isa<ParmVarDecl>(variable) ? variable->getInit() : nullptr;
  if (!init)
    return std::nullopt;
  // A variable that its own initialiser names has no value.
  if (const auto [known, isNew] = values.try_emplace(variable); !isNew)
    return known->second;
  const std::optional<std::int64_t> value = valueOf(*init);
  return values[variable] = value;
}

/// The numbers in `n`, `&n`, `dims` or `int2(x, y)`, last first. Empty if their count is not known.
ShapeReader::Extents ShapeReader::elementsOf(const Expr &expr) const {
  const Expr *list = expr.IgnoreUnlessSpelledInSource();
  if (const auto *address = dyn_cast<UnaryOperator>(list);
      address && address->getOpcode() == UO_AddrOf)
    list = address->getSubExpr();
  if (list->getType()->isArithmeticType())
    return {valueOf(*list)};
  if (const VarDecl *array = asUnchanging(*list); array && array->hasInit())
    list = array->getInit();
  Extents elements;
  if (isa<InitListExpr, CXXTemporaryObjectExpr>(list))
    for (const Stmt *element : list->children())
      elements.insert(elements.begin(), valueOf(*cast<Expr>(element)));
  return elements;
}

/// Whether an expression has one value wherever it can be written. Lists the variables in it.
bool ShapeReader::isStable(const Stmt &stmt, std::string &variables) const {
  if (const auto *use = dyn_cast<DeclRefExpr>(&stmt)) {
    variables += "@" + std::to_string(use->getDecl()->getLocation().getRawEncoding());
    return isa<EnumConstantDecl>(use->getDecl()) || asUnchanging(*use);
  }
  bool stable = isa<IntegerLiteral, FloatingLiteral, ParenExpr, CastExpr, BinaryOperator,
                    ConditionalOperator, ArraySubscriptExpr, MaterializeTemporaryExpr>(stmt) ||
                (isa<UnaryOperator>(stmt) && cast<UnaryOperator>(stmt).getOpcode() != UO_Deref);
  for (const Stmt *child : stmt.children())
    stable &= child && isStable(*child, variables);
  return stable;
}

/// The key has the text as written too, since two macros of one value may be given others later.
std::string ShapeReader::keyOf(ArrayRef<const Expr *> arguments) {
  const SourceManager &sources = ast.getSourceManager();
  std::string key;
  bool stable = true;
  for (const Expr *argument : arguments) {
    if (argument->HasSideEffects(ast)) {
      forget();
      return {};
    }
    key += Lexer::getSourceText(sources.getExpansionRange(argument->getSourceRange()), sources,
                                ast.getLangOpts());
    key += "=" + textOf(*argument, ast) + ",";
    stable &= isStable(*argument, key);
  }
  return stable ? key : key + "#" + std::to_string(epoch);
}

std::optional<Shape> ShapeReader::ofDeclaration(const VarDecl &variable) {
  if (!variable.hasInit() || isa<ParmVarDecl>(variable) || variable.getType()->isReferenceType())
    return std::nullopt;
  const Expr *init = ignoreCopies(variable.getInit());
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(init))
    init = ignoreCopies(cast->getSubExpr());

  SmallVector<const Expr *, 4> extents = frontend::declaredExtents(variable);
  if (const auto *call = dyn_cast<CallExpr>(init)) {
    const auto *create = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee());
    if (create && create->getIdentifier() && create->getName() == "create" &&
        frontend::streamKindOf(ast.getRecordType(create->getParent())) !=
            frontend::StreamKind::None)
      extents.assign(call->arg_begin(), call->arg_end());
  }
  Shape shape;
  if (!extents.empty()) {
    for (const Expr *extent : extents)
      shape.extents.push_back(valueOf(*extent));
    shape.key = keyOf(extents);
    return shape;
  }

  const auto *construct = dyn_cast<CXXConstructExpr>(init);
  if (!construct)
    return std::nullopt;
  const auto arguments = writtenArguments({construct->getArgs(), construct->getNumArgs()});
  if (arguments.size() == 1) // It adopts a StreamInterface.
    return std::nullopt;
  if (arguments.size() != 2 || !arguments[0]->getType()->isIntegerType()) {
    forget();
    return shape;
  }
  if (const auto rank = valueOf(*arguments[0]); rank && *rank >= 1 && *rank <= 4) {
    shape.extents = elementsOf(*arguments[1]);
    if (static_cast<std::int64_t>(shape.extents.size()) != *rank)
      shape.extents.assign(*rank, std::nullopt);
  }
  shape.key = keyOf(arguments);
  return shape;
}

Shape ShapeReader::ofView(const CXXMemberCallExpr &domain) const {
  Shape shape;
  if (domain.getMethodDecl()->getName() != "domain" || domain.getArg(0)->getType()->isPointerType())
    return shape;
  const Extents starts = elementsOf(*domain.getArg(0)), ends = elementsOf(*domain.getArg(1));
  if (starts.size() == ends.size())
    for (auto [start, end] : llvm::zip(starts, ends))
      shape.extents.push_back(start && end ? std::optional(*end - *start) : std::nullopt);
  return shape;
}

} // namespace brookc::analysis
