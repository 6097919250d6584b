// Literals, operators, conversions and constructors.

#include "Kernel/Literals.h"
#include "Migrate/KernelEditor.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::migrate {

using namespace ir;
using kernel::SyntaxNode;
using llvm::StringRef;

namespace {

/// C's usual arithmetic conversions, which rank the scalars as Brook does.
Type promoted(const Type &a, const Type &b) { return std::max({a.scalar, b.scalar, Scalar::Int}); }

bool bindsLoosely(const SyntaxNode &node) {
  return isOneOf(node.kind, {SyntaxNode::Binary, SyntaxNode::Conditional, SyntaxNode::Assignment});
}

/// Clang's OpenCL lets brackets nest 256 deep, and a chain of operators may become as many calls.
bool isTooLongAsCalls(const SyntaxNode &chain) {
  constexpr unsigned limit = 200;
  unsigned length = 0;
  for (const SyntaxNode *link = &chain; link->kind == SyntaxNode::Binary && length <= limit;
       link = &(*link)[0])
    ++length;
  return length == limit;
}

bool isPostfix(const kernel::Token &next) { return next.text == "." || next.text == "["; }

} // namespace

Type KernelEditor::edit(const Node &node, Use use) {
  if (const auto found = hoisted.find(&node); found != hoisted.end()) {
    editor.remove(tokensOf(node), found->second);
    return valueTypeOf(node);
  }
  std::vector<std::string> outerPrologue = std::exchange(prologue, {});
  std::vector<std::string> outerEpilogue = std::exchange(epilogue, {});
  sequence(node);
  Type type = dispatch(node, use);

  if (!prologue.empty() || !epilogue.empty()) {
    Wrapper steps{"(" + join(prologue) + (prologue.empty() ? "" : ", "), ")"};
    if (!epilogue.empty() && use != Use::Drop && !type.isVoid()) {
      epilogue.push_back(addTemporary(type));
      steps.before += epilogue.back() + " = ";
    }
    if (!epilogue.empty())
      steps.after = ", " + join(epilogue) + ")";
    editor.wrap(tokensOf(node), steps.before, steps.after);
  }
  prologue = std::move(outerPrologue);
  epilogue = std::move(outerEpilogue);
  return use == Use::Read ? hideClamp(node, type) : type;
}

Type KernelEditor::dispatch(const Node &node, Use use) {
  Type type = valueTypeOf(node);
  switch (node.kind) {
  case Node::Literal:
    return editLiteral(node);
  case Node::Name:
    return editName(node);
  case Node::Parentheses:
    return edit(node[0], use);
  case Node::Unary:
    return editUnary(node);
  case Node::Binary:
    return editBinary(node);
  case Node::Increment:
  case Node::Assignment:
    return editAssignment(node, use);
  case Node::Conditional:
    return editConditional(node, use);
  case Node::Comma: {
    edit(node[0], Use::Drop);
    const Type last = edit(node[1], use == Use::Drop ? use : Use::Read);
    if (use != Use::Drop && (node.begin[-1].text != "(" || node.end->text != ")"))
      editor.wrap(tokensOf(node), "(", ")");
    return last;
  }
  case Node::Cast:
    return editCast(node);
  case Node::Construct:
    return editConstruct(node);
  case Node::CompoundLiteral:
    editor.replace({indexOf(node.begin), indexOf(node.children.back().begin)}, "");
    editListValue(node.children.back(), node.meaning.type);
    return type;
  case Node::Member:
    return editMember(node, use);
  case Node::Subscript:
    return editSubscript(node, use);
  case Node::Call:
    return editCall(node, use);
  case Node::IndexOf:
    editor.replace(tokensOf(node), positionOf(node.meaning.variable));
    return type;
  case Node::Sizeof:
    // The targets' vectors and structs may be of another size than the host's.
    if (node.children.size() == 1 && node[0].kind == Node::Type &&
        node[0].meaning.type.isScalar() && node[0].meaning.type.encoding == Encoding::Plain)
      editType(node[0]);
    else
      expand(node, tokensOf(node), library.constant(node.meaning));
    return type;
  default:
    return type;
  }
}

void KernelEditor::operand(const Node &node, const Type &type, Conversion conversion) {
  if (node.kind == Node::List)
    editListValue(node, type);
  else
    convert(node, edit(node), type, conversion);
}

bool KernelEditor::mayOverflow(const Node &node, const Type &from, const Type &to) const {
  return from.isReal() && to.isInteger() && to.scalar != Scalar::Bool &&
         !(to.scalar >= Scalar::Int && ranges.isWithin(node.meaning, 0, INT32_MAX));
}

