// Edits one kernel's text into a device function, changing only what the target would refuse or
// read differently. It walks the syntax tree, in which each node has the meaning that the checker
// gave it, and follows the type that the *target* gives each expression, to see where they part.
#pragma once

#include "Kernel/Syntax.h"
#include "Migrate/Unit.h"
#include "Migrate/ValueRanges.h"

namespace brookc::migrate {

class KernelEditor {
public:
  /// New lines, which belong to no token, go to `lineEdits`.
  KernelEditor(Unit &unit, const frontend::KernelDeclaration &kernel, FileEdits &lineEdits);

  void run();

private:
  using Node = kernel::SyntaxNode;
  using Type = ir::Type;

  /// What is done with an expression.
  enum class Use { Read, Write, Drop, PassArray };
  /// Whether the context would convert a scalar by itself, as an assignment does.
  enum class Conversion { Implicit, Explicit };

  /// How the target is to do a binary operation.
  struct Operation {
    Type left, right, result;
    std::string function; ///< Empty if the operator stays.
  };

  /// What evaluating an expression may touch.
  struct Effects {
    std::set<const ir::Variable *> reads, writes;
    bool isVisible = false; ///< It prints, waits, pushes or writes shared memory.

    bool any() const { return isVisible || !writes.empty(); }
  };

  // EditDeclarations.cpp
  void editStatement(const Node &node);
  void editSignature(const Node &node);
  void editParameter(const Node &node, const ir::Variable &parameter);
  void editType(const Node &node);
  void editConstant(const Node &node);
  /// On a line of its own, if `node` ends one.
  void addStatementAfter(const Node &node, const std::string &statement);
  void editDeclaration(const Node &node);
  void editVariable(const Node &node);
  void editInitializer(const Node &node, const Type &type, Conversion conversion);
  void editItems(llvm::ArrayRef<Node> &items, const Type &type);
  void editComponents(llvm::ArrayRef<Node> &items, const Type &type, const Node *list);
  void editListValue(const Node &list, const Type &type);
  std::vector<std::string> addedParameters();
  std::string addressSpace(const ir::Variable &variable, const Node &at);

  // EditExpressions.cpp. Each gives the type that the target gives the edited text.
  Type edit(const Node &node, Use use = Use::Read);
  Type dispatch(const Node &node, Use use);
  void operand(const Node &node, const Type &type, Conversion conversion);
  void convert(const Node &node, const Type &from, const Type &to, Conversion conversion);
  void condition(const Node &node);
  Type editLiteral(const Node &node);
  Type editUnary(const Node &node);
  Type editBinary(const Node &node);
  Type editConditional(const Node &node, Use use);
  Type editCast(const Node &node);
  Type editConstruct(const Node &node);
  Operation plan(const ir::Expr &core, const Type &left, const Type &right, const Node &at);
  void noteUndefined(const ir::Expr &core, const Node &at);
  /// Whether converting `node`, which has the type `from`, to `to` may be out of range.
  bool mayOverflow(const Node &node, const Type &from, const Type &to) const;
  /// Leaves of `node` only `operands`, with commas between them.
  void separateArguments(const Node &node, llvm::ArrayRef<const Node *> operands);
  /// Turns `node` into a call whose arguments are `operands`.
  void makeCall(const Node &node, const std::string &function,
                llvm::ArrayRef<const Node *> operands);

  // EditPlaces.cpp
  Type editName(const Node &node);
  const std::string &copyLocally(const ir::Variable &global);
  Type editMember(const Node &node, Use use);
  /// Whether it is a swizzle such as `v.xxxx`.
  static bool isSplat(const Node &node);
  Type editSubscript(const Node &node, Use use);
  Type editComponent(const Node &node, Use use);
  /// Gives the function to call, if it is to store a whole element.
  std::string editElement(const Node &node, Use use, bool stores = false);
  void editLocalElement(const Node &node, Use use);
  void guardWrite(const Node &node, llvm::ArrayRef<std::pair<const Node *, unsigned>> subscripts);
  Type editAssignment(const Node &node, Use use);
  void editStore(const Node &node, const Node *value, const Wrapper &around, Use use);
  ir::Variable viewOf(const ir::Variable &array) const;
  bool isInStream(const Node &place) const;
  /// Whether it may be a struct's vector, or its array of them, whose type is brks::Unaligned.
  bool isUnaligned(const Node &value) const;

