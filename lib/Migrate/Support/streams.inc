//@
namespace brks {

//@
// The scalar that an element is made of. A struct is taken for floats.
template <class T, class = void> struct ScalarOf {
  using Type = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
};
template <class T> struct ScalarOf<T, std::enable_if_t<std::is_arithmetic_v<decltype(T::x)>>> {
  using Type = decltype(T::x);
};

// Tells scalars apart, but for their sign.
template <class T, class Scalar = typename ScalarOf<T>::Type>
constexpr int scalar_code = 2 * sizeof(Scalar) + std::is_floating_point_v<Scalar>;

//@
// A shape, and how many of its axes the program declared.
struct Extents {
  int rank = 1;
  int sizes[4] = {1, 1, 1, 1}; // x first

  Shape shape() const { return {sizes[0], sizes[1], sizes[2], sizes[3]}; }
  bool operator==(const Extents &other) const { return std::equal(sizes, sizes + 4, other.sizes); }
};

template <class Size> Extents extents_of(size_t rank, const Size *x_first) {
  if (rank < 1 || rank > 4)
    fail("stream", "a stream has 1 to 4 axes");
  Extents extents{int(rank)};
  for (size_t axis = 0; axis < rank; ++axis) {
    const long long size = x_first[axis];
    if (size < 0 || size > INT_MAX)
      fail("stream", "an extent is negative or too large");
    extents.sizes[axis] = int(size);
  }
//@ @cuda
  if (shape_count(extents.shape()) > Index(-1) / 2)
    fail("stream", "it has too many elements for brks::Index, which brook_support.h can widen");
//@
  return extents;
}

//@ brks::dimensions
// The extents of a new stream, slowest first as in C: dimensions(height, width).
template <class... Sizes> Extents dimensions(Sizes... sizes) {
  long long list[] = {static_cast<long long>(sizes)...};
  std::reverse(list, list + sizeof...(sizes));
  return extents_of(sizeof...(sizes), list);
}

//@
// A stream's elements. They start as zero, which is put off until their first use, since that
// often overwrites them all.
class Array : public Buffer {
public:
//@ @cuda
  explicit Array(size_t count, size_t each) : Buffer(count * each), bytes(count * each) {}
//@ @opencl
  // One spare element takes a scatter's stray writes, and OpenCL has no empty buffers.
  explicit Array(size_t count, size_t each) : Buffer((count + 1) * each), bytes(count * each) {}
//@

  void prepare(size_t overwritten_bytes) {
//@ @cuda
    last_user.store(queue, std::memory_order_relaxed);
//@
    if (overwritten_bytes >= bytes)
      is_new.store(false, std::memory_order_relaxed);
    if (!is_new)
      return;
    const std::lock_guard<std::mutex> lock(mutex); // Several threads may read a new stream.
    if (is_new)
      zero(bytes);
    is_new = false;
  }

private:
  size_t bytes;
  std::atomic<bool> is_new{true};
  std::mutex mutex;
};

//@ brook::iter
// An iterator's first or last value. A scalar fills every component.
struct Bound {
  float at[4] = {};

  Bound(float all = 0) : at{all, all, all, all} {}
  template <class V, class = decltype(V::y)> Bound(const V &v) {
    std::copy_n(&v.x, sizeof v / sizeof v.x, at);
  }
};

//@
} // namespace brks

