// An abstract interpretation, per component. It follows the flow inside a function, and merges the
// arguments of all of a helper's calls.

#include "Kernel/MaskAnalysis.h"

#include "IR/Effects.h"
#include "Kernel/MaskFacts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace brookc::kernel {
namespace {

using namespace ir;
using Fact = MaskFact;
using Value = std::array<Fact, 4>;
using Join = Fact (*)(const Fact &, const Fact &);

/// Each round carries facts once around every loop, and one call deeper.
constexpr unsigned mostRounds = 8;

Value splat(const Fact &fact) { return {fact, fact, fact, fact}; }

Value join(Value a, const Value &b, Join join) {
  std::ranges::transform(a, b, a.begin(), join);
  return a;
}

/// A variable and the members that lead to a number in it. All of an array's elements are one.
using Object = std::pair<const Variable *, std::vector<std::int64_t>>;

Object objectOf(const Expr &place) {
  if (place.op == Op::Variable)
    return {place.variable, {}};
  Object object = objectOf(place[0]);
  if (place.op == Op::Member)
    object.second.push_back(place.field);
  return object;
}

bool isSubscripted(const Expr &place) {
  return place.op == Op::Index || (place.op != Op::Variable && isSubscripted(place[0]));
}

/// Of an object that is absent, nothing is known.
using State = std::map<Object, Value>;

Value lookUp(const State &state, const Object &object) {
  const auto found = state.find(object);
  return found == state.end() ? Value() : found->second;
}

void joinInto(State &state, const State &other, Join how) {
  auto own = state.begin();
  for (const auto &[object, value] : other) {
    for (; own != state.end() && own->first < object; ++own)
      own->second = join(own->second, Value(), how);
    if (own == state.end() || own->first != object)
      own = state.emplace_hint(own, object, Value());
    if (own->second != value)
      own->second = join(own->second, value, how);
    ++own;
  }
  for (; own != state.end(); ++own)
    own->second = join(own->second, Value(), how);
}

/// The state where paths meet. It is absent while none has arrived.
void arrive(std::optional<State> &meeting, State state, Join how = select) {
  if (meeting)
    joinInto(*meeting, state, how);
  else
    meeting = std::move(state);
}

/// What one round hands to the next.
struct Feedback {
  std::map<const Function *, std::optional<State>> entries;
  std::map<const Stmt *, std::optional<State>> backEdges;

  bool operator==(const Feedback &) const = default;
};

class Round {
public:
  explicit Round(Feedback previous) : previous(std::move(previous)) {}

  Feedback next;
  std::map<const Expr *, MaskedProduct> products;

  /// The state at the function's exits, in which the result is the object with no variable.
  const State &summarize(const Function &function) {
    if (const auto known = summaries.find(&function); known != summaries.end())
      return known->second;
    Frame outer = std::exchange(frame, {});
    if (const std::optional<State> &entry = previous.entries[&function]) {
      if (function.hasHostEntry)
        joinInto(frame.state, *entry, merge);
      else
        frame.state = *entry;
    }
    walk(function.body);
    jumpTo(frame.exits);
    State exits = std::exchange(frame, std::move(outer)).exits.value_or(State());
    return summaries[&function] = std::move(exits);
  }

private:
  struct Frame {
    State state;
    bool isReachable = true;
    std::optional<State> exits, breaks, continues;
    Value oldValue;
  };

  void jumpTo(std::optional<State> &target) {
    if (std::exchange(frame.isReachable, false))
      arrive(target, std::exchange(frame.state, {}));
  }

  /// Goes on from here and from `other`, whichever can be reached.
  void meet(std::optional<State> other) {
    jumpTo(other);
    frame.isReachable = other.has_value();
    frame.state = std::move(other).value_or(State());
  }

  std::optional<State> here() const {
    return frame.isReachable ? std::optional(frame.state) : std::nullopt;
  }

