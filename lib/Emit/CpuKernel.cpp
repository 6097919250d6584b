#include "Emit/CpuKernel.h"

#include "CodeGen/KernelPrinter.h"
#include "Generator/Frame.h"

#include <bit>

namespace brookc::emit {
namespace {

using namespace ir;
using codegen::defineStruct;
using generator::bufferOf;
using transforms::LoweredKernel;

/// Bytes that a value can take on any target, where a vector is aligned to its size and a vector of
/// three is as large as one of four.
std::uint64_t roomFor(const Type &type) {
  std::uint64_t bytes = type.record ? 0 : type.plain().alignment() * std::bit_ceil(type.width);
  if (type.record) {
    std::uint64_t alignment = 1;
    for (const Field &field : type.record->fields) {
      const std::uint64_t own =
          std::min<std::uint64_t>(std::bit_ceil(roomFor(field.type.element())), 32);
      alignment = std::max(alignment, own);
      bytes = alignUp(bytes, own) + roomFor(field.type);
    }
    bytes = alignUp(bytes, alignment);
  }
  for (unsigned extent : type.extents)
    bytes *= extent;
  return bytes;
}

/// A function that the CPU's loops call. Its work is done by a function in IR, whose parameters it
/// finds in their `brk_context` and `brk_elements`.
struct Entry {
  Entry(Module &module, const char *name, const char *parameters)
      : name(name), parameters(parameters), builder(module, generated(format("{}_body", name))) {}

  Expr receive(const Variable &parameter, std::string source) {
    sources.push_back(std::move(source));
    return builder.parameter(parameter);
  }

  const char *name;
  const char *parameters;
  Builder builder;
  std::vector<std::string> sources; ///< For each parameter of the builder's function.
  generator::Instance instance;
};

class Writer {
public:
  Writer(Module &module, const LoweredKernel &kernel, bool contract)
      : module(module), kernel(kernel), layout(kernel), block(module, layout), library(module),
        printer(codegen::cppDialect(), Scalar::Long, contract), types(printer.types) {}

  CpuKernel write(Function *interior) {
    buildElement("element", kernel.element);
    if (interior)
      buildElement("interior_element", interior);
    if (kernel.combine)
      buildCombine();
    writeTypes();
    for (const Entry &entry : entries)
      writeEntry(entry);
    return {macros(interior) + "\n" + printer.text(), types.usesDouble(), sharedSize};
  }

private:
  /// Gives the entry what all of them need.
  generator::Frame open(Entry &entry) {
    block.block =
        at(entry.receive(bufferOf(generated("block"), Type(&block.record), true), "brk->arguments"),
           0);
    block.records = entry.receive(bufferOf(generated("records"), Scalar::UInt), "brk->log");
    block.buffers.assign(layout.streams.size(), {});
    for (auto [slot, stream] : enumerate(layout.streams))
      if (stream->isStreamArray() || stream->role == Role::Vout)
        block.buffers[slot] = entry.receive(bufferOf(stream->name, stream->type.element()),
                                            format("(brk_stored{0} *)brk->data[{0}]", slot));
    std::vector<Expr> position;
    for (unsigned axis = 0; axis < 4; ++axis)
      position.push_back(
          entry.receive({generated(format("{}", "xyzw"[axis])), Scalar::Int, Role::Constant},
                        format("brk->position[{}]", axis)));
    entry.instance.position = vectorOf(std::move(position));
    entry.instance.isMuted = makeExpr(Op::Address, Scalar::ULong, block.records) == 0;
    return {entry.builder, library, block, kernel, Scalar::Long};
  }

  static Expr receiveStored(Entry &entry, const std::string &name, const Type &type,
                            std::string address, bool isConst = false) {
    return at(entry.receive(bufferOf(generated(name), type, isConst), std::move(address)), 0);
  }

  void receiveShared(Entry &entry, generator::Frame &frame, const Variable &array) {
    const unsigned offset = alignUp(sharedSize, 32);
    sharedSize = offset + roomFor(array.type);
    frame.sharedArrays[&array] =
        entry.receive(array, format("({} (*){})(brk->shared + {})", types.name(array.type),
                                    codegen::extentsOf(array.type.subscripted(1)), offset));
  }

