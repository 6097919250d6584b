// Moves neighbouring elements of a stream as the widest words that divide their size.
#pragma once

#include "Generator/Arguments.h"

#include <map>

namespace brookc::generator {

class Packets {
public:
  explicit Packets(ir::Builder &builder) : builder(builder) {}

  /// The `count` elements from `buffer[offset]` on, which must be aligned for their words.
  std::vector<Expr> load(const Expr &buffer, const Expr &offset, unsigned count);
  void store(const Expr &buffer, const Expr &offset, std::vector<Expr> elements);
  /// From any address, by whole words. It reads up to 3 bytes before the elements and 4 after.
  std::vector<Expr> loadShifted(const Expr &buffer, const Expr &offset, unsigned count);

  /// The bytes that `elements` have in `buffer`, as values of the type `word`.
  std::vector<Expr> toWords(const Expr &buffer, std::vector<Expr> elements, const ir::Type &word);

private:
  /// The bytes of `values`, which are stored as `from`, as values that are stored as `to`.
  std::vector<Expr> reinterpret(std::vector<Expr> values, const ir::Type &from, const ir::Type &to);
  ir::Type tupleOf(const ir::Type &type, unsigned count);

  ir::Builder &builder;
  std::map<std::tuple<const ir::Record *, std::string, unsigned>, const ir::Record *> tuples;
};

} // namespace brookc::generator
