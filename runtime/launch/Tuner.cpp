#include "launch/Tuner.h"

#include "core/Tier.h"

#include <algorithm>

namespace brook::rt {
namespace {

/// Estimated seconds of launches that earn the timing of the leader, and measured seconds that earn
/// the building of its rivals.
constexpr double worthTiming = 1e-3, worthTuning = 30e-3;
/// The quickest of so many counts. A program's first launch may include its loading.
constexpr unsigned trialsEach = 4, trialsOfHopeless = 2;
/// A launch that is shorter than this is timed up to so many times as often, as the host's delays
/// are a large part of its time.
constexpr double shortLaunch = 250e-6, largestTrialFactor = 6;
/// Trials come in runs, since the first after a change of program finds the caches cold.
constexpr unsigned trialsInARow = 2;
/// Times the leader's time.
constexpr double hopeless = 1.3;

} // namespace

Tuner::Tuner(Device &device, std::string name, std::vector<Layout> proposed)
    : layouts(std::move(proposed)), device(device), key(std::move(name)), records(layouts.size()),
      isDecided(layouts.size() == 1 || tier() == Tier::Eager) {
  if (const std::optional<std::size_t> forced = forcedSchedule()) {
    leader = *forced % layouts.size();
    isDecided = true;
  }
  if (isDecided)
    return;
  const std::optional<std::string> winner = device.recall(key);
  for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
    if (winner == nameOf(layout)) {
      leader = layout;
      isDecided = true;
    }
  }
}

/// It is described too, so that a winner among other proposals is not mistaken for it.
std::string Tuner::nameOf(std::size_t layout) const {
  return std::to_string(layout) + ": " + describe(layouts[layout]);
}

unsigned Tuner::trialsDue(const Record &record) const {
  if (record.isDisqualified)
    return 0;
  const double best = records[leader].best;
  const auto times =
      static_cast<unsigned>(std::clamp(shortLaunch / (best * latestWork), 1.0, largestTrialFactor));
  return times * (record.best > hopeless * best ? trialsOfHopeless : trialsEach);
}

void Tuner::collect() {
  for (; !pending.empty() && pending.front().end->isDone(); pending.pop_front()) {
    const Trial &trial = pending.front();
    Record &record = records[trial.layout];
    record.best = std::min(record.best, trial.end->secondsSince(*trial.start) / trial.work);
    ++record.ended;
    if (record.best < records[leader].best && !record.isDisqualified)
      leader = trial.layout;
  }
  isDecided = std::ranges::all_of(
      records, [&](const Record &record) { return record.ended >= trialsDue(record); });
  if (isDecided) {
    pending.clear();
    device.remember(key, nameOf(leader));
  }
}

Tuner::Advice Tuner::advise(double work, double estimate) {
  const std::lock_guard lock(mutex);
  latestWork = work;
  if (!isDecided)
    collect();
  totalWork += work;
  totalEstimate += estimate;
  Advice advice{leader};
  if (isDecided || totalEstimate < worthTiming)
    return advice;
  const bool triesRivals =
      records[leader].ended > 0 && totalWork * records[leader].best >= worthTuning;
  for (std::size_t layout = 0; layout < records.size(); ++layout)
    if (records[layout].begun < trialsDue(records[layout]) && (triesRivals || layout == leader))
      advice.trials.push_back(layout);
  std::ranges::sort(advice.trials, {}, [&](std::size_t layout) {
    return std::pair(records[layout].begun / trialsInARow, layout);
  });
  return advice;
}

bool Tuner::time(std::size_t layout, double work, const std::function<bool()> &launch) {
  Trial trial{layout, work, device.backend().mark(Timing::Timed)};
  if (!launch())
    return false;
  trial.end = device.backend().mark(Timing::Timed);
  const std::lock_guard lock(mutex);
  ++records[layout].begun;
  if (!isDecided)
    pending.push_back(std::move(trial));
  return true;
}

void Tuner::disqualify(std::size_t layout) {
  const std::lock_guard lock(mutex);
  records[layout] = {.isDisqualified = true};
  const auto rank = [](const Record &record) {
    return std::pair(record.isDisqualified, record.best);
  };
  if (layout == leader)
    leader = std::ranges::min_element(records, {}, rank) - records.begin();
}

} // namespace brook::rt
