#include "IR/Effects.h"

namespace brookc::ir {
namespace {

bool anyReachable(const Function &function, const std::function<bool(const Function &)> &test) {
  return std::ranges::any_of(reachableFrom(const_cast<Function &>(function)),
                             [&](const Function *reached) { return test(*reached); });
}

/// The variables that `function` and its callees may assign to.
VariableSet writtenBy(const Function &function) {
  VariableSet written;
  for (const Function *reached : reachableFrom(const_cast<Function &>(function))) {
    forEachExpr(reached->body, [&](const Expr &expr) {
      if (isStore(expr.op))
        written.insert(rootOf(expr[0]));
      else if (expr.op == Op::Call)
        for (auto [parameter, argument] : zip(expr.callee->parameters, expr.operands))
          if (parameter->isByReference() && written.contains(parameter))
            written.insert(rootOf(argument));
    });
  }
  return written;
}

/// Follows which parts of one variable are certainly assigned. A part is a component or a field.
class AssignmentWalk {
public:
  using Parts = std::uint64_t;

  struct Summary {
    Parts assigned = ~Parts(0); ///< At every exit.
    Parts readFirst = 0;
  };
  using Cache = std::unordered_map<const Variable *, Summary>;

  static Summary summarize(const Function &function, const Variable &variable, Cache &cache) {
    if (auto known = cache.find(&variable); known != cache.end())
      return known->second;
    AssignmentWalk walk(variable, cache);
    walk.visit(function.body);
    walk.summary.assigned &= walk.assigned;
    return cache[&variable] = walk.summary;
  }

  static Parts allParts(const Type &type) {
    const std::size_t count = type.record ? type.record->fields.size() : type.width;
    return count < 64 ? (Parts(1) << count) - 1 : ~Parts(0);
  }

private:
  AssignmentWalk(const Variable &variable, Cache &cache) : variable(variable), cache(cache) {}

  /// The parts that `place` touches, and whether it covers them whole.
  std::pair<Parts, bool> partsOf(const Expr &place) const {
    if (place.op == Op::Variable)
      return {allParts(variable.type), true};
    if (place[0].op != Op::Variable)
      return {partsOf(place[0]).first, false};
    if (place.op == Op::Member)
      return {Parts(1) << std::min(place.field, 63U), place.field < 63};
    if (place.op == Op::Index)
      return {allParts(variable.type), false};
    Parts parts = 0;
    for (unsigned component : place.components)
      parts |= Parts(1) << component;
    return {parts, true};
  }

  void read(Parts parts) { summary.readFirst |= parts & ~assigned; }

  void visitSubscripts(const Expr &place) {
    if (place.op == Op::Variable)
      return;
    visitSubscripts(place[0]);
    for (const Expr &subscript : dropFirst(place.operands))
      visit(subscript);
  }

  void visitAssign(const Expr &assign) {
    const auto [parts, isWhole] = partsOf(assign[0]);
    visitSubscripts(assign[0]);
    forEachNode(assign[1], [&, touched = parts](const Expr &node) {
      if (node.op == Op::OldValue)
        read(touched);
    });
    visit(assign[1]);
    if (isWhole)
      assigned |= parts;
  }

  void visitCall(const Expr &call) {
    Parts assignedByCall = 0;
    for (auto [parameter, argument] : zip(call.callee->parameters, call.operands)) {
      if (parameter->role != Role::Output || rootOf(argument) != &variable) {
        visit(argument);
        continue;
      }
      visitSubscripts(argument);
      const Summary inner = summarize(*call.callee, *parameter, cache);
      const auto [parts, isWhole] = partsOf(argument);
      if (argument.op == Op::Variable) {
        read(inner.readFirst);
        assignedByCall |= inner.assigned;
        continue;
      }
      if (inner.readFirst)
        read(parts);
      if (isWhole && !(allParts(parameter->type) & ~inner.assigned))
        assignedByCall |= parts;
    }
    assigned |= assignedByCall;
  }

