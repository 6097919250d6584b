// Initializers. As in C, inner braces may be left out, and what a list omits is zero.

#include "Kernel/Checker.h"
#include "Kernel/Limits.h"

namespace brookc::kernel {

using namespace ir;

/// Hands out the items of one list in braces to the parts of an object.
class Checker::ListReader {
public:
  ListReader(Checker &checker, Initializer &list)
      : checker(checker), items(list.items), location(list.location) {}

  Expr readWhole(const Type &type) {
    Expr value = items.empty() ? Expr{Op::Zero, type, {}, location}
                 : type.isScalar() || (type.isStruct() && holdsWhole(type)) ? read(type, 0)
                                                                            : readParts(type, 0);
    if (!items.empty())
      checker.fail(items.front().location, diag::err_excess_initializer, type);
    return value;
  }

private:
  /// Whether the next item is an expression for all of an object of this type.
  bool holdsWhole(const Type &type) const {
    const std::optional<Expr> &value = items.front().value;
    if (!value || type.isArray())
      return false;
    return type.isScalar() || value->type == type ||
           (type.isVector() && value->type.width >= type.width);
  }

  Initializer take() {
    Initializer item = std::move(items.front());
    items = items.drop_front();
    return item;
  }

  Expr read(const Type &type, unsigned depth) {
    if (depth > limits::nesting)
      checker.fail(location, diag::err_nesting_limit, limits::nesting);
    if (!items.front().value || holdsWhole(type))
      return checker.initialize(type, take());
    return readParts(type, depth + 1);
  }

  Expr readParts(const Type &type, unsigned depth) {
    if (type.isVector())
      return readComponents(type);
    Expr aggregate{Op::Aggregate, type, {}, items.front().location};
    std::vector<Expr> &parts = aggregate.operands;
    if (type.isArray()) {
      unsigned &extent = aggregate.type.extents.front();
      while (!items.empty() && (!extent || parts.size() < extent))
        parts.push_back(read(type.subscripted(1), depth));
      if (!extent)
        extent = parts.size();
    } else {
      const std::vector<Field> &fields = type.record->fields;
      while (!items.empty() && parts.size() < fields.size())
        parts.push_back(read(fields[parts.size()].type.plain(), depth));
    }
    return aggregate;
  }

  Expr readComponents(const Type &type) {
    const Location start = items.front().location;
    std::vector<Expr> parts;
    for (unsigned filled = 0; filled < type.width; filled += parts.back().type.width) {
      if (items.empty())
        parts.push_back(makeInteger(0));
      else if (items.front().value)
        parts.push_back(*take().value);
      else
        parts.push_back(checker.initialize(type.component(), take()));
    }
    if (parts.size() == 1)
      return checker.convert(std::move(parts.front()), type);
    return checker.construct(type, std::move(parts), start);
  }

  Checker &checker;
  llvm::MutableArrayRef<Initializer> items;
  Location location;
};

Expr Checker::initialize(const Type &type, Initializer initializer) {
  noteType(type);
  if (!initializer.value)
    return ListReader(*this, initializer).readWhole(type.plain());
  if (type.isArray())
    fail(initializer.location, diag::err_array_initializer);
  return convert(std::move(*initializer.value), type);
}

} // namespace brookc::kernel