  void walk(const Stmt &stmt) {
    if (stmt.kind == StmtKind::Loop || stmt.kind == StmtKind::DoWhile)
      return walkLoop(stmt);
    if (stmt.kind == StmtKind::Declare)
      return declare(stmt);
    const Value value = stmt.value ? evaluate(*stmt.value) : Value();
    switch (stmt.kind) {
    case StmtKind::If:
      return walkIf(stmt);
    case StmtKind::Switch:
      return walkSwitch(stmt);
    case StmtKind::Return:
      frame.state[Object()] = value;
      if (stmt.value && stmt.value->type.isStruct())
        copyMembers(membersOf(*stmt.value), Object(), frame.state, Object());
      return jumpTo(frame.exits);
    case StmtKind::Break:
      return jumpTo(frame.breaks);
    case StmtKind::Continue:
      return jumpTo(frame.continues);
    default:
      for (const Stmt &inner : stmt.body)
        walk(inner);
      for (const Stmt &inner : stmt.body)
        if (inner.variable)
          frame.state.erase({inner.variable, {}});
    }
  }

  void walkIf(const Stmt &choice) {
    std::optional<State> before = here();
    assume(*choice.value, true);
    walk(choice.body[0]);
    std::optional<State> afterThen;
    jumpTo(afterThen);
    meet(std::move(before));
    assume(*choice.value, false);
    if (choice.body.size() == 2)
      walk(choice.body[1]);
    meet(std::move(afterThen));
  }

  /// Notes a variable that is kept from zero where `condition` has the value `holds`.
  void assume(const Expr &condition, bool holds) {
    if (condition.op == Op::Not)
      return assume(condition[0], !holds);
    if (condition.op == (holds ? Op::And : Op::Or)) {
      assume(condition[0], holds);
      return assume(condition[1], holds);
    }
    if (!isComparison(condition.op))
      return;
    const bool isLess = condition.op == Op::Less || condition.op == Op::LessEqual;
    const bool isEquality = condition.op == Op::Equal || condition.op == Op::NotEqual;
    if (isEquality && holds == (condition.op == Op::Equal))
      return;
    const Expr *larger = &condition[!isEquality && isLess == holds];
    if (larger->builtin == findBuiltin("abs") || larger->builtin == findBuiltin("fabs"))
      larger = &(*larger)[0];
    if (!rootOf(*larger) || isSubscripted(*larger))
      return;
    Value value = evaluate(*larger);
    value[0].isGuarded = true;
    store(*larger, value);
  }

  void walkSwitch(const Stmt &choice) {
    std::optional<State> entry;
    jumpTo(entry);
    std::optional<State> outer = std::exchange(frame.breaks, std::nullopt);
    bool hasDefault = false;
    for (const Stmt &inner : choice.body) {
      if (inner.kind == StmtKind::Case)
        meet(entry);
      hasDefault |= inner.kind == StmtKind::Case && !inner.value;
      walk(inner);
    }
    if (!hasDefault)
      meet(entry);
    meet(std::exchange(frame.breaks, std::move(outer)));
  }

  void walkLoop(const Stmt &loop) {
    // What is zero only until the first round is an accumulator, and no mask.
    const VariableSet written = writesIn(loop);
    for (auto &[object, value] : frame.state)
      if (written.contains(object.first))
        for (Fact &fact : value)
          if (fact.kind == Fact::Zero)
            fact.kind = Fact::Constant;
    if (const std::optional<State> &backEdge = previous.backEdges[&loop])
      joinInto(frame.state, *backEdge, merge);

    std::optional<State> outerBreaks = std::exchange(frame.breaks, std::nullopt);
    std::optional<State> outerContinues = std::exchange(frame.continues, std::nullopt);
    const auto test = [&] {
      if (!loop.value)
        return;
      evaluate(*loop.value);
      if (frame.isReachable)
        arrive(frame.breaks, frame.state);
    };
    if (loop.kind == StmtKind::Loop)
      test();
    walk(loop.body[0]);
    meet(std::exchange(frame.continues, std::move(outerContinues)));
    if (loop.step)
      evaluate(*loop.step);
    test();
    jumpTo(next.backEdges[&loop]);
    meet(std::exchange(frame.breaks, std::move(outerBreaks)));
  }

  void declare(const Stmt &stmt) {
    const Variable &variable = *stmt.variable;
    const Expr place = makeReference(*stmt.variable);
    if (stmt.value)
      assign(place, *stmt.value);
    else if (variable.type.isNumeric() && variable.role != Role::Shared)
      store(place, splat(factOfConstant(0)));
  }

