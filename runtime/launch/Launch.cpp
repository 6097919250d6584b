#include "launch/Launch.h"

#include "launch/Planners.h"
#include "launch/Reduction.h"

namespace brook::rt {

static bool isOnCpu(const BoundCall &call) { return call.device->info().api == Api::Cpu; }

void launchMap(const BoundCall &call) {
  const Footprint footprint(call);
  (isOnCpu(call) ? mapOnCpu : mapOnDevice)(footprint);
}

void launchReduction(const BoundCall &call, const View &target) {
  const Footprint footprint(call);
  Reduction reduction(footprint, target);
  do
    (isOnCpu(call) ? foldOnCpu : foldOnDevice)(footprint, reduction);
  while (reduction.advance());
}

void launchVout(const BoundCall &call,
                const std::function<Memory(unsigned slot, std::int64_t count)> &provide) {
  const Footprint footprint(call);
  std::vector<unsigned> slots;
  for (const abi::Parameter &parameter : footprint.parameters())
    if (parameter.role == abi::Role::Vout)
      slots.push_back(parameter.slot);

  std::vector<View> views(call.views.begin(), call.views.end());
  const auto place = [&](std::span<const std::int64_t> counts) {
    for (std::size_t i = 0; i < slots.size(); ++i)
      views[slots[i]].memory = provide(slots[i], counts[i]);
    BoundCall placed = call;
    placed.views = views;
    return placed;
  };
  (isOnCpu(call) ? voutOnCpu : voutOnDevice)(footprint, slots, place);
}

} // namespace brook::rt
