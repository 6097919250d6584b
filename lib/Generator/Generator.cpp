#include "Generator/Generator.h"

#include "Generator/Skeletons.h"
#include "Transforms/Fuse.h"
#include "Transforms/Optimize.h"
#include "Transforms/Pipeline.h"

namespace brookc::generator {

using namespace ir;
using schedule::Schedule;
using schedule::Skeleton;
using schedule::Validity;
using transforms::LoweredKernel;

namespace {

/// Leaves 128 registers to each thread. Unless it is told, NVIDIA's compiler saves registers by
/// loading late, which undoes unrolling, and fills shared memory in several trips to the device's.
constexpr unsigned residentThreads = 512;

/// The element function for the places at which the facts of at least this validity hold.
Body bodyFor(Validity least, Module &module, const LoweredKernel &kernel, const Schedule &schedule,
             const transforms::Options &options) {
  if (schedule.facts.empty() && !schedule.isTiled && !schedule.cooperates())
    return {kernel.element};
  transforms::Assumptions assumptions{.steps = schedule.specialization.steps,
                                      .hasRows = schedule.hasRows,
                                      .hasLongLoop = schedule.isUnrolled};
  for (const Validity validity : schedule.facts)
    assumptions.facts.push_back(validity >= least);
  Body body{&transforms::optimize(module, *kernel.element, assumptions, options)};
  if (least == Validity::Interior)
    body.element->name += "_interior";
  if (schedule.cooperates())
    transforms::cooperate(module, *body.element, schedule, options);
  if (schedule.isTiled)
    body.tile = &transforms::tile(module, *body.element, schedule.elements(), options);
  return body;
}

std::string entryName(std::string_view kernel) {
  return generated(schedule::entryName(kernel).substr(4));
}

/// Adds the entry's parameters, and finds each slot's first element.
std::pair<Expr, Expr> receive(Builder &b, ArgumentBlock &block, bool argumentsInBuffer) {
  const auto addBytes = [&](const std::string &name, bool isConst, bool isRestricted) {
    Variable bytes = bufferOf(generated(name), Scalar::UChar, isConst);
    bytes.isRestricted = isRestricted;
    return b.parameter(bytes);
  };
  // A gather is restricted, which lets a GPU read it through its read-only cache, and move those
  // reads past stores.
  for (const Variable *stream : block.layout.streams)
    block.buffers.push_back(addBytes("memory_" + stream->name,
                                     stream->role == Role::Input || stream->role == Role::Gather,
                                     stream->role == Role::Gather));
  Expr source = addBytes("source", true, true), target = addBytes("target", false, true);
  block.records = b.parameter(bufferOf(generated("records"), Scalar::UInt));
  const std::string name = generated("arguments");
  block.block = argumentsInBuffer ? at(b.parameter(bufferOf(name, Type(&block.record), true)), 0)
                                  : b.parameter({.name = name,
                                                 .type = Type(&block.record),
                                                 .role = Role::Constant,
                                                 .isConst = true,
                                                 .isStored = true});
  for (auto [stream, buffer] : zip(block.layout.streams, block.buffers))
    if (stream->role != Role::Iterator)
      buffer = rebase(b, stream->name, stream->type.element(), buffer, block.offset(*stream));
  return {std::move(source), std::move(target)};
}

} // namespace

Schedule plainSchedule(const LoweredKernel &kernel, std::size_t argumentLimit) {
  const ArgumentLayout layout(kernel);
  const bool pushes =
      std::ranges::find(kernel.parameters, Role::Vout, &Variable::role) != kernel.parameters.end();
  return {.skeleton = kernel.combine ? Skeleton::Reduction
                      : pushes       ? Skeleton::Vout
                                     : Skeleton::Linear,
          .isPlain = true,
          .groupX = kernel.root().groupSize ? kernel.root().groupSize : schedule::largestGroup,
          .isWide = true,
          .argumentsInBuffer =
              schedule::needsArgumentBuffer(layout.streams.size(), layout.size, argumentLimit)};
}

Function &generate(Module &module, const LoweredKernel &kernel, const Schedule &schedule,
                   const transforms::Options &options) {
  const Body anywhere = bodyFor(Validity::Everywhere, module, kernel, schedule, options);
  const Body interior = schedule.hasInterior()
                            ? bodyFor(Validity::Interior, module, kernel, schedule, options)
                            : Body();
  const transforms::PassContext context{module, options};
  std::vector<Function *> roots{kernel.combine, anywhere.tile ? anywhere.tile : anywhere.element,
                                interior.tile ? interior.tile : interior.element};
  std::erase(roots, nullptr);
  runStage(transforms::Stage::Finishing, roots, context);

  Builder b(module, entryName(kernel.root().name));
  b.function.isEntry = true;
  b.function.location = kernel.root().location;
  b.function.groupSize = schedule.threads();
  b.function.groupRows = schedule.isPlain && !kernel.root().groupSize ? 0 : schedule.groupY;
  if (schedule.isUnrolled ||
      (schedule.skeleton == Skeleton::Block && schedule.spreading == schedule::Spreading::None))
    b.function.residentGroups = std::max(residentThreads / b.function.groupSize, 1U);
  const ArgumentLayout layout(kernel);
  ArgumentBlock block(module, layout);
  block.knownViews = schedule.specialization.views;
  const auto [source, target] = receive(b, block, schedule.argumentsInBuffer);

  Library library(module);
  Frame frame(b, library, block, kernel, schedule.isWide ? Scalar::Long : Scalar::Int);
  Elements elements(frame, schedule);
  elements.anywhere = anywhere;
  elements.interior = interior;
  const Launch launch{elements, block, source, target};
  switch (schedule.skeleton) {
  case Skeleton::Linear:
    buildLinear(elements);
    break;
  case Skeleton::Grid:
    buildGrid(launch);
    break;
  case Skeleton::Block:
    buildBlock(launch);
    break;
  case Skeleton::Privatized:
    buildPrivatized(launch);
    break;
  case Skeleton::Reduction:
    buildReduction(launch);
    break;
  case Skeleton::Vout:
    buildVout(launch);
    break;
  }
  roots = {&b.function};
  runStage(transforms::Stage::Generation, roots, context);
  return b.function;
}

Function &generateOverlapped(Module &module, std::string_view name,
                             std::span<const LoweredKernel> kernels, const schedule::Chain &chain,
                             std::size_t argumentLimit, const transforms::Options &options) {
  Builder b(module, entryName(name));
  b.function.isEntry = true;
  b.function.location = kernels.front().root().location;
  b.function.groupSize = schedule::Overlap::threads;
  b.function.groupRows = 1;
  const LoweredKernel fused{transforms::parametersOf(kernels, chain, module)};
  const ArgumentLayout layout(fused);
  ArgumentBlock block(module, layout);
  receive(b, block,
          schedule::needsArgumentBuffer(layout.streams.size(), layout.size, argumentLimit));

  Library library(module);
  Frame frame(b, library, block, fused, Scalar::Int);
  buildOverlapped(frame, kernels, chain, options);
  Function *entry = &b.function;
  // One call's input may be what another has clamped, or made from literals.
  transforms::hideClamps({&entry, 1}, {module, options});
  transforms::hideConstants({&entry, 1}, {module, options});
  runStage(transforms::Stage::Generation, {&entry, 1}, {module, options});
  return b.function;
}

} // namespace brookc::generator
