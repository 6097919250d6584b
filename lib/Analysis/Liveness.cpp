#include "Analysis/Liveness.h"

#include "Analysis/Dataflow.h"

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

void stepLive(const Flow &flow, const Event &event, BitVector &live) {
  // A call with an empty argument overwrites nothing. The runtime keeps dead contents while it
  // knows of an empty stream, so they must also be kept up to any place that may create one.
  if (event.kind == Event::Declare && !flow.streams[event.subject].shape.isConstant())
    live.set();
  if (event.isOnStream() && event.kind != Event::Inspect)
    live[event.subject] =
        event.kind == Event::Read || event.kind == Event::Keep || event.kind == Event::Modify;
}

} // namespace

Liveness::Liveness(const Flow &flow) {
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

const Facts *Liveness::at(const Event &event) const {
  const auto found = facts.find(&event);
  return found == facts.end() ? nullptr : &found->second;
}

} // namespace brookc::analysis
