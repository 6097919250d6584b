#include "Migrate/Interfaces.h"

#include "Emit/ReservedWords.h"
#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::migrate {

using namespace ir;

std::string Interface::reserveName(std::string wanted) {
  while (!takenNames.insert(wanted).second)
    wanted += '_';
  return wanted;
}

const Variable *positionedInput(const Expr &argument) {
  if (argument.op == Op::Convert && !argument.operands.empty())
    return positionedInput(argument[0]);
  const bool isInput = argument.op == Op::Variable &&
                       isOneOf(argument.variable->role, {Role::Input, Role::Iterator});
  return isInput ? argument.variable : nullptr;
}

Interfaces::Interfaces(Module &module, const Target &target, const llvm::StringSet<> &hostNames,
                       const std::set<const Function *> &suffixed, bool hasWholeGroups)
    : target(target) {
  std::vector<Function *> all;
  llvm::StringSet<> functionNames;
  llvm::StringMap<unsigned> overloadCounts;
  for (const Function &function : module.functions)
    if (function.hasHostEntry)
      functionNames.insert(function.name + entrySuffix);
  for (Function &function : module.functions) {
    all.push_back(&function);
    std::string name = function.name + (suffixed.contains(&function) ? elementSuffix : "");
    // The targets rank conversions otherwise, so each overload after the first has its own name.
    if (const unsigned number = ++overloadCounts[name]; number > 1)
      name += format("_{}", number);
    while (target.isReserved(name) || emit::isLibraryFunction(name) ||
           (name.ends_with("f") && emit::isLibraryFunction(name.substr(0, name.size() - 1))) ||
           hostNames.contains(name) || !functionNames.insert(name).second)
      name = name.starts_with("__") ? name.substr(1) : format("u_{}", name);
    interfaces[&function].name = name;
  }
  const std::vector<Function *> calleesFirst = reachableFrom(all);
  // Zeroing one takes every thread, and must happen once.
  for (const Function *function : calleesFirst) {
    const bool isCalled = llvm::any_of(all, [&](Function *other) {
      return other != function && contains(reachableFrom(*other), function);
    });
    if (!hasWholeGroups || !target.isCxx || isCalled || !function->groupSize)
      continue;
    for (const Stmt &stmt : function->body.body) {
      if (stmt.kind != StmtKind::Declare)
        break;
      unmoved.insert(stmt.variable);
    }
  }
  for (const Function *function : calleesFirst) {
    name(*function, hostNames);
    addParameters(*function);
  }
  for (const Function *function : llvm::reverse(calleesFirst))
    bindArguments(*function);
}

void Interfaces::name(const Function &function, const llvm::StringSet<> &hostNames) {
  Interface &interface = of(function);
  std::vector<const Variable *> variables(function.parameters.begin(), function.parameters.end());
  forEachStmt(function.body, [&](const Stmt &stmt) {
    if (stmt.kind == StmtKind::Declare)
      variables.push_back(stmt.variable);
  });
  // In Brook a variable does not hide a function.
  llvm::StringSet<> called{"fabs", "fmax", "fmin", "fmod", "printf"};
  forEachExpr(function.body, [&](const Expr &expr) {
    if (expr.callee)
      called.insert(of(*expr.callee).name);
    if (expr.builtin)
      for (const std::string_view name : {expr.builtin->name, expr.builtin->libraryName})
        for (const char *suffix : {"", "f"})
          if (!name.empty())
            called.insert(std::string(name) + suffix);
  });

  interface.takenNames = hostNames;
  for (const auto &name : called)
    interface.takenNames.insert(name.getKey());
  for (const Variable *variable : variables)
    interface.takenNames.insert(variable->name);
  for (const Variable *variable : variables) {
    const llvm::StringRef name = variable->name;
    // A shared variable becomes a parameter, and so leaves its block.
    const bool clashes =
        variable->role == Role::Shared &&
        llvm::count_if(variables, [&](auto *other) { return other->name == name; }) > 1;
    std::string &spelling = interface.variables[variable] = name;
    if (target.isReserved(name) || called.contains(name) || clashes)
      spelling = interface.reserveName(
          format(target.isReserved(format("{}_", spelling)) ? "u_{}" : "{}_", spelling));
  }
}

