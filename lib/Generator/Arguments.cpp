#include "Generator/Arguments.h"

#include "IR/Arguments.h"
#include "Support/Text.h"

#include "brook/abi/layout.h"

#include <cstddef>

namespace brookc::generator {

using namespace ir;

Variable bufferOf(std::string name, const Type &element, bool isConst) {
  Variable buffer{std::move(name), element, Role::Buffer};
  buffer.type.extents = {0};
  buffer.isConst = isConst;
  return buffer;
}

Expr rebase(Builder &builder, std::string name, const Type &element, const Expr &buffer,
            Operand offset) {
  const Variable rebased = bufferOf(std::move(name), element, buffer.variable->isConst);
  return builder.declare(rebased, makeExpr(Op::Rebase, rebased.type.plain(), buffer,
                                           at(buffer, std::move(offset))[1]));
}

ArgumentBlock::ArgumentBlock(Module &module, const ArgumentLayout &layout)
    : layout(layout), record(module.records.emplace_back(Record{
                          .name = generated("arguments"), .size = layout.size, .alignment = 8})) {}

Expr ArgumentBlock::field(const std::string &name, const Type &type, std::size_t offset) {
  std::vector<Field> &fields = record.fields;
  const std::size_t number = std::ranges::find(fields, offset, &Field::offset) - fields.begin();
  if (number == fields.size()) {
    // The parameters of a fused kernel may have one name.
    std::string own = name;
    while (std::ranges::find(fields, own, &Field::name) != fields.end())
      own += format("_{}", number);
    fields.push_back({own, type, static_cast<unsigned>(offset)});
  }
  return makeMember(block, number);
}

Expr ArgumentBlock::viewField(const Variable &parameter, const char *name, const Type &type,
                              std::size_t offset) {
  return field(generated(format("{}_{}", name, parameter.name)), type,
               sizeof(brk_launch) + layout.slotOf(parameter) * sizeof(brk_view) + offset);
}

std::optional<Expr> ArgumentBlock::known(const Variable &parameter, const Type &type,
                                         unsigned first) {
  const unsigned slot = layout.slotOf(parameter);
  const auto view = slot < knownViews.size() ? knownViews[slot] : std::nullopt;
  if (!view)
    return std::nullopt;
  std::vector<Expr> values;
  for (const std::int64_t value : std::span(*view).subspan(first, type.width))
    values.push_back(makeInteger(value, type.scalar));
  return vectorOf(std::move(values));
}

Expr ArgumentBlock::shape() {
  return field(generated("shape"), {Scalar::Int, 4}, offsetof(brk_launch, shape));
}

Expr ArgumentBlock::begin() {
  return field(generated("begin"), {Scalar::Int, 4}, offsetof(brk_launch, begin));
}

Expr ArgumentBlock::end() {
  return field(generated("end"), {Scalar::Int, 4}, offsetof(brk_launch, end));
}

Expr ArgumentBlock::plan(unsigned word, std::string_view name) {
  return field(generated(name), Scalar::Long, offsetof(brk_launch, plan) + word * sizeof(brk_long));
}

Expr ArgumentBlock::constant(const Variable &parameter) {
  return field(parameter.name,
               parameter.role == Role::Iterator ? iteratorBoundsType() : parameter.type,
               layout.offsets[parameter.argument.value()]);
}

Expr ArgumentBlock::offset(const Variable &parameter) {
  return viewField(parameter, "offset", Scalar::Long, offsetof(brk_view, offset));
}

Expr ArgumentBlock::extents(const Variable &parameter) {
  const Type type(Scalar::Int, 4);
  const std::optional<Expr> value = known(parameter, type, 0);
  return value ? *value : viewField(parameter, "extent", type, offsetof(brk_view, extent));
}

Expr ArgumentBlock::strides(const Variable &parameter) {
  const Type type(Scalar::Long, 3);
  const std::optional<Expr> value = known(parameter, type, 4);
  return value ? *value : viewField(parameter, "stride", type, offsetof(brk_view, stride));
}

} // namespace brookc::generator
