#include "Generator/Skeletons.h"

namespace brookc::generator {

using namespace ir;

void buildLinear(Elements &elements) {
  Builder &b = elements.builder;
  Frame &frame = elements.frame;
  const Expr count = elements.asIndex(frame.arguments.count());
  const Expr index =
      b.let("index", elements.asIndex(groupIndex()) * elements.groupSize() + threadIndex());
  if (!frame.kernel.element->groupSize) {
    b.when(index >= count, [&] { b.leave(); });
    elements.runOne(elements.locate(index));
    return;
  }

  // In a group every thread runs, so that all of them reach each barrier. A spare one has the last
  // element's inputs, and the position that it would have if the slowest axis were longer.
  frame.declareSharedVariables();
  const Expr isActive = b.let("is_active", index < count);
  Element element =
      elements.load(elements.locate(b.let("element", select(isActive, index, count - 1))));
  element.isActive = isActive;
  if (usesPosition(frame.kernel))
    element.position =
        elements.positionOf({.whole = frame.library.locateBeyond(index, elements.boxExtents())});
  elements.compute(element, elements.anywhere);
  elements.store(element);
}

} // namespace brookc::generator
