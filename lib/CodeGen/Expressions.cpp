// The part of KernelPrinter that prints expressions.

#include "CodeGen/KernelPrinter.h"

#include "IR/Places.h"
#include "Support/InternalError.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// Whether `expr` is an object of its own that has the host's layout, which several components of a
/// vector are not.
bool isStoredObject(const Expr &expr) {
  if (expr.op == Op::Swizzle)
    return expr.type.isScalar() && expr[0].op != Op::Swizzle && isStoredObject(expr[0]);
  const Variable *root = rootOf(expr);
  const bool isStored = root && (root->isStored || root->role == Role::Buffer);
  return (isInStream(expr) || (isStored && !expr.type.isArray())) &&
         (expr.op != Op::Index || expr[0].type.isArray());
}

bool isClamp(const Expr &subscript) { return subscript.builtin == findBuiltin("__clamp_index"); }

/// The real that an int subscript was rounded from, or else the subscript.
const Expr &unrounded(const Expr &subscript) {
  const bool isRounded =
      subscript.op == Op::Convert && subscript[0].builtin == findBuiltin("__floor_index");
  return isRounded ? subscript[0][0] : subscript; // NOLINT(*-return-const-ref-from-parameter)
}

/// Elements from the start of `view`, an `array`, to where the operands of an Index lead.
std::string offsetIn(const std::string &view, std::span<const Code> operands, const Type &array) {
  std::vector<std::string> terms;
  std::size_t axis = array.extents.size();
  for (const Code &subscript : operands.subspan(1))
    terms.push_back(--axis
                        ? format("{0} * {1}.stride[{2}]", subscript.at(Code::Unary), view, axis - 1)
                        : subscript.at(Code::Product));
  return join(terms, " + ");
}

} // namespace

bool KernelPrinter::isPointer(const Variable &variable) const {
  return references.contains(&variable) && dialect.isC;
}

std::string KernelPrinter::globalName(const Variable &variable) {
  if (names.contains(&variable))
    return names[&variable];
  const std::string value = initializer(*variable.initializer);
  const std::string name = unit.nameGlobal(variable.name);
  unit.append(format("{}{} = {};\n", dialect.table, types.declare(variable.type, name), value));
  return names[&variable] = name;
}

Code KernelPrinter::variable(const Variable &variable) {
  if (variable.role == Role::Global)
    return {globalName(variable)};
  const std::string name = names.at(&variable);
  return isPointer(variable) ? Code::dereference(name) : Code{name};
}

/// What may follow `=` in a declaration. Given literals, it is a constant on every target.
std::string KernelPrinter::initializer(const Expr &expr) {
  if (expr.op == Op::Zero)
    return types.zeroInitializer(expr.type);
  const auto isLiteral = [](const Expr &part) { return part.op == Op::Literal; };
  const bool isList = expr.op == Op::Aggregate || (expr.op == Op::Construct && !dialect.isC &&
                                                   std::ranges::all_of(expr.operands, isLiteral));
  return isList ? "{" + items(expr) + "}" : print(expr).text;
}

/// What goes between the braces of a list.
std::string KernelPrinter::items(const Expr &expr) {
  if (expr.operands.empty() && dialect.isC)
    return types.zeroInitializer(expr.type.isArray() ? expr.type.subscripted(1)
                                                     : expr.type.record->fields.front().type);
  std::vector<std::string> items;
  for (const Expr &item : expr.operands) {
    items.push_back(initializer(item));
    // A call keeps the list from becoming constant data.
    if (dialect.misplacesTables && item.type.isVector() && item.type.width == 3) {
      const std::string name = "brk_computed_" + types.name(item.type);
      items.back() = operations.identity(name, item.type, {items.back()}).text;
    }
  }
  return join(items);
}

std::vector<Code> KernelPrinter::printOperands(const Expr &expr) {
  std::vector<Code> operands;
  operands.reserve(expr.operands.size());
  for (const Expr &operand : expr.operands)
    operands.push_back(print(operand));
  return operands;
}

std::vector<Code> KernelPrinter::printComponents(const Expr &expr) {
  std::vector<Code> components;
  for (const Expr &operand : expr.operands)
    for (unsigned component = 0; component < operand.type.width; ++component)
      components.push_back(print(makeComponent(operand, component)));
  return components;
}

