#include "call/Signature.h"

#include "stream/Report.h"
#include "support/Shared.h"

#include <deque>

namespace brook::rt {

const Signature &signatureOf(const abi::KernelInfo &kernel) {
  if (kernel.version != abi::version)
    throw Error(BR_ERROR_NOT_SUPPORTED,
                concat("it was translated for version ", kernel.version,
                       " of libbrook's interface, not ", abi::version, "; translate it again"));
  const std::atomic_ref<void *> cached(kernel.state[1]);
  if (void *known = cached.load(std::memory_order_acquire))
    return *static_cast<const Signature *>(known);

  std::vector<const Type *> types;
  types.reserve(kernel.parameterCount);
  unsigned streamedBytes = 0;
  for (const abi::Parameter &parameter : std::span(kernel.parameters, kernel.parameterCount)) {
    types.push_back(&typeOf(*parameter.type));
    streamedBytes += parameter.role == abi::Role::Constant ? 0 : parameter.type->size;
  }

  Shared<std::deque<Signature>> all;
  if (!cached.load()) {
    all->emplace_back(std::move(types), streamedBytes);
    cached.store(&all->back(), std::memory_order_release);
  }
  return *static_cast<const Signature *>(cached.load());
}

std::size_t declaredSize(const abi::Parameter &array) {
  std::size_t size = array.type->size;
  for (unsigned axis = 0; axis < array.rank; ++axis)
    size *= array.extents[axis];
  return size;
}

} // namespace brook::rt