  void visit(const Expr &expr) {
    if (rootOf(expr) == &variable) {
      read(partsOf(expr).first);
      visitSubscripts(expr);
    } else if (expr.op == Op::Assign && rootOf(expr[0]) == &variable) {
      visitAssign(expr);
    } else if (expr.op == Op::Call) {
      visitCall(expr);
    } else if (expr.op == Op::And || expr.op == Op::Or || expr.op == Op::Select) {
      visit(expr[0]);
      for (const Expr &arm : dropFirst(expr.operands))
        visitMaybe(arm);
    } else {
      for (const Expr &operand : expr.operands)
        visit(operand);
    }
  }

  /// Visits what may not run, and gives the parts that are assigned if it does.
  template <class Node> Parts visitMaybe(const Node &node) {
    const Parts before = assigned;
    visit(node);
    return std::exchange(assigned, before);
  }

  void visit(const Stmt &stmt) {
    if (stmt.value && stmt.kind != StmtKind::DoWhile)
      visit(*stmt.value);
    if (stmt.kind == StmtKind::Block) {
      for (const Stmt &inner : stmt.body)
        visit(inner);
    } else if (stmt.kind == StmtKind::If && stmt.body.size() == 2) {
      const Parts afterThen = visitMaybe(stmt.body[0]);
      visit(stmt.body[1]);
      assigned &= afterThen;
    } else if (stmt.kind == StmtKind::Return) {
      summary.assigned &= assigned;
      assigned = ~Parts(0); // Nothing follows on this path.
    } else {
      for (const Stmt &inner : stmt.body)
        visitMaybe(inner);
      if (stmt.step)
        visitMaybe(*stmt.step);
      if (stmt.kind == StmtKind::DoWhile)
        visitMaybe(*stmt.value);
    }
  }

  const Variable &variable;
  Cache &cache;
  Parts assigned = 0;
  Summary summary;
};

} // namespace

bool containsExpr(const Function &function, const std::function<bool(const Expr &)> &test) {
  return anyReachable(function, [&](const Function &reached) {
    bool found = false;
    forEachExpr(reached.body, [&](const Expr &expr) { found = found || test(expr); });
    return found;
  });
}

bool containsOp(const Function &function, Op op) {
  return containsExpr(function, [&](const Expr &expr) { return expr.op == op; });
}

bool containsStmt(const Function &function, StmtKind kind) {
  return anyReachable(function, [&](const Function &reached) {
    bool found = false;
    forEachStmt(reached.body, [&](const Stmt &stmt) { found |= stmt.kind == kind; });
    return found;
  });
}

bool mayWrite(const Function &function, const Variable &parameter) {
  return writtenBy(function).contains(&parameter);
}

bool keepsOldValue(const Function &function, const Variable &output) {
  if (containsStmt(function, StmtKind::Discard))
    return true;
  AssignmentWalk::Cache cache;
  const auto summary = AssignmentWalk::summarize(function, output, cache);
  return (summary.readFirst | ~summary.assigned) & AssignmentWalk::allParts(output.type);
}

bool mayReadUnassigned(const Function &function, const Variable &local) {
  AssignmentWalk::Cache cache;
  return AssignmentWalk::summarize(function, local, cache).readFirst != 0;
}

bool hasEffects(const Function &function) {
  const auto isVisible = [&](const Variable *variable) {
    return variable && (variable->role == Role::Shared ||
                        (variable->isByReference() && contains(function.parameters, variable)));
  };
  return std::ranges::any_of(writtenBy(function), isVisible) ||
         containsStmt(function, StmtKind::Discard) || containsExpr(function, [](const Expr &expr) {
           return isAtomic(expr.op) ||
                  isOneOf(expr.op, {Op::Printf, Op::Assert, Op::Fault, Op::Push, Op::Barrier});
         });
}

void collectWrites(const Expr &expr, VariableSet &written) {
  forEachNode(expr, [&](const Expr &node) {
    if (isStore(node.op))
      written.insert(rootOf(node[0]));
    else if (node.op == Op::Call)
      for (auto [parameter, argument] : zip(node.callee->parameters, node.operands))
        if (parameter->isByReference() && rootOf(argument) && mayWrite(*node.callee, *parameter))
          written.insert(rootOf(argument));
  });
}

VariableSet writesIn(const Stmt &stmt) {
  VariableSet written;
  forEachRoot(stmt, [&](const Expr &root) { collectWrites(root, written); });
  return written;
}

} // namespace brookc::ir