void KernelEditor::convert(const Node &node, const Type &from, const Type &to,
                           Conversion conversion) {
  if (from == to || !to.isNumeric())
    return;
  const bool truncates = mayOverflow(node, from, to);
  if (truncates && !library.isExact && node.kind != Node::Literal)
    note(Note::PlainOperator, node, "a conversion to an integer, if it is out of range");
  const bool isAutomatic =
      from.isScalar() &&
      (to.isScalar() || (target.hasVectorArithmetic && from.scalar != Scalar::Bool));
  if (conversion == Conversion::Implicit && isAutomatic && !(truncates && library.isExact))
    return;

  const Tokens tokens = tokensOf(node);
  if (node.kind == Node::Literal && !editor.isFromMacro(tokens.begin) && from == Scalar::Int &&
      node.key->kind == kernel::Token::Number && to.isReal() && node.meaning.integer < 1 << 24) {
    editor.replace(tokens, library.constant(makeReal(double(node.meaning.integer), to.scalar)));
    return convert(node, to.component(), to, conversion);
  }
  const Wrapper wrapper = library.convert(from, to, to.isScalar() && !truncates);
  if (wrapper.before.ends_with(")") && bindsLoosely(node))
    editor.wrap(tokens, "(", ")");
  editor.wrap(tokens, wrapper.before, wrapper.after);
}

void KernelEditor::condition(const Node &node) {
  const Type type = edit(node);
  convert(node, type, type.component(), Conversion::Explicit);
}

Type KernelEditor::editLiteral(const Node &node) {
  const Expr &value = node.meaning;
  const Tokens tokens = tokensOf(node);
  if (node.key->kind != kernel::Token::Number)
    return node.key->kind == kernel::Token::String ? Scalar::Bool : Scalar::Int;

  // C has no digit separators.
  const std::string spelling = replaceAll(node.key->text.str(), "'", target.isCxx ? "'" : "");
  respell(tokens, spelling);
  StringRef text = spelling;
  if (value.type.isReal()) {
    const bool isHexadecimal = text.starts_with_insensitive("0x");
    const bool isFloat = value.type == Scalar::Float,
               hasSuffix = text.consume_back_insensitive("f");
    const bool isLong = text.consume_back_insensitive("l");
    const bool lacksPoint = text.find_first_of(isHexadecimal ? ".pP" : ".eE") == StringRef::npos;
    if (isFloat == hasSuffix && !isLong && !lacksPoint)
      return value.type;
    const auto [first, last] = unit.program.text.expansionOf(tokens.begin);
    // Host code may need the macro as the double that it is.
    if (editor.isFromMacro(tokens.begin) && last - first == 1 && isFloat && !lacksPoint &&
        float(std::strtod(text.str().c_str(), nullptr)) == value.real)
      editor.wrap(tokens, "(float)", "");
    else
      editor.replace(tokens, text.str() + (lacksPoint ? ".0" : "") + (isFloat ? "f" : ""));
    return value.type;
  }

  const StringRef digits = text.rtrim("uUlL");
  const bool isBadOctal = digits.starts_with("0") && llvm::all_of(digits, llvm::isDigit) &&
                          digits.find_first_of("89") != StringRef::npos;
  if (isBadOctal || digits.starts_with_insensitive("0b")) {
    editor.replace(tokens, kernel::isWrappedLiteral(value)
                               ? format("0x{:x}", std::uint32_t(value.integer))
                               : library.constant(value));
  } else if (text.contains_insensitive("ll")) {
    editor.replace(tokens, digits.str() + (text.contains_insensitive("u") ? "uL" : "L"));
  }
  // C makes 0xffffffff an unsigned int, and so has the value that Brook converts to a wider type.
  return kernel::isWrappedLiteral(value) ? Scalar::UInt : value.type;
}

void KernelEditor::separateArguments(const Node &node, llvm::ArrayRef<const Node *> operands) {
  const Tokens whole = tokensOf(node);
  unsigned position = whole.begin;
  for (const Node *operand : operands) {
    editor.replace({position, tokensOf(*operand).begin}, operand == operands.front() ? "" : ", ");
    position = tokensOf(*operand).end;
  }
  editor.replace({position, whole.end}, "");
}

void KernelEditor::makeCall(const Node &node, const std::string &callee,
                            llvm::ArrayRef<const Node *> operands) {
  separateArguments(node, operands);
  editor.bracket(tokensOf(node), callee + "(", ")");
}

