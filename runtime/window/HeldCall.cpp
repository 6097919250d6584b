#include "window/HeldCall.h"

#include <algorithm>

namespace brook::rt {

/// The bytes of host data that the call reads through this parameter.
static std::size_t valueSize(const Call &call, const abi::Parameter &parameter) {
  if (call.argument(parameter).kind == abi::Argument::Array)
    return declaredSize(parameter);
  return parameter.role == abi::Role::Constant ? parameter.type->size : 0;
}

void HeldCall::take(const Call &call, const CheckedCall &found) {
  std::size_t bytes = 0;
  for (const abi::Parameter &parameter : call.parameters())
    bytes += valueSize(call, parameter);
  values.resize(bytes);
  operands.resize(call.kernel.parameterCount);
  arguments.assign(call.arguments, call.arguments + operands.size());

  std::byte *next = values.data();
  for (const abi::Parameter &parameter : call.parameters()) {
    const unsigned index = call.indexOf(parameter);
    const void *&address = arguments[index].address;
    if (Handle *handle = call.handle(parameter)) {
      stream(handle).swap(operands[index].handle);
      address = &operands[index].handle;
    } else if (const std::size_t size = valueSize(call, parameter)) {
      next = std::copy_n(static_cast<const std::byte *>(address), size, next);
      address = next - size;
    }
  }
  kernel = &call.kernel;
  checked = found;
  isEvaluated = false;
}

void HeldCall::clear() {
  kernel = nullptr;
  operands.clear();
}

bool HeldCall::uses(const Storage &storage) const {
  return std::ranges::any_of(operands, [&](const Operand &operand) {
    return operand.handle && &Handle::of(operand.handle).storage() == &storage;
  });
}

} // namespace brook::rt
