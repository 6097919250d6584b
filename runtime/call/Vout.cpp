#include "call/Vout.h"

#include "stream/Transfer.h"

#include <algorithm>

namespace brook::rt {

stream &voutHandle(const Call &call, const abi::Parameter &parameter) {
  // abi::VoutArg takes a reference that is not const.
  return *static_cast<stream *>(const_cast<void *>(call.argument(parameter).address));
}

Memory VoutResults::provide(unsigned slot, std::int64_t count) {
  const abi::Parameter &parameter =
      *std::ranges::find_if(call.parameters(), [slot](const abi::Parameter &each) {
        return each.role == abi::Role::Vout && each.slot == slot;
      });
  const Type &type = *signature.types[call.indexOf(parameter)];
  std::erase_if(results, [&](const Result &result) { return result.parameter == &parameter; });

  const std::int64_t width = launch.extent[0];
  const abi::Shape declared = launch.rank == 1
                                  ? abi::shape(count)
                                  : abi::shape(count ? (count + width - 1) / width : 0, width);
  auto storage = std::make_shared<Storage>(type, checkedShape(declared, type.size), placement);
  Storage::Overwrite overwrite = count ? storage->beginOverwrite() : Storage::Overwrite();
  results.push_back({&parameter, count, std::move(storage), std::move(overwrite)});
  return results.back().overwrite.memory;
}

void VoutResults::pad(const Result &result) const {
  const auto spare = std::int32_t(elementCount(result.storage->shape.extent) - result.count);
  if (!spare)
    return;
  const Type &type = result.storage->type();
  std::vector<std::byte> padding(std::size_t(spare) * type.size);
  for (std::size_t element = 0; element < padding.size(); element += type.size)
    for (const abi::Field &field : type.scalars)
      storeLargest(field.scalar, &padding[element + field.offset]);

  View tail = packedView(result.overwrite.memory, {spare, 1, 1, 1});
  tail.offset = result.count * type.size;
  upload(placement.device(), tail, padding.data(), type.size);
}

void VoutResults::publish() {
  for (const abi::Parameter &parameter : call.parameters())
    if (parameter.role == abi::Role::Vout &&
        std::ranges::find(results, &parameter, &Result::parameter) == results.end())
      provide(parameter.slot, 0);

  for (const Result &result : results)
    pad(result);
  for (Result &result : results) {
    if (result.count)
      result.storage->commit(std::move(result.overwrite));
    voutHandle(call, *result.parameter) = Handle::create(result.storage);
  }
}

} // namespace brook::rt
