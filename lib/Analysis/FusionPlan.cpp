#include "Analysis/FusionPlan.h"

#include "IR/Effects.h"
#include "Support/FusionRules.h"
#include "Transforms/Cost.h"
#include "Transforms/Fuse.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

namespace brookc::analysis {
namespace {

using ir::Role;

std::string quoted(llvm::StringRef name) { return ("'" + name + "'").str(); }

bool isPlainName(llvm::StringRef text) {
  return llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// One stream argument of one call.
struct Use {
  unsigned call;
  const ir::Variable *parameter;
  const Operand *operand;

  bool writes() const {
    return llvm::is_contained({Role::Output, Role::Reduce, Role::Scatter, Role::Vout},
                              parameter->role);
  }
  fusion::Use kind() const {
    return parameter->role == Role::Gather   ? fusion::Use::Gathered
           : parameter->role == Role::Reduce ? fusion::Use::Reduced
           : writes()                        ? fusion::Use::Written
                                             : fusion::Use::Streamed;
  }
};

/// As its descriptor will have it.
std::uint64_t costOf(ir::Function *kernel, transforms::Options options) {
  options.printAfter.clear();
  ir::Module copies;
  const auto lowered = transforms::lowerKernels(copies, {&kernel, 1}, options);
  return transforms::estimateCost(lowered.front().root());
}

class Planner {
public:
  Planner(const Flow &flow, const Liveness &liveness, const transforms::Options &options,
          Diagnostics &diagnostics)
      : flow(flow), liveness(liveness), options(options), diagnostics(diagnostics),
        uses(flow.calls.size()) {
    for (auto [index, call] : llvm::enumerate(flow.calls)) {
      const llvm::StringRef obstacle = transforms::obstacleToFusion(*call.kernel, options);
      obstacles.push_back(obstacle.empty() ? llvm::StringRef(call.obstacle) : obstacle);
      for (auto [parameter, argument] : llvm::zip(call.kernel->parameters, call.arguments))
        if (!argument.streams.empty())
          uses[index].push_back({static_cast<unsigned>(index), parameter, &argument});
    }
  }

  std::vector<Cluster> run() {
    std::vector<Cluster> clusters;
    unsigned previous = 0; // Where the launch before this one starts.
    for (unsigned first = 0; first < flow.calls.size();) {
      const unsigned last = longestClusterFrom(first);
      explainBoundary(previous, first, last);
      if (last > first)
        clusters.push_back(makeCluster(first, last));
      previous = std::exchange(first, last + 1);
    }
    return clusters;
  }

private:
  std::string nameOf(unsigned call) const { return quoted(flow.calls[call].kernel->name); }
  const Shape &launchShape(unsigned call) const {
    return flow.shapeOf(*flow.calls[call].launchOperand());
  }

  static bool overlap(const Use &a, const Use &b) {
    return llvm::any_of(a.operand->streams, [&](StreamId stream) {
      return llvm::is_contained(b.operand->streams, stream);
    });
  }

  /// The last write to the stream of `use` by an earlier call, from `first` on.
  const Use *producerOf(const Use &use, unsigned first) const {
    for (unsigned call = use.call; call-- > first;)
      for (const Use &earlier : uses[call])
        if (earlier.writes() && overlap(earlier, use))
          return &earlier;
    return nullptr;
  }

  bool reads(const Use &use) const {
    return !use.writes() || (use.parameter->role == Role::Output &&
                             ir::keepsOldValue(*flow.calls[use.call].kernel, *use.parameter));
  }

  /// The latest of the calls from `first` on whose result `call` reads.
  std::optional<unsigned> supplierOf(unsigned call, unsigned first) const {
    std::optional<unsigned> latest;
    for (const Use &use : uses[call])
      if (const Use *producer = producerOf(use, first); producer && reads(use))
        latest = std::max(latest.value_or(0), producer->call);
    return latest;
  }

  static std::string conflictBetween(const Use &earlier, const Use &later) {
    const ir::Type &type = earlier.parameter->type;
    const char *obstacle =
        fusion::obstacleIn({earlier.kind(), later.kind(), earlier.operand->isSameAs(*later.operand),
                            type == later.parameter->type, transforms::roundsWhenStored(type),
                            later.operand->isWhole()});
    return obstacle ? quoted(later.operand->text) + " " + obstacle : "";
  }

  /// Why `call` cannot run in one launch with the calls from `first` up to it. Empty if it can.
  std::string obstacleToJoining(unsigned first, unsigned call) const {
    for (unsigned member : {call, call - 1})
      if (!obstacles[member].empty())
        return nameOf(member) + " " + obstacles[member].str();
    if (flow.calls[call - 1].kernel->isReduction)
      return nameOf(call - 1) + " is a reduction, which must finish first";
    if (!flow.calls[first].point)
      return nameOf(first) + " is inside a macro, or follows a #pragma";
    if (call - first == fusion::mostCalls)
      return "one launch stands for at most " + std::to_string(fusion::mostCalls) + " calls";
    if (!flow.calls[call].separation.empty())
      return flow.calls[call].separation;
    for (unsigned member = first; member < call; ++member) {
      for (const Use &earlier : uses[member])
        for (const Use &later : uses[call])
          if (overlap(earlier, later))
            if (std::string conflict = conflictBetween(earlier, later); !conflict.empty())
              return conflict;
      if (launchShape(member).surelyDiffers(launchShape(call)))
        return "they run over different shapes, " + launchShape(member).str() + " and " +
               launchShape(call).str();
    }
    if (flow.calls[call].kernel->isReduction && llvm::none_of(uses[call], [&](const Use &use) {
          return use.parameter->role == Role::Input && producerOf(use, first);
        }))
      return nameOf(call) + " reduces another stream";
    std::uint64_t cost = 0;
    for (unsigned member = first; flow.calls[call].kernel->isReduction && member < call; ++member)
      cost += costOf(flow.calls[member].kernel, options);
    if (cost > fusion::longKernel)
      return nameOf(call) + " " + fusion::tooLongToReduce;
    return {};
  }

  /// Every call of a cluster feeds another or is fed by one, and together they are likely to run
  /// over one shape: those that no stream connects must have been declared alike.
  unsigned longestClusterFrom(unsigned first) const {
    unsigned last = first;
    std::set<unsigned> unlinked{first};
    std::vector<unsigned> parts{first}; // For each call, the earliest that it is connected to.
    const auto connect = [&](unsigned a, unsigned b) {
      const unsigned partA = parts[a - first], partB = parts[b - first];
      std::replace(parts.begin(), parts.end(), std::max(partA, partB), std::min(partA, partB));
    };
    for (unsigned call = first + 1;
         call < flow.calls.size() && obstacleToJoining(first, call).empty(); ++call) {
      parts.push_back(call);
      unlinked.insert(call);
      for (const Use &use : uses[call]) {
        if (const Use *producer = producerOf(use, first); producer && reads(use)) {
          unlinked.erase(call);
          unlinked.erase(producer->call);
          connect(call, producer->call);
        }
      }
      if (launchShape(call).surelyEquals(launchShape(call - 1)))
        connect(call, call - 1);
      if (unlinked.empty() && llvm::all_equal(parts))
        last = call;
    }
    return last;
  }

  /// Why a stream that the cluster writes and reads again must be stored. Empty if it need not be.
  std::string reasonToStore(const Operand &operand, unsigned first, unsigned last) const {
    const StreamId id = operand.streams[0];
    const Stream &stream = flow.streams[id];
    if (!operand.isWhole())
      return "is a view";
    if (stream.home != Stream::Local)
      return "is not local to this function";
    if (!stream.escape.empty())
      return stream.escape;
    if (!stream.isSoleOwner())
      return "shares its storage with another handle";
    const Facts *after = liveness.after(last);
    if (!after || after->live[id])
      return "may be read later";
    for (StreamId other : streamsToTest(id, first, last))
      if (!flow.points[*flow.calls[first].point].canName(other))
        return "keeps its contents if " + quoted(flow.streams[other].name) + " is empty";
    return "";
  }

  /// Those that must not be empty if `dead` is to be dead, and that the runtime will not test.
  std::set<StreamId> streamsToTest(StreamId dead, unsigned first, unsigned last) const {
    std::set<StreamId> streams = liveness.assumedNonEmpty(dead, *liveness.after(last));
    for (unsigned call = first; call <= last; ++call)
      for (const Use &use : uses[call])
        // Text such as `s[i]` may give another stream next time.
        if (use.operand->isWhole() && isPlainName(use.operand->text))
          streams.erase(use.operand->streams[0]);
    return streams;
  }

  Cluster makeCluster(unsigned first, unsigned last) {
    Cluster cluster{first, last, std::vector<std::uint64_t>(last - first + 1)};
    std::vector<std::string> names;
    std::string fates;
    for (unsigned call = first; call <= last; ++call) {
      names.push_back(nameOf(call));
      for (const Use &use : uses[call]) {
        const auto writesItToo = [&](const Use &other) {
          return other.writes() && other.operand->isSameAs(*use.operand);
        };
        if (!use.writes() || producerOf(use, first) || llvm::any_of(uses[last], writesItToo))
          continue;
        const std::size_t parameter = use.operand - flow.calls[call].arguments.data();
        const std::string reason = parameter < 64 ? reasonToStore(*use.operand, first, last)
                                                  : "follows 64 other arguments";
        if (reason.empty()) {
          cluster.deadOutputs[call - first] |= std::uint64_t{1} << parameter;
          llvm::set_union(cluster.assumedNonEmpty,
                          streamsToTest(use.operand->streams[0], first, last));
        }
        fates += "; " + quoted(use.operand->text) +
                 (reason.empty() ? " is never stored" : " is stored, as it " + reason);
      }
    }
    const std::string lastName = names.back();
    names.pop_back();
    diagnostics.report(flow.calls[first].location, diag::remark_fused,
                       {llvm::join(names, ", ") + " and " + lastName, fates});
    return cluster;
  }

  /// Remarks on the launch [first, last] if it is a lone call, or could have continued another.
  void explainBoundary(unsigned previous, unsigned first, unsigned last) {
    const Location location = flow.calls[first].location;
    const auto explainPair = [&](unsigned start, unsigned consumer, unsigned partner) {
      const std::string reason = obstacleToJoining(start, consumer);
      diagnostics.report(location, diag::remark_not_fused_with,
                         {nameOf(first), nameOf(partner),
                          reason.empty() ? "the calls between them are unrelated" : reason});
    };
    if (!obstacles[first].empty())
      diagnostics.report(location, diag::remark_not_fused,
                         {nameOf(first), "it " + obstacles[first].str()});
    else if (const auto supplier = supplierOf(first, previous))
      explainPair(previous, first, *supplier);
    else if (last > first)
      return;
    else if (first + 1 < flow.calls.size() && supplierOf(first + 1, first))
      explainPair(first, first + 1, first + 1);
    else
      diagnostics.report(
          location, diag::remark_not_fused,
          {nameOf(first), "no call next to it writes its inputs or reads its results"});
  }

  const Flow &flow;
  const Liveness &liveness;
  const transforms::Options &options;
  Diagnostics &diagnostics;
  std::vector<std::vector<Use>> uses;
  std::vector<llvm::StringRef> obstacles;
};

} // namespace

std::vector<Cluster> planFusion(const Flow &flow, const Liveness &liveness,
                                const transforms::Options &options, Diagnostics &diagnostics) {
  return Planner(flow, liveness, options, diagnostics).run();
}

} // namespace brookc::analysis
