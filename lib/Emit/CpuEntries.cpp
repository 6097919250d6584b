#include "Emit/CpuEntries.h"

#include "IR/Places.h"
#include "Support/Text.h"

#include <bit>

namespace brookc::emit {
namespace {

using namespace ir;
using generator::bufferOf;
using generator::Instance;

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

} // namespace

/// One entry while it is being built. It starts with what all of them need.
class CpuEntries::Loop {
public:
  Loop(CpuEntries &owner, std::string_view name)
      : builder(owner.module, generated(format("{}_body", name))), owner(owner),
        frame(builder, owner.library, receiveBlock(), owner.kernel, Scalar::Long),
        count(receiveInt("count")) {
    frame.mayBeResized = [](const Variable &stream) { return stream.role != Role::Output; };
    for (unsigned axis = 0; axis < 4; ++axis)
      start.push_back(receive({generated(format("{}", "xyzw"[axis])), Scalar::Int, Role::Constant},
                              format("brk->position[{}]", axis)));
    owner.sharedBytes = 0;
    for (const Variable *array : owner.kernel.root().parameters) {
      if (array->role != Role::Array)
        continue;
      const unsigned offset = alignUp(owner.sharedBytes, 32);
      owner.sharedBytes = offset + roomFor(array->type);
      frame.sharedArrays[array] = receive(*array, format("brk->group->shared + {}", offset));
    }
  }

  Expr receive(const Variable &parameter, std::string source) {
    arguments.push_back(std::move(source));
    return builder.parameter(parameter);
  }

  Expr receiveInt(const char *member) {
    return receive({generated(member), Scalar::Int, Role::Constant}, format("brk->{}", member));
  }

  Expr receiveOperands(const char *member, bool isConst = false) {
    return receive(bufferOf(generated(member), frame.operandType(), isConst),
                   format("brk->{}", member));
  }

  /// Builds `body` for each element of the run, by its number.
  void forEachElement(bool inLanes, const std::function<void(const Expr &)> &body) {
    if (!inLanes)
      return builder.count("i", makeInteger(0), count, 1, body);
    builder.count("first", -receiveInt("lead"), count, Expr{Op::GroupExtent, Scalar::Int},
                  [&](const Expr &first) {
                    const Expr i = builder.let("i", first + ir::threadIndex());
                    builder.when(makeRangeTest(i, count), [&] { body(i); });
                  });
  }

  /// Element `i` of a row, with its inputs and the variables for its outputs.
  Instance open(const Expr &i, unsigned row = 0) {
    const Expr below = row ? builtin("min", {row, receiveInt("rows") - 1}) : makeInteger(0);
    Instance instance = at(start[0] + i, start[1] + below);
    for (const Variable *stream : owner.layout.streams) {
      Expr &value = instance.values[stream->argument.value()];
      if (stream->role == Role::Input)
        value = elementOf(*stream, i, row);
      else if (stream->role == Role::Output)
        value = frame.declareOutput(*stream, [&] { return elementOf(*stream, i, row); });
    }
    return instance;
  }

  void close(const Instance &instance, const Expr &i, unsigned row = 0) {
    for (const Variable *stream : owner.layout.streams)
      if (stream->role == Role::Output)
        builder.when(!instance.isDiscarded, [&] {
          builder.assign(elementOf(*stream, i, row), instance.values.at(stream->argument.value()));
        });
  }

  /// For the body of a reduction, which needs a position only to log.
  Instance anywhere() const { return at(start[0], start[1]); }

  CpuEntry finish() { return {&builder.function, std::move(arguments)}; }

  std::vector<std::string> arguments;
  Builder builder;
  CpuEntries &owner;
  generator::Frame frame;

private:
  generator::ArgumentBlock &receiveBlock() {
    generator::ArgumentBlock &block = owner.block;
    Variable whole = bufferOf(generated("block"), Type(&block.record), true);
    whole.isRestricted = true;
    block.block = ir::at(receive(whole, "brk->arguments"), 0);
    block.records = receive(bufferOf(generated("records"), Scalar::UInt), "brk->log");
    block.buffers.assign(owner.layout.streams.size(), {});
    for (auto [slot, stream] : enumerate(owner.layout.streams))
      if (stream->isStreamArray() || stream->role == Role::Vout)
        block.buffers[slot] = receiveStream(*stream, 0);
    return block;
  }

  Expr receiveStream(const Variable &stream, unsigned row) {
    return receive(
        bufferOf(stream.name, stream.type.element(), stream.role == Role::Input),
        format("brk->data[{}]", row * owner.layout.streams.size() + owner.layout.slotOf(stream)));
  }

