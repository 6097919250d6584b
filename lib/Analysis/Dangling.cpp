// Follows each place that takes a stream's address into the pointers that may hold it.
#include "Analysis/Dataflow.h"
#include "Analysis/Warnings.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::analysis {
namespace {

/// For each pointer and each PointTo event there are two bits: the pointer may hold that address
/// while the stream exists, and it may hold it afterwards.
class Addresses {
public:
  explicit Addresses(const Flow &flow) : flow(flow) {
    for (const Block &block : flow.blocks)
      for (const Event &event : block.events)
        if (event.kind == Event::PointTo)
          sources.push_back(&event);
    reported.resize(sources.size());
  }

  void check(Findings &findings) {
    if (sources.empty())
      return;
    const llvm::BitVector atExit = solve(
        flow,
        {Direction::Forward, first(flow.pointers.size()), std::bind_front(&Addresses::step, this)},
        [&](const Event &event, const llvm::BitVector &bits) {
          if (event.kind == Event::UsePointer)
            reportStale(event.subject, bits, event.location, findings);
        });
    for (auto [index, pointer] : llvm::enumerate(flow.pointers))
      if (pointer.outlivesFunction)
        reportStale(index, atExit, 0, findings);
  }

private:
  unsigned first(unsigned pointer) const { return 2 * pointer * sources.size(); }
  unsigned valid(unsigned pointer, unsigned source) const { return first(pointer) + 2 * source; }
  unsigned stale(unsigned pointer, unsigned source) const { return valid(pointer, source) + 1; }

  void step(const Event &event, llvm::BitVector &bits) const {
    if (event.kind == Event::PointAway) {
      bits.reset(first(event.subject), first(event.subject + 1));
    } else if (event.kind == Event::PointTo) {
      bits.set(valid(event.subject, llvm::find(sources, &event) - sources.begin()));
    } else if (event.kind == Event::PointLike) {
      for (unsigned bit = 0; bit < first(1); ++bit)
        if (bits[first(event.other) + bit])
          bits.set(first(event.subject) + bit);
    } else if (event.kind == Event::EndOfScope) {
      for (auto [index, source] : llvm::enumerate(sources))
        for (unsigned pointer = 0; pointer < flow.pointers.size(); ++pointer)
          if (source->other == event.subject && bits[valid(pointer, index)])
            bits.reset(valid(pointer, index)).set(stale(pointer, index));
    }
  }

  /// Without a `use`, the warning stands where the address was taken.
  void reportStale(unsigned pointer, const llvm::BitVector &bits, Location use,
                   Findings &findings) {
    for (auto [index, source] : llvm::enumerate(sources)) {
      if (!bits[stale(pointer, index)] || reported[index])
        continue;
      reported.set(index);
      findings.push_back({use ? use : source->location,
                          diag::warn_stream_dangling,
                          {flow.pointers[pointer].description, flow.streams[source->other].name},
                          {source->other}});
    }
  }

  const Flow &flow;
  std::vector<const Event *> sources;
  llvm::BitVector reported;
};

} // namespace

void findDangling(const Flow &flow, Findings &findings) { Addresses(flow).check(findings); }

} // namespace brookc::analysis
