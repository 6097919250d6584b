//@
namespace brks {

inline void check(cl_int status, const char *where) {
  if (status != CL_SUCCESS)
    fail(where, ("OpenCL error " + std::to_string(status)).c_str());
}

// The one device that the program uses, and its in-order queue. They last until the process ends.
class Context {
public:
  static const Context &get() {
    static const Context context;
    static thread_local const Drain drain{context.queue};
    return context;
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;

private:
  // Exit destroys a thread's variables first, and then what a driver needs for its queued work.
  struct Drain {
    cl_command_queue queue;
    ~Drain() { clFinish(queue); }
  };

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

// Device memory. Offsets and sizes are in bytes.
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
  void upload(const void *from, size_t size, size_t offset = 0) {
    check(clEnqueueWriteBuffer(queue, data, CL_TRUE, offset, size, from, 0, nullptr, nullptr),
          "copy to the device");
  }
  void download(void *to, size_t size, size_t offset = 0) const {
    check(clEnqueueReadBuffer(queue, data, CL_TRUE, offset, size, to, 0, nullptr, nullptr),
          "copy from the device");
  }
//@ copy_from
  void copy(const Buffer &from, size_t size, size_t offset = 0, size_t from_offset = 0) {
    check(clEnqueueCopyBuffer(queue, from.data, data, from_offset, offset, size, 0, nullptr, nullptr),
          "clEnqueueCopyBuffer");
  }
//@ copy_rows
  void copy_rows(size_t offset, size_t pitch, const Buffer &from, size_t from_offset,
                 size_t from_pitch, size_t width, size_t rows) {
    if (rows == 1)
      return copy(from, width, offset, from_offset);
    const size_t to[] = {offset % pitch, offset / pitch, 0}, region[] = {width, rows, 1};
    const size_t source[] = {from_offset % from_pitch, from_offset / from_pitch, 0};
    check(clEnqueueCopyBufferRect(queue, from.data, data, source, to, region, from_pitch, 0, pitch,
                                  0, 0, nullptr, nullptr),
          "clEnqueueCopyBufferRect");
  }
//@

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
} // namespace brks
