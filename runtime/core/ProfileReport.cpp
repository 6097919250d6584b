#include "core/ProfileReport.h"

#include <algorithm>
#include <bit>
#include <iomanip>
#include <sstream>
#include <utility>

namespace brook::rt {
namespace {

/// Writes numbers the same way whatever the program's locale.
std::ostringstream plainStream() {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::fixed << std::setprecision(3);
  return out;
}

/// The length of the UTF-8 character that `text` starts with, or zero.
std::size_t characterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80)
    return 1;
  const std::size_t length = std::countl_one(lead);
  const auto isTrail = [](unsigned char c) { return std::countl_one(c) == 1; };
  const bool isValid = length >= 2 && length <= std::min<std::size_t>(4, text.size()) &&
                       std::ranges::all_of(text.substr(1, length - 1), isTrail);
  return isValid ? length : 0;
}

/// A file name may hold anything. What is not UTF-8 is taken for Latin-1.
std::string jsonString(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto c = static_cast<unsigned char>(text[0]);
    const std::size_t length = characterLength(text);
    if (length == 0 || c < ' ' || c == '"' || c == '\\')
      quoted += {'\\', 'u', '0', '0', "0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]};
    else
      quoted += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return quoted + '"';
}

} // namespace

std::string formatProfileTable(const ProfileData &data) {
  std::vector<std::pair<ProfileData::Site, ProfileData::Total>> rows(data.totals.begin(),
                                                                     data.totals.end());
  std::ranges::sort(rows, std::greater(), [](auto &row) { return row.second.seconds; });

  std::ostringstream out = plainStream();
  out << "brook profile";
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
    if (site.kind == Activity::Kind::Launch)
      launches += total.calls;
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
  std::ostringstream out = plainStream();
  const char *separator = "\n";
  const auto event = [&](char phase, std::string_view name, std::size_t track) -> std::ostream & {
    return out << std::exchange(separator, ",\n") << R"({"ph":")" << phase << R"(","name":)"
               << jsonString(name) << R"(,"pid":1,"tid":)" << track + 1;
  };
  const auto nameTrack = [&](std::size_t track, std::string_view name) {
    event('M', "thread_name", track) << R"(,"args":{"name":)" << jsonString(name) << "}}";
  };

  out << R"({"traceEvents":[)";
  for (std::size_t track = 0; track < data.tracks.size(); ++track)
    nameTrack(track, data.tracks[track]);
  const std::size_t buildTrack = data.tracks.size();
  nameTrack(buildTrack, "program builds");

  for (const ProfileData::Span &span : data.spans)
    event('X', span.site->name, span.track)
        << R"(,"cat":")" << (span.site->kind == Activity::Kind::Launch ? "kernel" : "transfer")
        << R"(","ts":)" << span.start * 1e6 << R"(,"dur":)" << span.seconds * 1e6
        << R"(,"args":{"source":)" << jsonString(span.site->place) << R"(,"bytes":)" << span.bytes
        << "}}";
  for (const ProfileData::Build &build : data.builds)
    event('X', (build.isCompiled ? "compile " : "load ") + build.kernel, buildTrack)
        << R"(,"cat":"build","ts":)" << build.start * 1e6 << R"(,"dur":)" << build.seconds * 1e6
        << '}';
  for (const ProfileData::MemoryLevel &level : data.memoryLevels)
    event('C', "stream memory", 0)
        << R"(,"ts":)" << level.time * 1e6 << R"(,"args":{"bytes":)" << level.bytes << "}}";
  out << "\n]}\n";
  return std::move(out).str();
}

} // namespace brook::rt
