#include "Analysis/Release.h"

#include "Analysis/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::analysis {
namespace {

using llvm::BitVector;

/// For each Point, the streams that may wait out another launch or upload before they are next
/// overwritten. Discarding any other would only take the same storage straight back.
std::vector<BitVector> findIdleStreams(const Flow &flow, llvm::ArrayRef<Cluster> clusters) {
  BitVector launches(flow.calls.size(), true);
  for (const Cluster &cluster : clusters)
    launches.reset(cluster.first, cluster.last);
  const auto step = [&](const Event &event, BitVector &idle) {
    if (event.kind == Event::EndCall ? launches[event.subject] : event.writes() && !event.call)
      idle.set();
    if (event.kind == Event::Overwrite)
      idle.reset(event.subject);
  };
  std::vector<BitVector> idleAt(flow.points.size(), BitVector(flow.streams.size()));
  solve(flow, {Direction::Backward, static_cast<unsigned>(flow.streams.size()), step},
        [&](const Event &event, const BitVector &idle) {
          if (event.kind == Event::AtPoint)
            idleAt[event.subject] |= idle;
        });
  return idleAt;
}

/// The releases that would be right at each Point, whether or not an earlier one has seen to it.
std::vector<std::vector<Release>> findCandidates(const Flow &flow, const Liveness &liveness,
                                                 llvm::ArrayRef<Cluster> clusters) {
  // A statement that branches within itself has an AtPoint on each branch.
  std::vector<Facts> factsAt(flow.points.size());
  for (const Block &block : flow.blocks) {
    for (const Event &event : block.events) {
      if (const Facts *facts = liveness.at(event); facts && event.kind == Event::AtPoint) {
        factsAt[event.subject].needed |= facts->needed;
        factsAt[event.subject].live |= facts->live;
      }
    }
  }
  BitVector inCluster(flow.points.size());
  for (const Cluster &cluster : clusters)
    inCluster.set(*flow.calls[cluster.first].point + 1, flow.calls[cluster.last].nextPoint);

  const std::vector<BitVector> idleAt = findIdleStreams(flow, clusters);
  std::vector<std::vector<Release>> candidates(flow.points.size());
  for (unsigned point = 0; point < flow.points.size(); ++point) {
    const Facts &facts = factsAt[point];
    if (inCluster[point] || facts.needed.empty())
      continue;
    for (StreamId id : flow.points[point].nameable) {
      const Stream &stream = flow.streams[id];
      if (stream.isConst)
        continue;
      if (stream.isPrivate && !facts.needed[id]) {
        candidates[point].push_back({Release::Variable, id, point});
      } else if (stream.isSoleOwner() && !facts.live[id] && idleAt[point][id]) {
        const std::set<StreamId> assumed = liveness.assumedNonEmpty(id, facts);
        if (llvm::all_of(assumed, std::bind_front(&Point::canName, &flow.points[point])))
          candidates[point].push_back({Release::Contents, id, point, assumed});
      }
    }
  }
  return candidates;
}

} // namespace

std::vector<Release> planReleases(const Flow &flow, const Liveness &liveness,
                                  llvm::ArrayRef<Cluster> clusters) {
  const auto candidates = findCandidates(flow, liveness, clusters);
  // A stream's bit is set while it may hold storage.
  const auto step = [&](const Event &event, BitVector &holding) {
    if (event.kind == Event::AtPoint)
      for (const Release &release : candidates[event.subject])
        holding.reset(release.stream);
    else if (event.isOnStream() && event.kind != Event::Inspect)
      holding[event.subject] = event.kind != Event::Declare && event.kind != Event::EndOfScope;
  };
  std::vector<BitVector> holdingAt(flow.points.size(), BitVector(flow.streams.size()));
  solve(flow, {Direction::Forward, static_cast<unsigned>(flow.streams.size()), step},
        [&](const Event &event, const BitVector &holding) {
          if (event.kind == Event::AtPoint)
            holdingAt[event.subject] |= holding;
        });

  std::vector<Release> releases;
  for (const auto &atPoint : candidates)
    llvm::copy_if(atPoint, std::back_inserter(releases),
                  [&](const Release &release) { return holdingAt[release.point][release.stream]; });
  return releases;
}

} // namespace brookc::analysis
