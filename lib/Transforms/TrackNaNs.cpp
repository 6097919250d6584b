// Each operation on reals becomes a call of a helper that also keeps the instance's record of NaNs,
// so the code grows by one call for each operation, whatever its width.

#include "IR/Places.h"
#include "Transforms/Passes.h"

#include <algorithm>
#include <map>
#include <utility>

namespace brookc::transforms {
namespace {

using namespace ir;
using Statements = std::vector<Stmt>;

/// The components of the record, which is an int4.
enum Component : unsigned {
  Origin,    ///< The site that made the first NaN since none was live, counted from 1.
  Live,      ///< NaNs that were made, less those that were masked out.
  TimesZero, ///< Whether a product with 0 has given a NaN since then.
  Escaped,   ///< Whether a NaN has mattered, after which nothing changes.
};

Expr makeTest(Op op, Expr left, Expr right) {
  return makeExpr(op, Scalar::Bool, std::move(left), std::move(right));
}
Expr makeNot(Expr condition) { return makeExpr(Op::Not, Scalar::Bool, std::move(condition)); }
Expr isSet(const Expr &record, Component component) {
  return makeConvert(makeComponent(record, component), Scalar::Bool);
}
Stmt set(const Expr &record, Component component, Expr value) {
  return makeEvaluate(makeAssign(makeComponent(record, component), std::move(value)));
}
Stmt addTo(const Expr &record, Component component, int amount) {
  return set(record, component,
             makeExpr(Op::Add, Scalar::Int, makeComponent(record, component), makeInteger(amount)));
}
Stmt makeReturn(Expr value) { return {.kind = StmtKind::Return, .value = std::move(value)}; }

/// Whether the set of bits `a` has one that `b` lacks.
Expr hasMore(Expr a, Expr b) {
  Expr absent = makeExpr(Op::Complement, Scalar::Int, std::move(b));
  return makeConvert(makeExpr(Op::BitAnd, Scalar::Int, std::move(a), std::move(absent)),
                     Scalar::Bool);
}

bool holdsReals(const Type &type) {
  if (!type.record)
    return type.element().isReal();
  return std::ranges::any_of(type.record->fields,
                             [](const Field &field) { return holdsReals(field.type); });
}

std::string nameOf(const Expr &operation) {
  std::string name(operation.builtin ? operation.builtin->name : spellingOf(operation.op));
  name.erase(0, name.find_first_not_of('_'));
  return name == "legacy_multiply" ? "*" : name == "legacy_lerp" ? "lerp" : name;
}

class Tracker {
public:
  explicit Tracker(const PassContext &context)
      : module(context.module), isLegacy(context.options.legacyMultiply),
        report(addHelper("report_nan", {})), update(defineUpdate()) {}

  void run(Function &kernel) {
    const Expr record = addRecord(report);
    for (Function *function : reachableFrom(kernel))
      instrument(*function, function == &kernel);
    Statements faults;
    for (Expr &fault : sites) {
      fault.operands = {makeComponent(record, TimesZero)};
      const Expr number = makeInteger(&fault - sites.data() + 1);
      faults.push_back(makeIf(makeTest(Op::Equal, makeComponent(record, Origin), number),
                              {makeEvaluate(fault)}));
    }
    report.body.body.push_back(makeIf(isSet(record, Escaped), std::move(faults)));
  }

private:
  void instrument(Function &function, bool isKernel) {
    Variable &variable =
        module.addVariable({"nans", {Scalar::Int, 4}, isKernel ? Role::Local : Role::Output});
    const Expr record = makeReference(variable);
    function.isOutlined = true;
    forEachExpr(function.body, [&](Expr &expr) { instrument(expr, record); });

    const Stmt reporting = makeEvaluate(makeCall(report, {record}));
    Statements epilogue;
    for (Variable *parameter : function.parameters)
      if (isKernel && holdsReals(parameter->type) &&
          (parameter->role == Role::Output || parameter->role == Role::Reduce))
        epilogue.push_back(makeEvaluate(observe(makeReference(*parameter), record)));
    epilogue.push_back(reporting);
    forEachStmt(function.body, [&](Stmt &stmt) {
      if (stmt.kind == StmtKind::Discard)
        stmt = makeBlock({reporting, stmt});
      else if (stmt.kind == StmtKind::Return && isKernel)
        stmt = makeBlock({makeEvaluate(stmt.value.value_or(makeInteger(0))), makeBlock(epilogue),
                          Stmt{.kind = StmtKind::Return}});
    });
    Statements &body = function.body.body;
    if (!isKernel)
      return function.parameters.push_back(&variable);
    body.insert(body.begin(), makeDeclare(variable));
    body.push_back(makeBlock(std::move(epilogue)));
  }

