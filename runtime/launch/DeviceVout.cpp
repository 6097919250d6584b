// Plans the three launches of the driver in vout.inl.
#include "launch/Packets.h"
#include "launch/Planners.h"

#include <algorithm>
#include <bit>

namespace brook::rt {

/// Few enough for one group to scan their counts at once.
constexpr std::int64_t mostGroups = 8192;

/// A thread of a plain filter takes 64 bytes of neighbours. Any other kernel takes one element.
static unsigned runLength(const Footprint &footprint, std::size_t vouts) {
  const auto vout =
      std::ranges::find(footprint.parameters(), abi::Role::Vout, &abi::Parameter::role);
  if (vouts != 1 || vout->pushLimit != 1 || footprint.count < smallLaunch ||
      footprint.has(abi::HasHeavyElement))
    return 1;
  const unsigned size = std::max({vout->type->size, footprint.widest, footprint.bytes / 4, 4U});
  return std::bit_floor(std::max(1U, 64 / size));
}

void voutOnDevice(const Footprint &footprint, std::span<const unsigned> slots,
                  const PlaceVouts &place) {
  Device &device = *footprint.call.device;
  Variant scan(Driver::Vout, footprint);
  Variant variant = scan;
  variant.run = runLength(footprint, slots.size());
  if (variant.run > 1)
    usePacketsWhereAligned(variant, footprint);

  const std::int64_t tileSize = variant.groupX * variant.run;
  const std::int64_t tiles = ceilDiv(footprint.count, tileSize);
  const std::int64_t rounds = ceilDiv(tiles, mostGroups);
  const std::int64_t groups = ceilDiv(tiles, rounds);
  variant.allowIndex(groups * rounds * tileSize);
  brk_long *plan = footprint.launch().plan;
  plan[BRK_LINEAR_COUNT] = footprint.count;
  plan[BRK_VOUT_ROUNDS] = rounds;
  plan[BRK_VOUT_GROUPS] = groups;

  const std::size_t totalsSize = slots.size() * sizeof(brk_long);
  const Buffer table = device.allocate(totalsSize * (1 + groups));
  dispatch(footprint.call, variant, {groups, 1, 1}, nullptr, table.memory());
  scan.pass = 1;
  dispatch(footprint.call, scan, {std::ssize(slots), 1, 1}, nullptr, table.memory());

  std::vector<std::int64_t> totals(slots.size());
  device.download(totals.data(), {table.memory()}, {totalsSize, 1, 1, 1}, /*wait=*/true);
  variant.allowIndex(std::ranges::max(totals));
  variant.pass = 2;
  dispatch(place(totals), variant, {groups, 1, 1}, table.memory());
}

} // namespace brook::rt
