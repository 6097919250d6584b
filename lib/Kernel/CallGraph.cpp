#include "Kernel/CallGraph.h"

#include "Kernel/Limits.h"
#include "Kernel/Signature.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

namespace brookc::kernel {
namespace {

using namespace ir;

/// The first place where a kernel does something, itself or through a call.
struct Site {
  Location location = 0;
  std::string what;
  const Function *callee = nullptr; ///< Who really does it, at `inCallee`.
  Location inCallee = 0;

  Site through(const Expr &call, Location at) const {
    return {at, what, callee ? callee : call.callee, callee ? inCallee : location};
  }
};

/// What a kernel does that depends on how it was launched.
enum class Need { Position, Group, Element };

struct Effects {
  std::map<Need, Site> needs;
  llvm::MapVector<const Variable *, Site> writes;  ///< To parameters that a launch cannot write.
  llvm::MapVector<const Variable *, Site> atomics; ///< On array parameters.
  unsigned depth = 1;
};

llvm::StringRef readOnlyKind(const Variable &variable) {
  switch (variable.role) {
  case Role::Constant:
    return "constant parameter";
  case Role::Input:
    return "input stream";
  case Role::Iterator:
    return "iterator";
  case Role::Gather:
    return variable.type.size() ? "array parameter" : "gather stream";
  default:
    return "";
  }
}

/// Whether `place` is in fixed point, or inside a struct that may leave it unaligned.
bool isPacked(const Expr &place) {
  if (place.op == Op::Variable)
    return place.variable->type.encoding != Encoding::Plain;
  if (place.op != Op::Member)
    return isPacked(place[0]);
  const Record &record = *place[0].type.record;
  const Field &field = record.fields[place.field];
  return field.type.encoding != Encoding::Plain || record.alignment < 4 || field.offset % 4 != 0 ||
         isPacked(place[0]);
}

class CallGraph : Reporter {
public:
  explicit CallGraph(Reporter reporter) : Reporter(reporter) {}

  bool run(Module &module) {
    for (Function &function : module.functions)
      summarize(function);
    for (Function &function : module.functions) {
      checkElementFreedom(function);
      if (function.isDefined && function.result.isVoid())
        decideHostEntry(function);
    }
    return isSound;
  }

private:
  const Effects &summarize(const Function &function) {
    const auto [entry, isNew] = summaries.try_emplace(&function);
    Effects &effects = entry->second;
    if (!isNew)
      return effects;
    active.push_back(&function);
    forEachStmt(function.body, [&](const Stmt &stmt) {
      if (stmt.kind == StmtKind::Discard)
        effects.needs.try_emplace(Need::Element, Site{stmt.location, "'discard'"});
      if (stmt.kind == StmtKind::Declare && stmt.variable->role == Role::Shared)
        effects.needs.try_emplace(Need::Group, Site{stmt.location, "'shared'"});
    });
    forEachExpr(function.body, [&](const Expr &expr) { visit(expr, effects); });
    active.pop_back();
    return effects;
  }

  void visit(const Expr &expr, Effects &effects) {
    const auto need = [&](Need need, const char *what) {
      effects.needs.try_emplace(need, Site{expr.location, what});
    };
    switch (expr.op) {
    case Op::Instance:
      return need(Need::Position, "'instance'");
    case Op::IndexOf:
      return need(Need::Position, "'indexof'");
    case Op::InstanceInGroup:
      return need(Need::Group, "'instanceInGroup'");
    case Op::Barrier:
      return need(Need::Group, "'syncGroup'");
    case Op::Assign:
      return recordWrite(expr[0], {expr[0].location}, effects);
    case Op::Call:
      return visitCall(expr, effects);
    default:
      if (isAtomic(expr.op))
        recordAtomic(expr[0], {expr[0].location}, effects);
    }
  }

  void recordAtomic(const Expr &place, const Site &site, Effects &effects) {
    const Variable &root = *rootOf(place);
    if (root.role != Role::Shared && !root.isStreamArray())
      return reportAt(site, diag::err_atomic_place, root.name);
    if (isPacked(place))
      return reportAt(site, diag::err_atomic_word, root.name);
    effects.atomics.insert({&root, site});
    recordWrite(place, site, effects);
  }

  void recordWrite(const Expr &place, const Site &site, Effects &effects) {
    if (const Variable *root = rootOf(place); !readOnlyKind(*root).empty())
      effects.writes.insert({root, site});
  }