  void instrument(Expr &expr, const Expr &record) {
    const auto observeInPlace = [&](Expr &value) {
      if (holdsReals(value.type) && value.op != Op::Literal)
        value = observe(std::move(value), record);
    };
    switch (expr.op) {
    case Op::Call:
      return expr.operands.push_back(record);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
    case Op::CallBuiltin:
      if (expr.type.isReal())
        track(expr, record);
      return;
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      observeInPlace(expr[0]);
      return observeInPlace(expr[1]);
    case Op::Convert:
      if (expr.type.isInteger())
        observeInPlace(expr[0]);
      return;
    case Op::Assign:
    case Op::AtomicAdd:
      if (isPublic(expr[0]))
        observeInPlace(expr[1]);
      return;
    case Op::Push:
      if (holdsReals(expr.variable->type))
        expr = makeExpr(Op::Comma, expr.type, observe(makeReference(*expr.variable), record),
                        Expr(expr));
      return;
    default:
      return;
    }
  }

  Function &addHelper(std::string name, const Type &result) {
    Function &helper = module.functions.emplace_back();
    helper.name = std::move(name);
    helper.result = result;
    helper.isDefined = helper.isOutlined = true;
    return helper;
  }

  Expr addRecord(Function &helper) {
    return makeReference(*helper.parameters.emplace_back(
        &module.addVariable({"nans", {Scalar::Int, 4}, Role::Output})));
  }

  Expr addParameter(Function &helper, const Type &type) {
    return makeReference(
        *helper.parameters.emplace_back(&module.addVariable({"a", type, Role::Constant})));
  }

  Expr addLocal(Statements &body, const char *name, Expr value) {
    Variable &local = module.addVariable({name, value.type});
    body.push_back(makeDeclare(local, std::move(value)));
    return makeReference(local);
  }

  void track(Expr &operation, const Expr &record) {
    Expr &fault = sites.emplace_back(
        Expr{.op = Op::Fault, .location = operation.location, .fault = FaultKind::NotANumber});
    fault.text = "'" + nameOf(operation) + "'";
    const Type type = operation[0].type;
    std::vector<Expr> arguments{record, makeInteger(static_cast<std::int64_t>(sites.size()))};
    std::ranges::move(operation.operands, std::back_inserter(arguments));
    Function *&helper = trackers[{operation.op, operation.builtin, type.str()}];
    if (!helper)
      helper = &defineTracker(operation, type);
    operation = makeCall(*helper, std::move(arguments));
  }

  /// `result (record, site, operands...)`, for operands of `type`.
  Function &defineTracker(Expr operation, const Type &type) {
    Function &helper = addHelper("track_nan", operation.type);
    Statements &body = helper.body.body;
    const Expr record = addRecord(helper);
    const Expr site = addParameter(helper, Scalar::Int);
    for (Expr &operand : operation.operands)
      operand = addParameter(helper, type);
    const Expr result = addLocal(body, "result", operation);

    Expr given = findNaNs(operation[0]);
    for (std::size_t index = 1; index < operation.operands.size(); ++index)
      given = makeExpr(Op::BitOr, Scalar::Int, std::move(given), findNaNs(operation[index]));
    Expr gives = findNaNs(result);
    if (operation.builtin && operation.builtin->takesWholeVectors())
      for (Expr *components : {&given, &gives})
        *components = makeConvert(makeConvert(*components, Scalar::Bool), Scalar::Int);
    body.push_back(
        makeEvaluate(makeCall(update, {record, site, given, gives, zeroGivesNaN(operation)})));
    body.push_back(makeReturn(result));
    return helper;
  }