void Interfaces::addParameters(const Function &function) {
  Interface &interface = of(function);
  bool usesInstance = false, discards = false;
  std::set<const Variable *> positioned;
  const auto share = [&](const Variable *variable) {
    if (contains(interface.shared, variable))
      return;
    interface.shared.push_back(variable);
    if (!interface.variables.contains(variable))
      interface.variables[variable] = interface.reserveName(variable->name);
  };
  forEachStmt(function.body, [&](const Stmt &stmt) {
    discards |= stmt.kind == StmtKind::Discard;
    if (stmt.kind == StmtKind::Declare && stmt.variable->role == Role::Shared &&
        !unmoved.contains(stmt.variable))
      share(stmt.variable);
  });
  forEachExpr(function.body, [&](const Expr &expr) {
    usesInstance |= expr.op == Op::Instance;
    if (expr.op == Op::IndexOf)
      positioned.insert(expr.variable);
    if (!expr.callee)
      return;
    Interface &callee = of(*expr.callee);
    callee.isCalled = true;
    usesInstance |= !callee.instance.empty();
    discards |= !callee.discarded.empty();
    llvm::for_each(callee.shared, share);
    for (auto [parameter, argument] : zip(expr.callee->parameters, expr.operands)) {
      if (!contains(callee.positions | std::views::keys, parameter))
        continue;
      if (const Variable *input = positionedInput(argument))
        positioned.insert(input);
      else
        usesInstance = true;
    }
  });

  if (usesInstance)
    interface.instance = interface.reserveName("instance");
  for (const Variable *parameter : function.parameters) {
    if (positioned.contains(parameter))
      interface.positions.emplace_back(parameter,
                                       interface.reserveName(parameter->name + "_index"));
    if (parameter->role == Role::Vout)
      interface.pushes.emplace_back(parameter, interface.reserveName(parameter->name + "_pushes"));
  }
  if (discards)
    interface.discarded = interface.reserveName("discarded");
}

static bool hasThreeVectors(const Type &type) {
  return type.record ? llvm::any_of(type.record->fields,
                                    [](auto &field) { return hasThreeVectors(field.type); })
                     : type.width == 3;
}

bool Interfaces::isCopiedLocally(const Variable &global) const {
  return !target.isCxx && global.role == Role::Global && hasThreeVectors(global.type);
}

std::set<Home> Interfaces::homesOf(const Variable &variable) const {
  if (const auto found = homes.find(&variable); found != homes.end())
    return found->second;
  return {variable.role == Role::Shared                                 ? Home::Shared
          : variable.role == Role::Global && !isCopiedLocally(variable) ? Home::Constant
                                                                        : Home::Private};
}

unsigned Interfaces::firstExtentOf(const Variable &array) const {
  const std::set<unsigned> extents = lookup(firstExtents, &array);
  return extents.empty() ? array.type.extents.front() : extents.size() == 1 ? *extents.begin() : 0;
}

void Interfaces::bindArguments(const Function &caller) {
  for (const Variable *parameter : caller.parameters) {
    const bool isSized = !contains(parameter->type.extents, 0U);
    if (parameter->isByReference() && (caller.hasHostEntry || !of(caller).isCalled))
      homes[parameter].insert(parameter->type.isArray() && (caller.hasHostEntry || !isSized)
                                  ? Home::Stream
                                  : Home::Private);
  }
  forEachExpr(caller.body, [&](const Expr &call) {
    if (!call.callee)
      return;
    for (auto [parameter, argument] : zip(call.callee->parameters, call.operands)) {
      if (!parameter->isByReference())
        continue;
      if (argument.type.isArray())
        firstExtents[parameter].insert(argument.op == Op::Variable
                                           ? firstExtentOf(*argument.variable)
                                           : argument.type.extents.front());
      const Expr &rows = argument.op == Op::Index ? argument[0] : argument;
      const bool isView = argument.type.isArray() && rows.op == Op::Variable;
      for (const Home home : homesOf(*rootOf(argument)))
        homes[parameter].insert(home == Home::Stream && !isView ? Home::Element : home);
    }
  });
}

} // namespace brookc::migrate