  // EditCalls.cpp
  /// The parameters for `instance()` and `indexof`, where a null `stream` is any output. A function
  /// lacks them if only expressions without effect ask, which the IR drops; any value then serves.
  std::string instance();
  std::string positionOf(const ir::Variable *stream);
  Type editCall(const Node &node, Use use);
  Type editKernelCall(const Node &node);
  Type editBuiltin(const Node &node, const ir::Expr &call);
  Type editExpandedBuiltin(const Node &node, llvm::StringRef name);
  Type editAtomic(const Node &node, Use use);
  void editPrintf(const Node &node);
  void passByReference(const Node &call, const Node &argument);
  void passAddress(const Node &argument);
  void dropAmpersand(const Node &argument);
  void passCopy(const Node &call, const Node &argument);
  void passArray(const Node &argument, const ir::Variable &parameter);
  void nameCallee(const Node &call, const std::string &function);

  // AvoidPtxasFlaws.cpp
  void limitUnrolling(const Node &loop);
  void hideCounters(const Node &loop);
  /// `owner` is the statement that `block` is the body or an arm of.
  void markHeaders(const Node &block, const Node &owner);
  void beginBlockWith(const Node &block, const Node &owner, const std::string &statement);
  /// What parts a token from new text: a line break if it ended its line, or else a space.
  std::string gapAfter(unsigned token, const kernel::Token *alignedWith) const;

  /// Gives the type of the edited text, which was `type`.
  Type hideClamp(const Node &node, const Type &type);
  void noteUnhiddenClamps();

  // Sequencing.cpp
  const Effects &effectsOf(const Node &node);
  /// The operands whose order the target leaves open.
  std::vector<const Node *> unsequencedOperands(const Node &node) const;
  void sequence(const Node &node);
  /// Evaluates `node` into a temporary ahead of the expression that is being edited.
  const std::string &hoist(const Node &node);
  std::string addTemporary(const Type &type, bool asUnaligned = false);

  Tokens tokensOf(const Node &node) const { return {indexOf(node.begin), indexOf(node.end)}; }
  unsigned indexOf(const kernel::Token *token) const {
    return token - unit.program.text.tokens.data();
  }
  /// Respells a range, unless it is spelled so already.
  void respell(Tokens range, const std::string &spelling);
  /// Replaces a range, and notes the macros that go with it.
  void expand(const Node &at, Tokens range, std::string spelling);
  void note(Note::Kind kind, const Node &at, std::string text);
  bool isPointer(const ir::Variable &variable) const;

  Unit &unit;
  const frontend::KernelDeclaration &kernel;
  const ir::Function &function;
  const Target &target;
  Library &library;
  TokenEditor &editor;
  FileEdits &lineEdits;
  Interface &interface;
  const ValueRanges ranges;
  const bool isConfigurable = unit.isConfigurable(function);

  std::map<const Node *, Effects> effects;
  std::map<const Node *, std::string> hoisted;
  std::set<const Node *> narrowed; ///< Splats that an operator spreads by itself.
  /// What comes before and after the expression that is being edited, joined by commas.
  std::vector<std::string> prologue, epilogue;
  std::vector<std::string> templateParameters;
  std::vector<std::string> temporaries;      ///< Their declarations.
  const ir::Variable *initialized = nullptr; ///< Whose initializer is being edited.
};

/// The type of a node's value. A lone subscript serves every axis of a gather.
ir::Type valueTypeOf(const kernel::SyntaxNode &node);
const kernel::SyntaxNode &withoutParentheses(const kernel::SyntaxNode &node);
/// The variable that a place is part of, or null.
const ir::Variable *rootOf(const kernel::SyntaxNode &node);
/// The subscripts in a place, in the order of the text.
std::vector<const kernel::SyntaxNode *> subscriptsIn(const kernel::SyntaxNode &place);
bool isPassedByReference(const kernel::SyntaxNode &call, unsigned index);
/// Looks through the conversion of its result.
const ir::Expr &unconverted(const ir::Expr &expr);

} // namespace brookc::migrate
