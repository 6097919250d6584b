#include "Analysis/Flow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace brookc::analysis {
namespace {

/// A call with an empty argument does nothing, and outputs of unequal shapes are not all covered.
bool coversItsOutputs(const Flow &flow, const Call &call) {
  if (call.mayBeNarrowed)
    return false;
  const Operand *launch = call.launchOperand();
  for (auto [parameter, argument] : llvm::zip(call.kernel->parameters, call.arguments)) {
    if (argument.mayBeEmpty || llvm::any_of(argument.streams, [&](StreamId stream) {
          return flow.streams[stream].mayBeEmpty;
        }))
      return false;
    if (parameter->role == ir::Role::Vout)
      return false;
    if (parameter->role == ir::Role::Output && &argument != launch &&
        !flow.shapeOf(argument).surelyEquals(flow.shapeOf(*launch)))
      return false;
  }
  return true;
}

} // namespace

bool Shape::isConstant() const {
  return !extents.empty() && !llvm::is_contained(extents, std::nullopt);
}

std::int64_t Shape::along(unsigned axis) const {
  return axis < extents.size() ? *extents[extents.size() - 1 - axis] : 1;
}

bool Shape::surelyDiffers(const Shape &other) const {
  return isConstant() && other.isConstant() && llvm::any_of(llvm::seq(4U), [&](unsigned axis) {
           return along(axis) != other.along(axis);
         });
}

std::string Shape::str() const {
  const auto spell = [](auto extent) { return extent ? std::to_string(*extent) : "?"; };
  return "<" + llvm::join(llvm::to_vector(llvm::map_range(extents, spell)), ", ") + ">";
}

void Stream::escapeBy(llvm::StringRef how, bool mayRebind) {
  if (escape.empty())
    escape = how;
  isRebound |= mayRebind;
  mayBeEmpty |= mayRebind && home == Local;
}

bool Operand::isSameAs(const Operand &other) const {
  return isCertain && other.isCertain && streams == other.streams && isView == other.isView &&
         (!isView || text == other.text);
}

const Operand *Call::launchOperand() const {
  const ir::Role role = kernel->isReduction ? ir::Role::Input : ir::Role::Output;
  for (auto [parameter, argument] : llvm::zip(kernel->parameters, arguments))
    if (parameter->role == role)
      return &argument;
  return nullptr;
}

StreamId Flow::addStream(Stream stream) {
  stream.family = streams.size();
  return streams.emplace_back(std::move(stream)).family;
}

void Flow::relate(StreamId a, StreamId b) {
  for (StreamId member : familyOf(b))
    streams[member].family = streams[a].family;
}

std::vector<StreamId> Flow::familyOf(StreamId stream) const {
  std::vector<StreamId> members;
  for (auto [id, other] : llvm::enumerate(streams))
    if (other.family == streams[stream].family)
      members.push_back(id);
  return members;
}

const Shape &Flow::shapeOf(const Operand &operand) const {
  return operand.isWhole() ? streams[operand.streams[0]].shape : operand.viewShape;
}

void Flow::propagate() {
  for (auto [id, stream] : llvm::enumerate(streams)) {
    if (stream.isRebound)
      stream.shape = {};
    stream.isPrivate = true;
    for (StreamId other : familyOf(id)) {
      const Stream &member = streams[other];
      stream.isPrivate &= member.home == Stream::Local && member.escape.empty();
      stream.isShared |= member.isShared;
      stream.mayBeEmpty |= member.mayBeEmpty;
      stream.hasUnseenUses |= member.hasUnseenUses;
    }
  }
  for (Block &block : blocks)
    for (Event &event : block.events)
      if (event.kind == Event::Overwrite && event.call &&
          !coversItsOutputs(*this, calls[*event.call]))
        event.kind = Event::Modify;
}

bool Flow::onlyBorrows(StreamId parameter) const {
  return llvm::all_of(familyOf(parameter), [&](StreamId id) {
    const Stream &member = streams[id];
    return member.escape.empty() &&
           (id == parameter ? !member.isRebound : member.home == Stream::Local);
  });
}

} // namespace brookc::analysis
