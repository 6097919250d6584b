#include "Vectorizer/Phases.h"

#include <set>

namespace brookc::vectorizer {
namespace {

/// Whether `other` is computed from field number `field` of records as `first` is from field 0.
bool areAlike(const Node &first, const Node &other, std::int64_t field, std::int64_t fieldCount) {
  std::set<std::pair<const Node *, const Node *>> seen;
  for (std::vector pending{std::pair(&first, &other)}; !pending.empty();) {
    const auto [a, b] = pending.back();
    pending.pop_back();
    if ((a == b && a->isUniform()) || !seen.emplace(a, b).second)
      continue;
    if (!a->isVarying() || !b->isVarying())
      return false;
    if (isArithmetic(*a) && doAlike(*a, *b)) {
      for (auto [left, right] : zip(a->operands, b->operands))
        pending.emplace_back(left, right);
      continue;
    }
    const bool areFields = a->kind == Kind::Load && b->kind == Kind::Load && a->type == b->type &&
                           a->operands == b->operands && a->operands.size() == 2;
    if (!areFields || a->offset != 0 || b->offset != field * a->size ||
        recordSizeOf((*a)[0]) != fieldCount * a->size)
      return false;
  }
  return true;
}

bool storesComponentwise(const Node &store) {
  const auto count = static_cast<std::int64_t>(store.operands.size()) - 1;
  if (!storesWholeRecords(store))
    return false;
  for (std::int64_t field = 0; field < count; ++field)
    if (!areAlike(store[1], store[1 + field], field, count))
      return false;
  return true;
}

} // namespace

bool isComponentwise(const Program &program) {
  bool holds = true;
  unsigned varyingBranches = 0; // The first leaves out the lanes past the end.
  forEachNode(program.body, [&](const Node &node) {
    varyingBranches += node.kind == Kind::If && !node[0].isUniform();
    holds = holds && (node.kind != Kind::Phi || node.isUniform()) &&
            (node.kind != Kind::Address || node.isUniform() || isContiguous(node)) &&
            (node.kind != Kind::Store || storesComponentwise(node));
  });
  return holds && varyingBranches <= 1;
}

} // namespace brookc::vectorizer
