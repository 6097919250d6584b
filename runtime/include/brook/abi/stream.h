// The stream handle, untyped and typed.
#ifndef BROOK_ABI_STREAM_H
#define BROOK_ABI_STREAM_H

#pragma pack(push)
#pragma pack()

#include "../ErrorCodes.h"
#include "stream_interface.h"

namespace brook {

class Device;

namespace abi {

/// The extents in a declaration, slowest first. libbrook checks them.
struct Shape {
  unsigned rank;
  long long extents[4];
};

template <class... Extents> constexpr Shape shape(Extents... extents) {
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= 4, "a stream has 1 to 4 axes");
  return Shape{sizeof...(Extents), {static_cast<long long>(extents)...}};
}

template <class Extent> Shape shapeOfArray(unsigned rank, const Extent *extents, bool xFirst) {
  Shape result = {extents ? rank : 0, {}};
  for (unsigned i = 0; i < result.rank && result.rank <= 4; ++i)
    result.extents[i] = static_cast<long long>(extents[xFirst ? rank - 1 - i : i]);
  return result;
}

/// Stanford's lists of extents end with -1.
template <class... Extents> Shape shapeOfList(Extents... extents) {
  const long long list[] = {static_cast<long long>(extents)...};
  const unsigned count = sizeof...(Extents);
  return shapeOfArray(list[count - 1] == -1 ? count - 1 : count, list, false);
}

} // namespace abi

/// A counted handle to a stream or to a view of one. Copies share the elements and the error
/// state. It is one pointer wide, and null by default. Nothing here throws.
class BROOK_API stream {
protected:
  /// The caller's line, for error messages and the profile.
  typedef abi::Location Where;

public:
  constexpr stream() : handle(nullptr) {}
  stream(const stream &other);
  stream &operator=(const stream &other);
  ~stream();

  stream(abi::TypeCode type, const abi::Shape &shape, Where where = Where::caller());
  explicit stream(StreamInterface *shared);

  /// Stanford's forms, with extents slowest first.
  template <class... Extents>
  stream(const StreamType *fields, long long extent, Extents... rest)
      : stream(abi::shapeOfList(extent, rest...), fields) {}
  template <class Extent>
  stream(const Extent *extents, unsigned rank, const StreamType *fields, bool /*readOnly*/ = false)
      : stream(abi::shapeOfArray(rank, extents, false), fields) {}
  template <class Type, class... Extents> BROOK_INLINE static stream create(Extents... extents) {
    return stream(abi::typeCode<Type>(), abi::shape(extents...), Where());
  }

  /// `read` fills the stream from a packed host array, and `write` fills the array. With "async"
  /// among the flags, the array is in use until isSync() is true or finish() returns.
  void read(const void *from, const char *flags = nullptr, Where where = Where::caller()) const;
  void write(void *to, const char *flags = nullptr, Where where = Where::caller()) const;
  /// Copies the elements of a stream of the same shape, from any device.
  void assign(const stream &from, Where where = Where::caller()) const;
  bool isSync() const;
  bool finish() const;

  /// Each of these two clears what it returns. The text lasts until the next errorLog().
  BRerror error() const;
  const char *errorLog() const;

  /// A view of the half-open box from `start` to `end`, x first.
  stream domain(const unsigned *start, const unsigned *end, Where where = Where::caller()) const;
  stream domain(int start, int end, Where where = Where::caller()) const {
    return view(1, &start, &end, where);
  }
  stream domain(const int2 &start, const int2 &end, Where where = Where::caller()) const {
    return view(2, &start, &end, where);
  }
  stream domain(const int3 &start, const int3 &end, Where where = Where::caller()) const {
    return view(3, &start, &end, where);
  }
  stream domain(const int4 &start, const int4 &end, Where where = Where::caller()) const {
    return view(4, &start, &end, where);
  }
  /// The same elements. A kernel that has this as its output runs `count` instances.
  stream execDomain(int count, Where where = Where::caller()) const;

