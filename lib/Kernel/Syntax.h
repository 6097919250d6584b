// Which tokens each construct of a kernel came from, for tools that edit its text. The IR cannot
// tell: it folds literals, merges subscripts, and has no parentheses or type names.
#pragma once

#include "IR/Module.h"

namespace brookc::kernel {

struct Token;

struct SyntaxNode {
  enum Kind {
    // Expressions. Their children are their operands, after a Type if they name one.
    Literal,
    Name,
    Parentheses,
    Unary,
    Binary,
    Increment,
    Assignment,
    Conditional,
    Comma,
    Cast,
    Construct,       ///< `T(a, b)`
    CompoundLiteral, ///< `(T){a, b}` or `T{a, b}`
    Member,          ///< Or a swizzle.
    Subscript,       ///< One pair of brackets.
    Call,            ///< Of a kernel or a built-in.
    IndexOf,
    Sizeof,
    List, ///< An initializer in braces.

    // The rest. A label, a `continue` and an empty statement have no node.
    Type,     ///< Without qualifiers and extents.
    Constant, ///< An expression that the checker has evaluated, such as an extent.
    Field,
    Variable, ///< A declarator and its initializer.
    Declaration,
    Parameter,
    Signature,
    Evaluate, ///< An expression whose value is dropped.
    Condition,
    Block, ///< Or the one statement that is the body of a loop or an arm of an `if`.
    If,
    Loop,
    Switch,
    Break,
    Return,
    Discard,
    Kernel,
  };

  Kind kind = Kernel;
  const Token *begin = nullptr, *end = nullptr;
  const Token *key = nullptr; ///< Its operator or its name.
  /// The top few levels of its IR. A declaration has a reference to what it declares.
  ir::Expr meaning;
  std::vector<SyntaxNode> children;

  const SyntaxNode &operator[](std::size_t index) const { return children[index]; }
  bool isExpression() const { return kind <= List; }
};

/// Builds the tree from the bottom up, as the parser finishes each construct.
class SyntaxBuilder {
public:
  /// The nodes that were added since `begin` become the children.
  void add(SyntaxNode::Kind kind, const Token *begin, const Token *end, const Token *key,
           const ir::Expr &meaning);
  /// The last node that was added.
  SyntaxNode take() { return std::move(orphans.back()); }

private:
  std::vector<SyntaxNode> orphans;
};

/// Calls `visit` on `node` and everything in it, outer nodes first.
template <class Visit> void forEachSyntaxNode(const SyntaxNode &node, Visit &&visit) {
  visit(node);
  for (const SyntaxNode &child : node.children)
    forEachSyntaxNode(child, visit);
}

} // namespace brookc::kernel