/// The element of a gather or scatter. Where every subscript is clamped, that and their rounding go
/// into a helper, and the access reads much as it was written.
Code KernelPrinter::elementOf(const Expr &index) {
  const std::string view = print(index[0]).text;
  const auto subscripts = dropFirst(index.operands);
  if (index[0].op != Op::Variable || !std::ranges::all_of(subscripts, isClamp))
    return {format("{0}.data[{1}]", view, offsetIn(view, printOperands(index), index[0].type))};

  const Variable &stream = *index[0].variable;
  std::string name = format("brk_{0}_{1}_", stream.role == Role::Gather ? "at" : "at_scatter",
                            types.tag(stream.type));
  std::string parameters = typeOf(stream) + " view";
  std::string arguments = view;
  std::vector<Code> clamped(1);
  for (const Expr &clamp : subscripts) {
    const Expr &written = unrounded(clamp[0]);
    const std::string axis{"xyzw"[clamp[1].axis]};
    name += written.type.str().front();
    parameters += ", " + types.declare(written.type, axis);
    arguments += ", " + print(written).text;
    Code value{axis};
    if (written.type.isReal())
      value = operations.convert(written.type, Scalar::Int,
                                 builtin(*clamp[0][0].builtin, written.type, {&value, 1}));
    clamped.push_back(builtin(*clamp.builtin, Scalar::Int,
                              std::array{value, Code{format("view.extent[{0}]", clamp[1].axis)}}));
  }
  const std::string result =
      format("{0}const {1} *", unit.dialect.global, types.stored(stream.type.element()));
  unit.defineHelper(name, result, parameters, [&] {
    return "return &view.data[" + offsetIn("view", clamped, index[0].type) + "];";
  });
  return Code::dereference(format("{0}({1})", name, arguments));
}

/// Some of a gather's or scatter's rows, as a view of lower rank.
Code KernelPrinter::rows(const Expr &index) {
  const Variable &root = *rootOf(index);
  const std::string view = print(index[0]).text;
  const std::size_t rank = index.type.extents.size();
  std::string fields =
      format("{0}.data + {1}", view, offsetIn(view, printOperands(index), index[0].type));
  for (const auto &[member, count] : {std::pair("extent", rank), {"stride", rank - 1}})
    for (std::size_t axis = 0; axis < count; ++axis)
      fields += format(", {0}{1}.{2}[{3}]{4}", axis ? "" : "{", view, member, axis,
                       axis + 1 < count ? "" : "}");
  const Type type = root.type.subscripted(root.type.extents.size() - rank);
  return {types.compound(types.view(type, root.role), fields)};
}

KernelPrinter::StoredPlace KernelPrinter::storedPlace(const Expr &expr) {
  if (expr.op == Op::Variable)
    return {variable(*expr.variable), expr.variable->type};
  if (isStreamView(expr[0]))
    return {elementOf(expr), rootOf(expr)->type.element()};
  StoredPlace whole = storedPlace(expr[0]);
  if (expr.op == Op::Member) {
    const Field &field = whole.type.record->fields[expr.field];
    return {whole.code.member(unit.safeName(field.name)), field.type, Types::InStruct};
  }
  if (expr.op == Op::Swizzle) {
    whole.code = whole.code.member({"xyzw"[expr.components[0]]});
    whole.type.width = 1;
    return whole;
  }
  for (const Expr &subscript : dropFirst(expr.operands))
    whole.code = {whole.code.text + "[" + print(subscript).text + "]"};
  whole.type = whole.type.subscripted(expr.operands.size() - 1);
  return whole;
}

/// A variable, or a part of a value.
Code KernelPrinter::part(const Expr &expr) {
  if (isStoredObject(expr)) {
    const StoredPlace stored = storedPlace(expr);
    if (types.isStoredAsIs(stored.type, stored.place))
      return stored.code;
    return {types.load(stored.type, stored.place, stored.code.text)};
  }
  if (expr.op == Op::Variable)
    return expr.variable->role == Role::Vout ? variable(*expr.variable).member("value")
                                             : variable(*expr.variable);
  if (isStreamView(expr))
    return rows(expr);
  const Type &whole = expr[0].type;
  const Code base = print(expr[0]);
  if (expr.op == Op::Swizzle)
    return operations.swizzle(whole, expr.components, base);
  if (expr.op == Op::Member)
    return base.member(unit.safeName(whole.record->fields[expr.field].name));
  if (!whole.isArray())
    return whole.isScalar() ? base : operations.component(whole, base, print(expr[1]));
  std::string text = base.at(Code::Primary);
  for (const Expr &subscript : dropFirst(expr.operands))
    text += "[" + print(subscript).text + "]";
  return {text};
}

