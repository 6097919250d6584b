#include "call/Check.h"

#include "stream/Copy.h"

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;

void checkType(const Parameter &parameter, const Type &wanted, Storage &storage) {
  if (!storage.accept(wanted))
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat(describe(parameter), " has element type ", wanted.name,
                       ", but was given a stream ", describe(storage.shape), " of ",
                       storage.type().name));
}

/// The old GPUs read any texture as any vector, and untyped programs rely on that.
bool isReadAtOtherWidth(const Call &call, const Parameter &parameter, const Type &wanted,
                        const Type &given) {
  return (parameter.role == Role::Input || parameter.role == Role::Gather) &&
         given.size != wanted.size && !call.argument(parameter).isTyped && !given.isStruct &&
         !wanted.isStruct && given.fields[0].scalar == wanted.fields[0].scalar;
}

void checkStream(const Call &call, const Parameter &parameter, const Type &wanted,
                 const Handle &handle) {
  Storage &storage = handle.storage();
  if (isWritten(parameter))
    checkWritable(handle, roleName(parameter), parameter.name);
  else
    storage.checkValid(roleName(parameter), parameter.name);
  if (!isReadAtOtherWidth(call, parameter, wanted, storage.type()))
    checkType(parameter, wanted, storage);
  if (parameter.role == Role::Iterator && !(storage.iteration() && handle.isWhole()))
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat(describe(parameter), " was given a stream that is not a whole iterator"));
}

void checkHostArray(const Parameter &parameter, const Type &wanted, const abi::Argument &array) {
  if (!array.address)
    throw Error(BR_ERROR_INVALID_PARAMATER, concat(describe(parameter), " was given null"));

  if (array.element.size) {
    // As with streamRead, vectors may be given as an array of their components.
    const Type &given = typeOf(array.element);
    const bool isFlat = array.element.width == 1 && !wanted.isStruct &&
                        array.element.scalar == wanted.fields[0].scalar;
    if (!isFlat && !agree(given, wanted))
      throw Error(BR_ERROR_INVALID_PARAMATER,
                  concat(describe(parameter), " has element type ", wanted.name,
                         ", but was given an array of ", given.name));
    if (parameter.rank > 1 && array.rowSize && given.size == wanted.size &&
        array.rowSize != std::size_t(parameter.extents[0]) * wanted.size)
      throw Error(BR_ERROR_INVALID_PARAMATER,
                  concat(describe(parameter), " has rows of ", parameter.extents[0],
                         " elements, but was given rows of ", array.rowSize / wanted.size));
  }
  if (array.size && array.size < declaredSize(parameter))
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat(describe(parameter), " takes ", declaredSize(parameter),
                       " bytes, but was given an array of ", array.size));
}

bool shareElements(const Call &call, const Parameter &a, const Parameter &b) {
  if (a.role == Role::Vout && b.role == Role::Vout)
    return call.argument(a).address == call.argument(b).address;
  const auto target = [&](const Parameter &p) -> const Handle * {
    const abi::Argument &given = call.argument(p);
    if (given.kind != abi::Argument::Stream || !(isWritten(p) || p.role == Role::Vout))
      return nullptr;
    return &Handle::of(*static_cast<const stream *>(given.address));
  };
  const Handle *first = target(a);
  const Handle *second = target(b);
  return first && second && first->overlaps(*second);
}

void checkApartFromEarlierOutputs(const Call &call, const Parameter &output) {
  for (const Parameter &earlier : call.parameters().first(call.indexOf(output)))
    if (shareElements(call, earlier, output))
      throw Error(BR_ERROR_INVALID_PARAMATER, concat(describe(earlier), " and ", describe(output),
                                                     " were given the same stream elements"));
}

} // namespace

Placement checkArguments(const Call &call, const Signature &signature) {
  const Parameter *first = nullptr;
  Placement placement = threadPlacement;
  for (const Parameter &parameter : call.parameters()) {
    const Type &type = *signature.types[call.indexOf(parameter)];
    const abi::Argument &argument = call.argument(parameter);
    const Handle *handle = call.handle(parameter);
    if (handle) {
      checkStream(call, parameter, type, *handle);
    } else if (argument.kind == abi::Argument::Array) {
      checkHostArray(parameter, type, argument);
    } else if (parameter.role == Role::Vout) {
      Storage &old = Handle::of(*static_cast<const stream *>(argument.address)).storage();
      if (old.contents() != Storage::Contents::Invalid)
        checkType(parameter, type, old);
    }
    if (isWritten(parameter) || parameter.role == Role::Vout)
      checkApartFromEarlierOutputs(call, parameter);

    if (!handle || parameter.role == Role::Iterator)
      continue;
    const Placement &own = handle->storage().placement;
    if (!first) {
      first = &parameter;
      placement = own;
    } else if (own != placement && &own.device() != &placement.device()) {
      throw Error(BR_ERROR_KERNEL,
                  concat(describe(*first), " is on the device ", placement.device().info().name,
                         ", but ", describe(parameter), " is on another, ",
                         own.device().info().name, "; copy it across with assign()"));
    }
  }
  return placement;
}

void checkContents(const Call &call) {
  for (const Parameter &parameter : call.parameters()) {
    const Handle *handle = call.handle(parameter);
    if (handle && isRead(parameter))
      handle->storage().checkReadable(roleName(parameter), parameter.name);
  }
}

void checkCapabilities(const abi::KernelInfo &kernel, const DeviceInfo &device) {
  if ((kernel.flags & abi::UsesDouble) && !device.hasDouble)
    throw Error(BR_ERROR_NOT_SUPPORTED,
                concat("it uses double precision, which ", device.name, " lacks"));
  if (kernel.groupSize > device.maxGroupSize)
    throw Error(BR_ERROR_NOT_SUPPORTED,
                concat("its group size is ", kernel.groupSize, ", but ", device.name,
                       " allows at most ", device.maxGroupSize));
  if (kernel.sharedSize > device.sharedMemory)
    throw Error(BR_ERROR_NOT_SUPPORTED,
                concat("it needs ", kernel.sharedSize, " bytes of shared memory, but ", device.name,
                       " has ", device.sharedMemory));
  if (const std::size_t bytes = std::size_t{kernel.privateSize} * std::max(kernel.groupSize, 1U);
      bytes > device.privateMemory)
    throw Error(BR_ERROR_NOT_SUPPORTED,
                concat("the local arrays of ", kernel.groupSize ? "a group" : "an instance",
                       " and its helpers need ", bytes, " bytes, but ", device.name, " has ",
                       device.privateMemory));
}

} // namespace brook::rt
