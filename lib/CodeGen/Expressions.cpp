// The part of KernelPrinter that prints expressions.

#include "CodeGen/KernelPrinter.h"

#include "IR/Places.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {

using namespace ir;

namespace {

std::vector<std::string> textsOf(llvm::ArrayRef<Code> codes) {
  std::vector<std::string> texts;
  for (const Code &code : codes)
    texts.push_back(code.text);
  return texts;
}

/// Whether `expr` is an object of its own in a stream, which several components are not.
bool isStoredObject(const Expr &expr) {
  if (expr.op == Op::Swizzle)
    return expr.type.isScalar() && expr[0].op != Op::Swizzle && isStoredObject(expr[0]);
  return isInStream(expr) && (expr.op != Op::Index || expr[0].type.isArray());
}

bool isClamp(const Expr &subscript) { return subscript.builtin == findBuiltin("__clamp_index"); }

/// The real that an int subscript was rounded from, or else the subscript.
const Expr &unrounded(const Expr &subscript) {
  const bool isRounded =
      subscript.op == Op::Convert && subscript[0].builtin == findBuiltin("__floor_index");
  return isRounded ? subscript[0][0] : subscript;
}

/// Elements from the start of `view`, an `array`, to where the operands of an Index lead.
std::string offsetIn(const std::string &view, llvm::ArrayRef<Code> operands, const Type &array) {
  std::vector<std::string> terms;
  std::size_t axis = array.extents.size();
  for (const Code &subscript : operands.drop_front())
    terms.push_back(--axis
                        ? format("{0} * {1}.stride[{2}]", subscript.at(Code::Unary), view, axis - 1)
                        : subscript.at(Code::Product));
  return llvm::join(terms, " + ");
}

} // namespace

/// OpenCL C has no references, and shared memory is handed out as a block.
bool KernelPrinter::isPointer(const Variable &variable) const {
  return !variable.type.isArray() &&
         (variable.role == Role::Shared || (unit.isOpenCL() && variable.isByReference()));
}

std::string KernelPrinter::globalName(const Variable &variable) {
  if (names.contains(&variable))
    return names[&variable];
  const std::string value = initializer(*variable.initializer);
  const std::string name = unit.nameGlobal(variable.name);
  unit.append(format("{0}{1}{2} = {3};\n", unit.target == Target::CUDA ? "__device__ " : "",
                     unit.spell.constant, types.declare(variable.type, name), value));
  return names[&variable] = name;
}

Code KernelPrinter::variable(const Variable &variable) {
  if (variable.role == Role::Global)
    return {globalName(variable)};
  const std::string name = names.lookup(&variable);
  return isPointer(variable) ? Code{"*" + name, Code::Unary} : Code{name};
}

