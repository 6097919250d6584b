//@
// Device memory. All work is queued on the default stream of the current device.

namespace brk {

inline void check(cudaError_t status, const char *where) {
  if (status != cudaSuccess)
    fail(where, cudaGetErrorString(status));
}

// Tells the device's pool to keep up to 1 GiB that was freed, which makes a temporary stream cheap.
inline void keep_freed_memory() {
  thread_local int configured = -1;
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  if (device == configured)
    return;
  cudaMemPool_t pool;
  unsigned long long threshold = 1 << 30;
  check(cudaDeviceGetDefaultMemPool(&pool, device), "cudaDeviceGetDefaultMemPool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold),
        "cudaMemPoolSetAttribute");
  configured = device;
}

class Buffer {
public:
  explicit Buffer(size_t size) {
    keep_freed_memory();
    check(cudaMallocAsync(&data, size, 0), "cudaMallocAsync");
  }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  // A global stream may outlive the CUDA runtime, so a failure here is no error.
  ~Buffer() { cudaFreeAsync(data, 0); }

  void zero(size_t size) { check(cudaMemsetAsync(data, 0, size), "cudaMemsetAsync"); }
  void upload(size_t offset, const void *from, size_t size) {
    check(cudaMemcpy(data + offset, from, size, cudaMemcpyHostToDevice), "copy to the device");
  }
  void download(void *to, size_t offset, size_t size) const {
    check(cudaMemcpy(to, data + offset, size, cudaMemcpyDeviceToHost), "copy from the device");
  }
  // Copies `rows` runs of `size` bytes.
  void copy(size_t offset, size_t pitch, const Buffer &from, size_t from_offset, size_t from_pitch,
            size_t size, size_t rows) {
    char *to = data + offset, *source = from.data + from_offset;
    check(rows == 1
              ? cudaMemcpyAsync(to, source, size, cudaMemcpyDefault)
              : cudaMemcpy2DAsync(to, pitch, source, from_pitch, size, rows, cudaMemcpyDefault),
          "copy on the device");
  }

  char *data = nullptr;
};

//@ wait_for_device
inline void wait_for_device() { check(cudaStreamSynchronize(0), "cudaStreamSynchronize"); }

//@ is_device_idle
inline bool is_device_idle() {
  const cudaError_t status = cudaStreamQuery(0);
  if (status != cudaErrorNotReady)
    check(status, "cudaStreamQuery");
  return status == cudaSuccess;
}

//@ count_devices
inline int count_devices() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  return count;
}

// Gives the one that this thread used before.
inline int use_device(int device) {
  int previous = 0;
  check(cudaGetDevice(&previous), "cudaGetDevice");
  check(cudaSetDevice(device), "cudaSetDevice");
  return previous;
}

//@
} // namespace brk