Code KernelPrinter::assignment(const Expr &expr) {
  const Expr &value = expr[1];
  if (isStoredObject(expr[0])) {
    const StoredPlace target = storedPlace(expr[0]);
    return {target.code.text + " = " + types.store(target.type, target.place, print(value).text),
            Code::Loose};
  }
  const Code target = print(expr[0]);
  const bool updates = isNumericOperator(value.op) && value.operands.size() == 2 &&
                       areEqual(value[0], expr[0]) && operations.isNative(value) &&
                       (value.type.isScalar() || dialect.vectors == Dialect::Vectors::All);
  if (!updates)
    return {target.text + " = " + print(value).text, Code::Loose};
  const bool steps = isOneOf(value.op, {Op::Add, Op::Subtract}) && value[1].op == Op::Literal &&
                     value[1].integer == 1;
  if (steps)
    return {(value.op == Op::Add ? "++" : "--") + target.text, Code::Unary};
  return {format("{0} {1}= {2}", target.text, spellingOf(value.op), print(value[1]).text),
          Code::Loose};
}

const char *KernelPrinter::spaceOf(const Expr &place) const {
  return homeOf(place) == Role::Shared ? dialect.local : dialect.global;
}

/// Of a place in a stream or in shared memory. A component of the target's own vector has none.
std::string KernelPrinter::addressOf(const Expr &place) {
  if (place.op == Op::Index && place[0].type.isVector())
    return format("{} + {}", addressOf(makeComponent(place[0], 0)),
                  print(place[1]).at(Code::Product));
  if (place.op == Op::Swizzle && dialect.vectors == Dialect::Vectors::All)
    return format("({}{} *){} + {}", spaceOf(place), types.name(place.type), addressOf(place[0]),
                  unsigned{place.components[0]});
  return (isStoredObject(place) ? storedPlace(place).code : print(place)).address();
}

Code KernelPrinter::atomic(const Expr &expr) {
  std::vector<Code> operands{{addressOf(expr[0])}};
  for (const Expr &value : dropFirst(expr.operands))
    operands.push_back(print(value));
  if (!expr[0].type.isReal() || !dialect.atomicFloatSum)
    return callOf(dialect.atomic(expr.op), operands);
  const char *space = spaceOf(expr[0]), *name = dialect.nameInPtx(space);
  return callOf(unit.defineHelper(format("brk_atomic_add_{}", name), "float",
                                  format("{}float *a, float b", space),
                                  [&] { return format(dialect.atomicFloatSum, space, name); }),
                operands);
}

Code KernelPrinter::call(const Expr &expr) {
  const Definition &callee = definitions.at(expr.callee);
  std::vector<Code> arguments;
  if (callee.takesContext)
    arguments.push_back({"brk"});
  for (auto [parameter, argument] : zip(expr.callee->parameters, expr.operands)) {
    const Code code =
        parameter->role == Role::Vout ? variable(*argument.variable) : print(argument);
    arguments.push_back(isPointer(*parameter) ? Code{code.address()} : code);
  }
  return callOf(callee.name, arguments);
}

/// vout[n] keeps the first n pushes, but vout[1] keeps the last.
Code KernelPrinter::push(const Variable &vout) {
  const std::string name = unit.defineHelper(
      "brk_push_" + types.tag(vout.type), "void", types.vout(vout.type) + " *vout", [&] {
        return format("if (vout->limit == 1)\n    vout->count = 0;\n"
                      "  else if (vout->limit && vout->count == vout->limit)\n    return;\n"
                      "  vout->last = vout->value;\n"
                      "  if (vout->data)\n    vout->data[vout->count] = {0};\n"
                      "  ++vout->count;",
                      types.store(vout.type, Types::InStream, "vout->value"));
      });
  return {format("{}({})", name, variable(vout).address())};
}

/// The target's own printf. Its format has `ll` for 64 bits, which not every dialect has.
Code KernelPrinter::printFormatted(const Expr &expr) {
  std::string pattern;
  bool isInConversion = false;
  for (std::string_view rest = expr.text; !rest.empty(); rest.remove_prefix(1)) {
    if (isInConversion && rest.starts_with("ll")) {
      pattern += dialect.longSuffix;
      rest.remove_prefix(1);
      continue;
    }
    pattern += rest.front();
    isInConversion = isInConversion ? contains(std::string_view("-+ #0123456789.*hl"), rest.front())
                                    : rest.front() == '%';
  }
  std::vector<Code> arguments = printComponents(expr);
  arguments.insert(arguments.begin(), {quote(pattern)});
  return callOf("printf", arguments);
}

