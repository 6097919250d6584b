#include "Analysis/Liveness.h"

#include "Analysis/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::analysis {
namespace {

using llvm::BitVector;

void stepWritten(const Flow &flow, const Event &event, BitVector &written) {
  if (event.writes())
    for (StreamId member : flow.familyOf(event.subject))
      written.set(member);
  else if (event.kind == Event::Declare && flow.familyOf(event.subject).size() == 1)
    written.reset(event.subject);
}

void stepNeeded(const Event &event, BitVector &needed) {
  if (event.isOnStream())
    needed[event.subject] = event.kind != Event::Declare && event.kind != Event::Bind &&
                            event.kind != Event::EndOfScope;
}

bool hasElements(const Shape &shape) {
  return shape.isConstant() && !llvm::is_contained(shape.extents, 0);
}

void stepLive(const Flow &flow, const Event &event, BitVector &live) {
  // A test for empty streams that comes before this says nothing of the new one.
  if (event.kind == Event::Declare && !hasElements(flow.streams[event.subject].shape))
    live.set();
  if (event.isOnStream() && event.kind != Event::Inspect)
    live[event.subject] =
        event.kind == Event::Read || event.kind == Event::Keep || event.kind == Event::Modify;
}

/// For each stream, those that could be empty when a call is to overwrite it.
std::vector<std::set<StreamId>> findPossiblyEmptyArguments(const Flow &flow) {
  std::vector<std::set<StreamId>> found(flow.streams.size());
  for (const Block &block : flow.blocks) {
    for (const Event &event : block.events) {
      if (event.kind != Event::Overwrite || !event.call)
        continue;
      const StreamId output = event.subject;
      for (const Operand &argument : flow.calls[*event.call].arguments) {
        const Shape &shape = flow.shapeOf(argument);
        if (hasElements(shape) || shape.surelyEquals(flow.streams[output].shape))
          continue;
        for (StreamId stream : argument.streams)
          for (StreamId member : flow.familyOf(stream))
            if (member != output)
              found[output].insert(member);
      }
    }
  }
  return found;
}

} // namespace

Liveness::Liveness(const Flow &flow) : possiblyEmpty(findPossiblyEmptyArguments(flow)) {
  const auto record = [&](Direction direction, BitVector Facts::*set, auto step) {
    solve(flow, {direction, static_cast<unsigned>(flow.streams.size()), step},
          [&](const Event &event, const BitVector &bits) { facts[&event].*set = bits; });
  };
  record(Direction::Forward, &Facts::written, std::bind_front(stepWritten, std::cref(flow)));
  record(Direction::Backward, &Facts::needed, stepNeeded);
  record(Direction::Backward, &Facts::live, std::bind_front(stepLive, std::cref(flow)));
  for (auto &[event, known] : facts) {
    known.live &= known.needed;
    if (event->kind == Event::BeginCall)
      callStarts[event->subject] = &known;
    else if (event->kind == Event::EndCall)
      callEnds[event->subject] = &known;
  }
}

std::set<StreamId> Liveness::assumedNonEmpty(StreamId stream, const Facts &known) const {
  std::set<StreamId> streams;
  for (StreamId other : possiblyEmpty[stream])
    if (known.needed[stream] && known.needed[other])
      streams.insert(other);
  return streams;
}

const Facts *Liveness::at(const Event &event) const {
  const auto found = facts.find(&event);
  return found == facts.end() ? nullptr : &found->second;
}

} // namespace brookc::analysis
