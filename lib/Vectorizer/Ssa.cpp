#include "Vectorizer/Ssa.h"

#include <numeric>

namespace brookc::vectorizer {

bool isArithmetic(const Node &node) {
  return isOneOf(node.kind, {Kind::Operator, Kind::Rotate, Kind::Convert, Kind::Bitcast,
                             Kind::Select, Kind::Intrinsic, Kind::LibraryCall});
}

bool doAlike(const Node &first, const Node &second) {
  const auto operation = [](const Node &node) {
    return std::tuple(node.kind, node.type, node.op, node.rotation, std::string_view(node.text),
                      node.operands.empty() ? Scalar::Void : node[0].type);
  };
  return operation(first) == operation(second);
}

bool isContiguous(const Node &address) {
  const std::size_t count = address.operands.size();
  return address[0].kind == Kind::Argument && count > 1 && address[count - 2].stride == 1 &&
         address[count - 1].isLiteral() &&
         std::ranges::all_of(std::span(address.operands).first(count - 2), &Node::isUniform);
}

bool storesWholeRecords(const Node &store) {
  const auto count = static_cast<std::int64_t>(store.operands.size()) - 1;
  return isContiguous(store[0]) && count <= mostWordsInRecord &&
         count * store.size == recordSizeOf(store[0]);
}

unsigned offsetUnitOf(const Node &address) {
  std::int64_t unit = 8;
  for (std::size_t term = 1; term < address.operands.size(); term += 2) {
    if (address[term].isUniform() && address[0].isUniform())
      continue;
    // That of a row is a number of elements times their size.
    const Node &stride = address[term + 1];
    const Node &factor = stride.op == Op::Multiply ? stride[1] : stride;
    unit = std::gcd(unit, factor.isLiteral() ? factor.integer : 1);
  }
  return unit;
}

} // namespace brookc::vectorizer
