//@
namespace brks {

// This thread's copies, launches and allocations go to this CUDA stream. Before you change it, wait
// for any work on the streams that you go on using.
inline thread_local cudaStream_t queue = nullptr;

inline void check(cudaError_t status, const char *where) {
  if (status != cudaSuccess)
    fail(where, cudaGetErrorString(status));
}

// A pool of our own on the current device. It keeps what is freed, so a temporary stream is cheap.
inline cudaMemPool_t memory_pool() {
  static std::mutex mutex;
  static auto &pools = *new std::map<int, cudaMemPool_t>; // It outlives global streams.
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  const std::lock_guard<std::mutex> lock(mutex);
  cudaMemPool_t &pool = pools[device];
  if (!pool) {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    check(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");
    unsigned long long kept = ULLONG_MAX;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
          "cudaMemPoolSetAttribute");
  }
  return pool;
}

inline void wait_for_device() { check(cudaStreamSynchronize(queue), "cudaStreamSynchronize"); }

// Device memory. Offsets and sizes are in bytes.
class Buffer {
public:
  explicit Buffer(size_t size) {
    check(cudaMallocFromPoolAsync(&data, std::max<size_t>(size, 1), memory_pool(), queue),
          "cudaMallocFromPoolAsync");
  }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  // A global stream may outlive the CUDA runtime, so a failure here is no error.
  ~Buffer() { cudaFreeAsync(data, queue); }

  void zero(size_t size) { check(cudaMemsetAsync(data, 0, size, queue), "cudaMemsetAsync"); }
  void upload(const void *from, size_t size, size_t offset = 0) {
    check(cudaMemcpyAsync(data + offset, from, size, cudaMemcpyHostToDevice, queue), "upload");
    wait_for_device();
  }
  void download(void *to, size_t size, size_t offset = 0) const {
    check(cudaMemcpyAsync(to, data + offset, size, cudaMemcpyDeviceToHost, queue), "download");
    wait_for_device();
  }
//@ copy_from
  void copy(const Buffer &from, size_t size, size_t offset = 0, size_t from_offset = 0) {
    check(cudaMemcpyAsync(data + offset, from.data + from_offset, size, cudaMemcpyDefault, queue),
          "cudaMemcpyAsync");
  }
//@ @views
  void copy_rows(size_t offset, size_t pitch, const Buffer &from, size_t from_offset,
                 size_t from_pitch, size_t width, size_t rows) {
    if (rows == 1) // A pitch has a limit.
      return copy(from, width, offset, from_offset);
    check(cudaMemcpy2DAsync(data + offset, pitch, from.data + from_offset, from_pitch, width, rows,
                            cudaMemcpyDefault, queue),
          "cudaMemcpy2DAsync");
  }
//@

  char *data = nullptr;
};

//@ is_device_idle
inline bool is_device_idle() {
  const cudaError_t status = cudaStreamQuery(queue);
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
} // namespace brks
