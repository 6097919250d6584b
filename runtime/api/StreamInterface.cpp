// What `->` reaches on a stream.
#include "api/Guard.h"
#include "brook/abi/graphics.h"
#include "stream/Copy.h"

namespace brook {

using rt::Blame;
using rt::Handle;

namespace {

const Handle &handleOf(const StreamInterface *self) { return *static_cast<const Handle *>(self); }

const rt::Storage &storageOf(const StreamInterface *self) { return handleOf(self).storage(); }

} // namespace

const StreamType *abi::streamTypes(TypeCode type) { return rt::typeOf(type).list.data(); }

unsigned StreamInterface::getDimension() const { return storageOf(this).shape.rank; }

const unsigned *StreamInterface::getExtents() const {
  return handleOf(this).legacyState().extents.data();
}

const unsigned *StreamInterface::getDomainMin() const {
  return handleOf(this).legacyState().domainMin.data();
}

const unsigned *StreamInterface::getDomainMax() const {
  return handleOf(this).legacyState().domainMax.data();
}

unsigned long StreamInterface::getTotalSize() const {
  unsigned long size = 1;
  for (const unsigned extent : std::span(getExtents(), getDimension()))
    size *= extent;
  return size;
}

unsigned StreamInterface::getElementSize() const { return storageOf(this).type().size; }

unsigned StreamInterface::getFieldCount() const {
  return unsigned(storageOf(this).type().list.size() - 1);
}

StreamType StreamInterface::getIndexedFieldType(unsigned field) const {
  const std::vector<StreamType> &list = storageOf(this).type().list;
  return field < list.size() ? list[field] : __BRTNONE;
}

void StreamInterface::Read(const void *from, abi::Location where) {
  stream(this).read(from, nullptr, where);
}

void StreamInterface::Write(void *to, abi::Location where) {
  stream(this).write(to, nullptr, where);
}

void *StreamInterface::getData(unsigned flags) {
  const Handle &self = handleOf(this);
  const rt::Subject subject{"getData"};
  std::vector<std::byte> &copy = self.legacyState().hostCopy;
  const bool isGood = attempt(subject, self, BR_ERROR_WRITE, Blame::Flag, [&] {
    // Even a caller that only writes may leave some elements alone.
    if (flags == WRITE && self.storage().isValid() &&
        self.storage().contents() > rt::Storage::Contents::Ready)
      copy.assign(getTotalSize() * getElementSize(), std::byte());
    else
      copy = hostCopy(Handle::of(wholeStream(self)), subject);
  });
  return isGood ? copy.data() : nullptr;
}

void StreamInterface::releaseData(unsigned flags) {
  const Handle &self = handleOf(this);
  const rt::Subject subject{"releaseData"};
  const std::vector<std::byte> copy = std::move(self.legacyState().hostCopy);
  if (!(flags & WRITE))
    return;
  attempt(subject, self, BR_ERROR_READ, Blame::Flag, [&] {
    if (copy.empty() && getTotalSize() != 0)
      throw rt::Error(BR_ERROR_INVALID_PARAMATER, "there is no getData to match it");
    copyFromHost(Handle::of(wholeStream(self)), copy.data(), subject);
  });
}

void *StreamInterface::getIndexedFieldRenderData(unsigned) {
  abi::reportUnsupported("getIndexedFieldRenderData");
  return nullptr;
}

void StreamInterface::synchronizeRenderData() { abi::reportUnsupported("synchronizeRenderData"); }

} // namespace brook
