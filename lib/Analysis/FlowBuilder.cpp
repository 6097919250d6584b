#include "Analysis/FlowBuilder.h"

#include "Frontend/SourceText.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/CFG.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace brookc::analysis {
namespace {

bool mentionsStreams(const Stmt &stmt) {
  if (const auto *expr = dyn_cast<Expr>(&stmt);
      expr && !expr->getType().isNull() &&
      frontend::streamKindOf(expr->getType()) != frontend::StreamKind::None)
    return true;
  return llvm::any_of(stmt.children(),
                      [](const Stmt *child) { return child && mentionsStreams(*child); });
}

void distrust(Stream &stream, const llvm::Twine &escape) {
  stream.hasUnseenUses = true;
  stream.escapeBy(escape.str(), true);
}

/// Code cannot reach a variable without naming it. So whatever the AST's walk has passed over, such
/// as a type or a local class, shows as a token that spells a stream's name and is not understood.
void distrustOtherMentions(Draft &draft) {
  const frontend::SourceText &text = draft.builder.program.text;
  const Stmt &body = *draft.function.getBody();
  const auto start = text.originOf(body.getBeginLoc()), end = text.originOf(body.getEndLoc());
  llvm::DenseSet<unsigned> understood;
  for (SourceLocation location : draft.understoodNames)
    if (const auto origin = text.originOf(location))
      understood.insert(origin->token);

  llvm::StringSet<> others;
  for (unsigned at = start ? start->token : 0; end && at <= end->token; ++at)
    if (text.tokens[at].kind == frontend::Token::Identifier && !understood.contains(at) &&
        (at == 0 || !llvm::is_contained({".", "->"}, text.tokens[at - 1].text)))
      others.insert(text.tokens[at].text);
  for (Stream &stream : draft.flow.streams) {
    if (draft.variability.hiddenNames.contains(stream.name))
      distrust(stream, "is named in text that the C++ compiler may preprocess differently");
    else if (!start || !end || others.contains(stream.name))
      distrust(stream, "is named in a place that brookc does not follow");
  }
}

std::unique_ptr<CFG> buildGraph(const Draft &draft) {
  CFG::BuildOptions options;
  options.setAllAlwaysAdd();
  options.AddImplicitDtors = true;
  options.PruneTriviallyFalseEdges = false; // A constant may come from a macro.
  return CFG::buildCFG(&draft.function, draft.function.getBody(), &draft.builder.program.ast,
                       options);
}

/// Moves the draft's events into the blocks of Clang's CFG.
class EventPlacer {
public:
  EventPlacer(Draft &draft, const CFG &graph) : draft(draft), flow(draft.flow), graph(graph) {
    for (auto [synthetic, written] : graph.synthetic_stmts())
      if (const auto point = draft.pointOfNode.find(written); point != draft.pointOfNode.end())
        draft.pointOfNode.try_emplace(synthetic, unsigned(point->second));
  }

  void run() {
    flow.blocks.resize(graph.getNumBlockIDs());
    flow.entry = graph.getEntry().getBlockID();
    flow.exit = graph.getExit().getBlockID();
    for (const CFGBlock *block : graph)
      fill(*block, flow.blocks[block->getBlockID()]);
    for (const ParmVarDecl *parameter : draft.function.parameters())
      if (!parameter->getType()->isReferenceType())
        endScope(parameter, flow.blocks[flow.exit]);
    for (const CFGBlock *block : graph)
      if (const auto point = draft.pointOfLoop.find(block->getLoopTarget());
          point != draft.pointOfLoop.end())
        addPreheader(block->getBlockID(), point->second);
    for (const auto &[node, events] : draft.events)
      for (const Event &event : events)
        if (event.isOnStream() && !placed.contains(node))
          distrust(flow.streams[event.subject], "is used where control flow cannot be followed");
  }

private:
  Event atPoint(unsigned point) const {
    return {Event::AtPoint, point, flow.points[point].location};
  }

  void place(const void *node, Block &block) {
    if (const auto found = draft.events.find(node); found != draft.events.end()) {
      llvm::append_range(block.events, found->second);
      placed.insert(node);
    }
  }

  void endScope(const VarDecl *variable, Block &block) const {
    if (const auto stream = draft.variables.find(variable);
        stream != draft.variables.end() && !variable->getType()->isReferenceType())
      block.events.push_back({Event::EndOfScope, stream->second});
  }

