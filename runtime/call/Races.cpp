#include "call/Races.h"

#include "call/CpuCopy.h"
#include "launch/CpuRaces.h"

#include <utility>

namespace brook::rt {
namespace {

const char *verbOf(const Race::Access &access) {
  return access.site->kind == abi::SiteKind::Read    ? "reads"
         : access.site->kind == abi::SiteKind::Write ? "writes"
                                                     : "runs an atomic on";
}

/// Empty if the address is in shared memory.
std::string describeElement(const Call &call, const CpuCopy &copy, const void *address) {
  for (const abi::Parameter &parameter : call.parameters()) {
    if (parameter.role != abi::Role::Scatter)
      continue;
    const View &view = copy.views[parameter.slot];
    const std::uintptr_t index = (reinterpret_cast<std::uintptr_t>(address) -
                                  reinterpret_cast<std::uintptr_t>(view.memory)) /
                                 parameter.type->size;
    if (std::cmp_less(index, elementCount(view.extent)))
      return concat("element ",
                    describePosition(call.handle(parameter)->shape(), std::int64_t(index)), " of ",
                    describe(parameter));
  }
  return "";
}

} // namespace

std::optional<Incident> reportRace(const Call &call, const Shape &launch, const BoundCall &bound) {
  const CpuCopy copy(call, bound);
  const std::optional<Race> race = findRace(copy.bound);
  if (!race)
    return std::nullopt;

  const auto &[earlier, later, address] = *race;
  const auto instanceOf = [&](const Race::Access &access) {
    return "instance " + describePosition(launch, access.instance);
  };
  const std::string element = describeElement(call, copy, address);
  Subject subject = call.subject();
  subject.where = {later.site->file, later.site->line};
  return report(
      subject,
      Error(BR_ERROR_KERNEL,
            concat("data race: ", instanceOf(later), " ", verbOf(later), " ",
                   element.empty() ? concat("shared '", later.site->text, "'") : element, ", and ",
                   instanceOf(earlier), " ", verbOf(earlier), " it at ", earlier.site->file, ":",
                   earlier.site->line,
                   element.empty() ? "; put a syncGroup() between them, or use atomics"
                                   : "; use atomics, such as atomicAdd, for every such access")));
}

} // namespace brook::rt
