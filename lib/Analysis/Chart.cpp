#include "Analysis/Chart.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

namespace brookc::analysis {
namespace {

struct Row {
  std::vector<std::string> marks; ///< For each stream.
  llvm::BitVector bars;           ///< Empty if the line has no statement.
  char fusion = ' ';
};

char markOf(const Event &event) {
  constexpr llvm::StringLiteral marks = "D=RRMW?"; // In the order of Event::Kind.
  return marks[event.kind];
}

std::vector<Row> markRows(const Flow &flow, const Liveness &liveness, const Listing &listing) {
  std::vector<Row> rows(listing.lines.size(), Row{std::vector<std::string>(flow.streams.size())});
  llvm::BitVector fromOutside(flow.streams.size());
  for (auto [id, stream] : llvm::enumerate(flow.streams))
    fromOutside[id] = !stream.isPrivate;
  for (const Block &block : flow.blocks) {
    for (const Event &event : block.events) {
      const auto row = listing.rowOf(event.location);
      const Facts *facts = liveness.at(event);
      if (!row || !facts)
        continue;
      if (event.kind == Event::AtPoint) {
        llvm::BitVector bars = facts->written;
        bars |= fromOutside;
        bars &= facts->live;
        rows[*row].bars |= bars;
      } else if (event.isOnStream() && event.kind != Event::EndOfScope) {
        std::string &marks = rows[*row].marks[event.subject];
        if (marks.find(markOf(event)) == std::string::npos)
          marks += markOf(event);
      }
    }
  }
  // A line without a statement shows what the next statement will find.
  for (std::size_t row = rows.size() - 1; row-- > 0;)
    if (rows[row].bars.empty())
      rows[row].bars = rows[row + 1].bars;
  return rows;
}

} // namespace

llvm::StringRef chartLegend() {
  return "D declared  = bound  R read  W overwritten  M modified  ? inspected  | live\n"
         "x storage returned before this line  + fused with the call above\n";
}

std::string drawChart(const Flow &flow, const Liveness &liveness, llvm::ArrayRef<Cluster> clusters,
                      llvm::ArrayRef<Release> releases, const Listing &listing) {
  std::vector<Row> rows = markRows(flow, liveness, listing);
  for (const Release &release : releases)
    if (const auto row = listing.rowOf(flow.points[release.point].location))
      rows[*row].marks[release.stream].insert(0, "x");
  for (const Cluster &cluster : clusters)
    for (unsigned call = cluster.first + 1; call <= cluster.last; ++call)
      if (const auto row = listing.rowOf(flow.calls[call].location))
        rows[*row].fusion = '+';

  std::vector<unsigned> widths;
  for (auto [id, stream] : llvm::enumerate(flow.streams)) {
    widths.push_back(stream.name.size());
    for (const Row &row : rows)
      widths[id] = std::max<unsigned>(widths[id], row.marks[id].size());
  }

  std::string chart;
  llvm::raw_string_ostream out(chart);
  const auto printRow = [&](auto cellOf, const llvm::Twine &rest) {
    std::string line;
    for (auto [id, width] : llvm::enumerate(widths)) {
      const std::string cell = cellOf(id);
      line += cell + std::string(width + 1 - cell.size(), ' ');
    }
    out << llvm::StringRef(line + rest.str()).rtrim() << '\n';
  };
  out << '\n' << flow.name << " (" << listing.start.file << ':' << listing.start.line << ")\n";
  printRow([&](StreamId id) { return flow.streams[id].name; }, "");
  for (auto [index, row] : llvm::enumerate(rows)) {
    std::string number = std::to_string(listing.start.line + index);
    number.insert(0, 5 - std::min<std::size_t>(number.size(), 5), ' ');
    printRow(
        [&shown = row](StreamId id) -> std::string {
          if (!shown.marks[id].empty())
            return shown.marks[id];
          return !shown.bars.empty() && shown.bars[id] ? "|" : "";
        },
        llvm::Twine(row.fusion) + number + "  " + listing.lines[index]);
  }
  for (const Stream &stream : flow.streams)
    if (stream.home == Stream::Local && !stream.isPrivate)
      out << "'" << stream.name << "' keeps its storage to the end of its scope: it "
          << (stream.escape.empty() ? "shares it with a stream that is visible elsewhere"
                                    : stream.escape)
          << '\n';
  return chart;
}

} // namespace brookc::analysis