  Value assign(const Expr &place, const Expr &source) {
    if (source.op != Op::Aggregate) {
      const Value value = evaluate(source);
      store(place, value);
      if (place.type.isStruct())
        copyMembers(membersOf(source), Object(), frame.state, objectOf(place));
      return value;
    }
    for (const Expr &item : source.operands) {
      Expr part = makeExpr(source.type.isArray() ? Op::Index : Op::Member, item.type, place);
      part.field = &item - source.operands.data();
      assign(part, item);
    }
    return {};
  }

  /// The facts of a value that has been evaluated, as the object with no variable.
  State membersOf(const Expr &value) {
    State members;
    if (rootOf(value)) {
      copyMembers(frame.state, objectOf(value), members, Object());
    } else if (value.op == Op::Call) {
      copyMembers(summarize(*value.callee), Object(), members, Object());
    } else if (value.op == Op::Member) {
      copyMembers(membersOf(value[0]), {nullptr, {value.field}}, members, Object());
    } else if (value.op == Op::Select) {
      members = membersOf(value[1]);
      joinInto(members, membersOf(value[2]), select);
    }
    return members;
  }

  /// Gives `to`, and each member in it, the facts of its counterpart in `from`.
  static void copyMembers(const State &source, const Object &from, State &target,
                          const Object &to) {
    std::vector<std::pair<Object, Value>> copies;
    for (auto entry = source.lower_bound(from); entry != source.end(); ++entry) {
      const auto &[variable, members] = entry->first;
      const auto [prefix, rest] = std::ranges::mismatch(from.second, members);
      if (variable != from.first || prefix != from.second.end())
        break;
      std::vector<std::int64_t> &path = copies.emplace_back(to, entry->second).first.second;
      path.insert(path.end(), rest, members.end());
    }
    for (const auto &[object, value] : copies)
      target[object] = value;
  }

  void store(const Expr &place, const Value &value) {
    if (!place.type.isNumeric())
      return;
    const Object object = objectOf(place);
    const Value stored = lookUp(frame.state, object);
    Value updated = value;
    if (place.op == Op::Swizzle && place[0].op != Op::Swizzle) {
      updated = stored;
      for (unsigned component = 0; component < place.type.width; ++component)
        updated[place.components[component]] = value[component];
    } else if (place.op == Op::Index && place[0].type.isVector()) {
      updated = splat(value[0]);
    }
    if (isSubscripted(place))
      updated = join(stored, updated, merge);
    if (updated == Value())
      frame.state.erase(object);
    else
      frame.state[object] = updated;
  }

  Value call(const Expr &call, const std::vector<Value> &arguments) {
    const std::vector<Variable *> &parameters = call.callee->parameters;
    State entry;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      if (call[index].type.isNumeric())
        entry[{parameters[index], {}}] = arguments[index];
      else
        copyMembers(membersOf(call[index]), Object(), entry, {parameters[index], {}});
    }
    arrive(next.entries[call.callee], std::move(entry), merge);

