// Steers NVIDIA's compilers round their flaws, in the places where the passes limit-unrolling,
// hide-counters and hide-clamps mark the IR.

#include "Migrate/KernelEditor.h"
#include "Support/Text.h"

namespace brookc::migrate {

using kernel::SyntaxNode;
using llvm::StringRef;

namespace {

bool isBlank(char letter) { return letter == ' ' || letter == '\t'; }

bool isExit(const SyntaxNode &node) {
  return isOneOf(node.kind, {SyntaxNode::Break, SyntaxNode::Return, SyntaxNode::Discard});
}

/// Whether a statement may leave the loop around it.
bool mayExit(const SyntaxNode &node, bool countsBreaks = true) {
  countsBreaks &= !isOneOf(node.kind, {SyntaxNode::Loop, SyntaxNode::Switch});
  if (isExit(node))
    return countsBreaks || node.kind != SyntaxNode::Break;
  return llvm::any_of(node.children,
                      [&](const SyntaxNode &child) { return mayExit(child, countsBreaks); });
}

} // namespace

void KernelEditor::limitUnrolling(const Node &loop) {
  using transforms::SuspectLoop;
  const std::vector<SuspectLoop> copies = lookup(unit.suspectLoops, loop.key->location);
  if (copies.empty())
    return;
  if (!library.isExact && !unit.isExport &&
      std::ranges::none_of(copies, &SuspectLoop::mayHaveNegatedBound))
    return note(Note::SuspectLoop, loop, "a loop");
  for (const Node &part : loop.children) {
    if (part.kind == Node::Block)
      markHeaders(part, loop);
    if (part.kind == Node::Condition && std::ranges::any_of(copies, &SuspectLoop::hasLongCondition))
      editor.wrap(tokensOf(part), format("({}no_unroll(), ", target.supportScope), ")");
  }
}

void KernelEditor::hideCounters(const Node &loop) {
  std::vector<std::string> assignments;
  for (const ir::Variable *counter : lookup(unit.secondCounters, loop.key->location))
    assignments.push_back(format("{0}{1} = {2}({0}{1})", isPointer(*counter) ? "*" : "",
                                 interface.variables.at(counter),
                                 library.hide(Hidden::Counter, counter->type)));
  for (const Node &part : loop.children)
    if (part.kind == Node::Block && !assignments.empty())
      beginBlockWith(part, loop, join(assignments) + ";");
}

std::string KernelEditor::gapAfter(unsigned token, const kernel::Token *alignedWith) const {
  const frontend::SourceText &text = unit.program.text;
  const auto marginOf = [&](const kernel::Token *aligned) {
    const auto [file, begin, end] = text.extentOf(indexOf(aligned));
    const StringRef source = text.sources.getBufferData(file);
    return source.substr(startOfLine(source, begin)).take_while(isBlank).str();
  };
  const auto [file, begin, end] = text.extentOf(token);
  const StringRef rest = text.sources.getBufferData(file).substr(end).drop_while(isBlank);
  return !editor.isFromMacro(token) && rest.starts_with("\n") ? "\n" + marginOf(alignedWith) : " ";
}

void KernelEditor::markHeaders(const Node &block, const Node &owner) {
  if (block.children.size() == 1 && isExit(block[0]))
    return;
  const std::string mark = target.supportScope + std::string("no_unroll();");
  for (const Node &statement : block.children) {
    if (isExit(statement) || !mayExit(statement))
      continue;
    if (statement.kind == Node::Block)
      markHeaders(statement, statement);
    for (const Node &arm : statement.children)
      if (statement.kind == Node::If && arm.kind == Node::Block)
        markHeaders(arm, statement);
    editor.wrap(tokensOf(statement), "",
                gapAfter(tokensOf(statement).end - 1, statement.begin) + mark);
  }
  beginBlockWith(block, owner, mark);
}

void KernelEditor::beginBlockWith(const Node &block, const Node &owner,
                                  const std::string &statement) {
  const Tokens tokens = tokensOf(block);
  const bool hasBraces = block.begin->text == "{";
  const unsigned head = tokens.begin - !hasBraces;
  if (editor.isFromMacro(head)) {
    editor.wrap(tokens, "{ " + statement + " ", " }");
  } else if (hasBraces) {
    editor.attach(head, "", gapAfter(head, block.begin + 1) + statement);
  } else {
    const std::string gap = gapAfter(head, block.begin);
    editor.attach(head, "", " {" + gap + statement);
    editor.wrap(tokens, "", (gap == " " ? gap : gapAfter(tokens.end - 1, owner.begin)) + "}");
  }
}

ir::Type KernelEditor::hideClamp(const Node &node, const Type &type) {
  const auto clamp = unit.comparedClamps.find(keyOfValue(node.meaning));
  // What only encloses, converts or swizzles the value has its key too.
  const bool isOwnValue = llvm::none_of(node.children, [&](const Node &child) {
    return child.isExpression() && !child.meaning.type.isArray() &&
           keyOfValue(child.meaning) == keyOfValue(node.meaning);
  });
  if (clamp == unit.comparedClamps.end() || !isOwnValue || !type.isInteger())
    return type;
  clamp->second = true;
  Type word = type.withScalar(std::max(type.scalar, ir::Scalar::Int));
  if (node.kind == Node::Comma)
    editor.wrap(tokensOf(node), "(", ")");
  convert(node, type, word, Conversion::Implicit);
  editor.wrap(tokensOf(node), library.hide(Hidden::Clamp, word) + "(", ")");
  if (type.isScalar())
    return word;
  convert(node, word, type, Conversion::Explicit);
  return type;
}

void KernelEditor::noteUnhiddenClamps() {
  ir::forEachExpr(function.body, [&](const ir::Expr &expr) {
    const auto clamp = unit.comparedClamps.find({expr.location, expr.op});
    if (clamp != unit.comparedClamps.end() && !std::exchange(clamp->second, true))
      unit.deviceNotes.push_back(
          {Note::LeftToAPerson,
           "NVIDIA's assembler may compare this clamped integer wrongly, so it needs hide_clamp()",
           expr.location});
  });
}

} // namespace brookc::migrate