namespace brook {

//@ BRerror BR_NO_ERROR
enum BRerror { BR_NO_ERROR };

//@ StreamType getStreamType __BRTFLOAT __BRTFLOAT2 __BRTFLOAT3 __BRTFLOAT4
// An element as a list of fields, each of so many floats.
enum StreamType : int { __BRTNONE = -1, __BRTFLOAT = 1, __BRTFLOAT2, __BRTFLOAT3, __BRTFLOAT4 };

template <class T> const StreamType *getStreamType(T * = nullptr) {
  static_assert(std::is_same_v<typename brks::ScalarOf<T>::Type, float>, "only floats have a list");
  static const StreamType fields[] = {StreamType(sizeof(T) / sizeof(float)), __BRTNONE};
  return fields;
}

//@
template <class T> class Stream;

// A counted handle to elements in device memory. Copies of it share them.
class stream {
public:
  stream() = default;
  stream(const brks::Extents &sizes, size_t bytes_each)
      : buffer(std::make_shared<brks::Array>(brks::shape_count(sizes.shape()), bytes_each)),
        extents(sizes), element_size(bytes_each) {}
//@ StreamType
  // The extents are slowest first. A -1 may end them.
  template <class Size> stream(const Size *sizes, size_t rank, const StreamType *fields, bool = false) {
    std::vector<Size> x_first(sizes, sizes + rank - (sizes[rank - 1] == Size(-1)));
    std::reverse(x_first.begin(), x_first.end());
    size_t size = 0;
    for (; *fields != __BRTNONE; ++fields)
      size += *fields * sizeof(float);
    *this = stream(brks::extents_of(x_first.size(), x_first.data()), size);
    scalar = brks::scalar_code<float>;
  }
  template <class... Sizes> stream(const StreamType *fields, Sizes... sizes)
      : stream(std::vector<long long>{sizes...}.data(), sizeof...(sizes), fields) {}
//@ stream::create
  template <class T, class... Sizes> static stream create(Sizes... sizes) {
    return Stream<T>(brks::dimensions(sizes...));
  }
//@

  brks::Shape shape() const { return extents.shape(); }
  size_t count() const { return buffer ? brks::shape_count(shape()) : 0; }

  // Host to device, and device to host. Both have finished with the array when they return.
  void read(const void *from, const char * /*flags*/ = nullptr) const {
    check_handle("read");
//@ !@views
    if (count())
      memory(true).upload(from, count() * element_size);
//@ @views
    if (!is_contiguous()) {
      const stream packed(extents, element_size);
      packed.read(from);
      copy_from(packed);
    } else if (count()) {
      memory(true).upload(from, count() * element_size, offset);
    }
//@
  }
  void write(void *to, const char * /*flags*/ = nullptr) const {
    check_handle("write");
//@ !@views
    if (count())
      memory().download(to, count() * element_size);
//@ @views
    if (!is_contiguous())
      packed_copy().write(to);
    else if (count())
      memory().download(to, count() * element_size, offset);
//@
  }

  // The elements, for a kernel. With `overwrites` it must write them all.
  template <class T> POINTER data(bool overwrites = false) const {
    if (!buffer)
      return nullptr;
    memory(overwrites);
    return address<T>();
  }
//@ assign
  void assign(const stream &from) const {
    if (!(extents == from.extents) || element_size != from.element_size)
      brks::fail("assign", "the streams differ in shape or type");
    copy_from(from.buffer == buffer ? from.packed_copy() : from);
  }
//@ isSync
  bool isSync() const { return brks::is_device_idle(); }
//@ finish
  bool finish() const {
    brks::wait_for_device();
    return true;
  }
//@ error errorLog

  // No failure is ever left for a caller to find.
  [[deprecated("a failure throws brks::Error")]] BRerror error() const { return BR_NO_ERROR; }
  [[deprecated("a failure throws brks::Error")]] const char *errorLog() const { return ""; }
//@ domain

  // A view of the half-open box from `start` to `end`, x first. Each is an int, a vector of ints,
  // or an array with an entry for each axis.
  stream domain(const unsigned *start, const unsigned *end) const {
    return view(extents.rank, start, end);
  }
  stream domain(int start, int end) const { return view(1, &start, &end); }
  template <class V, class = decltype(V::y)> stream domain(const V &start, const V &end) const {
    return view(sizeof start / sizeof start.x, &start.x, &end.x);
  }
  template <class Int> stream view(int rank, const Int *start, const Int *end) const {
    stream part = *this;
    for (int axis = 0; axis < rank; ++axis) {
      const long long first = start[axis], last = end[axis];
      if (axis >= extents.rank && first == 0 && last == 0)
        continue;
      if (first < 0 || last < first || last > extents.sizes[axis])
        brks::fail("domain", "the box is outside the stream");
      part.offset += first * stride(axis);
      part.extents.sizes[axis] = int(last - first);
    }
    return part;
  }
//@ execDomain

