#include "IR/Builder.h"
#include "Support/Text.h"
#include "Transforms/Passes.h"

#include "brook/abi/layout.h"

#include <map>

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr std::uint32_t allOnes = 0xffffffff;

/// The log and the ordinal, which are added to `function` if it lacks them.
std::vector<Expr> logOf(Function &function, Module &module) {
  std::vector<Variable *> &parameters = function.parameters;
  if (parameters.empty() || parameters.back()->role != Role::Ordinal) {
    Variable &log = module.addVariable({generated("records"), Scalar::UInt, Role::Buffer});
    log.type.extents = {0};
    parameters.insert(parameters.end(), {&log, &module.addVariable({generated("ordinal"),
                                                                    Scalar::Long, Role::Ordinal})});
  }
  return {makeReference(*parameters.end()[-2]), makeReference(*parameters.back())};
}

Expr atomic(Op op, const Expr &log, int word, Operand value) {
  return makeExpr(op, Scalar::UInt, at(log, word), cast(Scalar::UInt, std::move(value)));
}

Expr bitsOf(const Expr &value) {
  if (!value.type.isReal())
    return cast(Scalar::ULong, value);
  return cast(Scalar::ULong,
              makeExpr(Op::Bitcast, value.type.size() == 4 ? Scalar::UInt : Scalar::ULong, value));
}

class LogLowering {
public:
  explicit LogLowering(const PassContext &context)
      : module(context.module), sites(context.logSites) {}

  void lower(Function &function) {
    forEachExpr(function.body, [&](Expr &expr) {
      if (expr.op == Op::Printf || expr.op == Op::Fault)
        expr = record(expr);
      const bool logs =
          expr.op == Op::Call && expr.operands.size() < expr.callee->parameters.size();
      if (logs)
        std::ranges::move(logOf(function, module), std::back_inserter(expr.operands));
    });
  }

private:
  Expr record(const Expr &site) {
    std::vector<Expr> arguments{makeInteger(siteCount++, Scalar::UInt),
                                truth(site.op == Op::Fault)};
    for (const Expr &operand : site.operands)
      for (unsigned component = 0; component < operand.type.width; ++component)
        arguments.push_back(bitsOf(makeComponent(operand, component)));
    if (sites)
      sites->push_back(site);
    Function &callee = appender(arguments.size() - 2);
    return makeCall(callee, std::move(arguments));
  }

  static Expr addParameter(Builder &b, std::string_view name, Scalar type) {
    return b.parameter({generated(name), type, Role::Constant});
  }

  /// Gives where the record's values go, or zero if it is not to be written. Of the faults, only
  /// those that lower the first faulty element are kept, so that they cannot flood the log.
  Function &defineReserver() {
    Builder b(module, generated("log_reserve"), Scalar::UInt);
    b.function.isOutlined = true; // A checked kernel has a site for each access and operation.
    const Expr site = addParameter(b, "site", Scalar::UInt);
    const Expr isFault = addParameter(b, "is_fault", Scalar::Bool);
    const Expr words = addParameter(b, "words", Scalar::UInt);
    const std::vector<Expr> hidden = logOf(b.function, module);
    const Expr &log = hidden[0], &ordinal = hidden[1];
    const auto giveUp = [&] { b.leave(makeInteger(0, Scalar::UInt)); };

    b.when(ordinal < 0, giveUp);
    b.when(isFault, [&] {
      const Expr rank = b.let("rank", cast(Scalar::UInt, builtin("min", {ordinal, allOnes})));
      const Expr lowest = b.let("lowest", atomic(Op::AtomicMin, log, BRK_LOG_FIRST_FAULT, rank));
      b.when(lowest <= rank && rank != allOnes, giveUp);
    });
    const Expr capacity = b.let("capacity", at(log, int{BRK_LOG_CAPACITY}));
    const Expr start = b.variable("start", atomic(Op::AtomicAdd, log, BRK_LOG_USED, 0));
    b.when(start < capacity,
           [&] { b.assign(start, atomic(Op::AtomicAdd, log, BRK_LOG_USED, words)); });
    b.when(start >= capacity || words > capacity - start, [&] {
      b.when(start < capacity, [&] { b.assign(at(log, start), allOnes); });
      b.evaluate(atomic(Op::AtomicAdd, log, BRK_LOG_DROPPED, 1));
      giveUp();
    });
    b.assign(at(log, start), site);
    b.assign(at(log, start + 1), ordinal);
    b.assign(at(log, start + 2), ordinal >> 32);
    b.leave(start + 3);
    return b.function;
  }

  Function &appender(unsigned valueCount) {
    Function *&known = appenders[valueCount];
    if (known)
      return *known;
    if (!reserver)
      reserver = &defineReserver();
    Builder b(module, generated(format("log{}", valueCount)));
    std::vector<Expr> arguments{addParameter(b, "site", Scalar::UInt),
                                addParameter(b, "is_fault", Scalar::Bool),
                                makeInteger(3 + 2 * valueCount, Scalar::UInt)};
    std::vector<Expr> values;
    values.reserve(valueCount);
    for (unsigned i = 0; i < valueCount; ++i)
      values.push_back(addParameter(b, format("v{}", i), Scalar::ULong));
    const std::vector<Expr> hidden = logOf(b.function, module);
    arguments.insert(arguments.end(), hidden.begin(), hidden.end());
    const Expr start = b.let("start", makeCall(*reserver, std::move(arguments)));
    b.when(start == 0, [&] { b.leave(); });
    for (auto [i, value] : enumerate(values)) {
      b.assign(at(hidden[0], start + 2 * i), value);
      b.assign(at(hidden[0], start + (2 * i + 1)), value >> 32);
    }
    return *(known = &b.function);
  }

  Module &module;
  std::vector<Expr> *sites;
  unsigned siteCount = 0;
  Function *reserver = nullptr;
  std::map<unsigned, Function *> appenders;
};

} // namespace

void lowerLog(std::span<Function *> roots, const PassContext &context) {
  LogLowering lowering(context);
  for (Function *function : reachableFrom(roots))
    lowering.lower(*function);
}

} // namespace brookc::transforms
