#include "launch/CpuRaces.h"

#include "launch/CpuTasks.h"
#include "launch/CpuWalker.h"
#include "launch/Fibers.h"

#include <cstring>
#include <unordered_map>

namespace brook::rt {
namespace {

using abi::SiteKind;

/// Groups run one after another, and an instance runs from one barrier to the next without a break.
/// So it is enough to keep one access of each kind to a scalar: the first that may still race.
class RaceFinder : abi::CpuObserver, abi::CpuGroup {
public:
  explicit RaceFinder(const Footprint &footprint)
      : CpuObserver{observeAccess}, CpuGroup{passBarrier, nullptr}, footprint(footprint),
        groupSize(std::max(footprint.kernel.groupSize, 1U)), walker(footprint) {
    walker.run.observer = this;
    walker.join(*this);
    if (footprint.kernel.groupSize)
      fibers.emplace(groupSize, frameBytes(footprint));
  }

  std::optional<Race> run() {
    for (std::int64_t first = 0; first < footprint.count && !race; first += groupSize) {
      const auto runInstance = [&](unsigned inGroup) {
        now = {first + inGroup, 0};
        fibers ? walker.walkInGroup(now.instance, 1) : walker.walk(now.instance, 1);
      };
      std::memset(shared, 0, footprint.kernel.sharedSize);
      if (fibers)
        fibers->run(std::min(groupSize, footprint.count - first), runInstance);
      else
        runInstance(0);
    }
    return race;
  }

private:
  struct Time {
    std::int64_t instance = 0;
    std::int64_t barriers = 0; ///< That it has passed.
  };
  struct Record {
    const abi::LogSite *site = nullptr;
    Time time;
  };
  static constexpr std::size_t pageSize = 256;

  static void passBarrier(abi::CpuGroup *group) {
    RaceFinder &finder = *static_cast<RaceFinder *>(group);
    const Time before = finder.now;
    finder.fibers->barrier(&finder.fibers.value());
    finder.now = {before.instance, before.barriers + 1};
  }

  static void observeAccess(abi::CpuObserver *observer, const abi::LogSite *site,
                            const void *address, unsigned size, unsigned grain) {
    RaceFinder &finder = *static_cast<RaceFinder *>(observer);
    for (unsigned offset = 0; offset < size && !finder.race; offset += grain)
      finder.check(site, static_cast<const char *>(address) + offset, grain);
  }

  void check(const abi::LogSite *site, const char *address, unsigned grain) {
    const bool isShared = address >= shared && address < shared + footprint.kernel.sharedSize;
    const std::uintptr_t scalar = reinterpret_cast<std::uintptr_t>(address) / grain;
    Page &page = shadow[scalar / pageSize * 16 + grain];
    for (const SiteKind kind : {SiteKind::Write, SiteKind::Atomic, SiteKind::Read}) {
      std::vector<Record> &records =
          page[static_cast<int>(kind) - static_cast<int>(SiteKind::Read)];
      if (kind == site->kind)
        records.resize(pageSize);
      if (records.empty())
        continue;
      Record &record = records[scalar % pageSize];
      const bool isLive = record.site && !precedesAll(record.time, isShared);
      const bool conflicts = kind != site->kind || kind == SiteKind::Write;
      if (isLive && conflicts && record.time.instance != now.instance && !race)
        race = {{record.site, ordinalOf(record.time)}, {site, ordinalOf(now)}, address};
      if (!isLive && kind == site->kind)
        record = {site, now};
    }
  }

  /// Whether it is over, for every instance of the group that is running.
  bool precedesAll(Time time, bool isShared) const {
    const bool isOfThisGroup = time.instance / groupSize == now.instance / groupSize;
    return isOfThisGroup ? time.barriers < now.barriers : isShared;
  }

  /// In the launch's shape, of which the box that runs may be a part.
  std::int64_t ordinalOf(Time time) const {
    const View launch = packedView(nullptr, footprint.call.shape);
    return offsetOf(launch, footprint.call.begin) +
           offsetOf(launch, positionOf(time.instance, footprint.extent));
  }

  using Page = std::array<std::vector<Record>, 3>; ///< For each kind of access.

  const Footprint &footprint;
  const std::int64_t groupSize;
  CpuWalker walker;
  std::optional<FiberGroup> fibers;
  std::unordered_map<std::uintptr_t, Page> shadow;
  Time now;
  std::optional<Race> race;
};

} // namespace

std::optional<Race> findRace(const BoundCall &call) {
  const Footprint footprint(call);
  std::optional<Race> race;
  forEachRange(footprint, 1, footprint.count,
               [&](std::int64_t, std::int64_t) { race = RaceFinder(footprint).run(); });
  return race;
}

} // namespace brook::rt