void KernelEditor::noteUndefined(const Expr &core, const Node &at) {
  if (library.isExact || !core.type.isInteger() || !isNumericOperator(core.op) ||
      core.op == Op::Complement || ranges.isDefined(core))
    return;
  note(Note::PlainOperator, at,
       core.op == Op::Divide || core.op == Op::Remainder ? "an integer division, if it is by zero"
       : isShift(core.op)                                ? "a shift, if its count is too large"
                                                         : "signed arithmetic, if it overflows");
}

Type KernelEditor::editUnary(const Node &node) {
  Type type = node.meaning.type;
  const StringRef spelling = node.key->text;
  const Op op = spelling == "-"   ? Op::Negate
                : spelling == "~" ? Op::Complement
                : spelling == "+" ? Op::Add
                                  : Op::Not;
  const Type given = edit(node[0]);
  if (op == Op::Not && type.isScalar()) {
    respell({indexOf(node.key), indexOf(node.key) + 1}, "!");
    return Scalar::Bool;
  }
  if (type.isVector() || promoted(given, given) != type)
    convert(node[0], given, type, Conversion::Explicit);
  if (op == Op::Add) {
    if (type.isVector())
      editor.replace(indexOf(node.key), "");
    return type;
  }
  if (node.meaning.op != Op::Literal)
    noteUndefined(node.meaning, node);
  const bool isOverloaded = type.isVector() && !target.hasVectorArithmetic;
  if ((!library.hasOperator(op, type) && node.meaning.op != Op::Literal &&
       !(type.isScalar() && ranges.isDefined(node.meaning))) ||
      (isOverloaded && !unit.import("operator" + spelling.str())))
    makeCall(node, library.operation(op, {&type, 1}), {&node[0]});
  else if (isOverloaded)
    library.overload(op, {&type, 1});
  return type;
}

auto KernelEditor::plan(const Expr &core, const Type &left, const Type &right, const Node &at)
    -> Operation {
  const Op op = core.op;
  const Type &type = core[0].type;
  noteUndefined(core, at);
  const std::string name = format("operator{}", spellingOf(op));
  const bool isOverloaded = type.isVector() && !target.hasVectorArithmetic;
  const bool isPlain = library.hasOperator(op, type) || (type.isScalar() && ranges.isDefined(core));
  if (!isPlain || (isOverloaded && !unit.import(name)))
    return {type, type, type, library.operation(op, std::array{type, type})};

  if (type.isScalar()) {
    const Type result = isComparison(op) ? Scalar::Bool : type;
    if (promoted(left, isShift(op) ? left : right) == type && (right.isInteger() || type.isReal()))
      return {left, right, result};
    const auto fitted = [&](const Type &given) {
      return given.scalar > type.scalar || promoted(left, right).scalar < type.scalar ? type
                                                                                      : given;
    };
    return {isShift(op) ? type : fitted(left), fitted(right), result};
  }
  // Both targets spread a scalar over a vector, unless it outranks the components.
  const auto kept = [&](const Type &given) {
    if (given.isVector())
      return type;
    return given.scalar <= type.scalar && given.scalar != Scalar::Bool ? given : type.component();
  };
  Operation operation{isShift(op) ? type : kept(left), kept(right), type};
  if (isOverloaded)
    library.overload(op, std::array{type.withWidth(operation.left.width),
                                    type.withWidth(operation.right.width)});

  return operation;
}

Type KernelEditor::editBinary(const Node &node) {
  const Expr &core = unconverted(node.meaning);
  const Type &type = core[0].type;
  // CUDA has no swizzles, so `v.xxxx * w` reads best as `v.x * w`.
  if (!target.hasVectorArithmetic && valueTypeOf(node[0]) == type && valueTypeOf(node[1]) == type &&
      type.isReal() && kindOf(core.op) == OpKind::Arithmetic && core.op != Op::Remainder)
    if (const auto splat = std::ranges::find_if(node.children, isSplat);
        splat != node.children.end() && !hoisted.contains(&*splat))
      narrowed.insert(&*splat);
  const Type left = edit(node[0]), right = edit(node[1]);
  const Operation operation =
      type == Scalar::Bool ? Operation{left, right, type} : plan(core, left, right, node);
  convert(node[0], left, operation.left, Conversion::Explicit);
  convert(node[1], right, operation.right, Conversion::Explicit);
  if (operation.function.empty())
    respell({indexOf(node.key), indexOf(node.key) + 1}, std::string(spellingOf(core.op)));
  else
    makeCall(node, operation.function, {&node[0], &node[1]});
  if (!operation.function.empty() && !target.isCxx && isTooLongAsCalls(node))
    note(Note::LeftToAPerson, node, "a chain of operators becomes calls that nest too deeply");
  return operation.result;
}

