// Brook evaluates operands left to right, and the targets in any order. Where that can be seen,
// the operands are evaluated into temporaries first: `i + i++` becomes `(t = i, u = i++, t + u)`.

#include "IR/Effects.h"
#include "Kernel/Checker.h"
#include "Migrate/KernelEditor.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

bool isPassedByReference(const kernel::SyntaxNode &call, unsigned index) {
  if (call.meaning.op == Op::Call)
    return call.meaning.callee->parameters[index]->isByReference();
  return call.meaning.op == Op::Push || kernel::Checker::isBuiltinOutput(call.key->text, index);
}

auto KernelEditor::effectsOf(const Node &node) -> const Effects & {
  if (const auto known = effects.find(&node); known != effects.end())
    return known->second;
  Effects all;
  for (const Node &child : node.children) {
    const Effects &own = effectsOf(child);
    all.reads.insert(own.reads.begin(), own.reads.end());
    all.writes.insert(own.writes.begin(), own.writes.end());
    all.isVisible |= own.isVisible;
  }
  if (node.kind == Node::Name && node.meaning.variable)
    all.reads.insert(node.meaning.variable);
  if (node.kind == Node::Assignment || node.kind == Node::Increment)
    all.writes.insert(rootOf(node[0]));
  if (node.kind == Node::Call) {
    const Function *callee = node.meaning.op == Op::Call ? node.meaning.callee : nullptr;
    all.isVisible |= callee ? hasEffects(*callee)
                            : node.meaning.type.isVoid() || node.meaning.op == Op::Printf ||
                                  isAtomic(node.meaning.op);
    for (auto [index, argument] : enumerate(node.children))
      if (isPassedByReference(node, index) &&
          (!callee || mayWrite(*callee, *callee->parameters[index])))
        all.writes.insert(rootOf(argument));
  }
  return effects[&node] = std::move(all);
}

auto KernelEditor::unsequencedOperands(const Node &node) const -> std::vector<const Node *> {
  const bool isOrdered =
      node.meaning.type.isScalar() &&
      (node.kind == Node::Conditional ||
       (node.kind == Node::Binary && kindOf(unconverted(node.meaning).op) == OpKind::Logical));
  if (isOrdered || (node.kind == Node::Conditional && !valueTypeOf(node[0]).isVector()) ||
      !isOneOf(node.kind, {Node::Binary, Node::Conditional, Node::Call, Node::Construct,
                           Node::Assignment, Node::Increment, Node::Subscript}))
    return {};
  if (node.kind == Node::Subscript)
    return subscriptsIn(node);
  std::vector<const Node *> operands;
  for (auto [index, child] : enumerate(node.children)) {
    const bool isPlace =
        node.kind == Node::Call
            ? isPassedByReference(node, index)
            : index == 0 && isOneOf(node.kind, {Node::Assignment, Node::Increment});
    if (isPlace)
      llvm::append_range(operands, subscriptsIn(child));
    else if (child.isExpression() && child.kind != Node::List)
      operands.push_back(&child);
  }
  return operands;
}

void KernelEditor::sequence(const Node &node) {
  std::vector<const Node *> operands = unsequencedOperands(node);
  llvm::erase_if(operands, [&](const Node *operand) {
    return hoisted.contains(operand) || withoutParentheses(*operand).kind == Node::Literal;
  });
  const auto disturbs = [&](const Effects &a, const Effects &b) {
    const auto isShared = [](const Variable *variable) { return variable->role == Role::Shared; };
    return (a.isVisible && (b.isVisible || llvm::any_of(b.reads, isShared))) ||
           llvm::any_of(a.writes,
                        [&](const Variable *written) { return b.reads.contains(written); });
  };
  // In C, a store is not sequenced after the side effects of its own operands.
  const Variable *stored = node.kind == Node::Assignment ? rootOf(node[0]) : nullptr;
  const bool isAmbiguous = llvm::any_of(operands, [&](const Node *one) {
    const Effects &own = effectsOf(*one);
    return own.any() &&
           (own.writes.contains(stored) || llvm::any_of(operands, [&](const Node *other) {
              return other != one && disturbs(own, effectsOf(*other));
            }));
  });
  if (!isAmbiguous)
    return;
  // editAssignment reads the target of `a += b` before it hoists b.
  if (node.kind == Node::Assignment && node.key->text != "=")
    std::erase(operands, &node[1]);
  for (const Node *operand : operands)
    hoist(*operand);
}

std::string KernelEditor::addTemporary(const Type &type, bool asUnaligned) {
  std::string name = interface.reserveName(format("tmp{}", temporaries.size()));
  temporaries.push_back(
      asUnaligned ? format("brks::Unaligned<{}> {};",
                           type.isArray() ? library.arrayType(type) : library.type(type), name)
                  : library.declare(type, name) + ";");
  return name;
}

const std::string &KernelEditor::hoist(const Node &node) {
  if (!hoisted.contains(&node)) {
    const Type type = valueTypeOf(node);
    operand(node, type, Conversion::Implicit);
    const std::string name = addTemporary(type);
    prologue.push_back(name + " = " + editor.copy(tokensOf(node)));
    hoisted[&node] = name;
  }
  return hoisted[&node];
}

} // namespace brookc::migrate
