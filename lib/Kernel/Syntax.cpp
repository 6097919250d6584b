#include "Kernel/Syntax.h"

#include "Kernel/Kernel.h"

namespace brookc::kernel {
namespace {

/// Reaches the operands' types in `a += b`: an Assign of a Convert of an Add.
constexpr unsigned keptLevels = 3;

ir::Expr topOf(const ir::Expr &expr, unsigned levels) {
  ir::Expr top{.op = expr.op,
               .type = expr.type,
               .location = expr.location,
               .integer = expr.integer,
               .real = expr.real,
               .field = expr.field,
               .components = expr.components,
               .variable = expr.variable,
               .callee = expr.callee,
               .builtin = expr.builtin,
               .text = expr.text};
  if (levels > 0)
    for (const ir::Expr &operand : expr.operands)
      top.operands.push_back(topOf(operand, levels - 1));
  return top;
}

} // namespace

void SyntaxBuilder::add(SyntaxNode::Kind kind, const Token *begin, const Token *end,
                        const Token *key, const ir::Expr &meaning) {
  const auto first = std::ranges::partition_point(
      orphans, [&](const SyntaxNode &node) { return node.begin < begin; });
  SyntaxNode node{kind, begin, end, key, topOf(meaning, keptLevels)};
  node.children.assign(std::make_move_iterator(first), std::make_move_iterator(orphans.end()));
  orphans.erase(first, orphans.end());
  orphans.push_back(std::move(node));
}

} // namespace brookc::kernel
