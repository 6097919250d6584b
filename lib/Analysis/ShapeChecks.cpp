// Applies the runtime's rules for shapes to those that are known at translation time.
#include "Analysis/Warnings.h"
#include "Support/ShapeRules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace brookc::analysis {
namespace {

bool isEmpty(const Shape &shape) {
  return llvm::any_of(shape.extents, [](auto extent) { return extent && *extent <= 0; });
}

/// An extent that is not known is 1, which pairs with the most.
struct LenientShape {
  explicit LenientShape(const Shape &shape) : rank(std::min<std::size_t>(shape.extents.size(), 4)) {
    for (unsigned axis = 0; axis < rank; ++axis)
      extent[axis] = shape.extents[shape.extents.size() - 1 - axis].value_or(1);
  }

  unsigned rank;
  std::array<std::int64_t, 4> extent{1, 1, 1, 1};
};

std::vector<StreamId> streamsOf(const Operand &a, const Operand &b) {
  if (a.streams == b.streams)
    return {a.streams[0]};
  return {a.streams[0], b.streams[0]};
}

void checkCall(const Flow &flow, const Call &call, Findings &findings) {
  const Operand *launch = call.launchOperand();
  if (!launch || !launch->isCertain)
    return;
  const Shape &shape = flow.shapeOf(*launch);
  for (auto [parameter, argument] : llvm::zip(call.kernel->parameters, call.arguments)) {
    const Shape &other = flow.shapeOf(argument);
    if (!argument.isCertain || isEmpty(shape) || isEmpty(other))
      continue;
    const LenientShape launched(shape), given(other);
    if (parameter->role == ir::Role::Reduce) {
      if (shape.isConstant() && other.isConstant() && !shapes::targetShift(given, launched))
        findings.push_back({argument.location,
                            diag::warn_reduction_does_not_divide,
                            {launch->text, shape.str(), argument.text, other.str()},
                            streamsOf(*launch, argument)});
    } else if (parameter->role == ir::Role::Input && launched.rank != 0 &&
               !shapes::inputShift(given, launched)) {
      findings.push_back({argument.location,
                          diag::warn_rank_mismatch,
                          {argument.text, std::to_string(other.extents.size()), launch->text,
                           std::to_string(shape.extents.size())},
                          streamsOf(argument, *launch)});
    }
  }
}

/// Without an output stream, the first scatter gives the launch its shape.
void checkScatterCall(const Flow &flow, const Call &call, Findings &findings) {
  if (call.launchOperand() || call.mayBeNarrowed)
    return;
  const auto operandsWith = [&](ir::Role role) {
    std::vector<const Operand *> operands;
    for (auto [parameter, argument] : llvm::zip(call.kernel->parameters, call.arguments))
      if (parameter->role == role)
        operands.push_back(&argument);
    return operands;
  };
  const auto isKnown = [&](const Operand &operand) {
    const Shape &shape = flow.shapeOf(operand);
    return operand.isCertain && shape.isConstant() && !isEmpty(shape);
  };
  const std::vector<const Operand *> scatters = operandsWith(ir::Role::Scatter);
  if (scatters.empty() || !isKnown(*scatters[0]))
    return;
  const Operand &scatter = *scatters[0];
  for (const Operand *input : operandsWith(ir::Role::Input))
    if (isKnown(*input) &&
        shapes::isShrunk(LenientShape(flow.shapeOf(*input)), LenientShape(flow.shapeOf(scatter))))
      findings.push_back({input->location,
                          diag::warn_scatter_shrinks_input,
                          {input->text, flow.shapeOf(*input).str(), scatter.text,
                           flow.shapeOf(scatter).str(), call.kernel->name},
                          streamsOf(*input, scatter)});
}

void checkTransfer(const Flow &flow, const Transfer &transfer, Findings &findings) {
  const Shape &shape = flow.shapeOf(transfer.stream);
  if (!transfer.stream.isCertain || !shape.isConstant() || isEmpty(shape))
    return;
  const StreamId stream = transfer.stream.streams[0];
  std::uint64_t size = flow.streams[stream].elementSize;
  for (auto extent : shape.extents)
    size = llvm::SaturatingMultiply<std::uint64_t>(size, *extent);
  if (transfer.hostSize < size)
    findings.push_back({transfer.hostLocation,
                        diag::warn_host_array_too_small,
                        {transfer.hostName, std::to_string(transfer.hostSize), transfer.stream.text,
                         std::to_string(size)},
                        {stream}});
}

} // namespace

void findShapeErrors(const Flow &flow, Findings &findings) {
  for (const Call &call : flow.calls) {
    if (call.cannotRun)
      continue;
    checkCall(flow, call, findings);
    checkScatterCall(flow, call, findings);
  }
  for (const Transfer &transfer : flow.transfers)
    checkTransfer(flow, transfer, findings);
}

} // namespace brookc::analysis
