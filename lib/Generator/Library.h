// The functions that generated kernels call, each built when it is first asked for.
#pragma once

#include "IR/Builder.h"

#include <map>

namespace brookc::generator {

using ir::Expr;

class Library {
public:
  explicit Library(ir::Module &module) : module(module) {}

  /// The int4 coordinates of element number `index` in a box, in row-major order. Past its end, w
  /// goes on counting.
  Expr locate(Expr index, Expr extents);
  /// As `locate`, but it is the slowest axis with several elements that goes on counting.
  Expr locateBeyond(Expr index, Expr extents);
  /// The coordinates that follow `place`.
  Expr advance(Expr place, Expr extents);
  /// The inverse of `locate`, as a long.
  Expr ordinal(Expr place, Expr extents);
  /// Elements from the start of a view to `place`, as an `index`.
  Expr offset(const ir::Type &index, Expr place, Expr strides);
  /// Where a position in the launch's `shape` is in an input with these `extents`.
  Expr resize(Expr position, Expr extents, Expr shape);
  /// `from + (to - from) * i / n`, which is exact where that is a whole number.
  Expr iterate(Expr from, Expr to, Expr i, Expr n);
  /// Sums `value` over the threads of the group before this one, and sets `total` to its sum over
  /// all of them. `sums` is a shared array with two elements for each thread.
  Expr scan(Expr sums, Expr value, Expr total, const Expr &threads);

private:
  using Definition = std::function<void(ir::Builder &, std::span<const Expr> parameters)>;
  Expr call(const std::string &name, const ir::Type &result,
            std::vector<std::pair<const char *, Expr>> arguments, const Definition &define);

  ir::Module &module;
  std::map<std::string, ir::Function *> functions;
};

/// The PushCount or LastPush of a vout.
Expr ofVout(ir::Op op, const Expr &vout);

/// Declares a shared array, whose elements are laid out as in a stream and start undefined.
Expr declareShared(ir::Builder &builder, std::string_view name, ir::Type element, unsigned count);

} // namespace brookc::generator
