// Calls of other kernels and of built-ins.

#include "IR/Effects.h"
#include "Kernel/Checker.h"
#include "Migrate/KernelEditor.h"
#include "Support/Text.h"

#include "llvm/Support/Regex.h"

namespace brookc::migrate {

using namespace ir;
using llvm::StringRef;

namespace {

/// Whether C or CUDA has a function of this name that differs from Brook's.
bool isTakenByC(StringRef name) {
  return name.starts_with("is") ||
         llvm::is_contained({"fpclassify", "frexp", "ldexp", "modf", "remquo", "round", "roundf",
                             "saturate", "scalbn", "signbit", "sincos", "all", "any", "lround",
                             "llround", "lrint", "llrint", "ilogb"},
                            name);
}

/// The built-in that a name such as `modff` is, if the checker expands it.
StringRef expandedBuiltinNamed(StringRef name) {
  name.consume_front("__builtin_");
  for (const StringRef known :
       {"frexp", "modf", "remquo", "sincos", "fpclassify", "lit", "refract"})
    if (name == known || name.drop_back() == known)
      return known;
  return "";
}

bool isPartOfVector(const kernel::SyntaxNode &place) {
  return place.kind != kernel::SyntaxNode::Name && place.meaning.op == Op::Swizzle;
}

/// Whether two places are different members of their structs, and so cannot overlap.
bool areOtherMembers(const kernel::SyntaxNode &a, const kernel::SyntaxNode &b) {
  const auto isMember = [](const kernel::SyntaxNode &node) {
    return node.kind == kernel::SyntaxNode::Member && node.meaning.op == Op::Member;
  };
  return isMember(a) && isMember(b) && valueTypeOf(a[0]) == valueTypeOf(b[0]) &&
         a.meaning.field != b.meaning.field;
}

} // namespace

void KernelEditor::nameCallee(const Node &call, const std::string &callee) {
  const Tokens name{indexOf(call.begin), indexOf(call.key) + 1};
  StringRef bare = callee;
  const bool isSupport = *target.supportScope && bare.consume_front(target.supportScope);
  const bool keepsName =
      isSupport && bare == call.key->text && !isTakenByC(bare) && unit.import(bare.str());
  respell(name, keepsName ? bare.str() : callee);
}

std::string KernelEditor::instance() {
  return interface.instance.empty() ? library.zeroValue({Scalar::Int, 4}) : interface.instance;
}

std::string KernelEditor::positionOf(const Variable *stream) {
  for (const auto &[known, name] : interface.positions)
    if (known == stream)
      return name;
  return library.convert({Scalar::Int, 4}, {Scalar::Float, 4})(instance());
}

Type KernelEditor::editCall(const Node &node, Use use) {
  const Expr &call = unconverted(node.meaning);
  const Type &type = node.meaning.type;
  if (node.meaning.op == Op::Call)
    return editKernelCall(node);
  if (isAtomic(node.meaning.op))
    return editAtomic(node, use);
  if (node.meaning.op == Op::Bitcast) {
    operand(node[0], node.meaning[0].type, Conversion::Explicit);
    nameCallee(node, library.bitCast(node.meaning[0].type, type));
    return type;
  }
  if (const StringRef name = expandedBuiltinNamed(node.key->text); !name.empty())
    return editExpandedBuiltin(node, name);

  switch (call.op) {
  case Op::CallBuiltin:
    return editBuiltin(node, call);
  case Op::Instance:
    editor.replace(tokensOf(node), instance());
    break;
  case Op::InstanceInGroup:
    nameCallee(node, library.instanceInGroup());
    break;
  case Op::Barrier:
    editor.replace(tokensOf(node), target.dialect.barrier);
    break;
  case Op::Push: {
    const Variable &vout = *call.variable;
    const auto pushes =
        llvm::find_if(interface.pushes, [&](auto &entry) { return entry.first == &vout; });
    edit(node[0]);
    const Wrapper pack = library.pack(vout.type);
    editor.wrap(tokensOf(node[0]), pushes->second + ", " + pack.before, pack.after);
    respell({indexOf(node.begin), indexOf(node.key) + 1}, library.push(vout.type));
    break;
  }
  case Op::Printf:
    editPrintf(node);
    break;
  case Op::Assert:
    condition(node[0]);
    if (unit.leavesHostCode())
      nameCallee(node, library.printingAssert());
    note(Note::Difference, node,
         target.isCxx ? "A failed assert now ends the program."
                      : "A failed assert now only prints a message.");
    break;
  case Op::Literal: // NAN and its like, which both targets spell as C does.
    if (!editor.isFromMacro(indexOf(node.key)) || !node.key->text.ends_with("f"))
      editor.remove(tokensOf(node), format("({}){}", library.type(type), library.constant(call)));
    break;
  default: { // An operator by another name, such as `mul` or `isless`.
    const Type left = edit(node[0]), right = edit(node[1]);
    const Operation operation = plan(call, left, right, node);
    convert(node[0], left, operation.left, Conversion::Explicit);
    convert(node[1], right, operation.right, Conversion::Explicit);
    editor.replace({indexOf(node.begin), indexOf(node.key) + 1}, operation.function);
    if (operation.function.empty()) {
      editor.replace(tokensOf(node[0]).end, format(") {} (", spellingOf(call.op)));
      editor.bracket(tokensOf(node), "(", ")");
    }
    return operation.result;
  }
  }
  return type;
}

Type KernelEditor::editBuiltin(const Node &node, const Expr &call) {
  for (auto [argument, converted] : zip(node.children, call.operands))
    operand(argument, converted.type, Conversion::Explicit);
  const Type &type = call[0].type;
  const std::string name = library.builtin(*call.builtin, type);
  // CUDA has C's names for the functions of floats too.
  if (!target.isCxx || type != Scalar::Float || node.key->text != name + "f")
    nameCallee(node, name);
  convert(node, call.type, node.meaning.type, Conversion::Explicit);
  return node.meaning.type;
}

Type KernelEditor::editExpandedBuiltin(const Node &node, StringRef name) {
  // The expansion starts by holding the first argument, in the type of the computation.
  const Type type = node.meaning[0].type;
  std::vector<Type> parameters;
  for (auto [index, argument] : enumerate(node.children)) {
    if (!kernel::Checker::isBuiltinOutput(name, index)) {
      parameters.push_back(name == "refract" && index == 2 ? type.component() : type);
      operand(argument, parameters.back(), Conversion::Explicit);
      continue;
    }
    parameters.push_back(valueTypeOf(argument));
    dropAmpersand(argument);
    if (!addressSpace(*rootOf(argument), argument).empty())
      note(Note::LeftToAPerson, argument,
           "a built-in's second result goes to shared memory or a scatter");
    passByReference(node, argument);
  }
  nameCallee(node, library.expandedBuiltin(name.str(), type, parameters));
  return node.meaning.type;
}

Type KernelEditor::editAtomic(const Node &node, Use use) {
  const Node &place = node[0];
  const Type type = valueTypeOf(place);
  dropAmpersand(place);
  passAddress(place);
  for (const Node &value : llvm::drop_begin(node.children))
    operand(value, type, Conversion::Explicit);
  nameCallee(node, library.atomic(node.meaning.op, type, addressSpace(*rootOf(place), place)));
  if (!target.isCxx && use != Use::Drop && !subscriptsIn(place).empty())
    note(Note::Difference, node, "An atomic that is out of range now gives any value, and not 0.");
  return type;
}

void KernelEditor::dropAmpersand(const Node &argument) {
  if (argument.begin[-1].text == "&")
    editor.replace(tokensOf(argument).begin - 1, "");
}

void KernelEditor::passByReference(const Node &call, const Node &argument) {
  const Node &place = withoutParentheses(argument);
  const Variable &root = *rootOf(place);
  if (isInStream(place) &&
      (root.type.encoding != Encoding::Plain ||
       (!target.isCxx && library.stored(root.type) != library.type(root.type))))
    return note(Note::LeftToAPerson, argument,
                "a scatter's element, which is stored packed, is passed by reference");

  if ((isPartOfVector(place) && valueTypeOf(place).isVector()) || isUnaligned(place))
    return passCopy(call, argument);
  passAddress(argument);
}

void KernelEditor::passAddress(const Node &argument) {
  const Node &place = withoutParentheses(argument);
  const Variable &root = *rootOf(place);
  const Type type = valueTypeOf(place);
  const Tokens tokens = tokensOf(argument);
  if (!target.isCxx && place.kind == Node::Name && isPointer(root))
    return respell(tokens, interface.variables.at(&root));
  if (target.isCxx || !isPartOfVector(place)) {
    edit(argument, Use::Write);
    // The components of CUDA's char2 are signed chars.
    const bool needsCast = isPartOfVector(place) && type == Scalar::Char;
    return editor.wrap(tokens, !target.isCxx ? "&" : needsCast ? "(char &)" : "", "");
  }
  // OpenCL C gives a vector's component no address.
  const Node *vector = &place[0];
  while (withoutParentheses(*vector).meaning.op == Op::Swizzle)
    vector = &withoutParentheses(*vector)[0];
  edit(*vector, Use::Write);
  separateArguments(argument, {vector});
  editor.bracket(tokens, format("({}{} *)&", addressSpace(root, place), library.type(type)),
                 format(" + {}", unsigned(place.meaning.components[0])));
}

/// No reference can stand for a swizzle or an unaligned member, so it is copied in and out.
void KernelEditor::passCopy(const Node &call, const Node &argument) {
  const Node &place = withoutParentheses(argument);
  const Variable &root = *rootOf(place);
  const bool isSwizzled = place.meaning.op == Op::Swizzle;
  const auto interferes = [&](const Node &other) {
    const bool mayAlias = rootOf(other) == &root &&
                          isPassedByReference(call, &other - call.children.data()) &&
                          !areOtherMembers(place, other);
    return &other != &argument && (mayAlias || effectsOf(other).writes.contains(&root));
  };
  const auto isChanged = [&](const Node *subscript) {
    return llvm::any_of(effectsOf(*subscript).reads, [&](const Variable *read) {
      return effectsOf(call).writes.contains(read);
    });
  };
  // Other threads may read shared memory while the callee waits at a barrier.
  const bool isWatched =
      unit.interfaces.homesOf(root).contains(Home::Shared) && effectsOf(call).isVisible;
  if (llvm::any_of(call.children, interferes) || effectsOf(place).any() || isWatched ||
      llvm::any_of(subscriptsIn(place), isChanged) ||
      (isSwizzled && place[0].meaning.op == Op::Swizzle) || !addressSpace(root, place).empty())
    return note(Note::LeftToAPerson, argument,
                format("{} is passed by reference, and a copy of it would not do",
                       isSwizzled ? "a swizzle" : "an unaligned member"));

  const std::string copy = addTemporary(valueTypeOf(place));
  edit(place);
  prologue.push_back(copy + " = " + editor.copy(tokensOf(place)));
  editor.restore(tokensOf(place));
  const Node &written = isSwizzled ? place[0] : place;
  const Type vector = edit(written, Use::Write);
  const std::string base = editor.copy(tokensOf(written));
  epilogue.push_back(!isSwizzled ? format("{} = {}", base, copy)
                     : target.hasVectorArithmetic
                         ? format("{}.{} = {}", base, lettersOf(place.meaning.components), copy)
                         : format("{}({}, {})",
                                  library.swizzleSetter(vector, place.meaning.components), base,
                                  copy));
  editor.remove(tokensOf(argument), (target.isCxx ? "" : "&") + copy);
}

void KernelEditor::passArray(const Node &argument, const Variable &parameter) {
  if (isUnaligned(argument))
    note(Note::LeftToAPerson, argument,
         "a struct's array of unaligned vectors is passed to a helper");
  edit(argument, Use::PassArray);
  const Variable &root = *rootOf(argument);
  if (unit.interfaces.homesOf(parameter).contains(Home::Element) && !target.isCxx)
    note(Note::LeftToAPerson, argument, "an array inside a stream's element is passed to a helper");
  if (!isInStream(argument) || !unit.interfaces.homesOf(parameter).contains(Home::Stream) ||
      viewOf(root).role == viewOf(parameter).role)
    return;
  if (target.isCxx)
    editor.wrap(tokensOf(argument), "", ".clamped()");
  else
    editor.remove(tokensOf(argument),
                  format("({0}){{{1}.data, {1}.shape}}", library.view(viewOf(parameter)),
                         interface.variables.at(&root)));
}

Type KernelEditor::editKernelCall(const Node &node) {
  const Function &callee = *node.meaning.callee;
  const Interface &other = unit.interfaces.of(callee);
  for (auto [argument, parameter] : zip(node.children, callee.parameters)) {
    if (parameter->type.isArray())
      passArray(argument, *parameter);
    else if (parameter->isByReference())
      passByReference(node, argument);
    else
      operand(argument, parameter->type.plain(), Conversion::Implicit);
  }
  respell({indexOf(unit.leavesHostCode() ? node.begin : node.key), indexOf(node.key) + 1},
          other.name);

  std::vector<std::string> added;
  if (!other.instance.empty())
    added.push_back(instance());
  for (const Variable *stream : other.positions | std::views::keys)
    added.push_back(positionOf(positionedInput(
        node.meaning[llvm::find(callee.parameters, stream) - callee.parameters.begin()])));
  for (const Variable *variable : other.shared)
    added.push_back(interface.variables.at(variable));
  if (!other.discarded.empty()) {
    added.push_back(interface.discarded);
    // The caller runs on, which only shows if it does more than compute its outputs.
    if (unit.mayActAfterDiscard(function))
      note(Note::LeftToAPerson, node,
           "a helper discards, in a kernel that has effects besides its outputs");
  }
  if (const unsigned close = tokensOf(node).end - 1; !added.empty())
    editor.bracket({close, close + 1}, (node.children.empty() ? "" : ", ") + join(added), "");
  return callee.result;
}

void KernelEditor::editPrintf(const Node &node) {
  note(Note::Difference, node, "The lines that a kernel prints now come in no fixed order.");
  const Expr &call = node.meaning;
  std::string pattern = call.text;
  static const llvm::Regex longLong("(^|[^%])((%%)*%[-+ #0-9.]*)ll");
  while (!target.isCxx && longLong.match(pattern))
    pattern = longLong.sub("\\1\\2l", pattern);
  const unsigned first = indexOf(node.key) + 2;
  const bool keepsFormat =
      unit.program.text.tokens[first].text == quote(pattern) &&
      node.children.size() == call.operands.size() &&
      llvm::all_of(call.operands, [](const Expr &value) { return value.type.isScalar(); });
  respell({indexOf(node.begin), first - 1}, "printf");
  if (keepsFormat) {
    for (auto [argument, value] : zip(node.children, call.operands)) {
      const Type given = edit(argument);
      if (given.isReal() != value.type.isReal() ||
          (given.isInteger() && std::max<int>(given.size(), 4) != int(value.type.size())))
        convert(argument, given, value.type, Conversion::Explicit);
    }
    return;
  }

  // Strings and the arguments of `*` are in the pattern by now.
  std::vector<std::string> arguments{quote(pattern)};
  const Node *argument = node.children.data();
  for (const Expr &value : call.operands) {
    while (argument->meaning.location != value.location &&
           unconverted(argument->meaning).location != value.location &&
           std::size_t(&node.children.back() - argument) >
               std::size_t(&call.operands.back() - &value))
      ++argument;
    const Type given = valueTypeOf(*argument);
    const std::string name = hoist(*argument++);
    for (unsigned component = 0; component < given.width; ++component)
      arguments.push_back(library.convert(given.component(), value.type.component())(
          componentOf(name, given, component)));
  }
  editor.remove({first, tokensOf(node).end - 1}, join(arguments));
}

} // namespace brookc::migrate
