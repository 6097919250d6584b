#include "stream/Copy.h"

#include "core/Profile.h"
#include "stream/Transfer.h"

namespace brook::rt {
namespace {

Activity transferOf(const Handle &handle, const Subject &subject) {
  return {Activity::Kind::Transfer, subject.name, subject.where.file, subject.where.line,
          std::size_t(elementCount(handle.shape().extent)) * handle.storage().type().size};
}

/// Runs `store` on the view's memory. A whole stream is not zero-filled first.
template <class Store> void storeInto(const Handle &to, const Subject &subject, Store store) {
  Storage &storage = to.storage();
  Storage::Overwrite overwrite;
  if (to.isWhole())
    overwrite = storage.beginOverwrite();
  const View view = to.view(to.isWhole() ? overwrite.memory : storage.materialize());
  {
    const ProfileScope scope(storage.device(), transferOf(to, subject));
    store(view);
  }
  if (to.isWhole())
    storage.commit(std::move(overwrite));
}

void checkHostArray(const void *array) {
  if (!array)
    throw Error(BR_ERROR_INVALID_PARAMATER, "the host pointer is null");
}

} // namespace

void checkWritable(const Handle &to, const char *role, const char *name) {
  to.storage().checkValid(role, name);
  if (to.storage().iteration())
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat(describeRole(role, name), " is an iterator, which is read-only"));
}

void copyFromHost(const Handle &to, const void *from, const Subject &subject, bool wait) {
  checkWritable(to, "the stream");
  if (to.isEmpty())
    return;
  checkHostArray(from);
  Storage &storage = to.storage();
  storeInto(to, subject, [&](const View &view) {
    upload(storage.device(), view, from, storage.type().size, wait);
  });
  if (!wait)
    storage.noteTransferInFlight();
}

void copyToHost(void *to, const Handle &from, const Subject &subject, bool wait) {
  Storage &storage = from.storage();
  storage.checkReadable("the stream");
  if (from.isEmpty())
    return;
  checkHostArray(to);
  const View view = from.view(storage.materialize());
  const ProfileScope scope(storage.device(), transferOf(from, subject));
  download(storage.device(), to, view, storage.type().size, wait);
  if (!wait)
    storage.noteTransferInFlight();
}

std::vector<std::byte> hostCopy(const Handle &of, const Subject &subject) {
  std::vector<std::byte> elements(elementCount(of.shape().extent) * of.storage().type().size);
  copyToHost(elements.data(), of, subject);
  return elements;
}

void copyStream(const Handle &to, const Handle &from, const Subject &subject) {
  checkWritable(to, "the destination");
  from.storage().checkReadable("the source");
  const Type &type = from.storage().type();
  if (!to.storage().accept(type) || to.shape().extent != from.shape().extent)
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat("cannot copy ", describe(from.shape()), " of ", type.name, " into ",
                       describe(to.shape()), " of ", to.storage().type().name));
  if (to.isEmpty() || to.isSameView(from))
    return;

  Device &device = to.storage().device();
  if (&device != &from.storage().device())
    return copyFromHost(to, hostCopy(from, subject).data(), subject);

  View source = from.view(from.storage().materialize());
  std::optional<Scratch> apart;
  if (to.overlaps(from))
    source = apart.emplace(snapshot(device, source, type.size)).view;
  storeInto(to, subject, [&](const View &view) { copy(device, view, source, type.size); });
}

} // namespace brook::rt
