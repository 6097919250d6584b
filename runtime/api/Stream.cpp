// brook::stream and brook::iter.
#include "api/Guard.h"
#include "stream/Copy.h"
#include "stream/Recycling.h"

#include <algorithm>
#include <cstring>

namespace brook {

using rt::Blame;
using rt::concat;
using rt::Error;
using rt::Handle;

namespace {

const char *const declaration = "stream declaration";

std::shared_ptr<rt::Storage> newStorage(const rt::Type &type, const abi::Shape &shape) {
  return std::allocate_shared<rt::Storage>(rt::Recycling<rt::Storage>(), type,
                                           rt::checkedShape(shape, type.size));
}

stream newIterator(const abi::Iteration &iteration) {
  auto storage = newStorage(
      rt::typeOf(abi::TypeCode{abi::Scalar::Float, static_cast<unsigned char>(iteration.width)}),
      iteration.shape);
  storage->makeIterator(iteration);
  return Handle::create(std::move(storage));
}

bool isAsync(const char *flags) { return flags && std::strstr(flags, "async"); }

/// A view that cannot be made is flagged on its parent, and is itself invalid.
template <class Make> stream derive(const rt::Subject &subject, const Handle &parent, Make make) {
  try {
    if (parent.storage().contents() == rt::Storage::Contents::Invalid)
      parent.storage().checkValid("the stream");
    return make();
  } catch (const std::exception &) {
    rt::flushHeldCalls(parent);
    const rt::Incident incident = rt::reportException(subject, BR_ERROR_DOMAIN);
    parent.storage().flag(incident);
    return Handle::createInvalid(incident);
  }
}

template <class Coordinate>
stream viewOf(const Handle &parent, unsigned rank, const Coordinate *start, const Coordinate *end,
              abi::Location where) {
  return derive({"domain", where}, parent, [&] {
    if (!start || !end)
      throw Error(BR_ERROR_INVALID_PARAMATER, "a corner is a null pointer");
    std::array<std::int64_t, rt::maxRank> from{}, to{};
    std::copy_n(start, rank, from.begin());
    std::copy_n(end, rank, to.begin());
    return parent.domain(std::span(from).first(rank), std::span(to).first(rank));
  });
}

} // namespace

stream::stream(StreamInterface *shared) : handle(shared) {
  if (handle)
    static_cast<Handle *>(handle)->retain();
}

stream::stream(const stream &other) : stream(other.handle) {}

stream &stream::operator=(const stream &other) {
  stream(other).swap(*this);
  return *this;
}

stream::~stream() {
  if (handle)
    static_cast<Handle *>(handle)->drop();
}

stream::stream(abi::TypeCode type, const abi::Shape &shape, abi::Location where)
    : stream(type, shape, nullptr, where) {}

stream::stream(abi::TypeCode type, const abi::Shape &shape, const char *binding,
               abi::Location where)
    : stream(rt::declare({declaration, where}, [&] {
        if (binding)
          throw Error(BR_ERROR_NOT_SUPPORTED,
                      concat("sharing a stream with '", binding, "' is not supported"));
        return Handle::create(newStorage(rt::typeOf(type), shape));
      })) {}

stream::stream(const abi::Shape &shape, const StreamType *fields)
    : stream(rt::declare({declaration},
                         [&] { return Handle::create(newStorage(rt::typeOf(fields), shape)); })) {}

stream::stream(abi::TypeCode type, const stream &other)
    : stream(rt::declare({"conversion to Stream<T>"}, [&] {
        const rt::Storage &storage = Handle::of(other).storage();
        const rt::Type &wanted = rt::typeOf(type);
        if (storage.contents() != rt::Storage::Contents::Invalid && !agree(storage.type(), wanted))
          throw Error(BR_ERROR_INVALID_PARAMATER,
                      concat("a stream ", describe(storage.shape), " of ", storage.type().name,
                             " cannot serve as one of ", wanted.name));
        return other;
      })) {}

void stream::read(const void *from, const char *flags, abi::Location where) const {
  const rt::Subject subject{"streamRead", where};
  const Handle &self = Handle::of(*this);
  attempt(subject, self, BR_ERROR_READ, Blame::Fail,
          [&] { copyFromHost(self, from, subject, !isAsync(flags)); });
}

void stream::write(void *to, const char *flags, abi::Location where) const {
  const rt::Subject subject{"streamWrite", where};
  const Handle &self = Handle::of(*this);
  attempt(subject, self, BR_ERROR_WRITE, Blame::Flag,
          [&] { copyToHost(to, self, subject, !isAsync(flags)); });
}

void stream::assign(const stream &from, abi::Location where) const {
  const rt::Subject subject{"assign", where};
  const Handle &self = Handle::of(*this);
  rt::flushHeldCalls(Handle::of(from));
  attempt(subject, self, BR_ERROR_ASSIGN, Blame::Fail,
          [&] { copyStream(self, Handle::of(from), subject); });
}

bool stream::isSync() const {
  const Handle &self = Handle::of(*this);
  bool isDone = true;
  attempt({"isSync"}, self, BR_ERROR_KERNEL, Blame::Fail,
          [&] { isDone = self.storage().isDone(); });
  return isDone;
}

bool stream::finish() const {
  const Handle &self = Handle::of(*this);
  return attempt({"finish"}, self, BR_ERROR_KERNEL, Blame::Fail, [&] { self.storage().wait(); });
}

BRerror stream::error() const {
  finish();
  const BRerror code = Handle::of(*this).storage().takeError();
  return handle ? code : BR_ERROR_INVALID_PARAMATER;
}

const char *stream::errorLog() const {
  rt::flushHeldCalls(Handle::of(*this));
  return handle ? Handle::of(*this).storage().takeLog() : "the stream is a null handle\n";
}

stream stream::domain(const unsigned *start, const unsigned *end, abi::Location where) const {
  const Handle &self = Handle::of(*this);
  return viewOf(self, self.shape().rank, start, end, where);
}

stream stream::view(unsigned rank, const void *start, const void *end, abi::Location where) const {
  return viewOf(Handle::of(*this), rank, static_cast<const int *>(start),
                static_cast<const int *>(end), where);
}

stream stream::execDomain(int count, abi::Location where) const {
  const Handle &self = Handle::of(*this);
  return derive({"execDomain", where}, self, [&] { return self.execDomain(count); });
}

void stream::setProperty(const char *name, void *) const {
  attempt({"setProperty"}, Handle::of(*this), BR_ERROR_NOT_SUPPORTED, Blame::Flag, [&] {
    throw Error(BR_ERROR_NOT_SUPPORTED,
                concat("'", name ? name : "", "' is for Direct3D sharing, which is not supported"));
  });
}

StreamInterface *stream::operator->() const { return &Handle::of(*this); }

iter::iter(const abi::Iteration &iteration, abi::Location where)
    : stream(rt::declare({declaration, where}, [&] { return newIterator(iteration); })) {}

void iter::createFromList(StreamType type, const double *list, unsigned count) {
  stream::operator=(rt::declare({declaration}, [&] {
    const std::span numbers(list, count);
    const auto rank = unsigned(std::ranges::find(numbers, -1.0) - numbers.begin());
    const auto width = unsigned(type);
    if (type < __BRTFLOAT || type > __BRTFLOAT4 || count < rank + 1 + 2 * width)
      throw Error(BR_ERROR_DECLARATION, "an iterator takes a type from float to float4, its "
                                        "extents, -1, and the components of its start and end");
    abi::Iteration iteration{abi::shapeOfArray(rank, list, false), width};
    std::copy_n(list + rank + 1, width, iteration.start);
    std::copy_n(list + rank + 1 + width, width, iteration.end);
    return newIterator(iteration);
  }));
}

} // namespace brook