  // The same elements. A kernel that writes them runs only so many threads.
  stream execDomain(int threads) const {
    stream limited = *this;
    limited.thread_limit = threads;
    return limited;
  }
  int thread_limit = 0;
//@ swap( streamSwap

  void swap(stream &other) { std::swap(*this, other); }
//@

  // The rest is for launching kernels.

  void check_handle(const char *where) const {
    if (!buffer)
      brks::fail(where, "a stream was never given a shape");
  }
  brks::Buffer &memory(bool overwrites = false) const {
    buffer->prepare(overwrites ? count() * element_size : 0);
    return *buffer;
  }
//@ @cuda+@views
  template <class T> T *address() const { return reinterpret_cast<T *>(buffer->data + offset); }
  bool is_addressable() const { return is_contiguous(); }
//@ @cuda+!@views
  template <class T> T *address() const { return reinterpret_cast<T *>(buffer->data); }
//@ @opencl
  template <class T> cl_mem address() const { return buffer->data; }
//@ @opencl+@views
  bool is_addressable() const { return offset == 0 && is_contiguous(); }
//@ @boxes
  // The bytes from one position on an axis to the next, and those in front of a plane of x and y.
//@ @boxes+!@views
  size_t stride(int axis) const {
    return axis ? stride(axis - 1) * extents.sizes[axis - 1] : element_size;
  }
  size_t plane_at(int z, int w) const { return z * stride(2) + w * stride(3); }
//@ @views
  size_t stride(int axis) const {
    return axis ? stride(axis - 1) * whole.sizes[axis - 1] : element_size;
  }
  size_t plane_at(int z, int w) const { return offset + z * stride(2) + w * stride(3); }
  bool is_contiguous() const {
    size_t span = element_size;
    for (int axis = 0; axis < 4; ++axis)
      span += (extents.sizes[axis] - 1) * stride(axis);
    return span == count() * element_size || count() == 0;
  }
//@ overlaps+!@views
  bool overlaps(const stream &other) const { return buffer == other.buffer && count(); }
//@ overlaps+@views
  bool overlaps(const stream &other) const {
    bool meets = buffer == other.buffer && count() && other.count();
    for (int axis = 0; axis < 4 && meets; ++axis) {
      const size_t mine = offset / stride(axis) % whole.sizes[axis];
      const size_t theirs = other.offset / stride(axis) % whole.sizes[axis];
      meets = mine < theirs + other.extents.sizes[axis] && theirs < mine + extents.sizes[axis];
    }
    return meets;
  }
//@ packed_copy
  stream packed_copy() const {
    const stream copy(extents, element_size);
    copy.copy_from(*this);
    return copy;
  }
//@ copy_from+!@boxes
  void copy_from(const stream &from) const {
    if (count())
      memory(true).copy(from.memory(), count() * element_size);
  }
//@ copy_from+@boxes
  // Copies the positions that both have.
  void copy_from(const stream &from) const {
    if (count() == 0 || from.count() == 0)
      return;
    const brks::Buffer &source = from.memory();
    brks::Buffer &target = memory(extents == from.extents);
//@ copy_from+@boxes+!@views
    if (extents == from.extents)
      return target.copy(source, count() * element_size);
//@ copy_from+@views
    if (extents == from.extents && is_contiguous() && from.is_contiguous())
      return target.copy(source, count() * element_size, offset, from.offset);
//@ copy_from+@boxes
    const auto common = [&](int axis) {
      return std::min(extents.sizes[axis], from.extents.sizes[axis]);
    };
    for (int w = 0; w < common(3); ++w)
      for (int z = 0; z < common(2); ++z)
        target.copy_rows(plane_at(z, w), stride(1), source, from.plane_at(z, w), from.stride(1),
                         common(0) * element_size, common(1));
  }
//@

