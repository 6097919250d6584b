// What one host function does to streams, as plain data on a control-flow graph.
//
//     Clang's AST and CFG -> FlowBuilder -> Flow -+-> Warnings, Dangling, ShapeChecks
//                                                 +-> FusionPlan -> Release -> Chart
//
// Nothing to the right of FlowBuilder includes a Clang header.
#pragma once

#include "IR/Module.h"
#include "Support/Diagnostics.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::analysis {

using StreamId = unsigned;

/// As much of a shape as translation can tell.
struct Shape {
  /// Slowest first. Empty if not even the rank is known.
  llvm::SmallVector<std::optional<std::int64_t>, 4> extents;
  /// Shapes with one key are equal at run time, unless it is empty.
  std::string key;

  bool isConstant() const;
  bool surelyEquals(const Shape &other) const { return !key.empty() && key == other.key; }
  bool surelyDiffers(const Shape &other) const;
  /// The extent along an axis, x first. Spare axes have extent 1. The shape must be constant.
  std::int64_t along(unsigned axis) const;
  /// As in a declaration, with '?' for an extent that is not known.
  std::string str() const;
};

/// A stream variable, or another expression that names a stream, such as `*p`.
struct Stream {
  enum Home { Local, Parameter, Elsewhere };

  std::string name;
  Location location = 0;
  Home home = Elsewhere;
  Shape shape;
  std::uint64_t elementSize = 0; ///< Zero if it is not known.
  /// How code that the events don't show could reach it. Completes "it ...".
  std::string escape;
  bool hasUnseenUses = false; ///< Not even the place of the escape is known.
  bool isConst = false;
  bool isRebound = false; ///< The variable may be made to stand for other storage.

  // Streams that exchange or share storage form a family, and propagate() gives these to all of it.
  StreamId family = 0;
  bool isPrivate = false; ///< The events show everything that happens to the storage.
  bool isShared = false;  ///< Two variables may stand for the same storage at once.
  bool mayBeEmpty = false;

  void escapeBy(llvm::StringRef how, bool mayRebind);
  /// Whether its events alone decide if the contents matter.
  bool isSoleOwner() const { return isPrivate && !isShared; }
};

/// A stream expression: a stream, a view of one, or a choice among them.
struct Operand {
  std::string text;
  Location location = 0;
  llvm::SmallVector<StreamId, 1> streams;
  bool isCertain = false; ///< It is always `streams[0]`, or the same view of it.
  bool isView = false;
  bool mayBeEmpty = false;
  Shape viewShape;

  bool isWhole() const { return isCertain && !isView; }
  bool isSameAs(const Operand &other) const;
};

struct Call {
  ir::Function *kernel = nullptr;
  Location location = 0;
  std::vector<Operand> arguments;  ///< One for each parameter. A host value has no streams.
  bool mayBeNarrowed = false;      ///< By domainOffset or domainSize.
  std::string obstacle;            ///< Why it cannot be held back, if so. Completes "it ...".
  std::optional<unsigned> point{}; ///< The one just before it, where a cluster could start.
  unsigned nextPoint = 0;          ///< The first one after it.
  std::string separation;          ///< What keeps it apart from the call before it, if anything.
  bool cannotRun = false;          ///< A constant condition rules it out.

  /// The argument that gives the launch its shape. Null for a scatter or vout kernel.
  const Operand *launchOperand() const;
};

/// A copy between a stream and a host variable of known size.
struct Transfer {
  Operand stream;
  std::string hostName;
  Location hostLocation = 0;
  std::uint64_t hostSize = 0;
};

/// A place before a statement, where code can be added.
struct Point {
  Location location = 0;
  bool hasNoBraces = false; ///< The statement is the whole body of a branch or loop.
  std::vector<StreamId> nameable;

  bool canName(StreamId stream) const { return llvm::is_contained(nameable, stream); }
};

/// A variable or member that can hold the address of a stream.
struct Pointer {
  std::string description;
  bool outlivesFunction = false;
};

struct Event {
  enum Kind {
    // The subject is a stream.
    Declare,   ///< With new storage.
    Bind,      ///< To storage that exists.
    Read,      ///< Certainly.
    Keep,      ///< The contents may be read, now or through another handle.
    Modify,    ///< Any part may be read or written.
    Overwrite, ///< The old contents play no part.
    Inspect,   ///< Only its shape or its errors are read.
    EndOfScope,
    // The subject is a Call, a Point or a Pointer.
    BeginCall,
    EndCall,
    AtPoint,
    PointTo,   ///< The stream `other`, besides what it may point to already.
    PointLike, ///< The pointer `other`, likewise.
    PointAway, ///< To no stream of this function.
    UsePointer,
  };

  Kind kind;
  unsigned subject = 0;
  Location location = 0;
  unsigned other = 0;
  std::optional<unsigned> call; ///< The call that makes this Read, Modify or Overwrite.

  bool isOnStream() const { return kind <= EndOfScope; }
  bool writes() const { return kind == Modify || kind == Overwrite; }
};

struct Block {
  std::vector<Event> events;
  llvm::SmallVector<unsigned, 2> successors;
};

struct Flow {
  std::string name;
  std::vector<Stream> streams;
  std::vector<Call> calls;   ///< In source order.
  std::vector<Point> points; ///< In source order.
  std::vector<Transfer> transfers;
  std::vector<Pointer> pointers;
  std::vector<Block> blocks;
  unsigned entry = 0, exit = 0;

  StreamId addStream(Stream stream);
  /// Makes one family of two.
  void relate(StreamId a, StreamId b);
  std::vector<StreamId> familyOf(StreamId stream) const;
  const Shape &shapeOf(const Operand &operand) const;

  /// Once all events are in: spreads what is known through each family, and turns each Overwrite
  /// that could leave old contents behind into a Modify.
  void propagate();

  /// Whether the function is done with a parameter's storage when it returns, and leaves the
  /// caller's handle as it was.
  bool onlyBorrows(StreamId parameter) const;
};

} // namespace brookc::analysis
