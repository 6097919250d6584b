#include "Analysis/Warnings.h"

#include "IR/Effects.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace brookc::analysis {
namespace {

/// Gives the events that can be reached, with their facts.
auto reachableEvents(const Flow &flow, const Liveness &liveness) {
  std::vector<std::pair<const Event &, const Facts &>> events;
  for (const Block &block : flow.blocks)
    for (const Event &event : block.events)
      if (const Facts *facts = liveness.at(event))
        events.emplace_back(event, *facts);
  return events;
}

/// Reports each stream once, where it first goes wrong in the text.
class FirstOfEach {
public:
  void add(const Event &event) {
    Location &first = locations.try_emplace(event.subject, event.location).first->second;
    first = std::min(first, event.location);
  }
  void report(const Flow &flow, diag::ID id, Findings &findings) const {
    for (auto [stream, location] : locations)
      findings.push_back({location, id, {flow.streams[stream].name}, {stream}});
  }

private:
  std::map<StreamId, Location> locations;
};

bool hasOtherEffects(const Call &call) {
  for (auto [parameter, argument] : llvm::zip(call.kernel->parameters, call.arguments))
    if (parameter->role == ir::Role::Vout ||
        (parameter->isByReference() && parameter->role != ir::Role::Gather && !argument.isCertain))
      return true;
  return ir::containsOp(*call.kernel, ir::Op::Printf) ||
         ir::containsOp(*call.kernel, ir::Op::Assert);
}

} // namespace

void findUninitialized(const Flow &flow, const Liveness &liveness, Findings &findings) {
  const auto startsEmpty = [&](StreamId id) {
    return flow.streams[id].home == Stream::Local && !flow.streams[id].hasUnseenUses;
  };
  FirstOfEach reads;
  for (auto [event, facts] : reachableEvents(flow, liveness))
    if (event.kind == Event::Read && !facts.written[event.subject] &&
        llvm::all_of(flow.familyOf(event.subject), startsEmpty))
      reads.add(event);
  reads.report(flow, diag::warn_stream_uninitialized, findings);
}

void findUnused(const Flow &flow, const Liveness &liveness, Findings &findings) {
  const auto events = reachableEvents(flow, liveness);
  // A program may run a kernel only to see whether it fails, or how long it takes.
  llvm::BitVector inspected(flow.streams.size());
  for (auto [event, facts] : events)
    if (event.kind == Event::Inspect)
      inspected.set(event.subject);
  const auto isUnread = [&](const Event &write, const Facts &after) {
    return flow.streams[write.subject].isPrivate &&
           llvm::none_of(flow.familyOf(write.subject),
                         [&](StreamId member) { return after.live[member] || inspected[member]; });
  };

  // A kernel with several outputs must be given them all, wanted or not.
  llvm::BitVector useful(flow.calls.size());
  for (auto [event, facts] : events)
    if (event.writes() && event.call && !isUnread(event, *liveness.after(*event.call)))
      useful.set(*event.call);

  FirstOfEach writes;
  for (auto [event, facts] : events)
    if (event.writes() &&
        (event.call ? !useful[*event.call] && !hasOtherEffects(flow.calls[*event.call])
                    : event.kind == Event::Overwrite && isUnread(event, facts)))
      writes.add(event);
  writes.report(flow, diag::warn_stream_unused, findings);
}

} // namespace brookc::analysis