Code KernelPrinter::alongAxis(const char *pattern, unsigned axis) const {
  return {format(pattern, axis, "xyzw"[axis]), Code::Unary};
}

/// A Comma or a When where no statement can stand.
Code KernelPrinter::effects(const Expr &expr) {
  const std::vector<std::string> operands = textsOf(printOperands(expr));
  if (expr.op == Op::Comma)
    return {join(operands), Code::Conditional};
  return {format("({0}) ? (void)({1}) : (void)0", operands[0], join(dropFirst(operands))),
          Code::Conditional};
}

Code KernelPrinter::print(const Expr &expr) {
  switch (expr.op) {
  case Op::Literal:
    return operations.literal(expr);
  case Op::Zero:
    return {types.zero(expr.type), Code::Unary};
  case Op::Variable:
  case Op::Member:
  case Op::Swizzle:
  case Op::Index:
    return part(expr);
  case Op::InstanceInGroup:
    return {types.construct(expr.type, std::array<std::string, 4>{
                                           alongAxis(dialect.threadIndex, 0).text, "0", "0", "0"})};
  case Op::ThreadIndex:
    return alongAxis(dialect.threadIndex, expr.axis);
  case Op::GroupIndex:
    return alongAxis(dialect.groupIndex, expr.axis);
  case Op::GroupExtent:
    return alongAxis(dialect.groupExtent, expr.axis);
  case Op::Extent:
    return {format("{0}.extent[{1}]", variable(*expr.variable).text, expr.axis)};
  case Op::PushCount:
    return variable(*expr.variable).member("count");
  case Op::LastPush:
    return variable(*expr.variable).member("last");
  case Op::Construct:
    return {types.construct(expr.type, textsOf(dialect.vectors == Dialect::Vectors::All
                                                   ? printOperands(expr)
                                                   : printComponents(expr)))};
  case Op::Aggregate:
    return {types.compound(types.name(expr.type), items(expr))};
  case Op::Bitcast:
    return {types.bitcast(expr[0].type, expr.type, print(expr[0]).text)};
  case Op::Address:
    return {format("({})(size_t){}", types.name(expr.type), print(expr[0]).text), Code::Unary};
  case Op::Convert:
    return operations.convert(expr[0].type, expr.type, print(expr[0]));
  case Op::CallBuiltin:
    return builtin(expr);
  case Op::Assign:
    return assignment(expr);
  case Op::Call:
    return call(expr);
  case Op::Comma:
  case Op::When:
    return effects(expr);
  case Op::Printf:
    return printFormatted(expr);
  case Op::Push:
    return push(*expr.variable);
  case Op::Opaque:
    return expr.type.isReal() && !dialect.hidesOperands
               ? print(expr[0])
               : hide(expr.type, print(expr[0]), /*fromAssembler=*/true);
  case Op::NoUnroll:
    return callOf(unit.defineHelper("brk_no_unroll", "void", "",
                                    [&] {
                                      return format(dialect.inlinePtx,
                                                    R"( volatile(".pragma \"nounroll\";"))");
                                    }),
                  {});
  case Op::Barrier:
    return {dialect.barrier};
  case Op::SharedBarrier:
    return {dialect.sharedBarrier};
  case Op::WarpBarrier:
    return callOf(dialect.warpBarrier, std::array{print(expr[0])});
  case Op::Observe:
    return {format("(BRK_OBSERVE(brk, {}, {}, {}), {})", addressOf(expr[1]), expr[2].integer,
                   expr[3].integer, print(expr[0]).text)};
  default:
    break;
  }
  if (isAtomic(expr.op))
    return atomic(expr);
  if (expr.op == Op::Remainder && expr.type.isReal())
    return builtin(*findBuiltin("fmod"), expr.type, printOperands(expr));
  if (spellingOf(expr.op).empty() && expr.op != Op::Select)
    throw InternalError(format("internal error: '{}' cannot be printed", infoOf(expr.op).name));
  return operations.apply(expr, printOperands(expr));
}

} // namespace brookc::codegen
