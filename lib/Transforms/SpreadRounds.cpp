// A team of threads runs one element, and all of them hold the same values. In a counted loop each
// computes the terms of different rounds into shared memory, and then all take every term in order.

#include "Transforms/Distribution.h"
#include "Transforms/Passes.h"

#include <bit>

namespace brookc::transforms {
namespace {

using namespace ir;

class Spreader {
public:
  Spreader(Function &function, const PassContext &context)
      : function(function), schedule(*context.schedule), b(context.module, function, schedule),
        teams(schedule.threads() / schedule.team),
        lane(cast(Scalar::Int, b.thread % schedule.team)),
        team(cast(Scalar::Int, b.thread / schedule.team)) {}

  void run() {
    const std::vector<CanonicalLoop> loops = schedule.spreading == schedule::Spreading::PerTeam
                                                 ? privateLoops(function.body)
                                                 : commonLoops(function, Uniformity(function));
    for (const CanonicalLoop &loop : loops)
      spread(loop, schedule.sharedBytes / loops.size());
    b.finish();
  }

private:
  /// One component of a term, for each half, team and round.
  struct Channel {
    Expr component, array;
  };

  /// The padding keeps the teams of a warp in different banks.
  unsigned pitchOf(unsigned rounds) const {
    const bool needsPadding = schedule.team < schedule::warpSize && rounds > schedule.team;
    return alignUp(rounds + (needsPadding ? schedule.team : 0), 4);
  }

  /// How many rounds of a chunk each thread takes. Zero if even one is too many for `room`.
  unsigned shareFor(const Distribution &parts, const CanonicalLoop &loop, unsigned room) const {
    constexpr std::size_t mostNodes = 2000;
    unsigned share = std::bit_floor(
        std::max<std::size_t>(std::min<std::size_t>(schedule.aheadBytes / parts.termBytes(),
                                                    mostNodes / countNodes(parts.independent)),
                              1));
    while (share > 1 && share * schedule.team >= 2 * constantOf(loop.trips).value_or(INT32_MAX))
      share /= 2;
    while (share > 0 && 2 * teams * pitchOf(share * schedule.team) * parts.termBytes() > room)
      share /= 2;
    return share;
  }

  /// Declares a variable in place of `original` in `stmt`.
  void privatize(Stmt &stmt, const Variable &original, std::optional<Expr> value = std::nullopt) {
    substitute(stmt, original, b.declare({original.name, original.type.plain()}, std::move(value)));
  }

  void spread(const CanonicalLoop &loop, unsigned room) {
    Distribution parts(b.module, function, loop);
    const unsigned share = parts.terms.empty() ? 0 : shareFor(parts, loop, room);
    if (share == 0)
      return;
    const unsigned rounds = share * schedule.team, pitch = pitchOf(rounds);
    std::vector<Channel> channels;
    for (Variable *term : parts.terms)
      for (unsigned component = 0; component < term->type.width; ++component)
        channels.push_back({makeComponent(makeReference(*term), component),
                            b.addShared("terms", passedAs(term->type), 2 * teams * pitch)});
    const auto cellOf = [&](const Channel &channel, const Expr &round) {
      return within(channel.array, (b.half * teams + team) * pitch + round);
    };
    const auto declareTerms = [&] {
      for (Variable *term : parts.terms)
        b.append(makeDeclare(*term));
    };

    Variable &round = b.module.addVariable({generated("round"), Scalar::Int});
    loop.body() = b.blockOf([&] {
      declareTerms();
      for (const Channel &channel : channels)
        b.assign(channel.component, cellOf(channel, makeReference(round)));
      b.append(parts.ordered);
    });

    std::unordered_map<const Variable *, Expr> ahead; // The counters, at this thread's next round.
    const auto advanceBy = [&](const Operand &steps, Unroll unroll) {
      if (!parts.counters.empty())
        b.count(
            "skipped", makeInteger(0), steps, 1,
            [&](const Expr &) { b.append(b.module.clone(parts.advance)); }, unroll);
    };
    const auto computeTerms = [&](const Expr &first, const Expr &number) {
      Stmt terms = parts.independent;
      substitute(terms, *loop.counter,
                 b.let("trip", builtin("min", {first + number, loop.trips - 1})));
      for (const Variable *variable : parts.scratch)
        privatize(terms, *variable,
                  ahead.contains(variable) ? std::optional(ahead[variable]) : std::nullopt);
      declareTerms();
      b.append(std::move(terms));
      for (const Channel &channel : channels)
        b.assign(cellOf(channel, number), channel.component);
      advanceBy(schedule.team, Unroll::Whole);
    };
    const auto fillChunk = [&](const Expr &first) {
      b.count(
          "share", makeInteger(0), share, 1,
          [&](const Expr &i) { computeTerms(first, i * schedule.team + lane); }, Unroll::Whole);
    };
    *loop.whole = b.blockOf([&] {
      for (Variable *counter : parts.counters)
        substitute(parts.advance, *counter,
                   ahead[counter] = b.variable("ahead", makeReference(*counter)));
      advanceBy(lane, Unroll::Never);
      // The terms of the rounds that are unrolled are all loaded at once, into registers.
      constexpr unsigned mostLoadedBytes = 576;
      ChunkBuilder::Chunking chunking{rounds, 1, fillChunk};
      chunking.mostUnrolled =
          std::clamp(mostLoadedBytes / parts.termBytes(), 1U, chunking.mostUnrolled);
      b.stripMine(loop, round, chunking);
    });
  }

  Function &function;
  const schedule::Schedule &schedule;
  ChunkBuilder b;
  const unsigned teams;
  const Expr lane, team;
};

} // namespace

void spreadRounds(Function &function, const PassContext &context) {
  if (context.schedule->spreading != schedule::Spreading::None)
    Spreader(function, context).run();
}

} // namespace brookc::transforms
