#include "call/Log.h"

#include "brook/abi/layout.h"
#include "call/Format.h"
#include "stream/Transfer.h"
#include "support/Environment.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace brook::rt {
namespace {

using Word = std::uint32_t;
constexpr Word allOnes = ~Word();

Word capacityInWords() {
  const std::size_t bytes =
      madeOnce([] { return environmentBytes("BRT_PRINTF_SIZE").value_or(16 << 20); });
  if (bytes < 256 || bytes > 1ULL << 32)
    throw Failure(concat("BRT_PRINTF_SIZE is ", bytes, ", and must be from 256 to 4G"));
  return Word(bytes / sizeof(Word));
}

View wordsAt(Memory memory, Word count) {
  return packedView(memory, {std::int32_t(count), 1, 1, 1});
}

std::uint64_t joined(const Word *pair) { return pair[0] | std::uint64_t(pair[1]) << 32; }

struct Record {
  const abi::LogSite *site;
  std::uint64_t element;
  const Word *words;

  const char *kinds() const { return site->values ? site->values : ""; }

  void format(std::string &text, const char *pattern) const {
    std::vector<std::uint64_t> values(std::strlen(kinds()));
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = joined(words + 2 * i);
    appendFormatted(text, pattern, kinds(), values);
  }
};

/// In element order, and then in the order that each element made them.
std::vector<Record> parse(const abi::KernelInfo &kernel, std::span<const Word> words) {
  constexpr std::size_t heading = 3;
  std::vector<Record> records;
  for (std::size_t at = BRK_LOG_HEADER; at + heading <= words.size();) {
    if (words[at] >= kernel.siteCount)
      break;
    const Record record{&kernel.sites[words[at]], joined(&words[at + 1]),
                        words.data() + at + heading};
    at += heading + 2 * std::strlen(record.kinds());
    if (at <= words.size())
      records.push_back(record);
  }
  std::ranges::sort(records, {}, [](const Record &r) { return std::pair(r.element, r.words); });
  return records;
}

void print(std::span<const Record> records) {
  std::string text;
  for (const Record &record : records)
    if (record.site->kind == abi::SiteKind::Printf)
      record.format(text, record.site->text);
  if (text.empty())
    return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::string describeFault(const Record &record) {
  const abi::LogSite &site = *record.site;
  switch (site.kind) {
  case abi::SiteKind::Assert:
    return concat("assertion '", site.text, "' failed");
  case abi::SiteKind::OutOfRange: {
    const char index = record.kinds()[0];
    std::string text = concat(site.text, " is out of range: index ");
    record.format(text, std::strchr("fd", index)   ? "%g, extent %d"
                        : std::strchr("um", index) ? "%u, extent %d"
                                                   : "%d, extent %d");
    return text;
  }
  case abi::SiteKind::ZeroDivisor:
    return "integer division by zero";
  case abi::SiteKind::NotANumber:
    return concat(site.text, " produced NaN",
                  record.words[0] ? "; -flegacy-multiply would make its product with 0 be 0" : "");
  default:
    return {};
  }
}

} // namespace

Log::Log(Device &device)
    : device(device), capacity(capacityInWords()),
      buffer(device.allocate(std::size_t(capacity) * sizeof(Word))) {
  std::array<Word, BRK_LOG_HEADER> header{};
  header[BRK_LOG_CAPACITY] = capacity;
  header[BRK_LOG_USED] = BRK_LOG_HEADER;
  header[BRK_LOG_FIRST_FAULT] = allOnes;
  upload(device, wordsAt(memory(), header.size()), header.data(), sizeof(Word));
}

std::optional<Log::Fault> Log::finish(const Call &call, const Shape &launch) {
  std::vector<Word> words(BRK_LOG_HEADER);
  download(device, words.data(), wordsAt(memory(), words.size()), sizeof(Word));
  const Word dropped = words[BRK_LOG_DROPPED];
  const Word firstFault = words[BRK_LOG_FIRST_FAULT];
  // After an overflow the count of used words may even have wrapped.
  if (const Word used = dropped ? capacity : std::min(words[BRK_LOG_USED], capacity);
      used > words.size()) {
    words.resize(used);
    download(device, words.data(), wordsAt(memory(), used), sizeof(Word));
  }

  const std::vector<Record> records = parse(call.kernel, words);
  print(records);
  if (dropped)
    std::fprintf(stderr,
                 "brook: %s:%u: warning: kernel '%s': the printf buffer overflowed: %u of %zu "
                 "messages were dropped; BRT_PRINTF_SIZE sets its size, now %zu bytes\n",
                 call.kernel.file, call.kernel.line, call.kernel.name, dropped,
                 dropped + records.size(), std::size_t(capacity) * sizeof(Word));

  const auto isFault = [](const Record &r) { return r.site->kind != abi::SiteKind::Printf; };
  const auto first = std::ranges::find_if(records, isFault);
  const auto atElement = [&](std::uint64_t element) {
    return concat("at element ", describePosition(launch, std::int64_t(element)), " of ",
                  describe(launch), ": ");
  };
  if (firstFault != allOnes && (first == records.end() || first->element > firstFault))
    return Fault{report(call.subject(),
                        Error(BR_ERROR_KERNEL, atElement(firstFault) +
                                                   "an assertion or a check failed, but the printf "
                                                   "buffer was too full to say which")),
                 true};
  if (first == records.end())
    return std::nullopt;

  Subject subject = call.subject();
  subject.where = {first->site->file, first->site->line};
  return Fault{
      report(subject, Error(BR_ERROR_KERNEL, atElement(first->element) + describeFault(*first))),
      first->site->kind == abi::SiteKind::Assert};
}

} // namespace brook::rt