  void visitCall(const Expr &call, Effects &effects) {
    const Function &callee = *call.callee;
    called.insert(&callee);
    if (!canFollow(call))
      return;
    const Effects &inner = summarize(callee);
    effects.depth = std::max(effects.depth, inner.depth + 1);
    if (effects.depth > limits::callDepth)
      refuseDepth(call);
    for (const auto &[need, site] : inner.needs)
      effects.needs.try_emplace(need, site.through(call, call.location));

    for (const auto &[parameter, argument] : llvm::zip(callee.parameters, call.operands)) {
      Site site{argument.location};
      if (inner.atomics.count(parameter)) {
        recordAtomic(argument, inner.atomics.lookup(parameter).through(call, argument.location),
                     effects);
        continue;
      }
      if (parameter->role == Role::Gather && inner.writes.count(parameter))
        site = inner.writes.lookup(parameter).through(call, argument.location);
      else if (!readOnlyKind(*parameter).empty())
        continue;
      recordWrite(argument, site, effects);
      if (const Variable &root = *rootOf(argument); parameter->type.isArray() && isConstant(root))
        reportAt(site, diag::err_write_to_const, root.name);
    }
  }

  bool canFollow(const Expr &call) {
    const Function &callee = *call.callee;
    if (!callee.isDefined) {
      report(call.location, diag::err_call_to_undefined, callee.name);
      noteDeclared(callee.name, callee.location);
    } else if (const auto first = llvm::find(active, &callee); first != active.end()) {
      std::string cycle;
      for (const Function *function : llvm::make_range(first, active.end()))
        cycle += quoted(function->name) + " calls ";
      report(call.location, diag::err_recursion, cycle + quoted(callee.name));
    } else if (active.size() > limits::callDepth) {
      refuseDepth(call);
    } else {
      return true;
    }
    isSound = false;
    return false;
  }

  void refuseDepth(const Expr &call) {
    if (isSound)
      report(call.location, diag::err_call_depth_limit, active.front()->name, limits::callDepth);
    isSound = false;
  }

  template <class... Arguments>
  void reportAt(const Site &site, diag::ID id, const Arguments &...arguments) {
    report(site.location, id, arguments...);
    if (site.callee)
      report(site.inCallee, diag::note_in_callee, site.callee->name);
  }

  /// A reduction's body belongs to no one element, and neither it nor a vout kernel has groups.
  void checkElementFreedom(const Function &function) {
    for (const auto &[need, site] : summaries[&function].needs)
      if (function.isReduction || (need == Need::Group && countOf(function, Role::Vout)))
        reportAt(site, diag::err_kernel_cannot, kindOf(function), function.name,
                 "use " + site.what);
  }

  /// What a launch forbids is a mistake, unless another kernel calls this one: then it is a helper.
  void decideHostEntry(Function &function) {
    const Effects &effects = summaries[&function];
    const bool isHelper = called.contains(&function) && !function.isReduction;
    bool isRefused = false;
    if (function.hasHostEntry) {
      for (const auto &[parameter, site] : effects.writes) {
        function.helperReason =
            "assigns to " + readOnlyKind(*parameter).str() + " " + quoted(parameter->name);
        const bool isSizedArray = parameter->type.isArray() && parameter->type.size();
        if (isHelper || (isSizedArray && kindOf(function) == "kernel"))
          continue;
        reportAt(site, diag::err_write_to_input, readOnlyKind(*parameter), parameter->name);
        noteDeclared(parameter->name, parameter->location);
        isRefused = true;
      }
      const auto group = effects.needs.find(Need::Group);
      if (group != effects.needs.end() && !function.groupSize && kindOf(function) == "kernel") {
        function.helperReason = "uses " + group->second.what + " and has no 'GroupSize'";
        if (!isHelper) {
          reportAt(group->second, diag::err_needs_group, function.name, group->second.what);
          isRefused = true;
        }
      }
    }
    if (isRefused) { // One error is enough: let the host's calls be checked as they stand.
      function.helperReason.clear();
      return;
    }
    function.hasHostEntry = function.helperReason.empty();
    if (!function.hasHostEntry && !isHelper && countOf(function, Role::Input))
      report(function.location, diag::warn_no_host_entry, function.name, function.helperReason);
  }

  static bool isConstant(const Variable &variable) {
    return variable.isConst || variable.role == Role::Global;
  }

  std::map<const Function *, Effects> summaries;
  std::vector<const Function *> active;
  llvm::DenseSet<const Function *> called;
  bool isSound = true;
};

} // namespace

bool checkCallGraph(Module &module, Reporter reporter) { return CallGraph(reporter).run(module); }

} // namespace brookc::kernel