  Expr elementOf(const Variable &stream, const Expr &i, unsigned row) {
    const auto [known, isNew] = streamed.try_emplace({&stream, row});
    return ir::at(isNew ? known->second = receiveStream(stream, row) : known->second, i);
  }

  Instance at(Expr x, Expr y) const {
    return {.position = vectorOf({std::move(x), std::move(y), start[2], start[3]}),
            .isMuted = makeExpr(Op::Address, Scalar::ULong, owner.block.records) == 0};
  }

  const Expr count;
  std::vector<Expr> start;
  std::map<std::pair<const Variable *, unsigned>, Expr> streamed;
};

CpuEntries::CpuEntries(Module &module, const transforms::LoweredKernel &kernel)
    : module(module), kernel(kernel), layout(kernel), block(module, layout), library(module) {}

CpuEntry CpuEntries::run(Function *element, bool inLanes) {
  Loop loop(*this, "run");
  Builder &b = loop.builder;
  generator::Frame &frame = loop.frame;

  struct Vout {
    const Variable &stream;
    Expr saved, cursor, stores;
  };
  std::vector<Vout> vouts;
  for (auto [slot, stream] : enumerate(layout.streams)) {
    if (stream->role != Role::Vout)
      continue;
    const Expr saved =
        at(loop.receive(bufferOf(generated("cursors"), Scalar::Long), "brk->cursors"), slot);
    vouts.push_back(
        {*stream, saved, b.variable("cursor", saved),
         loop.receive({generated("stores"), Scalar::Bool, Role::Constant}, "!brk->onlyCounts")});
  }

  loop.forEachElement(inLanes, [&](const Expr &i) {
    Instance instance = loop.open(i);
    const auto valueOf = [&](const Vout &vout) -> Expr & {
      return instance.values[vout.stream.argument.value()];
    };
    for (const Vout &vout : vouts)
      valueOf(vout) =
          frame.declareVout(vout.stream, select(vout.stores, vout.cursor, 0), vout.stores);
    if (kernel.combine) {
      instance.operand = b.declare({generated("value"), frame.operandType().plain()});
      b.assign(at(loop.receiveOperands("operands"), i), frame.computeOperand(element, instance));
    } else {
      frame.call(*element, instance);
    }
    loop.close(instance, i);
    for (const Vout &vout : vouts)
      b.assign(vout.cursor, vout.cursor + generator::ofVout(Op::PushCount, valueOf(vout)));
  });
  for (const Vout &vout : vouts)
    b.assign(vout.saved, vout.cursor);
  return loop.finish();
}

CpuEntry CpuEntries::runTile(const Function &element, Function &tile, unsigned rows) {
  Loop loop(*this, "tile");
  loop.forEachElement(/*inLanes=*/true, [&](const Expr &i) {
    std::vector<Instance> instances;
    instances.reserve(rows);
    for (unsigned row = 0; row < rows; ++row)
      instances.push_back(loop.open(i, row));
    loop.frame.callTile(element, tile, instances);
    for (auto [row, instance] : enumerate(instances))
      loop.close(instance, i, row);
  });
  return loop.finish();
}

CpuEntry CpuEntries::fold() {
  Loop loop(*this, "fold");
  Builder &b = loop.builder;
  const Expr into = loop.receiveOperands("operands"), from = loop.receiveOperands("from", true);
  const Expr across = cast(Scalar::Long, loop.receiveInt("across"));
  const Expr along = cast(Scalar::Long, loop.receiveInt("along"));
  loop.forEachElement(/*inLanes=*/false, [&](const Expr &i) {
    const Expr value = b.variable("value", at(from, i * across));
    b.count("k", makeInteger(1), loop.receiveInt("length"), 1, [&](const Expr &k) {
      loop.frame.combine(value, at(from, i * across + k * along), loop.anywhere());
    });
    b.assign(at(into, i), value);
  });
  return loop.finish();
}

CpuEntry CpuEntries::combine(bool inLanes) {
  Loop loop(*this, "combine");
  const Expr into = loop.receiveOperands("operands"), from = loop.receiveOperands("from", true);
  loop.forEachElement(inLanes, [&](const Expr &i) {
    const Expr value = loop.builder.variable("value", at(into, i));
    loop.frame.combine(value, at(from, i), loop.anywhere());
    loop.builder.assign(at(into, i), value);
  });
  return loop.finish();
}

} // namespace brookc::emit
