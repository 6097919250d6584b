#include "Transforms/CountedLoops.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

void expandLoops(Function &function, const PassContext &context) {
  forEachStmt(function.body, [&](Stmt &stmt) {
    const std::optional<CanonicalLoop> loop = asCanonicalLoop(stmt);
    if (!loop || loop->loop().unroll != Unroll::Whole || loop->hasJumps())
      return;
    std::vector<Stmt> rounds;
    for (std::int64_t round = 0; round < loop->trips.integer; ++round)
      substitute(rounds.emplace_back(context.module.clone(loop->body())), *loop->counter,
                 makeInteger(round));
    stmt = makeBlock(std::move(rounds));
  });
}

} // namespace brookc::transforms
