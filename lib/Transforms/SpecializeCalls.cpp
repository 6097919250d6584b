#include "IR/Places.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

namespace brookc::transforms {
namespace {

using namespace ir;

/// What an array parameter becomes.
struct Binding {
  Type type;
  Role role;
  Role home = Role::Local;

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
  // An array inside a stream's element is passed as a local copy.
  Role home = Role::Local;
  if (root && root->role == Role::Array)
    home = root->home;
  else if (root && (root->role == Role::Shared || root->role == Role::Global))
    home = root->role;
  return {argument.type, Role::Array, home};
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

bool holdsVectorOfThree(const Type &type) {
  return type.width == 3 ||
         (type.record && llvm::any_of(type.record->fields, [](const Field &field) {
            return holdsVectorOfThree(field.type);
          }));
}

/// NVIDIA's OpenCL leaves out the padding of three-component vectors in constant data, and then
/// reads the wrong values. So a function builds its own copy of each such table.
void localizeTables(Function &function, Module &module) {
  llvm::MapVector<Variable *, Variable *> locals;
  forEachExpr(function.body, [&](Expr &expr) {
    const Variable *table = expr.variable;
    if (!table || table->role != Role::Global || table->type.isNumeric() ||
        !holdsVectorOfThree(table->type))
      return;
    Variable *&local = locals[expr.variable];
    if (!local)
      local = &module.addVariable({table->name, table->type.plain(), Role::Local, table->location});
    expr.variable = local;
  });
  for (const auto &[table, local] : locals)
    function.body.body.insert(function.body.body.begin(), makeDeclare(*local, table->initializer));
}

class Specializer {
public:
  explicit Specializer(Module &module) : module(module) {}

  Function *specializeKernel(const Function &kernel) {
    std::vector<Binding> bindings;
    for (const Variable *parameter : kernel.parameters)
      if (parameter->type.isArray())
        bindings.push_back(streamBinding(parameter->type, parameter->role));
    return specialize(kernel, bindings);
  }

private:
  Function *specialize(const Function &function, const std::vector<Binding> &bindings) {
    auto &known = copies[&function];
    for (const auto &[knownBindings, copy] : known)
      if (knownBindings == bindings)
        return copy;

    Function &copy = module.clone(function);
    known.emplace_back(bindings, &copy);
    auto binding = bindings.begin();
    for (Variable *parameter : copy.parameters) {
      if (!parameter->type.isArray())
        continue;
      parameter->type = binding->type;
      parameter->role = binding->role;
      parameter->home = binding++->home;
    }
    specializeBody(copy);
    if (copy.reducer)
      specializeBody(*copy.reducer);
    return &copy;
  }

  void specializeBody(Function &function) {
    localizeTables(function, module);
    forEachExpr(function.body, [&](Expr &expr) {
      retype(expr);
      if (expr.op != Op::Call)
        return;
      std::vector<Binding> bindings;
      for (const Expr &argument : expr.operands)
        if (argument.type.isArray())
          bindings.push_back(bindingOf(argument));
      expr.callee = specialize(*expr.callee, bindings);
    });
  }

  Module &module;
  std::map<const Function *, std::vector<std::pair<std::vector<Binding>, Function *>>> copies;
};

} // namespace

std::vector<Function *> specializeCalls(Module &module, llvm::ArrayRef<Function *> kernels) {
  Specializer specializer(module);
  std::vector<Function *> copies;
  for (const Function *kernel : kernels)
    copies.push_back(specializer.specializeKernel(*kernel));
  return copies;
}

} // namespace brookc::transforms