  void swap(stream &other) noexcept {
    StreamInterface *mine = handle;
    handle = other.handle;
    other.handle = mine;
  }

  Device *getDevices(unsigned *count) const;
  /// Direct3D sharing is not supported, and this reports that.
  void setProperty(const char *name, void *value) const;

  StreamInterface *operator->() const;
  operator StreamInterface *() const { return handle; }

protected:
  stream(abi::TypeCode type, const abi::Shape &shape, const char *binding, Where where);
  /// Shares `other`, if it has elements of that type.
  stream(abi::TypeCode type, const stream &other);

private:
  stream(const abi::Shape &shape, const StreamType *fields);
  /// Each corner is `rank` ints.
  stream view(unsigned rank, const void *start, const void *end, Where where) const;

  StreamInterface *handle;
};

/// A stream whose element type is known at compile time. It adds no data.
template <class Type> class Stream : public stream {
public:
  Stream() = default;
  BROOK_INLINE explicit Stream(const abi::Shape &shape, Where where = Where::caller())
      : stream(abi::typeCode<Type>(), shape, where) {}
  /// `dimensions` is x first.
  BROOK_INLINE Stream(unsigned short rank, const unsigned *dimensions,
                      Where where = Where::caller())
      : stream(abi::typeCode<Type>(), abi::shapeOfArray(rank, dimensions, true), where) {}
  /// Direct3D sharing is not supported, and this reports that.
  BROOK_INLINE Stream(unsigned short rank, const unsigned *dimensions, const char *binding,
                      Where where = Where::caller())
      : stream(abi::typeCode<Type>(), abi::shapeOfArray(rank, dimensions, true), binding, where) {}

  BROOK_INLINE Stream(const stream &untyped) : stream(abi::typeCode<Type>(), untyped) {}
  BROOK_INLINE explicit Stream(StreamImpl *shared) : Stream(stream(shared)) {}
  template <class Other> Stream(const Stream<Other> &) = delete;

  BROOK_INLINE Stream domain(const unsigned *start, const unsigned *end,
                             Where where = Where::caller()) const {
    return stream::domain(start, end, where);
  }
  BROOK_INLINE Stream domain(int start, int end, Where where = Where::caller()) const {
    return stream::domain(start, end, where);
  }
  BROOK_INLINE Stream domain(const int2 &start, const int2 &end,
                             Where where = Where::caller()) const {
    return stream::domain(start, end, where);
  }
  BROOK_INLINE Stream domain(const int3 &start, const int3 &end,
                             Where where = Where::caller()) const {
    return stream::domain(start, end, where);
  }
  BROOK_INLINE Stream domain(const int4 &start, const int4 &end,
                             Where where = Where::caller()) const {
    return stream::domain(start, end, where);
  }
  BROOK_INLINE Stream execDomain(int count, Where where = Where::caller()) const {
    return stream::execDomain(count, where);
  }
};

} // namespace brook

inline void streamRead(const brook::stream &to, const void *from,
                       brook::abi::Location where = brook::abi::Location::caller()) {
  to.read(from, nullptr, where);
}

inline void streamWrite(const brook::stream &from, void *to,
                        brook::abi::Location where = brook::abi::Location::caller()) {
  from.write(to, nullptr, where);
}

// Brook+ declared both as templates, so a call may name the element type.
template <class Type>
BROOK_INLINE void streamRead(const brook::stream &to, const void *from,
                             brook::abi::Location where = brook::abi::Location::caller()) {
  brook::Stream<Type>(to).read(from, nullptr, where);
}

template <class Type>
BROOK_INLINE void streamWrite(const brook::stream &from, void *to,
                              brook::abi::Location where = brook::abi::Location::caller()) {
  brook::Stream<Type>(from).write(to, nullptr, where);
}

#pragma pack(pop)
#endif
