// The kernels of one source file, as structured trees that keep names, comments and locations.
//
// A kernel's Function is the body for one element. The generator builds the entry that drives it.
#pragma once

#include "IR/Expr.h"

#include <deque>
#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace brookc::ir {

enum class Role {
#define ROLE(enumerator, name) enumerator,
#include "IR/Roles.def"
};

/// Marks a name as brookc's own, so that it cannot be mistaken for one of the user's.
inline std::string generated(std::string_view name) { return "%" + std::string(name); }
inline bool isGenerated(std::string_view name) { return name.starts_with('%'); }

struct Variable {
  std::string name;
  Type type;
  Role role = Role::Local;
  Location location = 0;
  bool isConst = false;
  unsigned pushLimit = 0; ///< The n of vout[n]. Zero is no limit.
  std::optional<Expr> initializer;
  Role home = Role::Local; ///< Local, Shared or Global.
  Variable *standsFor = nullptr;
  std::optional<unsigned> argument; ///< Which of a launch's arguments a lowered parameter takes.
  bool keepsOldValue = false;       ///< Of a lowered kernel's Output: see ir::keepsOldValue.
  bool isStored = false; ///< It has the layout, and so the precision, of an element of a stream.
  bool isRestricted = false; ///< A Buffer that is the only way to reach its elements.
  bool isAligned = false;    ///< A shared array that starts on a 16-byte boundary.

  bool isStreamArray() const { return role == Role::Gather || role == Role::Scatter; }
  bool isByReference() const {
    return role == Role::Output || role == Role::Reduce || role == Role::Vout ||
           role == Role::Discarded || type.isArray();
  }
};

/// With their words in the IR's text.
constexpr std::pair<bool Variable::*, std::string_view> variableFlags[] = {
    {&Variable::isConst, "const"},
    {&Variable::keepsOldValue, "kept"},
    {&Variable::isStored, "stored"},
    {&Variable::isRestricted, "restrict"},
    {&Variable::isAligned, "aligned"}};

enum class StmtKind {
  Block,    ///< body: any number.
  Declare,  ///< `variable`, starting as `value` or else as zero.
  Evaluate, ///< `value`.
  If,       ///< `value` is Bool. body: one Block, or two.
  /// `while` and `for`; a `for` puts its first clause before the Loop, in a Block around both.
  /// `value` is Bool or absent, and `step` follows each round. body: one Block.
  Loop,
  DoWhile, ///< `value` is Bool. body: one Block.
  Switch,  ///< `value` is an integer of 32 bits or more. body: any number, among them each Case.
  Case,    ///< A label: `value` is a Literal of the Switch's type, or absent for `default`.
  Break,
  Continue,
  Return,  ///< `value`, if the function has a result.
  Discard, ///< Ends the element and leaves its outputs as they were.
};

/// What the target's compiler is to do with a loop.
enum class Unroll { Freely, Whole, Never };

struct Stmt {
  StmtKind kind = StmtKind::Block;
  Location location = 0;
  std::optional<Expr> value;
  std::optional<Expr> step;
  std::vector<Stmt> body;
  Variable *variable = nullptr;
  std::string comment; ///< The comments that go with it, with their delimiters, one to a line.
  Unroll unroll = Unroll::Freely;
  unsigned unrolledRounds = 0; ///< If not zero, so many at a time, and not freely.
  bool mayDiverge = false;     ///< It holds a barrier, and its `value` may differ within a group.
  Location end = 0;            ///< Of its closing brace.
};

struct Function {
  std::string name;
  Type result;
  std::vector<Variable *> parameters;
  Stmt body;
  Location location = 0;
  std::string comment;
  unsigned groupSize = 0; ///< From Attribute[GroupSize(n)]. Zero is none.
  /// A device kernel that the host launches. Its groups have at most `groupSize` threads; exactly
  /// that many, if `groupRows` gives their rows.
  bool isEntry = false;
  unsigned groupRows = 0;
  /// If not zero, only so many groups need fit in a compute unit, which leaves more registers.
  unsigned residentGroups = 0;
  bool isDefined = false; ///< False for a prototype.
  bool isStatic = false;
  bool isReduction = false;
  bool isOutlined = false;   ///< Inlining it must not be forced.
  bool hasHostEntry = false; ///< Whether host code can launch it.
  std::string helperReason;  ///< If not, why. Completes "it ...", as in "returns a value".

  /// The first parameter that has this role, or null.
  Variable *find(Role role) const {
    const auto found = std::ranges::find(parameters, role, &Variable::role);
    return found == parameters.end() ? nullptr : *found;
  }
  bool has(Role role) const { return find(role) != nullptr; }
};

/// Owns everything that the trees point to. Addresses are stable.
struct Module {
  std::deque<Record> records;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  LineTable lines; ///< Empty without -g.

  Variable &addVariable(Variable variable) { return variables.emplace_back(std::move(variable)); }
  /// Adds a Temporary, and gives a reference to it.
  Expr addTemporary(const Type &type) {
    return makeReference(addVariable({"t", type, Role::Temporary}));
  }
  /// Adds a copy of `function` with parameters and locals of its own. It has the same callees and
  /// shared variables.
  Function &clone(const Function &function);
  /// A copy of `stmt` that declares variables of its own.
  Stmt clone(Stmt stmt);
};

Expr makeCall(Function &callee, std::vector<Expr> arguments);

Stmt makeBlock(std::vector<Stmt> body = {});
Stmt makeDeclare(Variable &variable, std::optional<Expr> value = std::nullopt);
Stmt makeEvaluate(Expr value);
Stmt makeIf(Expr condition, std::vector<Stmt> body);

/// Calls `visit` on `stmt` and every statement in it, inner ones first. It may replace the node.
template <class StmtT, class Visit> void forEachStmt(StmtT &stmt, Visit &&visit) {
  for (auto &inner : stmt.body)
    forEachStmt(inner, visit);
  visit(stmt);
}

/// Calls `visit` on each whole expression in `stmt`.
template <class StmtT, class Visit> void forEachRoot(StmtT &stmt, Visit &&visit) {
  forEachStmt(stmt, [&](auto &inner) {
    if (inner.value)
      visit(*inner.value);
    if (inner.step)
      visit(*inner.step);
  });
}

/// Calls `visit` on each expression node in `stmt`, operands first.
template <class StmtT, class Visit> void forEachExpr(StmtT &stmt, Visit &&visit) {
  forEachRoot(stmt, [&](auto &root) { forEachNode(root, visit); });
}

/// Replaces each mention of `variable` by `value`.
void substitute(Expr &expr, const Variable &variable, const Expr &value);
void substitute(Stmt &stmt, const Variable &variable, const Expr &value);
bool mentions(const Expr &expr, const Variable &variable);

inline bool isLoop(const Stmt &stmt) {
  return stmt.kind == StmtKind::Loop || stmt.kind == StmtKind::DoWhile;
}

std::size_t countNodes(const Stmt &stmt);

/// `function` and all that it calls, each after its callees.
std::vector<Function *> reachableFrom(Function &function);
std::vector<Function *> reachableFrom(std::span<Function *const> functions);

} // namespace brookc::ir