  std::shared_ptr<brks::Array> buffer;
  brks::Extents extents;
  size_t element_size = 0;
  int scalar = 0; // A scalar_code, if the type is known.
//@ @views
  // It may be a box within a larger array, whose first element is `offset` bytes into that.
  brks::Extents whole = extents;
  size_t offset = 0;
//@ scalars_of

  // For the operators that read any stream's scalars on the host.
  size_t scalar_size = sizeof(float);
  double (*load_scalar)(const void *) = [](const void *from) -> double {
    return *static_cast<const float *>(from);
  };
//@
};

// A stream whose element type the compiler checks.
template <class T> class Stream : public stream {
public:
  Stream() = default;
  explicit Stream(const brks::Extents &sizes) : stream(sizes, sizeof(T)) {
    scalar = brks::scalar_code<T>;
//@ scalars_of
    using Scalar = typename brks::ScalarOf<T>::Type;
    scalar_size = sizeof(Scalar);
    load_scalar = [](const void *from) -> double { return *static_cast<const Scalar *>(from); };
//@
  }
  Stream(unsigned rank, const unsigned *x_first) : Stream(brks::extents_of(rank, x_first)) {}
  // From an untyped stream, or from a class that converts to one.
  template <class From, class = std::enable_if_t<std::is_convertible_v<From, const stream &>>>
  Stream(From &&from) : stream(untyped(from)) {
    if (scalar && scalar != brks::scalar_code<T>)
      brks::fail("stream", "it is taken for one of another scalar type");
  }
//@ domain

  template <class Start, class End> Stream domain(const Start &start, const End &end) const {
    return stream::domain(start, end);
  }
//@

private:
  static const stream &untyped(const stream &from) { return from; }
  static const stream &untyped(const Stream &from) { return from; }
  template <class Other> static void untyped(const Stream<Other> &) = delete;
};

//@ brook::iter
// A stream of evenly spaced values, from `first` up to but without `end`.
class iter : public stream {
public:
  iter(const brks::Extents &sizes, int width, brks::Bound first, brks::Bound end)
      : stream(sizes, width * sizeof(float)) {
    std::vector<float> values(count() * width);
    for (size_t i = 0; i < values.size(); ++i) {
      const int component = i % width, axis = extents.rank == 1 ? 0 : component;
      size_t row = i / width;
      for (int faster = 0; faster < axis; ++faster)
        row /= extents.sizes[faster];
      const size_t n = extents.sizes[axis], position = row % n;
      const double span = end.at[component] - first.at[component];
      values[i] = first.at[component] + span * position / n;
    }
    read(values.data());
  }
  // The extents slowest first, -1, the components of `first`, and those of `end`.
  template <class Type, class... Numbers, class = std::enable_if_t<std::is_enum_v<Type>>>
  iter(Type width, Numbers... numbers) : iter(from_list(width, {double(numbers)...})) {}

private:
  static iter from_list(int width, std::vector<double> list) {
    const size_t rank = std::find(list.begin(), list.end(), -1) - list.begin();
    std::reverse(list.begin(), list.begin() + rank);
    brks::Bound first, end;
    for (int component = 0; component < width; ++component) {
      first.at[component] = list.at(rank + 1 + component);
      end.at[component] = list.at(rank + 1 + width + component);
    }
    return iter(brks::extents_of(rank, list.data()), width, first, end);
  }
};

//@ getDevices useDevices brook::Device
// Each thread chooses a device, on which it then creates streams and launches kernels.
struct Device {
  int index;
  const char *getType() const { return "cal"; }
};

inline Device *getDevices(const char * /*type*/, unsigned *count) {
  static std::vector<Device> devices = [] {
    std::vector<Device> all;
    for (int index = 0; index < brks::count_devices(); ++index)
      all.push_back({index});
    return all;
  }();
  if (count)
    *count = devices.size();
  return devices.data();
}

// Gives the previous device.
inline Device *useDevices(const Device *devices, unsigned /*count*/, unsigned *old_count) {
  if (old_count)
    *old_count = 1;
  return getDevices("", nullptr) + brks::use_device(devices->index);
}

//@ brook::initialize
// There is no back end to choose any more.
inline void initialize(const char * /*name*/ = nullptr, void * /*context*/ = nullptr) {}

//@ brook::finalize
inline void finalize() { brks::wait_for_device(); }

//@ sentinelStream
// One infinity, which marks an empty slot.
inline stream *sentinelStream(int rank) {
  static const unsigned ones[] = {1, 1, 1, 1};
  static stream streams[5];
  const float infinity = INFINITY;
  if (!streams[rank].buffer)
    (streams[rank] = Stream<float>(rank, ones)).read(&infinity);
  return &streams[rank];
}

//@
} // namespace brook