  /// `(record, site, components given as NaN, components that are NaN now, zeroGivesNaN)`.
  Function &defineUpdate() {
    Function &helper = addHelper("update_nans", {});
    const Expr record = addRecord(helper);
    const Expr site = addParameter(helper, Scalar::Int);
    const Expr given = addParameter(helper, Scalar::Int);
    const Expr gives = addParameter(helper, Scalar::Int);
    const Expr isTimesZero = addParameter(helper, Scalar::Bool);
    const Stmt startOver =
        makeIf(makeNot(isSet(record, Live)),
               {set(record, Origin, site), set(record, TimesZero, makeInteger(0))});
    helper.body = makeBlock({
        makeIf(isSet(record, Escaped), {Stmt{.kind = StmtKind::Return}}),
        makeIf(hasMore(gives, given), {startOver, addTo(record, Live, 1)}),
        makeIf(makeTest(Op::And, hasMore(given, gives), isSet(record, Live)),
               {addTo(record, Live, -1)}),
        makeIf(isTimesZero, {set(record, TimesZero, makeInteger(1))}),
    });
    return helper;
  }

  /// An int with a bit for each component of `value` that is a NaN.
  Expr findNaNs(const Expr &value) {
    Function *&helper = finders[value.type.str()];
    if (!helper) {
      helper = &addHelper("find_nans", Scalar::Int);
      const Expr parameter = addParameter(*helper, value.type);
      Expr bits = makeInteger(0);
      for (unsigned component = 0; component < value.type.width; ++component) {
        const Expr part = makeComponent(parameter, component);
        bits = makeExpr(Op::BitOr, Scalar::Int, std::move(bits),
                        makeExpr(Op::Select, Scalar::Int, makeTest(Op::NotEqual, part, part),
                                 makeInteger(1 << component), makeInteger(0)));
      }
      helper->body = makeBlock({makeReturn(std::move(bits))});
    }
    return makeCall(*helper, {value});
  }

  /// Whether `operation` has a product that is a NaN, which -flegacy-multiply would make 0.
  Expr zeroGivesNaN(const Expr &operation) {
    const std::string name = nameOf(operation);
    if (isLegacy || (name != "*" && name != "dot" && name != "lerp"))
      return makeInteger(0, Scalar::Bool);
    const Type &type = operation[0].type;
    const Expr a =
        name == "lerp" ? makeExpr(Op::Subtract, type, operation[1], operation[0]) : operation[0];
    const Expr &b = operation.operands.back();
    return hasMore(findNaNs(makeExpr(Op::Multiply, type, a, b)),
                   findNaNs(makeBuiltin("__legacy_multiply", {a, b})));
  }

  /// Gives `value`, and notes whether it has a NaN in it.
  Expr observe(Expr value, const Expr &record) {
    auto known = std::ranges::find(observers, value.type, &Function::result);
    Function *helper = known != observers.end() ? *known : &defineObserver(value.type);
    std::vector<Expr> arguments{record};
    arguments.push_back(std::move(value));
    return makeCall(*helper, std::move(arguments));
  }

  Function &defineObserver(const Type &type) {
    Function &helper = *observers.emplace_back(&addHelper("observe_nan", type));
    const Expr record = addRecord(helper);
    const Expr value = addParameter(helper, type);
    Statements &body = helper.body.body;
    if (type.isReal())
      body.push_back(makeIf(
          makeTest(Op::And, makeConvert(findNaNs(value), Scalar::Bool), isSet(record, Origin)),
          {set(record, Escaped, makeInteger(1))}));
    for (std::size_t index = 0; type.record && index < type.record->fields.size(); ++index) {
      const Expr member = makeMember(value, index);
      if (holdsReals(member.type))
        body.push_back(observeEach(member, record));
    }
    body.push_back(makeReturn(value));
    return helper;
  }

  Stmt observeEach(const Expr &part, const Expr &record) {
    if (!part.type.isArray())
      return makeEvaluate(observe(part, record));
    Statements block;
    const Expr counter = addLocal(block, "i", makeInteger(0));
    block.push_back(
        {.kind = StmtKind::Loop,
         .value = makeTest(Op::Less, counter, makeInteger(part.type.extents.front())),
         .step = makeAssign(counter, makeExpr(Op::Add, Scalar::Int, counter, makeInteger(1))),
         .body = {makeBlock({observeEach(
             makeExpr(Op::Index, part.type.subscripted(1), part, counter), record)})}});
    return makeBlock(std::move(block));
  }

  Module &module;
  bool isLegacy;
  Function &report;
  Function &update;
  std::map<std::string, Function *> finders;
  std::vector<Expr> sites; ///< The Fault of each.
  std::map<std::tuple<Op, const Builtin *, std::string>, Function *> trackers;
  std::vector<Function *> observers;
};

} // namespace

void trackNaNs(Function &kernel, const PassContext &context) {
  if (context.options.checkNaN)
    Tracker(context).run(kernel);
}

} // namespace brookc::transforms
