// Variables, members, swizzles and subscripts, and the assignments to them.

#include "IR/Effects.h"
#include "Migrate/KernelEditor.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;
using kernel::SyntaxNode;

namespace {

const char *const uncheckedSubscript =
    "a subscript of a local array or a vector, if it is out of range";

bool isSwizzle(const SyntaxNode &node) {
  return isOneOf(node.kind, {SyntaxNode::Member, SyntaxNode::Subscript}) &&
         node.meaning.op == Op::Swizzle && valueTypeOf(node[0]).isVector() &&
         (node.kind == SyntaxNode::Member || !node[0].meaning.type.isArray());
}

/// The checker merges a swizzle of a swizzle, and this finds the vector that they both apply to.
const SyntaxNode &swizzledIn(const SyntaxNode &swizzle) {
  const SyntaxNode &inner = withoutParentheses(swizzle[0]);
  return isSwizzle(inner) ? swizzledIn(inner) : swizzle[0];
}

/// Those of `swizzledIn` that it takes. The checker's are of no use, as it also merges through a
/// cast.
std::vector<unsigned char> componentsOf(const SyntaxNode &swizzle) {
  std::vector<unsigned char> components;
  if (swizzle.kind == SyntaxNode::Subscript)
    components.push_back(swizzle[1].meaning.integer);
  else
    for (const char letter : swizzle.end[-1].text)
      components.push_back(llvm::StringRef("xyzwrgba").find(letter) % 4);
  if (const SyntaxNode &inner = withoutParentheses(swizzle[0]); isSwizzle(inner))
    for (unsigned char &component : components)
      component = componentsOf(inner)[component];
  return components;
}

/// As in `v.xyzw`.
bool isWholeVector(const SyntaxNode &swizzle) {
  const unsigned width = valueTypeOf(swizzledIn(swizzle)).width;
  return std::ranges::equal(componentsOf(swizzle), std::views::iota(0U, width));
}

/// The subscripts of one array, as in `g[y][x]`, and the array.
std::pair<const SyntaxNode *, std::vector<const SyntaxNode *>>
splitElement(const SyntaxNode &node) {
  std::vector<const SyntaxNode *> subscripts;
  const SyntaxNode *base = &node;
  for (; base->kind == SyntaxNode::Subscript && (*base)[0].meaning.type.isArray();
       base = &withoutParentheses((*base)[0]))
    subscripts.insert(subscripts.begin(), &(*base)[1]);
  return {base, subscripts};
}

/// How a stream stores the place, and whether it is inside a struct there.
std::pair<Type, bool> storageOf(const SyntaxNode &place) {
  const SyntaxNode &node = withoutParentheses(place);
  if (node.kind == SyntaxNode::Name)
    return {node.meaning.variable->type.element(), false};
  auto [type, isField] = storageOf(node[0]);
  if (node.meaning.op == Op::Member && node.kind == SyntaxNode::Member && type.record)
    return {type.record->fields[node.meaning.field].type.element(), true};
  type.width = node.meaning.type.width;
  return {type, isField};
}

} // namespace

/// A helper may write the array that it declares as a gather.
Variable KernelEditor::viewOf(const Variable &array) const {
  Variable view{array.name, array.type, array.role};
  for (const Function &owner : unit.program.module.functions)
    if (contains(owner.parameters, &array) && mayWrite(owner, array))
      view.role = Role::Scatter;
  return view;
}

bool KernelEditor::isInStream(const Node &place) const {
  const Variable *root = rootOf(place);
  return root && unit.interfaces.isStream(*root);
}

bool KernelEditor::isUnaligned(const Node &value) const {
  const Node &node = withoutParentheses(value);
  const Type type = valueTypeOf(node);
  if (!target.isCxx || !type.isVector() || type.width == 3)
    return false;
  if (node.kind == Node::Assignment || node.kind == Node::Subscript)
    return isUnaligned(node[0]);
  if (node.kind == Node::Comma || (isSwizzle(node) && isWholeVector(node)))
    return isUnaligned(node.children.back());
  const Record *record = node.kind == Node::Member ? valueTypeOf(node[0]).record : nullptr;
  return record && (!library.isDefinedByUser(*record) ||
                    unit.layouts.isUnaligned(record->fields[node.meaning.field].name));
}

