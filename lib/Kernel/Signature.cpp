#include "Kernel/Signature.h"

#include "Kernel/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {
namespace {

using namespace ir;

/// Reductions and vout kernels may run an element more than once, or not at all.
void checkSoleResult(const Function &function, Reporter reporter) {
  const auto refuse = [&](Location location, llvm::StringRef what) {
    reporter.fail(location, diag::err_kernel_cannot, kindOf(function), function.name, what);
  };
  if (!function.result.isVoid())
    refuse(function.location, "return a value");
  if (function.groupSize)
    refuse(function.location, "have a 'GroupSize'");
  for (const Variable *parameter : function.parameters) {
    if (parameter->role == Role::Output || parameter->role == Role::Scatter)
      refuse(parameter->location, "have an 'out' parameter");
    if (function.isReduction && parameter->role == Role::Vout)
      refuse(parameter->location, "have a 'vout' parameter");
    if (function.isReduction && parameter->role == Role::Iterator)
      refuse(parameter->location, "have an 'iter' parameter");
  }
}

void checkReduction(const Function &function, Reporter reporter) {
  checkSoleResult(function, reporter);
  for (const Role role : {Role::Input, Role::Reduce})
    if (countOf(function, role) != 1)
      reporter.fail(function.location, diag::err_reduction_needs, function.name,
                    role == Role::Input ? "input stream" : "'reduce' parameter",
                    countOf(function, role));
  const Variable &input = *function.find(Role::Input);
  const Variable &result = *function.find(Role::Reduce);
  if (input.type.plain() != result.type.plain())
    reporter.fail(result.location, diag::err_reduction_types, function.name, input.type,
                  result.type);
}

std::string helperReason(const Function &function) {
  if (!function.result.isVoid())
    return "returns a value";
  if (!function.isReduction && !countOf(function, Role::Output) &&
      !countOf(function, Role::Scatter) && !countOf(function, Role::Vout))
    return "has no output stream";
  for (const Variable *parameter : function.parameters)
    if (parameter->type.extents.size() > limits::streamRank)
      return "takes " + quoted(parameter->name) + ", which has more axes than a stream";
  return function.helperReason;
}

std::string difference(const Function &function, const Function &earlier) {
  if (function.result != earlier.result)
    return "the result differs";
  if (function.parameters.size() != earlier.parameters.size())
    return "the number of parameters differs";
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const Variable &a = *function.parameters[index], &b = *earlier.parameters[index];
    if (a.role != b.role || a.type != b.type)
      return "parameter " + std::to_string(index + 1) + " differs";
  }
  if (function.groupSize && earlier.groupSize && function.groupSize != earlier.groupSize)
    return "the group size differs";
  return "";
}

} // namespace

unsigned countOf(const Function &function, Role role) {
  return llvm::count_if(function.parameters,
                        [&](const Variable *parameter) { return parameter->role == role; });
}

llvm::StringRef kindOf(const Function &function) {
  if (function.isReduction)
    return "reduction";
  return countOf(function, Role::Vout) ? "vout kernel" : "kernel";
}

void checkSignature(Function &function, Reporter reporter) {
  if (function.result.isArray())
    reporter.fail(function.location, diag::err_array_result, function.name);
  function.isReduction |= countOf(function, Role::Reduce) != 0;
  if (function.isReduction) {
    checkReduction(function, reporter);
  } else if (countOf(function, Role::Vout)) {
    checkSoleResult(function, reporter);
    if (!countOf(function, Role::Input) && !countOf(function, Role::Iterator))
      reporter.fail(function.location, diag::err_vout_needs_input, function.name);
  }
  function.helperReason = helperReason(function);
  function.hasHostEntry = function.helperReason.empty();
}

void checkRedeclaration(const Function &function, const Function &earlier, Reporter reporter) {
  if (function.isDefined && earlier.isDefined)
    reporter.failAbout(earlier, function.location, diag::err_redefinition, function.name);
  if (const std::string how = difference(function, earlier); !how.empty())
    reporter.failAbout(earlier, function.location, diag::err_conflicting_kernel, function.name,
                       how);
}

} // namespace brookc::kernel
