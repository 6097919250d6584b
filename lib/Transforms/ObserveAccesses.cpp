#include "IR/Places.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

std::uint64_t smallestScalarIn(const Type &type) {
  if (!type.record)
    return type.element().size() / type.width;
  std::uint64_t smallest = 8;
  for (const Field &field : type.record->fields)
    smallest = std::min(smallest, smallestScalarIn(field.type));
  return smallest;
}

class Observer {
public:
  Observer(std::vector<Expr> &sites, Location statement) : sites(sites), statement(statement) {}

  void visit(Expr &expr) {
    const Expr &place = isStore(expr.op) ? expr[0] : expr;
    if (!rootOf(place) || !isPublic(place))
      return visitAll(expr.operands);
    const std::vector<Expr> objects = objectsIn(place);
    const Expr site{.op = isStore(expr.op) ? expr.op : Op::Variable,
                    .location = place.location ? place.location : statement,
                    .text = rootOf(place)->name};

    if (isStore(expr.op))
      visitAll(dropFirst(expr.operands));
    for (Expr *part = isStore(expr.op) ? &expr[0] : &expr; part->op != Op::Variable;
         part = &(*part)[0])
      visitAll(dropFirst(part->operands));

    const Type type = expr.type;
    for (const Expr &object : objects)
      expr = makeExpr(Op::Observe, type, std::move(expr), object, makeInteger(sites.size()),
                      makeInteger(smallestScalarIn(rootOf(object)->type)));
    if (!objects.empty())
      sites.push_back(site);
  }

private:
  void visitAll(std::span<Expr> list) {
    for (Expr &expr : list)
      visit(expr);
  }

  /// What has an address. An array is only passed on, and its elements are observed in the callee.
  static std::vector<Expr> objectsIn(const Expr &place) {
    if (place.type.isArray())
      return {};
    if (place.op == Op::Index && place[0].op == Op::Swizzle)
      return objectsIn(place[0]);
    if (place.op == Op::Index && place[0].type.isVector())
      return {makeExpr(Op::Index, place.type, place[0],
                       makeBuiltin("__clamp_index", {place[1], extentOf(place, 1)}))};
    if (place.op != Op::Swizzle)
      return {place};
    std::vector<Expr> components;
    components.reserve(place.type.width);
    for (unsigned component = 0; component < place.type.width; ++component)
      components.push_back(makeComponent(place, component));
    return components;
  }

  std::vector<Expr> &sites;
  const Location statement;
};

} // namespace

void observeAccesses(Function &function, const PassContext &context) {
  if (!context.options.checkRaces)
    return;
  forEachStmt(function.body, [&](Stmt &stmt) {
    for (std::optional<Expr> *root : {&stmt.value, &stmt.step})
      if (*root)
        Observer(*context.logSites, stmt.location ? stmt.location : function.location)
            .visit(**root);
  });
}

} // namespace brookc::transforms