const std::string &KernelEditor::copyLocally(const Variable &global) {
  std::string &name = interface.variables[&global];
  if (name.empty()) {
    name = interface.reserveName(global.name + "_copy");
    temporaries.push_back(format("{} = {};", library.declare(global.type, name),
                                 library.constant(*global.initializer)));
  }
  return name;
}

Type KernelEditor::editName(const Node &node) {
  const Variable *variable = node.meaning.variable;
  const Tokens tokens = tokensOf(node);
  Type type = valueTypeOf(node);
  if (!variable) {
    if (!unit.isVisible(kernel, node))
      expand(node, tokens, "(" + library.constant(node.meaning) + ")");
    return type.scalar == Scalar::Bool || unit.isVisible(kernel, node)
               ? type
               : Type(std::max(type.scalar, Scalar::Int));
  }
  if (variable == initialized)
    editor.remove(tokens, library.zeroValue(type));
  else if (unit.interfaces.isCopiedLocally(*variable))
    editor.remove(tokens, copyLocally(*variable));
  else if (variable->role == Role::Global && !unit.isVisible(kernel, node))
    editor.remove(tokens, library.deviceCopy(*variable));
  else if (variable->role == Role::Global)
    return type;
  else if (!isPointer(*variable))
    respell(tokens, interface.variables.at(variable));
  else if (llvm::is_contained({".", "[", "++", "--"}, node.end->text) || node.begin[-1].text == "/")
    editor.replace(tokens, "(*" + interface.variables.at(variable) + ")");
  else
    editor.replace(tokens, "*" + interface.variables.at(variable));
  return type;
}

bool KernelEditor::isSplat(const Node &node) {
  return isSwizzle(node) && valueTypeOf(node).isVector() && llvm::all_equal(componentsOf(node));
}

Type KernelEditor::editMember(const Node &node, Use use) {
  const Type type = narrowed.contains(&node) ? valueTypeOf(node).component() : valueTypeOf(node);
  const Tokens whole = tokensOf(node);
  const Node &base = isSwizzle(node) ? swizzledIn(node) : node[0];
  const Use baseUse = use == Use::Write || (use == Use::PassArray && rootOf(node) &&
                                            viewOf(*rootOf(node)).role == Role::Scatter)
                          ? Use::Write
                          : Use::Read;
  const Type given = edit(base, baseUse);
  const Tokens before{whole.begin, tokensOf(base).begin}, after{tokensOf(base).end, whole.end};
  if (given.isScalar()) {
    editor.replace(after, "");
    convert(base, given, type, Conversion::Explicit);
    if (type.isVector() && target.hasVectorArithmetic)
      editor.wrap(whole, "(", ")");
    return type;
  }
  if (given.record && type.isNumeric() &&
      given.record->fields[node.meaning.field].type.encoding != Encoding::Plain && target.isCxx)
    note(Note::LeftToAPerson, node, "a member of a struct has a fixed-point type");

  auto components = given.record ? std::vector<unsigned char>() : componentsOf(node);
  if (narrowed.contains(&node))
    components.resize(1);
  if (!given.record && components.size() > 1 && !target.hasVectorArithmetic) {
    if (isWholeVector(node))
      separateArguments(node, {&base});
    else
      makeCall(node, library.swizzle(given, components), {&base});
    return type;
  }
  const std::string name = given.record
                               ? library.fieldName(given.record->fields[node.meaning.field].name)
                               : lettersOf(components);
  editor.replace(before, "");
  if (after.end - after.begin == 2)
    respell({after.begin + 1, after.end}, name);
  else
    editor.replace(after, "." + name);
  if (given.record && base.kind == Node::Name && base.meaning.variable &&
      isPointer(*base.meaning.variable)) {
    editor.replace(tokensOf(base), interface.variables.at(base.meaning.variable));
    editor.replace(after.begin, "->");
  }
  return type;
}

Type KernelEditor::editSubscript(const Node &node, Use use) {
  if (isSwizzle(node))
    return editMember(node, use);
  if (!node[0].meaning.type.isArray())
    return editComponent(node, use);
  const Node &array = *splitElement(node).first;
  if (array.kind == Node::Name && isInStream(array))
    editElement(node, use);
  else
    editLocalElement(node, use);
  return valueTypeOf(node);
}