//@ brks::iterate
namespace brks {
template <class T> brook::iter iterate(const Extents &extents, Bound first, Bound end) {
  return brook::iter(extents, sizeof(T) / sizeof(float), first, end);
}
} // namespace brks

//@ unqualified_Stream
using brook::Stream;
//@ BRerror BR_NO_ERROR
using brook::BR_NO_ERROR;
using brook::BRerror;
//@ getDevices useDevices
using brook::Device;
using brook::getDevices;
using brook::useDevices;
//@ sentinelStream
using brook::sentinelStream;
//@

//@ streamRead
// These are templates so that a call may name the element type, as in streamRead<float>(s, p).
template <class = void> void streamRead(const brook::stream &to, const void *from) {
  to.read(from);
}
//@ streamWrite
template <class = void> void streamWrite(const brook::stream &from, void *to) { from.write(to); }
//@ streamSwap
inline void streamSwap(brook::stream &a, brook::stream &b) { a.swap(b); }
//@ finite_float isinf_float isnan_float
inline bool finite_float(float value) { return isfinite(value); }
inline bool isinf_float(float value) { return isinf(value); }
inline bool isnan_float(float value) { return isnan(value); }
//@ streamSize(

// The extents of the whole stream, x first. Spare components are 0.
inline float4 streamSize(const brook::stream &of) {
//@ streamSize(+@views
  const brks::Extents &all = of.whole;
//@ streamSize(+!@views
  const brks::Extents &all = of.extents;
//@ streamSize(
  const auto size = [&](int axis) { return axis < all.rank ? float(all.sizes[axis]) : 0; };
  return {size(0), size(1), size(2), size(3)};
}
//@ scalars_of

namespace brks {
inline std::vector<double> scalars_of(const brook::stream &values) {
  std::vector<char> bytes(values.count() * values.element_size);
  values.write(bytes.data());
  std::vector<double> scalars;
  for (size_t at = 0; at < bytes.size(); at += values.scalar_size)
    scalars.push_back(values.load_scalar(&bytes[at]));
  return scalars;
}
} // namespace brks
//@ streamPrint

// Prints the whole stream, one row to a line.
inline void streamPrint(brook::stream values, bool /*flatten*/ = false) {
//@ streamPrint+@views
  values.extents = values.whole;
  values.offset = 0;
//@ streamPrint
  const size_t width = values.element_size / values.scalar_size;
  size_t n = 0;
  for (const double scalar : brks::scalars_of(values)) {
    printf("%s", width == 1 ? "" : n++ % width ? ", " : "{");
    isnan(scalar)   ? printf("NaN")
    : isinf(scalar) ? printf("inf")
                    : printf("%3.2f", fabs(scalar) < 1e-6 ? 0 : scalar);
    n += width == 1;
    printf("%s%s",
           width == 1  ? " "
           : n % width ? ""
                       : "}",
           n % (width * values.shape().x) ? "" : "\n");
  }
}
//@