  void fill(const CFGBlock &source, Block &block) {
    std::optional<unsigned> currentPoint;
    for (const CFGElement &element : source) {
      if (const auto destructor = element.getAs<CFGAutomaticObjDtor>())
        endScope(destructor->getVarDecl(), block);
      const auto evaluation = element.getAs<CFGStmt>();
      if (!evaluation)
        continue;
      const Stmt *stmt = evaluation->getStmt();
      if (const auto point = draft.pointOfNode.find(stmt);
          point != draft.pointOfNode.end() && currentPoint != point->second)
        block.events.push_back(atPoint(*(currentPoint = point->second)));
      place(stmt, block);
      if (const auto *declarations = dyn_cast<DeclStmt>(stmt))
        for (const Decl *decl : declarations->decls())
          place(dyn_cast<VarDecl>(decl), block);
    }
    // Clang rules out the default of a switch that names every enumerator, but C does not.
    for (const CFGBlock::AdjacentBlock &edge : source.succs())
      if (const CFGBlock *next =
              edge ? edge.getReachableBlock() : edge.getPossiblyUnreachableBlock())
        block.successors.push_back(next->getBlockID());
  }

  /// Gives the Point before a loop a block that the edge from `latch` does not pass.
  void addPreheader(unsigned latch, unsigned point) {
    if (flow.blocks[latch].successors.size() != 1)
      return;
    const unsigned header = flow.blocks[latch].successors[0], preheader = flow.blocks.size();
    for (auto [index, block] : llvm::enumerate(flow.blocks))
      if (index != latch)
        std::replace(block.successors.begin(), block.successors.end(), header, preheader);
    flow.blocks.push_back({{atPoint(point)}, {header}});
  }

  Draft &draft;
  Flow &flow;
  const CFG &graph;
  llvm::DenseSet<const void *> placed;
};

} // namespace

FlowBuilder::FlowBuilder(const frontend::Program &program)
    : program(program), variabilityFinder(program), effects(program, variabilityFinder),
      mayNarrowAny(variabilityFinder.mayHide("domainOffset") ||
                   variabilityFinder.mayHide("domainSize")) {
  for (const DeclRefExpr *use : program.objectUses)
    narrowed.insert(program.kernelOf(use->getDecl()));
}

Flow *FlowBuilder::flowOf(const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  if (!definition)
    return nullptr;
  const auto [entry, isNew] = results.try_emplace(definition);
  if (isNew)
    entry->second = build(*definition);
  return entry->second ? &entry->second->flow : nullptr;
}

std::optional<FlowBuilder::Result> FlowBuilder::build(const FunctionDecl &function) {
  Stmt *body = function.getBody();
  if (!isa_and_nonnull<CompoundStmt, CXXTryStmt>(body) || function.isDependentContext() ||
      !mentionsStreams(*body))
    return std::nullopt;
  Draft draft{*this, function, variabilityFinder.inspect(function), ParentMap(body)};
  Flow &flow = draft.flow;
  flow.name = function.getQualifiedNameAsString();
  collectStreamUses(draft);

  if (const auto graph = draft.variability.obstacle.empty() ? buildGraph(draft) : nullptr) {
    collectPointerUses(draft);
    collectPoints(draft);
    EventPlacer(draft, *graph).run();
  } else {
    const std::string reason =
        "is in a function that " +
        (draft.variability.obstacle.empty() ? "Clang cannot follow" : draft.variability.obstacle);
    flow.blocks.resize(1);
    for (Stream &stream : flow.streams)
      distrust(stream, reason);
    for (Call &call : flow.calls)
      call.obstacle = reason;
  }
  distrustOtherMentions(draft);
  flow.propagate();
  return Result{std::move(flow), std::move(draft.variables)};
}

bool FlowBuilder::onlyBorrows(const FunctionDecl &callee, unsigned parameter) {
  const FunctionDecl *definition = callee.getDefinition();
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  if (!definition || parameter >= definition->getNumParams() || (method && method->isVirtual()) ||
      program.ast.getSourceManager().isInSystemHeader(definition->getLocation()) ||
      isRuntimeFunction(callee) || variabilityFinder.isConditional(definition->getLocation()) ||
      !flowOf(*definition))
    return false;
  const Result &result = *results.at(definition);
  const auto stream = result.variables.find(definition->getParamDecl(parameter));
  return stream != result.variables.end() && result.flow.onlyBorrows(stream->second);
}

bool FlowBuilder::mayBeNarrowed(const ir::Function &kernel) const {
  return mayNarrowAny || narrowed.contains(&kernel);
}

} // namespace brookc::analysis
