#include "Migrate/KernelEditor.h"

#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;
using kernel::SyntaxNode;

const SyntaxNode &withoutParentheses(const SyntaxNode &node) {
  const SyntaxNode *inner = &node;
  while (inner->kind == SyntaxNode::Parentheses)
    inner = &(*inner)[0];
  return *inner;
}

Type valueTypeOf(const SyntaxNode &node) { return node.meaning.type.element().plain(); }

const Variable *rootOf(const SyntaxNode &node) {
  if (isOneOf(node.kind, {SyntaxNode::Parentheses, SyntaxNode::Member, SyntaxNode::Subscript}))
    return rootOf(node[0]);
  return node.kind == SyntaxNode::Name ? node.meaning.variable : nullptr;
}

std::vector<const SyntaxNode *> subscriptsIn(const SyntaxNode &place) {
  if (!isOneOf(place.kind, {SyntaxNode::Parentheses, SyntaxNode::Member, SyntaxNode::Subscript}))
    return {};
  std::vector<const SyntaxNode *> subscripts = subscriptsIn(place[0]);
  if (place.kind == SyntaxNode::Subscript)
    subscripts.push_back(&place[1]);
  return subscripts;
}

const Expr &unconverted(const Expr &expr) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is given nodes of a tree.
  return expr.op == Op::Convert && !expr.operands.empty() ? expr[0] : expr;
}

KernelEditor::KernelEditor(Unit &unit, const frontend::KernelDeclaration &kernel,
                           FileEdits &lineEdits)
    : unit(unit), kernel(kernel), function(*kernel.function), target(unit.library.target),
      library(unit.library), editor(unit.device), lineEdits(lineEdits),
      interface(unit.interfaces.of(function)), ranges(function) {}

void KernelEditor::run() {
  const Node &signature = kernel.syntax[0];
  editSignature(signature);
  for (const Node &statement : dropFirst(kernel.syntax.children))
    editStatement(statement);
  if (!kernel.isDefinition)
    return;
  noteUnhiddenClamps();

  const unsigned open = tokensOf(signature).end;
  if (!temporaries.empty())
    editor.bracket({open, open + 1}, "", "\n    " + join(temporaries, "\n    "));
  // The checker ends a function that lacks a `return` with one, at the closing brace.
  const std::vector<Stmt> &body = function.body.body;
  if (!body.empty() && body.back().kind == StmtKind::Return &&
      body.back().location == kernel.syntax.end[-1].location)
    editor.bracket({kernel.end - 1, kernel.end},
                   "    return " + library.zeroValue(function.result) + ";\n", "");
}

void KernelEditor::respell(Tokens range, const std::string &spelling) {
  if (frontend::spell(unit.program.text.tokens, {}, range.begin, range.end) != spelling)
    editor.replace(range, spelling);
}

void KernelEditor::expand(const Node &at, Tokens range, std::string spelling) {
  const frontend::SourceText &text = unit.program.text;
  for (unsigned token = range.begin; token < range.end; token = text.expansionOf(token).second) {
    const auto [file, begin, end] = text.extentOf(token);
    const auto [first, last] = text.expansionOf(token);
    if (editor.isFromMacro(token) && first == token && last <= range.end)
      note(Note::ExpandedMacro, at,
           text.sources.getBufferData(file).substr(begin).take_while(isNamePart).str());
  }
  editor.remove(range, std::move(spelling));
}

void KernelEditor::note(Note::Kind kind, const Node &at, std::string text) {
  unit.deviceNotes.push_back({kind, std::move(text), at.key->location});
}

/// C has no references.
bool KernelEditor::isPointer(const Variable &variable) const {
  return !target.isCxx && !variable.type.isArray() &&
         isOneOf(variable.role, {Role::Output, Role::Reduce, Role::Shared});
}

} // namespace brookc::migrate
