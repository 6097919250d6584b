// Exported entries have a parameter for each argument, and streams that are packed arrays. A map is
// the linear skeleton. A reduction and a vout have passes that a host can run in a few lines.

#include "Generator/Generator.h"
#include "Generator/Skeletons.h"
#include "IR/Arguments.h"
#include "Support/InternalError.h"

namespace brookc::generator {
namespace {

using namespace ir;

Expr asVector(const Expr &shape) {
  return vectorOf(
      {makeMember(shape, 0), makeMember(shape, 1), makeMember(shape, 2), makeMember(shape, 3)});
}

Expr countOf(const Expr &extents) {
  return cast(Scalar::Long, part(extents, 0)) * part(extents, 1) * part(extents, 2) *
         part(extents, 3);
}

class PackedArguments final : public Arguments {
public:
  PackedArguments(Builder &b, const Record &shapeType, const transforms::LoweredKernel &kernel) {
    for (auto [argument, parameter] : enumerate(kernel.parameters)) {
      const Role role = parameter->role;
      const Variable value{.name = parameter->name,
                           .type = role == Role::Iterator ? iteratorBoundsType() : parameter->type,
                           .role = Role::Constant,
                           .isStored = true};
      values.push_back(b.parameter(role == Role::Constant || role == Role::Iterator
                                       ? value
                                       : bufferOf(parameter->name, parameter->type.element(),
                                                  role == Role::Input || role == Role::Gather)));
      if (parameter->isStreamArray())
        shapes[argument] =
            asVector(b.parameter({parameter->name + "_shape", Type(&shapeType), Role::Constant}));
      if (role == Role::Vout)
        offsets.push_back(b.parameter(bufferOf(parameter->name + "_offsets", Scalar::Long)));
    }
    launchShape = asVector(b.parameter({"shape", Type(&shapeType), Role::Constant}));
  }

  std::vector<Expr> offsets;

  Expr shape() override { return launchShape; }
  Expr begin() override { return {Op::Zero, launchShape.type}; }
  Expr end() override { return launchShape; }
  Expr count() override { return countOf(launchShape); }
  Expr constant(const Variable &parameter) override { return values[parameter.argument.value()]; }
  Expr buffer(const Variable &parameter) override { return constant(parameter); }
  Expr extents(const Variable &parameter) override {
    return parameter.isStreamArray() ? shapes.at(parameter.argument.value()) : launchShape;
  }
  Expr strides(const Variable &parameter) override {
    const Expr own = extents(parameter), row = cast(Scalar::Long, part(own, 0));
    return vectorOf({row, row * part(own, 1), row * part(own, 1) * part(own, 2)});
  }
  Expr log() override { throw InternalError("an exported kernel has no log"); }

private:
  std::vector<Expr> values;
  std::map<unsigned, Expr> shapes;
  Expr launchShape;
};

Expr threadInGrid(Elements &elements) {
  return elements.builder.let("index", elements.asIndex(groupIndex()) * elements.groupSize() +
                                           threadIndex());
}

void buildCountedVout(Elements &elements, std::span<const Expr> offsets) {
  Builder &b = elements.builder;
  Arguments &arguments = elements.frame.arguments;
  b.function.comment =
      "// Given null for each vout, this counts each element's pushes into its offsets. Once\n"
      "// those are summed, it stores the pushes.\n";
  const Expr index = threadInGrid(elements);
  b.when(index >= arguments.count(), [&] { b.leave(); });
  const std::vector<const Variable *> vouts = elements.parameters(Role::Vout);
  const Expr stores =
      b.let("stores", makeExpr(Op::Address, Scalar::ULong, arguments.buffer(*vouts[0])) != 0);
  Element element = elements.load(elements.locate(index));
  for (auto [vout, own] : zip(vouts, offsets))
    element.values[vout->argument.value()] =
        elements.frame.declareVout(*vout, select(stores, at(own, index), 0), stores);
  elements.compute(element, elements.anywhere);
  const auto storeCounts = [&] {
    for (auto [vout, own] : zip(vouts, offsets))
      b.assign(at(own, index), ofVout(Op::PushCount, element.values[vout->argument.value()]));
  };
  b.when(stores, [&] { elements.store(element); }, storeCounts);
}

void buildFoldedRuns(Elements &elements, const Expr &blockShape) {
  Builder &b = elements.builder;
  Frame &frame = elements.frame;
  b.function.comment =
      "// One pass. Each block of the input is cut into runs of " +
      std::to_string(exportedRunLength) +
      " operands, and thread number\n"
      "// block * runs + run folds one, in order. Repeat on the results until one run is left.\n";
  const Expr index = threadInGrid(elements);
  const Expr shape = b.let("extents", frame.arguments.shape()), block = b.let("block", blockShape);
  const Expr size = b.let("block_size", countOf(block));
  const Expr runs = b.let("runs", (size - 1) / exportedRunLength + 1);
  b.when(index >= countOf(shape) / size * runs, [&] { b.leave(); });
  std::vector<Expr> blocks(4);
  for (unsigned axis = 0; axis < 4; ++axis)
    blocks[axis] = part(shape, axis) / part(block, axis);
  const Expr corner =
      b.let("corner", frame.library.locate(index / runs, vectorOf(std::move(blocks))) * block);
  const auto operand = [&](const Expr &i) {
    const Expr place = corner + frame.library.locate(i, block);
    return at(frame.arguments.buffer(*elements.parameters(Role::Input)[0]),
              frame.library.ordinal(place, shape));
  };
  const Expr first = b.let("first", index % runs * exportedRunLength);
  const Expr result =
      b.variable("folded", makeConvert(operand(first), frame.operandType().plain()));
  b.count("i", first + 1, builtin("min", {first + exportedRunLength, size}), 1,
          [&](const Expr &i) { frame.combine(result, operand(i), {corner}); });
  b.assign(at(frame.arguments.buffer(*elements.parameters(Role::Reduce)[0]), index), result);
}

} // namespace

Function *generateExport(Module &module, Library &library, const Record &shape,
                         const transforms::LoweredKernel &kernel) {
  Builder b(module, kernel.root().name + "_kernel");
  b.function.isEntry = true;
  if (const unsigned size = kernel.root().groupSize)
    b.function.comment = "// Runs in groups of " + std::to_string(size) + ".\n";
  PackedArguments arguments(b, shape, kernel);
  const schedule::Schedule dense{.isPlain = true, .isWide = true, .isDense = true};
  Frame frame(b, library, arguments, kernel, Scalar::Long);
  Elements elements(frame, dense);
  if (kernel.combine)
    buildFoldedRuns(elements,
                    asVector(b.parameter({generated("brk_block"), Type(&shape), Role::Constant})));
  else if (!arguments.offsets.empty())
    buildCountedVout(elements, arguments.offsets);
  else
    buildLinear(elements);
  return &b.function;
}

} // namespace brookc::generator