/// `v[i]`
Type KernelEditor::editComponent(const Node &node, Use use) {
  const Type vector = edit(node[0], use == Use::Write ? use : Use::Read), type = vector.component();
  const Type index = valueTypeOf(node[1]).component();
  operand(node[1], index, Conversion::Explicit);
  const Wrapper rounding = library.subscript(index);
  editor.wrap(tokensOf(node[1]), rounding.before, rounding.after);
  if (use != Use::Write) {
    makeCall(node, library.component(vector), {&node[0], &node[1]});
    return type;
  }
  if (isSwizzle(withoutParentheses(node[0])))
    note(Note::LeftToAPerson, node, "a component of a swizzle is written by a subscript");
  editor.wrap(tokensOf(node[0]),
              format("(({}{} *)&", addressSpace(*rootOf(node), node), library.type(type)), ")");
  guardWrite(node, {{&node[1], vector.width}});
  return type;
}

std::string KernelEditor::editElement(const Node &node, Use use, bool stores) {
  const auto [array, subscripts] = splitElement(node);
  const Variable view = viewOf(*array->meaning.variable);
  const unsigned rank = view.type.extents.size();
  const bool isRow = use == Use::PassArray;
  edit(*array);

  std::vector<Type> types;
  for (const Node *subscript : subscripts)
    types.push_back(edit(*subscript));
  const bool isMixed = !llvm::all_equal(types) || types[0].scalar <= Scalar::Int;
  for (auto [subscript, type] : zip(subscripts, types)) {
    const Type given = type;
    if (!isRow && subscripts.size() < rank && type.width < rank)
      type = Type(std::max(type.scalar, Scalar::Int), rank);
    convert(*subscript, given, type, Conversion::Explicit);
    if (!target.isCxx && type.isScalar() && isMixed) {
      const Wrapper rounding = library.subscript(type);
      editor.wrap(tokensOf(*subscript), rounding.before, rounding.after);
      type = Scalar::Int;
    }
  }

  const bool writes = use == Use::Write;
  if (target.isCxx && view.role == Role::Scatter && !writes && !isRow) {
    editor.wrap(tokensOf(*array), "", ".clamped()");
  } else if (!target.isCxx && (isRow || subscripts.size() > rank ||
                               (subscripts.size() > 1 && subscripts.size() < rank))) {
    note(Note::LeftToAPerson, node, "a row of a gather or scatter is passed to a helper");
  } else if (!target.isCxx) {
    if (unit.isExport && writes && !stores)
      note(Note::LeftToAPerson, node,
           "a part of a scatter's element is written, or the element is passed by reference");
    std::vector<const Node *> operands{array};
    llvm::append_range(operands, subscripts);
    std::string name = library.element(view, types,
                                       stores   ? Library::Access::Store
                                       : writes ? Library::Access::Write
                                                : Library::Access::Read);
    if (stores) {
      separateArguments(node, operands);
      return name;
    }
    makeCall(node, name, operands);
  }
  if (!writes && !isRow) {
    const Wrapper unpack = library.unpack(view.type);
    editor.wrap(tokensOf(node), unpack.before, unpack.after);
  }
  return "";
}

