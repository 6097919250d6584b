#include "Kernel/MaskedProducts.h"

#include "IR/Places.h"
#include "Kernel/MaskAnalysis.h"

#include <algorithm>
#include <utility>

namespace brookc::kernel {
namespace {

using namespace ir;

/// `value`, with 0 in those of the `components` in which `mask` is 0.
Expr makeMasked(Expr value, Expr mask, std::bitset<4> components) {
  if (components.none())
    return value;
  if (components.count() < mask.type.width) {
    Expr chosen{Op::Construct, mask.type};
    for (unsigned component = 0; component < mask.type.width; ++component)
      chosen.operands.push_back(components[component] ? makeComponent(mask, component)
                                                      : makeReal(1, mask.type.scalar));
    mask = std::move(chosen);
  }
  std::vector<Expr> operands;
  operands.push_back(std::move(value));
  operands.push_back(std::move(mask));
  return makeBuiltin("__mask", std::move(operands));
}

void maskProduct(Expr &product, const MaskedProduct &found, Module &module) {
  Expr sequence{Op::Comma, product.type, {}, product.location};
  if (!std::ranges::all_of(product.operands, isCheapToRepeat)) {
    for (Expr &operand : product.operands) {
      const Expr temporary = module.addTemporary(operand.type);
      sequence.operands.push_back(makeAssign(temporary, std::exchange(operand, temporary)));
    }
  }
  const bool isOperator = product.op != Op::CallBuiltin;
  const std::vector<Expr> operands = product.operands;
  for (unsigned index = 0; index < operands.size(); ++index) {
    // In a built-in a sum follows, so it is the other factor that is made 0.
    Expr &masked = isOperator ? product : product[index == 1 ? 0 : 1];
    masked = makeMasked(std::move(masked), operands[index], found.masks[index]);
  }
  if (sequence.operands.empty())
    return;
  sequence.operands.push_back(std::move(product));
  product = std::move(sequence);
}

template <class Visit> void forEachMaskedProduct(Module &module, Visit visit) {
  const auto products = findMaskedProducts(module);
  for (Function &function : module.functions)
    forEachExpr(function.body, [&](Expr &expr) {
      if (const auto found = products.find(&expr); found != products.end())
        visit(expr, found->second);
    });
}

} // namespace

void maskProducts(Module &module) {
  forEachMaskedProduct(module, [&](Expr &product, const MaskedProduct &found) {
    maskProduct(product, found, module);
  });
}

void warnOfMaskedInfinities(Module &module, Diagnostics &diagnostics) {
  forEachMaskedProduct(module, [&](const Expr &product, const MaskedProduct &found) {
    if (found.masksInfinity)
      diagnostics.report(product.location, diag::warn_masked_infinity);
  });
}

} // namespace brookc::kernel
