// Calls of other kernels, and `indexof`.

#include "Kernel/Checker.h"
#include "Kernel/Signature.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {

using namespace ir;

namespace {

/// As in C, the first extent may differ. The sizes on a gather are decoration, so all of its may.
bool fitsArrayParameter(const Expr &argument, const Type &parameter) {
  const Type &type = argument.type;
  if (type.element() != parameter.element() || type.extents.size() != parameter.extents.size())
    return false;
  const Role role = rootOf(argument)->role;
  if (role == Role::Gather || role == Role::Scatter)
    return true;
  for (std::size_t axis = 1; axis < type.extents.size(); ++axis)
    if (parameter.extents[axis] && parameter.extents[axis] != type.extents[axis])
      return false;
  return true;
}

std::string argumentOf(const Function &callee, std::size_t index) {
  return "argument " + std::to_string(index + 1) + " of " + quoted(callee.name);
}

} // namespace

void Checker::requireArity(llvm::StringRef name, std::size_t arity, std::size_t count,
                           Location location) {
  if (count != arity)
    fail(location, diag::err_argument_count, name, counted(arity, "argument"), count);
}

Expr Checker::arrayArgument(Expr argument, const Function &callee, std::size_t index) {
  const Variable &parameter = *callee.parameters[index];
  if (argument.type.isArray() && !rootOf(argument))
    fail(argument.location, diag::err_not_assignable, argumentOf(callee, index));
  if (!fitsArrayParameter(argument, parameter.type.plain()))
    failAbout(parameter, argument.location, diag::err_argument_type, index + 1, callee.name,
              "an array of type " + quoted(parameter.type.str()), argument.type);
  return argument;
}

Expr Checker::call(Function &callee, std::vector<Expr> arguments, Location location) {
  if (countOf(callee, Role::Vout))
    failAbout(callee, location, diag::err_call_to_vout, callee.name);
  if (arguments.size() != callee.parameters.size())
    failAbout(callee, location, diag::err_argument_count, callee.name,
              counted(callee.parameters.size(), "argument"), arguments.size());

  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Variable &parameter = *callee.parameters[index];
    Expr &argument = arguments[index];
    if (parameter.type.isArray()) {
      argument = arrayArgument(std::move(argument), callee, index);
    } else if (parameter.role == Role::Output || parameter.role == Role::Reduce) {
      if (argument.type != parameter.type.plain())
        failAbout(parameter, argument.location, diag::err_argument_type, index + 1, callee.name,
                  "a variable of type " + quoted(parameter.type.plain().str()), argument.type);
      requireWritable(argument, argumentOf(callee, index));
    } else {
      argument = convert(std::move(argument), parameter.type.plain());
    }
  }
  noteType(callee.result);
  Expr call{Op::Call, callee.result, std::move(arguments), location};
  call.callee = &callee;
  return call;
}

Expr Checker::indexOf(const Expr &stream, Location location) {
  constexpr Role positioned[] = {Role::Input,   Role::Iterator, Role::Output,
                                 Role::Scatter, Role::Vout,     Role::Reduce};
  if (stream.op != Op::Variable || !llvm::is_contained(positioned, stream.variable->role))
    fail(stream.location, diag::err_needs_parameter, "indexof", "an input or output stream");
  Expr position{Op::IndexOf, Type(Scalar::Float, 4), {}, location};
  position.variable = stream.variable;
  return position;
}

} // namespace brookc::kernel