void KernelEditor::editLocalElement(const Node &node, Use use) {
  const auto [array, subscripts] = splitElement(node);
  std::vector<unsigned> extents = array->meaning.type.extents;
  const bool isGeneric =
      array->kind == Node::Name && unit.interfaces.isGeneric(*array->meaning.variable);
  // A parameter's first extent need not be its argument's.
  if (array->kind == Node::Name)
    extents[0] = unit.interfaces.firstExtentOf(*array->meaning.variable);
  if (isGeneric)
    std::ranges::fill(extents, 0); // A stream has its own.
  edit(*array, use == Use::Write ? use : Use::PassArray);

  if (const Type type = valueTypeOf(*subscripts[0]);
      type.isVector() || (use != Use::PassArray && subscripts.size() < extents.size())) {
    const std::string &vector = hoist(*subscripts[0]);
    std::vector<std::string> parts;
    for (unsigned axis = extents.size(); axis-- > 0;) {
      std::string part = axis < type.width || type.isScalar()
                             ? library.subscript(type.component())(componentOf(vector, type, axis))
                             : "0";
      if (const unsigned extent = extents[extents.size() - 1 - axis]; extent && library.isExact)
        part = format("{}({}, {})", library.builtin(*findBuiltin("__clamp_index"), Scalar::Int),
                      part, extent);
      parts.push_back(part);
    }
    editor.remove(tokensOf(*subscripts[0]), join(parts, "]["));
    // The result of a comma is no place in C.
    if (use == Use::Write && !target.isCxx) {
      editor.wrap(tokensOf(node), "(*(" + join(prologue) + ", &", "))");
      prologue.clear();
    }
    return;
  }

  std::vector<std::pair<const Node *, unsigned>> unproven;
  for (auto [axis, subscript] : enumerate(subscripts)) {
    const Type type = edit(*subscript);
    const Wrapper rounding = type.isReal() || library.isExact ? library.subscript(type) : Wrapper();
    editor.wrap(tokensOf(*subscript), rounding.before, rounding.after);
    if (type.isReal() || !ranges.isWithin(subscript->meaning, 0, std::int64_t(extents[axis]) - 1))
      unproven.emplace_back(subscript, extents[axis]);
  }
  const Variable *root = rootOf(node);
  const bool mayWrite = use == Use::Write || (use == Use::PassArray && root && !isInStream(node) &&
                                              !unit.interfaces.isGeneric(*root) && !root->isConst &&
                                              root->role != Role::Global);
  if (mayWrite || !library.isExact)
    return guardWrite(node, unproven);
  for (const auto &[subscript, extent] : unproven)
    if (!extent)
      note(Note::PlainOperator, node, uncheckedSubscript);
    else
      editor.wrap(tokensOf(*subscript),
                  library.builtin(*findBuiltin("__clamp_index"), Scalar::Int) + "(",
                  format(", {})", extent));
}

/// Sends a write that is out of range to a temporary, or to the spare row of a shared array.
void KernelEditor::guardWrite(const Node &node,
                              llvm::ArrayRef<std::pair<const Node *, unsigned>> subscripts) {
  std::vector<std::string> steps, tests;
  const Variable &root = *rootOf(node);
  const std::string space = addressSpace(root, node);
  const bool canRedirect = library.isExact && (space.empty() || unit.hasSpareRow(root));
  for (const auto &[subscript, extent] : subscripts) {
    if (!canRedirect || !extent) {
      note(Note::PlainOperator, node, uncheckedSubscript);
      continue;
    }
    const std::string name = addTemporary(Scalar::Int);
    steps.push_back(name + " = " + editor.copy(tokensOf(*subscript)));
    tests.push_back(format("(uint){} < {}", name, extent));
    editor.remove(tokensOf(*subscript), name);
  }
  if (tests.empty())
    return;
  const Type &type = node.meaning.type;
  const std::string spare =
      space.empty() ? format(target.isCxx ? "brks::opaque(&{})" : "&{}",
                             addTemporary(type, isUnaligned(node)))
                    : format("({}{} *)({} + {})", space,
                             type.isArray() ? library.arrayType(type) : library.type(type),
                             interface.variables.at(&root), root.type.extents[0]);
  editor.wrap(tokensOf(node), format("(*({}, {} ? &", join(steps), join(tests, " && ")),
              format(" : {}))", spare));
}

/// Edits the target of `node`, so that it is given `around(value)`. An increment has no `value`.
void KernelEditor::editStore(const Node &node, const Node *value, const Wrapper &around, Use use) {
  const Node &place = withoutParentheses(node[0]);
  const bool isSwizzled = isSwizzle(place) && place.meaning.components.size() > 1;
  std::string setter;
  Wrapper pack, unpack;
  if (isSwizzled && isInStream(place) &&
      library.stored(storageOf(swizzledIn(place)).first, storageOf(place).second) !=
          library.type(valueTypeOf(swizzledIn(place))))
    note(Note::LeftToAPerson, place,
         "a swizzle of a scatter's element is written, which is stored packed");
  if (isSwizzled && !target.hasVectorArithmetic && !isWholeVector(place)) {
    const Node &base = swizzledIn(place);
    setter = library.swizzleSetter(edit(base, Use::Write), place.meaning.components);
    separateArguments(node[0], {&base});
  } else if (!target.isCxx && isInStream(place) && place.kind == Node::Subscript &&
             splitElement(place).first->kind == Node::Name && place[0].meaning.type.isArray()) {
    setter = editElement(place, Use::Write, true);
    separateArguments(node[0], {&place});
  } else {
    edit(node[0], Use::Write);
    if (isInStream(place) && !isSwizzled) {
      const auto [type, isField] = storageOf(place);
      pack = library.pack(type, isField);
      unpack = library.unpack(type, isField);
    }
  }

  const unsigned key = indexOf(node.key);
  if (value) {
    respell({key, key + 1}, setter.empty() ? "=" : ", ");
    editor.wrap(tokensOf(*value), pack.before + around.before, around.after + pack.after);
  } else {
    editor.replace(key, "");
    editor.bracket(tokensOf(node), "", (setter.empty() ? " = " : ", ") + pack(around("")));
  }
  if (!setter.empty() || (!value && use != Use::Drop))
    editor.bracket(tokensOf(node), setter + "(", ")");
  if (use != Use::Drop)
    editor.wrap(tokensOf(node), unpack.before, unpack.after);
}