/// What may follow `=` in a declaration. Given literals, it is a constant on every target.
std::string KernelPrinter::initializer(const Expr &expr) {
  if (expr.op == Op::Zero)
    return types.zeroInitializer(expr.type);
  const auto isLiteral = [](const Expr &part) { return part.op == Op::Literal; };
  const bool isList = expr.op == Op::Aggregate || (expr.op == Op::Construct && !unit.isOpenCL() &&
                                                   llvm::all_of(expr.operands, isLiteral));
  if (!isList)
    return print(expr).text;
  if (expr.operands.empty())
    return types.zeroInitializer(expr.type);
  std::vector<std::string> items;
  for (const Expr &item : expr.operands) {
    items.push_back(initializer(item));
    // A call keeps the list from becoming constant data, in which NVIDIA misplaces such vectors.
    if (unit.isOpenCL() && item.type.isVector() && item.type.width == 3) {
      const std::string type = types.name(item.type);
      items.back() =
          unit.defineHelper("brk_computed_" + type, type, type + " a", [] { return "return a;"; }) +
          "(" + items.back() + ")";
    }
  }
  return "{" + llvm::join(items, ", ") + "}";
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
std::string KernelPrinter::elementOf(const Expr &index) {
  const std::string view = print(index[0]).text;
  const auto subscripts = llvm::drop_begin(index.operands);
  if (index[0].op != Op::Variable || !llvm::all_of(subscripts, isClamp))
    return format("{0}.data[{1}]", view, offsetIn(view, printOperands(index), index[0].type));

  const Variable &stream = *index[0].variable;
  std::string name = format("brk_{0}_{1}_", stream.role == Role::Gather ? "at" : "at_scatter",
                            types.tag(stream.type));
  std::string parameters = typeOf(stream) + " view";
  std::string arguments = view;
  std::vector<Code> clamped(1);
  for (const Expr &clamp : subscripts) {
    const Expr &written = unrounded(clamp[0]);
    const std::string axis{"xyzw"[clamp[1].integer]};
    name += written.type.str().front();
    parameters += ", " + types.declare(written.type, axis);
    arguments += ", " + print(written).text;
    Code value{axis};
    if (written.type.isReal())
      value = operations.convert(written.type, Scalar::Int,
                                 operations.builtin(*clamp[0][0].builtin, written.type, value));
    clamped.push_back(operations.builtin(*clamp.builtin, Scalar::Int,
                                         {value, {format("view.extent[{0}]", clamp[1].integer)}}));
  }
  const std::string result =
      format("{0}const {1} *", unit.spell.global, types.stored(stream.type.element()));
  unit.defineHelper(name, result, parameters, [&] {
    return "return &view.data[" + offsetIn("view", clamped, index[0].type) + "];";
  });
  return format("*{0}({1})", name, arguments);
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
  if (isStreamView(expr[0]))
    return {elementOf(expr), rootOf(expr)->type.element()};
  StoredPlace whole = storedPlace(expr[0]);
  if (whole.text[0] == '*')
    whole.text = "(" + whole.text + ")";
  if (expr.op == Op::Member) {
    const Field &field = whole.type.record->fields[expr.integer];
    return {whole.text + "." + unit.safeName(field.name), field.type, Types::InStruct};
  }
  if (expr.op == Op::Swizzle) {
    whole.text += {'.', "xyzw"[expr.components[0]]};
    whole.type.width = 1;
    return whole;
  }
  for (const Expr &subscript : llvm::drop_begin(expr.operands))
    whole.text += "[" + print(subscript).text + "]";
  whole.type = whole.type.subscripted(expr.operands.size() - 1);
  return whole;
}

Code KernelPrinter::part(const Expr &expr) {
  if (isStreamView(expr))
    return rows(expr);
  if (isStoredObject(expr)) {
    const StoredPlace stored = storedPlace(expr);
    const std::string value = types.load(stored.type, stored.place, stored.text);
    return {value, value[0] == '*' ? Code::Unary : Code::Primary};
  }
  const Type &whole = expr[0].type;
  const Code base = print(expr[0]);
  if (expr.op == Op::Swizzle)
    return operations.swizzle(whole, expr.components, base);
  if (expr.op == Op::Member) {
    const std::string field = unit.safeName(whole.record->fields[expr.integer].name);
    const bool isDereference = expr[0].op == Op::Variable && base.text[0] == '*';
    return {isDereference ? base.text.substr(1) + "->" + field
                          : base.at(Code::Primary) + "." + field};
  }
  if (!whole.isArray())
    return whole.isScalar() ? base : operations.component(whole, base, print(expr[1]));
  std::string text = base.at(Code::Primary);
  for (const Expr &subscript : llvm::drop_begin(expr.operands))
    text += "[" + print(subscript).text + "]";
  return {text};
}

Code KernelPrinter::assignment(const Expr &expr) {
  const Expr &value = expr[1];
  if (isInStream(expr[0])) {
    const StoredPlace target = storedPlace(expr[0]);
    return {target.text + " = " + types.store(target.type, target.place, print(value).text),
            Code::Loose};
  }
  const Code target = print(expr[0]);
  const bool updates = value.op >= Op::Add && value.op <= Op::ShiftRight &&
                       areEqual(value[0], expr[0]) && operations.isNative(value) &&
                       (value.type.isScalar() || unit.isOpenCL());
  if (!updates)
    return {target.text + " = " + print(value).text, Code::Loose};
  const bool steps =
      value.op <= Op::Subtract && value[1].op == Op::Literal && value[1].integer == 1;
  if (steps)
    return {(value.op == Op::Add ? "++" : "--") + target.text, Code::Unary};
  return {format("{0} {1}= {2}", target.text, spellingOf(value.op), print(value[1]).text),
          Code::Loose};
}

Code KernelPrinter::call(const Expr &expr) {
  std::vector<std::string> arguments;
  for (auto [parameter, argument] : llvm::zip(expr.callee->parameters, expr.operands))
    arguments.push_back(
        (parameter->role == Role::Vout ? variable(*argument.variable) : print(argument)).text);
  return {call(*expr.callee, arguments)};
}

/// vout[n] keeps the first n pushes, but vout[1] keeps the last.
Code KernelPrinter::push(const Variable &vout) {
  const std::string name = unit.defineHelper(
      "brk_push_" + types.tag(vout.type), "void", types.vout(vout.type) + " *vout", [&] {
        return format("if (vout->limit == 1)\n    vout->count = 0;\n"
                      "  else if (vout->limit && vout->count == vout->limit)\n    return;\n"
                      "  vout->last = {0};\n"
                      "  if (vout->data)\n    vout->data[vout->count] = vout->last;\n"
                      "  ++vout->count;",
                      types.store(vout.type, Types::InStream, "vout->value"));
      });
  return {format("{0}({1}{2})", name, isPointer(vout) ? "" : "&", names.lookup(&vout))};
}

/// A Comma or a When where no statement can stand.
Code KernelPrinter::effects(const Expr &expr) {
  const std::vector<std::string> operands = textsOf(printOperands(expr));
  if (expr.op == Op::Comma)
    return {llvm::join(operands, ", "), Code::Loose};
  return {format("({0}) ? (void)({1}) : (void)0", operands[0],
                 llvm::join(llvm::drop_begin(operands), ", ")),
          Code::Loose};
}

Code KernelPrinter::print(const Expr &expr) {
  switch (expr.op) {
  case Op::Literal:
    return operations.literal(expr);
  case Op::Zero:
    return {types.zero(expr.type), Code::Unary};
  case Op::Variable:
    if (expr.variable->role == Role::Vout)
      return {variable(*expr.variable).at(Code::Primary) + ".value"};
    return variable(*expr.variable);
  case Op::InstanceInGroup:
    return operations.construct(expr.type, {!unit.isExport()  ? "brk->inGroup"
                                            : unit.isOpenCL() ? "(int)get_local_id(0)"
                                                              : "(int)threadIdx.x",
                                            "0", "0", "0"});
  case Op::Extent:
    return {format("{0}.extent[{1}]", variable(*expr.variable).text, expr.integer)};
  case Op::Member:
  case Op::Swizzle:
  case Op::Index:
    return part(expr);
  case Op::Construct:
    return operations.construct(
        expr.type, textsOf(unit.isOpenCL() ? printOperands(expr) : printComponents(expr)));
  case Op::Aggregate: {
    const std::string list = initializer(expr);
    return {types.compound(types.name(expr.type), llvm::StringRef(list).drop_front().drop_back())};
  }
  case Op::Convert:
    return operations.convert(expr[0].type, expr.type, print(expr[0]));
  case Op::CallBuiltin:
    return operations.builtin(*expr.builtin, expr[0].type, printOperands(expr));
  case Op::Assign:
    return assignment(expr);
  case Op::Call:
    return call(expr);
  case Op::Comma:
  case Op::When:
    return effects(expr);
  case Op::Printf:
  case Op::Fault:
    return {log.record(expr, printComponents(expr))};
  case Op::Push:
    return push(*expr.variable);
  case Op::Barrier:
    return {unit.spell.barrier.str()};
  case Op::Instance:
  case Op::IndexOf:
  case Op::OldValue:
  case Op::Assert:
  case Op::InRange:
    llvm_unreachable("lowering removes these");
  default:
    return operations.apply(expr, printOperands(expr));
  }
}

} // namespace brookc::codegen
