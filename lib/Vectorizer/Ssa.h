// The vectoriser's own form of a kernel: scalars in static single assignment, with every helper
// inlined. Control flow is structured as in WebAssembly, and a value that is defined in a Block
// leaves it only through a phi, so the form is also loop-closed.
#pragma once

#include "IR/Expr.h"

#include <deque>

namespace brookc::vectorizer {

using ir::Op;
using ir::Scalar;

enum class Kind {
  Literal,  ///< `integer` or `real`.
  Argument, ///< The C++ expression `text`. Without a type, it is a pointer.
  Lane,
  LaneCount,
  Phi, ///< One operand for each way into its Block or Loop.

  /// `op`. Integers wrap, no divisor is zero, and no shift is too long. The comparisons are Less,
  /// LessEqual, Equal and NotEqual.
  Operator,
  Rotate,  ///< A uint, left by `rotation` bits.
  Convert, ///< As in C. The value is in range.
  Bitcast,
  Select,
  Intrinsic,   ///< The function `text`, which the processor has an instruction for.
  LibraryCall, ///< The function `text` of libbrook's maths library.

  /// `length` scalars of an instance's own, which start as zeros. With operands, it is a table of
  /// those literals.
  Array,
  Address, ///< (Argument or Array, then pairs of a subscript and its stride in bytes).
  /// (Address): the records there, as words of `size` bytes, for the Loads of their fields to
  /// share.
  Records,
  Load,  ///< (Address, perhaps Records): `size` bytes at `offset`, zero-extended.
  Store, ///< (Address, values...): `size` bytes of each, in a row from `offset`.
  Barrier,

  If,    ///< (Bool). Its body ends in a Jump, so what follows it is the other arm.
  Block, ///< A Jump to it goes to its end.
  Loop,  ///< Its body may end in the one Jump to it, which goes to its start.
  Jump,  ///< To `target`, whose phis take their operands number `edge`.
};

struct Node;
using Nodes = std::vector<Node *>;

/// A value is a Bool, or has 32 bits or more.
struct Node {
  Kind kind;
  Scalar type = Scalar::Void;
  Nodes operands;
  Op op = Op::Zero;
  std::int64_t integer = 0;
  double real = 0;
  std::int64_t rotation = 0, length = 0, offset = 0, edge = 0;
  unsigned size = 0;
  std::string text;

  Nodes body;
  Nodes phis;
  Node *target = nullptr;

  unsigned number = 0;      ///< In the order of creation.
  bool isInvariant = false; ///< It is computed once, before all else.
  bool isInScope = true;    ///< For the builder.

  /// What each lane adds to the value of the lane before, if that is a constant.
  std::optional<std::int32_t> stride = 0;
  bool isDivergent = false; ///< A Block whose lanes may not all reach its end together.
  bool isBypassed = false;  ///< A Block that some lanes may leave for one further out.

  Node &operator[](std::size_t index) const { return *operands[index]; }
  bool isUniform() const { return stride == 0; }
  bool isVarying() const { return !stride; }
  bool isLiteral() const { return kind == Kind::Literal; }
};

struct Program {
  std::deque<Node> nodes; ///< Owns them all.
  Nodes body;
  /// Nodes that do one operation on a vector, each for a component. Some may be dead.
  std::vector<Nodes> packs;
  std::size_t frameScalars = 0;
  /// Records need not be taken apart into their fields; see isComponentwise.
  bool isComponentwise = false;
};

/// Records of up to this many words are moved whole, and taken apart in registers.
constexpr std::int64_t mostWordsInRecord = 8;

inline unsigned sizeOf(Scalar scalar) { return ir::Type(scalar).alignment(); }
inline bool isReal(Scalar scalar) { return scalar >= Scalar::Float; }

/// Whether it computes a value from its operands alone.
bool isArithmetic(const Node &node);
/// Whether two arithmetic nodes differ only in their operands.
bool doAlike(const Node &first, const Node &second);

/// The last stride of an Address, if it is a literal, or else zero.
inline std::int64_t recordSizeOf(const Node &address) { return address.operands.back()->integer; }
/// Whether the lanes of an Address are neighbouring records, each as long as its last stride.
bool isContiguous(const Node &address);
/// Whether a Store fills such records, and they are short enough to be put together in registers.
bool storesWholeRecords(const Node &store);
/// The bytes that the offsets of an Address's lanes count in: 1, 2, 4 or 8.
unsigned offsetUnitOf(const Node &address);

/// Calls `visit` on each node in program order, a phi after its Block or Loop.
template <class Visit> void forEachNode(const Nodes &region, Visit &&visit) {
  for (Node *node : region) {
    visit(*node);
    for (Node *phi : node->phis)
      visit(*phi);
    forEachNode(node->body, visit);
  }
}

} // namespace brookc::vectorizer