Type KernelEditor::editConditional(const Node &node, Use use) {
  Type type = node.meaning.type;
  const Type &test = node.meaning[0].type;
  if (test.isVector()) {
    operand(node[0], test, Conversion::Explicit);
    operand(node[1], type, Conversion::Explicit);
    operand(node[2], type, Conversion::Explicit);
    makeCall(node, library.operation(Op::Select, std::array{test, type, type}),
             {&node[0], &node[1], &node[2]});
    return type;
  }
  const Type given = edit(node[0]);
  convert(node[0], given, given.component(), Conversion::Explicit);
  if (given.isReal() && !target.isCxx) // OpenCL C takes no float before a '?'.
    editor.wrap(tokensOf(node[0]), "(", ") != 0");
  const Use arms = use == Use::Drop && type.isVoid() ? use : Use::Read;
  const Type then = edit(node[1], arms), otherwise = edit(node[2], arms);
  if (!type.isScalar() || promoted(then, otherwise) != type) {
    convert(node[1], then, type, Conversion::Explicit);
    convert(node[2], otherwise, type, Conversion::Explicit);
  }
  for (const Node &arm : dropFirst(node.children))
    if (isUnaligned(arm) && valueTypeOf(arm) == type) // Each arm would convert to the other.
      editor.wrap(tokensOf(arm), library.type(type) + "(", ")");
  if (node[2].kind == Node::Assignment && !target.isCxx)
    editor.wrap(tokensOf(node[2]), "(", ")");
  // C++ does not promote two arms of one type.
  return then == otherwise && type.isScalar() && promoted(then, then) == type ? then : type;
}

Type KernelEditor::editCast(const Node &node) {
  const Node &value = node.children.back();
  const Type type = node.meaning.type, given = edit(value, type.isVoid() ? Use::Drop : Use::Read);
  const bool isCStyle = node.key->text == "(";
  const bool truncates = mayOverflow(value, given, type);
  // OpenCL C reads `(float4)(v).x` and `(float4)(a, b)` as a vector's list of components.
  const bool mayStartList = type.isVector() && target.hasVectorArithmetic &&
                            !isOneOf(value.kind, {Node::Name, Node::Literal}) &&
                            (value.kind != Node::Parentheses || value[0].kind == Node::Comma);
  const bool isNative =
      !mayStartList && (type.isVoid() || given == type ||
                        (given.isScalar() && (type.isScalar() || (target.hasVectorArithmetic &&
                                                                  given.scalar != Scalar::Bool))));
  if (isNative && (isCStyle || target.isCxx) && !(truncates && library.isExact)) {
    editType(node[0]);
    convert(value, given, type, Conversion::Implicit);
    return type;
  }
  editor.replace({tokensOf(node).begin, tokensOf(value).begin - !isCStyle}, "");
  convert(value, given, type, Conversion::Explicit);
  return type;
}

Type KernelEditor::editConstruct(const Node &node) {
  const Type type = node.meaning.type;
  const bool isNamed = !node.children.empty() && node[0].kind == Node::Type;
  const llvm::ArrayRef<Node> arguments = llvm::ArrayRef(node.children).drop_front(isNamed);
  const Tokens whole = tokensOf(node),
               name{whole.begin, isNamed ? tokensOf(node[0]).end : whole.begin};
  const auto rename = [&](const std::string &spelling) {
    isNamed ? expand(node, name, spelling) : editor.bracket(whole, spelling, "");
  };
  if (arguments.empty()) {
    editor.remove(whole, library.zeroValue(type));
    return type;
  }
  if (arguments.size() == 1) {
    const Type given = edit(arguments[0]);
    const Wrapper wrapper = type.isNumeric() ? library.convert(given, type) : Wrapper();
    if (isNamed && target.isCxx && name.end - name.begin == 1 && wrapper.after.empty() &&
        node[0].meaning.type.encoding == Encoding::Plain) {
      convert(arguments[0], given, type, Conversion::Implicit);
      return type;
    }
    if (wrapper.after == ")" && wrapper.before.ends_with("(")) {
      rename(StringRef(wrapper.before).drop_back().str());
    } else {
      rename("");
      convert(arguments[0], given, type, Conversion::Explicit);
    }
  } else {
    std::vector<Type> parts;
    for (const Node &argument : arguments) {
      parts.push_back(type.withWidth(valueTypeOf(argument).width));
      operand(argument, parts.back(), Conversion::Implicit);
    }
    if (target.hasVectorArithmetic && isNamed) {
      editType(node[0]);
      editor.wrap(name, "(", ")");
    } else {
      rename(library.concatenate(type, parts));
    }
  }
  if (target.hasVectorArithmetic && isPostfix(*node.end))
    editor.wrap(whole, "(", ")");
  return type;
}

} // namespace brookc::migrate
