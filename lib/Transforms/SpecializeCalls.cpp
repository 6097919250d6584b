#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/AccessPath.h"
#include "Transforms/Passes.h"

#include <map>

namespace brookc::transforms {
namespace {

using namespace ir;

/// What a parameter that is passed by reference becomes.
struct Binding {
  Type type;
  Role role;
  Role home = Role::Local;
  /// Leads to the argument from the object that the other members describe.
  std::optional<AccessPath> path;
  std::vector<Type> subscripts;
  /// Under --checked, a fault on the path is reported at the call, with the caller's name.
  Location location = 0;
  std::string name;

  bool operator==(const Binding &) const = default;
};

/// The extents of a stream are known only at run time, whatever its parameter says.
Binding streamBinding(Type type, Role role) {
  std::ranges::fill(type.extents, 0);
  return {type, role};
}

Binding bindingOf(const Expr &argument) {
  const Variable *root = rootOf(argument);
  if (isStreamView(argument))
    return streamBinding(
        root->type.subscripted(root->type.extents.size() - argument.type.extents.size()),
        root->role);
  if (!argument.type.isArray())
    return {argument.type, Role::Output};
  return {argument.type, Role::Array, homeOf(argument)};
}

/// A row that is only read may be clamped at the call, like any read.
bool needsPath(const Expr &argument, const Function &callee, const Variable &parameter) {
  return !isAddressable(argument) &&
         (!argument.type.isArray() || isInStream(argument) || mayWrite(callee, parameter));
}

void joinSwizzles(Expr &expr) {
  if (expr.op != Op::Swizzle || expr[0].op != Op::Swizzle)
    return;
  for (unsigned char &component : expr.components)
    component = expr[0].components[component];
  expr[0] = Expr(std::move(expr[0][0]));
}

/// Brings the types of array expressions up to date with those of their variables.
void retype(Expr &expr) {
  if (!expr.type.isArray())
    return;
  if (expr.op == Op::Variable)
    expr.type = expr.variable->type.plain();
  else if (expr.op == Op::Index)
    expr.type = expr[0].type.subscripted(expr[0].type.extents.size() - expr.type.extents.size());
}

class Specializer {
public:
  explicit Specializer(const PassContext &context)
      : module(context.module), options(context.options) {}

  Function *specializeKernel(const Function &kernel) {
    Bindings bindings;
    for (const Variable *parameter : kernel.parameters)
      bindings.push_back(parameter->type.isArray()
                             ? std::optional(streamBinding(parameter->type, parameter->role))
                             : std::nullopt);
    return specialize(kernel, bindings);
  }

private:
  /// For each parameter. One that has none stays as it is.
  using Bindings = std::vector<std::optional<Binding>>;

  struct Copies {
    /// Has the shared variables of all of them, since a group has only one of each.
    Function *prototype = nullptr;
    std::vector<std::pair<Bindings, Function *>> known;
  };

  Function *specialize(const Function &function, const Bindings &bindings) {
    auto &[prototype, known] = copies[&function];
    for (const auto &[knownBindings, copy] : known)
      if (knownBindings == bindings)
        return copy;
    if (!prototype) {
      prototype = &module.clone(function);
      boxSharedArguments(*prototype, module);
    }

    Function &copy = module.clone(*prototype);
    known.emplace_back(bindings, &copy);
    Places places;
    auto binding = bindings.begin();
    for (Variable *parameter : std::exchange(copy.parameters, {})) {
      copy.parameters.push_back(parameter);
      if (const std::optional<Binding> &own = *binding++)
        bind(*parameter, *own, copy, places);
    }
    specializeBody(copy, places);
    return &copy;
  }

  /// What each parameter that was given a path stands for.
  using Places = std::map<const Variable *, Expr>;

  void bind(Variable &parameter, const Binding &binding, Function &function, Places &places) {
    parameter.type = binding.type;
    parameter.role = binding.role;
    parameter.home = binding.home;
    if (!binding.path)
      return;
    std::vector<Variable *> parts{&parameter};
    for (const Type &type : binding.subscripts)
      parts.push_back(function.parameters.emplace_back(&module.addVariable(
          {.name = parameter.name + "_at", .type = type, .role = Role::Constant})));
    if (!binding.name.empty())
      parameter.name = binding.name;
    places[&parameter] = binding.path->follow(parts);
  }

  void specializeBody(Function &function, const Places &places) {
    forEachExpr(function.body, [&](Expr &expr) {
      if (expr.op == Op::Variable && places.contains(expr.variable))
        expr = places.at(expr.variable);
      retype(expr);
      joinSwizzles(expr);
      if (expr.op == Op::Call)
        specializeCall(expr);
    });
  }

  void specializeCall(Expr &call) {
    Bindings bindings;
    std::vector<Expr> arguments;
    for (Expr &argument : call.operands) {
      const Variable &parameter = *call.callee->parameters[bindings.size()];
      std::optional<Binding> &binding = bindings.emplace_back();
      if (parameter.isByReference() && needsPath(argument, *call.callee, parameter)) {
        binding = passByPath(std::move(argument), arguments);
        continue;
      }
      if (argument.type.isArray())
        binding = bindingOf(argument);
      arguments.push_back(std::move(argument));
    }
    call.operands = std::move(arguments);
    call.callee = specialize(*call.callee, bindings);
  }

  Binding passByPath(Expr place, std::vector<Expr> &arguments) const {
    const std::size_t object = arguments.size();
    const Location location = place.location;
    AccessPath path(std::move(place), arguments);
    Binding binding = bindingOf(arguments[object]);
    binding.path = std::move(path);
    for (std::size_t index = object + 1; index < arguments.size(); ++index)
      binding.subscripts.push_back(arguments[index].type);
    if (options.checked && !binding.subscripts.empty()) {
      binding.location = location;
      binding.name = rootOf(arguments[object])->name;
    }
    return binding;
  }

  Module &module;
  const Options &options;
  std::map<const Function *, Copies> copies;
};

} // namespace

void specializeCalls(std::span<Function *> kernels, const PassContext &context) {
  Specializer common(context);
  for (Function *&kernel : kernels)
    kernel = kernel->groupSize || context.options.checkNaN
                 ? Specializer(context).specializeKernel(*kernel)
                 : common.specializeKernel(*kernel);
}

} // namespace brookc::transforms