    const State &exits = summarize(*call.callee);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const Object parameter{parameters[index], {}};
      if (parameters[index]->isByReference() && call[index].type.isNumeric())
        store(call[index], lookUp(exits, parameter));
      else if (parameters[index]->isByReference())
        copyMembers(exits, parameter, frame.state, objectOf(call[index]));
    }
    return lookUp(exits, Object());
  }

  Value evaluate(const Expr &expr) {
    if (expr.op == Op::Assign) {
      const Value outer = std::exchange(frame.oldValue, evaluate(expr[0]));
      const Value value = assign(expr[0], expr[1]);
      const Value old = std::exchange(frame.oldValue, outer);
      return expr.yieldsOld ? old : value;
    }
    std::vector<Value> operands;
    operands.reserve(expr.operands.size());
    for (const Expr &operand : expr.operands)
      operands.push_back(evaluate(operand));
    if (expr.op == Op::Call)
      return call(expr, operands);
    noteProduct(expr, operands);
    return expr.type.isNumeric() ? compute(expr, operands) : Value();
  }

  Value compute(const Expr &expr, const std::vector<Value> &operands) {
    Value result;
    switch (expr.op) {
    case Op::Literal:
    case Op::Zero:
      return splat(factOfConstant(expr.type.isReal() ? expr.real : double(expr.integer)));
    case Op::OldValue:
      return frame.oldValue;
    case Op::Variable:
      return expr.variable->initializer ? evaluate(*expr.variable->initializer)
                                        : lookUp(frame.state, objectOf(expr));
    case Op::Index:
      if (!expr[0].type.isVector())
        return rootOf(expr) ? lookUp(frame.state, objectOf(expr)) : Value();
      return splat(std::accumulate(operands[0].begin(), operands[0].begin() + expr[0].type.width,
                                   operands[0][0], merge));
    case Op::Member:
      return lookUp(membersOf(expr), Object());
    case Op::Swizzle:
      std::ranges::transform(expr.components, result.begin(),
                             [&](unsigned component) { return operands[0][component]; });
      return result;
    case Op::Construct:
      for (std::size_t part = 0, filled = 0; part < operands.size(); ++part)
        for (unsigned component = 0; component < expr[part].type.width; ++component)
          result[filled++] = operands[part][component];
      return result;
    case Op::Convert:
      return convert(expr, operands[0]);
    case Op::Comma:
      return operands.back();
    default:
      break;
    }
    if (operands.empty() || isAtomic(expr.op) || isOneOf(expr.op, {Op::Printf, Op::Bitcast}))
      return {};
    if (expr.builtin && expr.builtin->shape == Builtin::ToScalar)
      return splat(reduce(expr, operands));
    for (unsigned component = 0; component < expr.type.width; ++component) {
      std::vector<Fact> parts(operands.size());
      std::ranges::transform(operands, parts.begin(),
                             [&](const Value &operand) { return operand[component]; });
      result[component] = factOfOperation(expr, parts);
    }
    return result;
  }

  static Value convert(const Expr &conversion, const Value &operand) {
    const Type &from = conversion[0].type;
    Value result = splat(from.isScalar() ? operand[0] : factOfConstant(0));
    std::copy_n(operand.begin(), from.width, result.begin());
    for (Fact &fact : result) {
      if (from == Scalar::Bool && !fact.isFinite())
        fact = {Fact::Indicator, Fact::NotNegative};
      if (conversion.type.isInteger())
        fact = {fact.kind, std::min(fact.sign, Fact::NotNegative)};
    }
    return result;
  }

  /// A built-in that makes a scalar of whole vectors.
  static Fact reduce(const Expr &call, const std::vector<Value> &operands) {
    if (call.builtin->name == "any" || call.builtin->name == "all")
      return {Fact::Indicator, Fact::NotNegative};
    Fact sum = factOfConstant(0);
    for (unsigned component = 0; component < call[0].type.width; ++component)
      sum = add(sum, multiply(operands.front()[component], operands.back()[component]));
    if (call.builtin->name != "dot" || areEqual(call[0], call[1]))
      sum.sign = std::max(sum.sign, Fact::NotNegative);
    return sum;
  }

  void noteProduct(const Expr &expr, const std::vector<Value> &operands) {
    const auto note = [&](unsigned mask, unsigned factor) {
      for (unsigned component = 0; component < expr[mask].type.width; ++component) {
        Fact other = operands[factor][component];
        if (expr.op == Op::Divide) // The old GPUs multiplied by the reciprocal.
          other = factOfOperation(expr, {{factOfConstant(1), other}});
        if (!operands[mask][component].isMask() || other.isFinite())
          continue;
        products[&expr].masks[mask].set(component);
        products[&expr].masksInfinity |= other.canBeInfinite;
      }
    };
    if (!expr.type.isReal())
      return;
    if (expr.op == Op::Multiply || (expr.builtin && isOneOf(expr.builtin->name, {"dot", "fma"}))) {
      note(0, 1);
      note(1, 0);
    } else if (expr.op == Op::Divide) {
      note(0, 1);
    } else if (expr.builtin && expr.builtin->name == "lerp") {
      note(2, 1);
    }
  }

  Feedback previous;
  std::map<const Function *, State> summaries;
  Frame frame;
};

} // namespace

std::map<const Expr *, MaskedProduct> findMaskedProducts(Module &module) {
  Feedback feedback;
  for (unsigned number = 1;; ++number) {
    Round round(feedback);
    for (const Function &function : module.functions)
      round.summarize(function);
    if (round.next == feedback || number == mostRounds)
      return std::move(round.products);
    feedback = std::move(round.next);
  }
}

} // namespace brookc::kernel
