// Applies the runtime's rules for shapes to those that are known at translation time.
#include "Analysis/Warnings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace brookc::analysis {
namespace {

bool isEmpty(const Shape &shape) {
  return llvm::any_of(shape.extents, [](auto extent) { return extent && *extent <= 0; });
}

bool surelyHasSeveral(llvm::ArrayRef<std::optional<std::int64_t>> extents) {
  return llvm::any_of(extents, [](auto extent) { return extent && *extent > 1; });
}

/// Whether `wide` has more axes than `narrow`, other than axes of extent 1 at one end.
bool hasMoreAxes(const Shape &wide, const Shape &narrow) {
  const llvm::ArrayRef extents(wide.extents);
  const std::size_t rank = narrow.extents.size();
  return rank != 0 && rank < extents.size() && surelyHasSeveral(extents.drop_back(rank)) &&
         surelyHasSeveral(extents.drop_front(rank));
}

/// A target of lower rank lines up with the input's fastest axes, or failing that its slowest.
bool divides(const Shape &target, const Shape &input) {
  const auto fits = [&](unsigned skipped) {
    return llvm::all_of(llvm::seq<unsigned>(target.extents.size()), [&](unsigned axis) {
      return input.along(axis + skipped) % target.along(axis) == 0;
    });
  };
  const std::size_t rank = target.extents.size();
  return fits(0) || (rank < input.extents.size() && fits(input.extents.size() - rank));
}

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
    if (parameter->role == ir::Role::Reduce) {
      if (shape.isConstant() && other.isConstant() && !divides(other, shape))
        findings.push_back({argument.location,
                            diag::warn_reduction_does_not_divide,
                            {launch->text, shape.str(), argument.text, other.str()},
                            streamsOf(*launch, argument)});
    } else if (parameter->role == ir::Role::Input && surelyHasSeveral(other.extents) &&
               (hasMoreAxes(shape, other) || hasMoreAxes(other, shape))) {
      findings.push_back({argument.location,
                          diag::warn_rank_mismatch,
                          {argument.text, std::to_string(other.extents.size()), launch->text,
                           std::to_string(shape.extents.size())},
                          streamsOf(argument, *launch)});
    }
  }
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
  for (const Call &call : flow.calls)
    if (!call.cannotRun)
      checkCall(flow, call, findings);
  for (const Transfer &transfer : flow.transfers)
    checkTransfer(flow, transfer, findings);
}

} // namespace brookc::analysis
