#include "core/ProfileReport.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <utility>

namespace brook::rt {

std::string formatProfileTable(const ProfileData &data) {
  std::vector<std::pair<ProfileData::Site, ProfileData::Total>> rows(data.totals.begin(),
                                                                     data.totals.end());
  std::ranges::sort(rows, std::greater(), [](auto &row) { return row.second.seconds; });

  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::fixed << "brook profile";
  for (const std::string &device : data.tracks)
    out << (&device == data.tracks.data() ? " on " : ", ") << device;
  out << "\n     time ms    calls           bytes      GB/s  kernel or transfer\n";
  std::size_t launches = 0;
  for (const auto &[site, total] : rows) {
    const double bandwidth = total.seconds > 0 ? total.bytes / total.seconds / 1e9 : 0;
    out << std::setprecision(3) << std::setw(12) << total.seconds * 1e3 << ' ' << std::setw(8)
        << total.calls << ' ' << std::setw(15) << total.bytes << ' ' << std::setprecision(1)
        << std::setw(9) << bandwidth << "  " << site.name;
    if (!site.place.empty())
      out << " (" << site.place << ')';
    out << '\n';
    for (const auto &[schedule, calls] : total.schedules)
      out << std::setw(21) << calls << std::string(30, ' ') << schedule << '\n';
    if (site.kind == Activity::Kind::Launch)
      launches += total.calls;
  }
  for (const auto &[title, counts] : {std::pair("calls that ran together", &data.fusedCalls),
                                      {"neighbours that did not", &data.boundaries}}) {
    if (!counts->empty())
      out << title << ":\n";
    for (const auto &[text, count] : *counts)
      out << std::setw(21) << count << "  " << text << '\n';
  }

  const std::size_t compiled = std::ranges::count_if(data.builds, &ProfileData::Build::isCompiled);
  double buildSeconds = 0;
  for (const ProfileData::Build &build : data.builds)
    buildSeconds += build.seconds;
  out << std::setprecision(1) << "programs: " << compiled << " compiled, "
      << data.builds.size() - compiled << " from the cache, in " << buildSeconds * 1e3 << " ms\n"
      << "device allocations: " << data.allocations << '\n'
      << "launches: " << launches << '\n'
      << "peak stream memory: " << data.peakStreamMemory << " bytes\n";
  return std::move(out).str();
}

std::string formatTrace(const ProfileData &data) {
  using nlohmann::json;
  // A whole trace as one json value would take many times the memory of its text.
  std::string events;
  const auto add = [&](const char *phase, const std::string &name, std::size_t track, json event) {
    event.update({{"ph", phase}, {"name", name}, {"pid", 1}, {"tid", track + 1}});
    events += events.empty() ? "\n" : ",\n";
    events += event.dump(-1, ' ', false, json::error_handler_t::replace);
  };
  const auto nameTrack = [&](std::size_t track, const std::string &name) {
    add("M", "thread_name", track, {{"args", {{"name", name}}}});
  };
  const auto microseconds = [](double seconds) { return std::round(seconds * 1e9) / 1e3; };

  for (std::size_t track = 0; track < data.tracks.size(); ++track)
    nameTrack(track, data.tracks[track]);
  const std::size_t buildTrack = data.tracks.size();
  nameTrack(buildTrack, "program builds");

  for (const ProfileData::Span &span : data.spans)
    add("X", span.site->name, span.track,
        {{"cat", span.site->kind == Activity::Kind::Launch ? "kernel" : "transfer"},
         {"ts", microseconds(span.start)},
         {"dur", microseconds(span.seconds)},
         {"args", {{"source", span.site->place}, {"bytes", span.bytes}}}});
  for (const ProfileData::Build &build : data.builds)
    add("X", (build.isCompiled ? "compile " : "load ") + build.kernel, buildTrack,
        {{"cat", "build"},
         {"ts", microseconds(build.start)},
         {"dur", microseconds(build.seconds)}});
  for (const ProfileData::MemoryLevel &level : data.memoryLevels)
    add("C", "stream memory", 0,
        {{"ts", microseconds(level.time)}, {"args", {{"bytes", level.bytes}}}});
  return R"({"traceEvents":[)" + events + "\n]}\n";
}

} // namespace brook::rt
