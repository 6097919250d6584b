//@
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

//@ BRK_VECTORS

// The host's vectors, which are packed. Missing components are zero.
#define BRK_VECTOR_MEMBERS(Name, T)                                                                \
  operator T *() { return &x; }                                                                    \
  operator const T *() const { return &x; }
#define BRK_VECTORS(Name, T)                                                                       \
  struct Name##2 {                                                                                 \
    T x, y;                                                                                        \
    constexpr Name##2(T a = 0) : x(a), y() {}                                                      \
    template <class X, class Y> constexpr Name##2(X a, Y b) : x(a), y(b) {}                        \
    BRK_VECTOR_MEMBERS(Name, T)                                                                    \
  };                                                                                               \
  struct Name##3 {                                                                                 \
    T x, y, z;                                                                                     \
    constexpr Name##3(T a = 0) : x(a), y(), z() {}                                                 \
    template <class X, class Y, class Z = T>                                                       \
    constexpr Name##3(X a, Y b, Z c = 0) : x(a), y(b), z(c) {}                                     \
    BRK_VECTOR_MEMBERS(Name, T)                                                                    \
  };                                                                                               \
  struct Name##4 {                                                                                 \
    T x, y, z, w;                                                                                  \
    constexpr Name##4(T a = 0) : x(a), y(), z(), w() {}                                            \
    template <class X, class Y, class Z = T, class W = T>                                          \
    constexpr Name##4(X a, Y b, Z c = 0, W d = 0) : x(a), y(b), z(c), w(d) {}                      \
    BRK_VECTOR_MEMBERS(Name, T)                                                                    \
  };
//@ char2 char3 char4
BRK_VECTORS(char, signed char)
//@ uchar2 uchar3 uchar4
BRK_VECTORS(uchar, unsigned char)
//@ short2 short3 short4
BRK_VECTORS(short, short)
//@ ushort2 ushort3 ushort4
BRK_VECTORS(ushort, unsigned short)
//@ int2 int3 int4
BRK_VECTORS(int, int)
//@ uint2 uint3 uint4
BRK_VECTORS(uint, unsigned)
//@ long2 long3 long4
BRK_VECTORS(long, long)
//@ ulong2 ulong3 ulong4
BRK_VECTORS(ulong, unsigned long)
//@ float2 float3 float4
BRK_VECTORS(float, float)
//@ double2 double3 double4
BRK_VECTORS(double, double)
//@

namespace brk {

// The extents of a stream, x first. Elements are in row-major order.
struct Shape {
  int x = 1, y = 1, z = 1, w = 1;
};

inline size_t shape_count(Shape shape) { return size_t(shape.x) * shape.y * shape.z * shape.w; }

//@ brk::Box
// A half-open box of positions.
struct Box {
  int4 begin, end;
};

//@ brk::Pass
// One launch of a reduction. Each `block` of the input is folded by `groups` groups of threads.
struct Pass {
  Shape shape, block;
  int groups;
  int is_contiguous; // Each block is one run of memory.
  int is_ordered;    // Operands may be regrouped, but not swapped.
};

//@
inline void check(cl_int status, const char *where) {
  if (status != CL_SUCCESS)
    fail(where, ("OpenCL error " + std::to_string(status)).c_str());
}

// The one device that the program uses, and its in-order queue. They last until the process ends.
class Context {
public:
  static const Context &get() {
    static const Context context;
    return context;
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;

private:
  Context() {
    choose_device(CL_DEVICE_TYPE_GPU);
    choose_device(CL_DEVICE_TYPE_ALL);
    if (!device)
      fail("OpenCL", getenv("OPENCL_DEVICE") ? "no device matches OPENCL_DEVICE" : "no device");
    cl_int status;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
  }

  // OPENCL_DEVICE is a part of the name of a device, or of its platform.
  void choose_device(cl_device_type type) {
    const char *wanted = getenv("OPENCL_DEVICE") ? getenv("OPENCL_DEVICE") : "";
    cl_platform_id platforms[16];
    cl_uint platform_count = 0;
    clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint p = 0; p < std::min(platform_count, 16u); ++p) {
      cl_device_id devices[64];
      cl_uint count = 0;
      char platform[256] = "", name[256] = "";
      clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, nullptr);
      clGetDeviceIDs(platforms[p], type, 64, devices, &count);
      for (cl_uint d = 0; d < std::min(count, 64u) && !device; ++d) {
        clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, nullptr);
        if (strstr(platform, wanted) || strstr(name, wanted))
          device = devices[d];
      }
    }
  }
};

class Buffer {
public:
  explicit Buffer(size_t size) {
    cl_int status;
    data = clCreateBuffer(Context::get().context, CL_MEM_READ_WRITE, size, nullptr, &status);
    check(status, "clCreateBuffer");
  }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { clReleaseMemObject(data); }

  void zero(size_t size) {
    const int pattern = 0;
    check(
        clEnqueueFillBuffer(queue, data, &pattern, size % 4 ? 1 : 4, 0, size, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
  }
  void upload(size_t offset, const void *from, size_t size) {
    check(clEnqueueWriteBuffer(queue, data, CL_TRUE, offset, size, from, 0, nullptr, nullptr),
          "copy to the device");
  }
  void download(void *to, size_t offset, size_t size) const {
    check(clEnqueueReadBuffer(queue, data, CL_TRUE, offset, size, to, 0, nullptr, nullptr),
          "copy from the device");
  }
  // Copies `rows` runs of `size` bytes.
  void copy(size_t offset, size_t pitch, const Buffer &from, size_t from_offset, size_t from_pitch,
            size_t size, size_t rows) {
    const size_t to[] = {offset % pitch, offset / pitch, 0}, region[] = {size, rows, 1};
    const size_t source[] = {from_offset % from_pitch, from_offset / from_pitch, 0};
    check(rows == 1 ? clEnqueueCopyBuffer(queue, from.data, data, from_offset, offset, size, 0,
                                          nullptr, nullptr)
                    : clEnqueueCopyBufferRect(queue, from.data, data, source, to, region,
                                              from_pitch, 0, pitch, 0, 0, nullptr, nullptr),
          "copy on the device");
  }

  cl_mem data;

private:
  cl_command_queue queue = Context::get().queue;
};

//@ wait_for_device
inline void wait_for_device() { check(clFinish(Context::get().queue), "clFinish"); }

//@ is_device_idle
// OpenCL cannot ask a queue, so this waits.
inline bool is_device_idle() {
  check(clFinish(Context::get().queue), "clFinish");
  return true;
}

//@ count_devices
// The program has one device.
inline int count_devices() { return 1; }
inline int use_device(int) { return 0; }

//@
} // namespace brk