Type KernelEditor::editAssignment(const Node &node, Use use) {
  const Node &place = node[0], *value = node.kind == Node::Assignment ? &node[1] : nullptr;
  const Type type = valueTypeOf(place);
  if (node.key->text == "=") {
    operand(*value, type, Conversion::Implicit);
    editStore(node, value, {}, use);
    return type;
  }

  const Expr &core = unconverted(node.meaning[1]);
  const bool changesTarget = value && effectsOf(*value).writes.contains(rootOf(place));
  const auto readTarget = [&] {
    for (const Node *subscript : subscriptsIn(place))
      if (effectsOf(*subscript).any() || changesTarget)
        hoist(*subscript);
    edit(place);
    std::string text = editor.copy(tokensOf(place));
    editor.restore(tokensOf(place));
    return text;
  };
  const auto hold = [&](const std::string &text) {
    std::string name = addTemporary(type);
    prologue.push_back(name + " = " + text);
    return name;
  };
  std::string old;
  if (changesTarget) {
    old = hold(readTarget());
    hoist(*value);
  }

  const Type given = value ? edit(*value) : Scalar::Int;
  const Operation operation = plan(core, type, given, node);
  if (value)
    convert(*value, given, operation.right, Conversion::Explicit);
  const bool truncates = core.type.isReal() && type.isInteger();
  const Node &bare = withoutParentheses(place);
  const bool isOverloaded = type.isVector() && !target.hasVectorArithmetic;
  const bool staysCompound =
      !changesTarget && operation.function.empty() && operation.left == type &&
      !(truncates && library.isExact) &&
      (type.isScalar() ? core.type.isScalar() && (value || type != Scalar::Bool)
                       : value && core.type == type) &&
      !(isInStream(place) &&
        (!library.pack(storageOf(place).first, storageOf(place).second).empty() ||
         !target.isCxx)) &&
      !(isOverloaded && (isSwizzle(bare) || isUnaligned(bare) ||
                         !unit.import(format("operator{}=", spellingOf(core.op)))));
  if (staysCompound) {
    if (isOverloaded)
      library.overloadAssignment(core.op, type, type.withWidth(operation.right.width));
    edit(place, Use::Write);
    return type;
  }

  if (old.empty())
    old = readTarget();
  const bool yieldsOld = !value && node.key != node.begin && use != Use::Drop;
  if (yieldsOld)
    old = hold(old);
  const std::string left = library.convert(type, operation.left)(old);
  const bool isLoose = value && operation.function.empty() &&
                       isOneOf(value->kind, {Node::Binary, Node::Conditional, Node::Assignment});
  Wrapper around = operation.function.empty()
                       ? Wrapper{format("{} {} {}", left, spellingOf(core.op), isLoose ? "(" : ""),
                                 isLoose ? ")" : ""}
                       : Wrapper{format("{}({}, ", operation.function, left), ")"};
  if (!value)
    around.before += library.convert(given, operation.right)("1");
  if (core.type.isVector() || (truncates && library.isExact)) {
    const Wrapper back = library.convert(core.type, type);
    around = {back.before + around.before, around.after + back.after};
  }
  editStore(node, value, around, yieldsOld ? Use::Drop : use);
  if (yieldsOld)
    editor.wrap(tokensOf(node), "(", ", " + old + ")");
  return type;
}

} // namespace brookc::migrate
