// A recursive-descent parser for one kernel. The Checker turns each construct into typed IR as
// soon as it has been read. A syntax tree is built only on request.
#pragma once

#include "Kernel/Checker.h"
#include "Kernel/Names.h"
#include "Kernel/TokenCursor.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace brookc::kernel {

class Parser : Reporter {
public:
  /// Kernels are looked up in `module`. What this one declares goes in `storage`, which is another
  /// module for a dry run. `realScalar` is the type of 1.0.
  Parser(llvm::ArrayRef<Token> tokens, HostScope &host, ir::Module &module, ir::Module &storage,
         Diagnostics &diagnostics, ir::Scalar realScalar);

  ir::Function *parseKernel(SyntaxNode *tree = nullptr);
  bool usesDouble() const { return checker.usesDouble(); }

private:
  using Expr = ir::Expr;
  using Stmt = ir::Stmt;
  using Type = ir::Type;
  using Statements = std::vector<Stmt>;

  /// Abandons the whole kernel.
  struct LimitExceeded {};

  /// Measures the tree that is parsed while it lives. A Level that `nests` counts towards the
  /// nesting limit.
  class Level {
  public:
    Level(Parser &parser, bool nests);
    Level(const Level &) = delete;
    ~Level();
    /// Records a node above all that was parsed at this level.
    void grow();

  private:
    Parser &parser;
    unsigned outerNesting, outerHeight;
  };

  /// The words that begin a declaration.
  struct Specifiers {
    Type type;
    Location location = 0;
    bool isConst = false, isStatic = false, isTypedef = false, isShared = false;
    bool isReduce = false;
    bool isDeduced = false;       ///< `auto`
    std::optional<ir::Role> role; ///< From `out`, `reduce`, `iter` or `vout`.
    unsigned pushLimit = 0;
    ir::Record *unnamed = nullptr; ///< A struct that was defined without a tag.
  };
  enum class Context { Kernel, Parameter, Local, TypeName };

  /// A name with its qualifiers, which has not been consumed yet.
  struct QualifiedName {
    std::string text;
    unsigned tokens = 0;
  };

  /// The innermost statements that `break` and `continue` can leave.
  struct Enclosing {
    bool inLoop = false, inSwitch = false;
  };

  // ParseFunction.cpp
  /// Adds the tokens from the position `start` up to the cursor to the syntax tree.
  void record(SyntaxNode::Kind kind, std::size_t start, const Expr &meaning = {},
              const Token *key = nullptr);
  Expr recorded(SyntaxNode::Kind kind, std::size_t start, Expr value, const Token *key = nullptr);
  void parseSignature(ir::Function &signature);
  void parseAttribute(ir::Function &signature);
  ir::Variable &parseParameter(ir::Function &signature);
  void parseGatherExtents(ir::Variable &parameter);
  ir::Function &declareKernel(ir::Function signature);
  void parseBody();
  void checkReturns(Location end);

  // ParseTypes.cpp
  bool atType(unsigned ahead = 0) const;
  /// Whether a type begins an expression, as in `unsigned int2(a, b)` or `Ray{a, b}`.
  bool atConstructor(unsigned ahead = 0) const;
  Specifiers parseSpecifiers(Context context);
  bool parseQualifier(Specifiers &specifiers, Context context);
  Type parseBaseType(Specifiers &specifiers);
  Type parseTypeWords();
  Type parseTagged(Specifiers &specifiers);
  void parseFields(ir::Record &record);
  void parseEnumerators();
  Type parseTypeName();
  Type parseExtents(Type element, llvm::StringRef name, bool mayInfer);
  void refusePointer();
  void requireFits(const Type &type, llvm::StringRef what, std::uint64_t limit, Location location);

  // ParseDeclarations.cpp
  bool atDeclaration() const;
  void parseDeclaration(Statements &into);
  void parseVariable(const Specifiers &specifiers, const Token &name, Statements &into);
  Expr parseDeduced(ir::Variable &variable);
  void accountFor(const ir::Variable &variable);
  Initializer parseInitializer();

  // ParseStatements.cpp
  bool recovering(llvm::function_ref<void()> parse, void (TokenCursor::*skip)(std::size_t));
  void parseStatement(Statements &into);
  void parseUnrecovered(Statements &into);
  Stmt parseBlock();
  void closeBlock(ir::Stmt &block);
  Stmt parseSubstatement();
  Stmt parseLoopBody();
  Expr parseCondition();
  Expr parseTest();
  Stmt parseIf();
  Stmt parseWhile();
  Stmt parseDo();
  Stmt parseFor();
  Stmt parseSwitch();
  Stmt parseLabel(const Type &type, std::map<std::optional<std::int64_t>, Location> &seen);
  Stmt parseJump();
  void parseSimple(Statements &into);
  Stmt begin(ir::StmtKind kind);
  void expectSemicolon(llvm::StringRef after) { cursor.expectSemicolon(after, diagnostics); }

  // ParseExpressions.cpp
  Expr parseExpression();
  Expr parseAssignment();
  Expr parseConditional();
  Expr parseBinary(int lowest);
  bool isOwnName(const Token &token) const;
  Expr parseUnary();
  Expr parseSizeof();
  bool atParenthesizedType() const;
  Expr parseCast(Level &level);
  Expr parsePostfix(std::size_t start, Expr base, Level &level);
  Expr parsePrimary();
  Expr parseLiteral();
  Expr parseDropped();
  Expr increment(const Token &token, Expr target);
  std::int64_t parseConstant(llvm::StringRef what, std::int64_t low, std::int64_t high);

  // ParseNames.cpp
  QualifiedName peekName(unsigned ahead = 0) const;
  Token takeName(const QualifiedName &name);
  Expr parseNamed();
  Expr parseValue(const Token &name);
  Expr parseCall(const Token &name);
  Expr parseKernelCall(const Token &name, bool hidesBuiltin);
  std::optional<Expr> parseSpecialCall(const Token &name);
  std::vector<Expr> parseArguments(llvm::StringRef builtin = "");
  Expr parseIndexOf(Location location);
  Expr parsePrintf(Location location);
  Expr parseAssert(Location location);
  std::string parseStrings();
  [[noreturn]] void refuseName(const Token &name, const HostName &meaning, diag::ID unknown,
                               llvm::StringRef hint);

  Diagnostics &diagnostics;
  ir::Module &storage;
  TokenCursor cursor;
  Names names;
  Checker checker;
  const bool isDryRun;
  std::optional<SyntaxBuilder> syntax;

  ir::Function *function = nullptr;
  Enclosing enclosing;
  unsigned nesting = 0, height = 0;
  std::uint64_t localBytes = 0;
  /// The words of the statements that were refused. One of them may have been declared there, so
  /// it is no new mistake if it is unknown.
  llvm::StringSet<> refusedWords;
};

} // namespace brookc::kernel
