#include "Analysis/Analysis.h"

#include "Analysis/Chart.h"
#include "Analysis/FlowBuilder.h"
#include "Analysis/Warnings.h"
#include "Frontend/HostCode.h"
#include "Support/Text.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace brookc::analysis {
namespace {

struct HostFunction {
  const FunctionDecl &decl;
  Flow &flow;
};

void addWithNested(const FunctionDecl &function, FlowBuilder &builder,
                   std::vector<HostFunction> &functions);

void addNested(const Stmt *stmt, FlowBuilder &builder, std::vector<HostFunction> &functions) {
  if (const auto *lambda = dyn_cast_or_null<LambdaExpr>(stmt))
    addWithNested(*lambda->getCallOperator(), builder, functions);
  else if (stmt)
    for (const Stmt *child : stmt->children())
      addNested(child, builder, functions);
  if (const auto *declarations = dyn_cast_or_null<DeclStmt>(stmt))
    for (const Decl *decl : declarations->decls())
      if (const auto *local = dyn_cast<CXXRecordDecl>(decl))
        frontend::forEachUserDecl(*local, [&](const Decl &member) {
          if (const auto *method = dyn_cast<CXXMethodDecl>(&member);
              method && method->hasBody() && !method->isDefaulted())
            addWithNested(*method, builder, functions);
        });
}

void addWithNested(const FunctionDecl &function, FlowBuilder &builder,
                   std::vector<HostFunction> &functions) {
  if (Flow *flow = builder.flowOf(function))
    functions.push_back({function, *flow});
  addNested(function.getBody(), builder, functions);
}

/// A stream at file scope has the shape of its declaration only if no function can rebind it.
void forgetChangingShapes(ArrayRef<HostFunction> functions) {
  llvm::DenseSet<Location> changing;
  for (const HostFunction &function : functions)
    for (const Stream &stream : function.flow.streams)
      if (stream.isRebound)
        changing.insert(stream.location);
  for (const HostFunction &function : functions)
    for (Stream &stream : function.flow.streams)
      if (changing.contains(stream.location))
        stream.shape = {};
}

void warn(const Flow &flow, const Liveness &liveness, const frontend::Program &program) {
  Findings findings;
  findUninitialized(flow, liveness, findings);
  findUnused(flow, liveness, findings);
  findDangling(flow, findings);
  findShapeErrors(flow, findings);
  llvm::sort(findings, [&](const Finding &a, const Finding &b) {
    if (a.location == b.location)
      return a.id < b.id;
    return program.ast.getSourceManager().isBeforeInTranslationUnit(
        SourceLocation::getFromRawEncoding(a.location),
        SourceLocation::getFromRawEncoding(b.location));
  });
  for (const Finding &finding : findings) {
    program.diagnostics.report(finding.location, finding.id, finding.arguments);
    for (StreamId id : finding.streams)
      if (const Stream &stream = flow.streams[id]; stream.location)
        program.diagnostics.report(stream.location, diag::note_stream_declared, {stream.name});
  }
}

Listing listingOf(const FunctionDecl &function, const frontend::Program &program) {
  const SourceManager &sources = program.ast.getSourceManager();
  const SourceLocation start = sources.getExpansionLoc(function.getBeginLoc());
  const FileID file = sources.getFileID(start);
  const unsigned firstLine = sources.getExpansionLineNumber(start);
  const unsigned count =
      std::max(sources.getExpansionLineNumber(function.getEndLoc()), firstLine) - firstLine + 1;

  Listing listing{program.diagnostics.lineOf(start.getRawEncoding())};
  StringRef text = sources.getBufferData(file).substr(sources.getFileOffset(start) + 1 -
                                                      sources.getExpansionColumnNumber(start));
  while (listing.lines.size() < count)
    std::tie(listing.lines.emplace_back(), text) = text.split('\n');
  listing.rowOf = [=, &sources](Location raw) -> std::optional<unsigned> {
    const SourceLocation location =
        sources.getExpansionLoc(SourceLocation::getFromRawEncoding(raw));
    if (location.isInvalid() || sources.getFileID(location) != file)
      return std::nullopt;
    const unsigned row = sources.getExpansionLineNumber(location) - firstLine;
    return row < count ? std::optional(row) : std::nullopt;
  };
  return listing;
}

/// Adds a call that is made only if the streams `tested` have elements.
void insertCall(Plan &plan, const Flow &flow, unsigned at, StringRef function, StringRef argument,
                const std::set<StreamId> &tested) {
  std::string call = ("::brook::abi::" + function + "(" + argument + ")").str();
  for (StreamId stream : tested)
    call = llvm::formatv("::brook::abi::hasElements({0}) ? {1} : void()", flow.streams[stream].name,
                         call);
  const Point &point = flow.points[at];
  plan.insertions.push_back({SourceLocation::getFromRawEncoding(point.location),
                             call + (point.hasNoBraces ? ", " : "; ")});
}

/// An array of abi::ExpectedCall.
std::string spellCalls(const Flow &flow, const Cluster &cluster) {
  std::vector<std::string> calls;
  for (auto [index, dead] : llvm::enumerate(cluster.deadOutputs))
    calls.push_back(
        format("{{{}, {}U}}", quote(flow.calls[cluster.first + index].kernel->name), dead));
  return "{" + join(calls) + "}";
}

} // namespace

Plan analyse(const frontend::Program &program, const Options &options,
             const transforms::Options &kernelOptions) {
  FlowBuilder builder(program);
  std::vector<HostFunction> functions;
  for (const FunctionDecl *function : program.functions)
    addWithNested(*function, builder, functions);
  forgetChangingShapes(functions);

  Plan plan;
  if (options.drawCharts)
    plan.charts = chartLegend();
  for (const auto &[decl, flow] : functions) {
    const Liveness liveness(flow);
    warn(flow, liveness, program);
    const std::vector<Cluster> clusters =
        kernelOptions.fuse ? planFusion(flow, liveness, kernelOptions, program.diagnostics)
                           : std::vector<Cluster>();
    const std::vector<Release> releases =
        options.earlyRelease ? planReleases(flow, liveness, clusters) : std::vector<Release>();

    for (const Release &release : releases)
      insertCall(plan, flow, release.point,
                 release.kind == Release::Contents ? "discard" : "release",
                 flow.streams[release.stream].name, release.assumedNonEmpty);
    for (const Cluster &cluster : clusters)
      insertCall(plan, flow, *flow.calls[cluster.first].point, "expectCalls",
                 spellCalls(flow, cluster), cluster.assumedNonEmpty);
    if (options.drawCharts && !flow.streams.empty())
      plan.charts += drawChart(flow, liveness, clusters, releases, listingOf(decl, program));
  }
  return plan;
}

} // namespace brookc::analysis