  /// With no function, the operand of a reduction is its input.
  void buildElement(const char *name, Function *function) {
    Entry &entry = entries.emplace_back(module, name, "brk_elements *elements");
    Builder &b = entry.builder;
    generator::Frame frame = open(entry);
    generator::Instance &instance = entry.instance;
    std::vector<std::pair<Expr, Expr>> results; // Places, and their values.
    for (auto [slot, stream] : enumerate(layout.streams)) {
      Expr &value = instance.values[stream->argument.value()];
      if (stream->role == Role::Vout) {
        const Expr cursor = entry.receive({generated("cursor"), Scalar::Long, Role::Constant},
                                          format("elements->cursor{}", slot));
        value = frame.declareVout(*stream, builtin("max", {cursor, 0}), cursor >= 0);
        results.emplace_back(
            receiveStored(entry, "count", Scalar::Int, format("&elements->count{}", slot)),
            generator::ofVout(Op::PushCount, value));
      } else if (stream->role == Role::Input || stream->role == Role::Output) {
        const Expr place = value = receiveStored(entry, "at_" + stream->name, stream->type,
                                                 format("&elements->s{}", slot));
        if (stream->role == Role::Output)
          results.emplace_back(place,
                               value = frame.declareOutput(*stream, [&] { return Expr(place); }));
      }
    }
    for (const Variable *parameter : kernel.root().parameters)
      if (parameter->role == Role::Array)
        receiveShared(entry, frame, *parameter);

    if (kernel.combine) {
      instance.operand = b.declare({generated("value"), frame.operandType().plain()});
      results.emplace_back(
          receiveStored(entry, "result", frame.operandType(), "&elements->operand"),
          frame.computeOperand(function, instance));
    } else {
      frame.call(*function, instance);
    }
    for (const std::pair<Expr, Expr> &result : results)
      b.when(result.second.op == Op::PushCount ? truth(true) : !instance.isDiscarded,
             [&] { b.assign(result.first, result.second); });
  }

  void buildCombine() {
    Entry &entry =
        entries.emplace_back(module, "combine", "brk_operand *earlier, const brk_operand *later");
    generator::Frame frame = open(entry);
    operandType = frame.operandType();
    const Expr earlier = receiveStored(entry, "earlier", operandType, "earlier");
    const Expr value = entry.builder.variable("value", earlier);
    frame.combine(value, receiveStored(entry, "later", operandType, "later", true), entry.instance);
    entry.builder.assign(earlier, value);
  }

  std::string macros(bool hasInterior) const {
    std::string text;
    const auto listSlots = [&](const char *macro,
                               const std::function<bool(const Variable &)> &has) {
      text += format("#define BRK_{}(X)", macro);
      for (auto [slot, stream] : enumerate(layout.streams))
        text += has(*stream) ? format(" X({})", slot) : "";
      text += '\n';
    };
    listSlots("SLOTS", [](const Variable &) { return true; });
    listSlots("INPUTS", [](const Variable &one) { return one.role == Role::Input; });
    listSlots("OUTPUTS", [](const Variable &one) { return one.role == Role::Output; });
    listSlots("KEPT_OUTPUTS", [](const Variable &one) { return one.keepsOldValue; });
    listSlots("VOUTS", [](const Variable &one) { return one.role == Role::Vout; });
    const bool pushes = std::ranges::count(layout.streams, Role::Vout, &Variable::role) != 0;
    for (const auto &[holds, macro] : {std::pair(kernel.root().groupSize != 0, "GROUPS"),
                                       {kernel.combine != nullptr, "REDUCTION"},
                                       {pushes, "VOUT"},
                                       {hasInterior, "INTERIOR"}})
      text += holds ? format("#define BRK_{}\n", macro) : "";
    return text;
  }

  void writeTypes() {
    codegen::Unit &unit = printer.unit;
    std::string elements;
    for (auto [slot, stream] : enumerate(layout.streams)) {
      unit.append(format("typedef {} brk_stored{};\n", types.stored(stream->type.element()), slot));
      if (stream->role == Role::Input || stream->role == Role::Output)
        elements += format("  brk_stored{0} s{0};\n", slot);
      if (stream->role == Role::Vout)
        elements += format("  brk_long cursor{0};\n  int count{0};\n", slot);
    }
    if (kernel.combine) {
      unit.append(format("typedef {} brk_operand;\n", types.stored(operandType)));
      elements += "  brk_operand operand;\n";
    }
    unit.append(defineStruct("brk_elements", elements + "  int unused;\n"));
    unit.append(format("typedef {} brk_argument_block;\n", types.stored(Type(&block.record))));
    unit.append(format("typedef ::brook::abi::CpuContext<brk_argument_block, {}> brk_context;\n",
                       std::max<std::size_t>(layout.streams.size(), 1)));
  }

  void writeEntry(const Entry &entry) {
    const auto &body = printer.define(entry.builder.function);
    printer.unit.append(
        format("BRK_FUNCTION void brk_{}(brk_context *brk, {}) {{\n  {}({}{});\n}}\n", entry.name,
               entry.parameters, body.name, body.takesContext ? "brk, " : "", join(entry.sources)));
  }

  Module &module;
  const LoweredKernel &kernel;
  const generator::ArgumentLayout layout;
  generator::ArgumentBlock block;
  generator::Library library;
  codegen::KernelPrinter printer;
  codegen::Types &types;
  std::deque<Entry> entries;
  Type operandType;
  unsigned sharedSize = 0;
};

} // namespace

CpuKernel printCpuKernel(Module &module, const LoweredKernel &kernel, Function *interior,
                         bool contract) {
  return Writer(module, kernel, contract).write(interior);
}

} // namespace brookc::emit
