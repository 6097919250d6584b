// If-conversion around loops: `if (c) { a; for (...) b; }` becomes `if (c) a; for (...) if (c) b;`.

#include "Transforms/CountedLoops.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Whether `stmt` leads through blocks and branches to a loop that can run for every element.
bool leadsToLoop(Stmt &stmt) {
  if (const std::optional<CanonicalLoop> loop = asCanonicalLoop(stmt))
    return !loop->hasJumps();
  return isOneOf(stmt.kind, {StmtKind::Block, StmtKind::If}) &&
         std::ranges::any_of(stmt.body, leadsToLoop);
}

bool calls(const Expr &expr) {
  return expr.op == Op::Call || std::ranges::any_of(expr.operands, calls);
}

class Sinker {
public:
  Sinker(Function &function, Module &module) : uniformity(function), b(module, function.name) {}

  void visit(Stmt &stmt) {
    if (stmt.kind == StmtKind::If && uniformity.varies(stmt.value.value()) && leadsToLoop(stmt))
      stmt = b.blockOf([&] { sink(stmt, truth(true)); });
    else if (uniformity.isUniform(stmt))
      for (Stmt &inner : stmt.body)
        visit(inner);
  }

private:
  /// Appends what runs `stmt` where `guard` holds. Any element may evaluate what calls nothing.
  void sink(Stmt &stmt, const Expr &guard) {
    const std::optional<CanonicalLoop> loop = asCanonicalLoop(stmt);
    if (stmt.kind == StmtKind::Declare) {
      std::optional<Expr> call =
          stmt.value && calls(*stmt.value) ? std::exchange(stmt.value, std::nullopt) : std::nullopt;
      b.append(stmt);
      if (call) {
        stmt.variable->isConst = false;
        b.when(guard, [&] { b.assign(makeReference(*stmt.variable), std::move(*call)); });
      }
    } else if (!leadsToLoop(stmt)) {
      b.when(guard, [&] { b.append(std::move(stmt)); });
    } else if (loop) {
      loop->body() = b.blockOf([&] { sink(loop->body(), guard); });
      b.append(std::move(stmt));
    } else if (stmt.kind == StmtKind::Block) {
      b.append(b.blockOf([&] {
        for (Stmt &inner : stmt.body)
          sink(inner, guard);
      }));
    } else {
      const Expr taken = b.let("is_taken", guard && stmt.value.value());
      sink(stmt.body[0], taken);
      if (stmt.body.size() == 2)
        sink(stmt.body[1], b.let("is_other", guard && !taken));
    }
  }

  const Uniformity uniformity;
  Builder b;
};

} // namespace

void sinkConditions(Function &function, const PassContext &context) {
  if (context.schedule->spreading != schedule::Spreading::PerTeam)
    Sinker(function, context.module).visit(function.body);
}

} // namespace brookc::transforms
