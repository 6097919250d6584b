//@
namespace brks {

// This thread's copies, launches and allocations go to this CUDA stream. Before you change it, wait
// for any work on the streams that you go on using.
inline thread_local cudaStream_t queue = cudaStreamLegacy;

inline void check(cudaError_t status, const char *where) {
  if (status == cudaSuccess)
    return;
  cudaGetLastError(); // Or else the next launch would be blamed.
  fail(where, cudaGetErrorString(status));
}

// Every stream needs this twice, so CUDA is asked only if there is a choice. If it cannot answer,
// the first use of the device says why.
inline int current_device() {
  static int count = 0;
  static const bool is_lone = cudaGetDeviceCount(&count) == cudaSuccess && count == 1;
  int device = 0;
  if (!is_lone)
    cudaGetDevice(&device);
  return device;
}

// A memory pool of our own on one device. It keeps what is freed, so a temporary stream is cheap.
class Pool {
public:
  static Pool &of_current_device() {
    static std::mutex mutex;
    static auto &pools = *new std::map<int, Pool>; // It outlives global streams.
    static thread_local Pool *latest = nullptr;
    if (const int device = current_device(); !latest || latest->device != device) {
      const std::lock_guard<std::mutex> lock(mutex);
      latest = &pools.try_emplace(device, device).first->second;
    }
    return *latest;
  }

  explicit Pool(int index) : device(index) {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    check(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");
    unsigned long long kept = ULLONG_MAX;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
          "cudaMemPoolSetAttribute");
  }

  char *allocate(size_t size) {
    const std::lock_guard<std::mutex> lock(mutex);
    char *data = nullptr;
    const auto block = std::find_if(recent.rbegin(), recent.rend(),
                                    [&](const Block &freed) { return freed.size == size; });
    if (is_recycled(size) && block != recent.rend()) {
      data = block->data;
      recent.erase(block.base() - 1);
    } else if (cudaMallocFromPoolAsync(&data, size, pool, queue) != cudaSuccess) {
      cudaGetLastError();
      keep_recent(0);
      check(cudaMallocFromPoolAsync(&data, size, pool, queue), "cudaMallocFromPoolAsync");
    }
    return data;
  }

  // A global stream may outlive the CUDA runtime, so a failure here is no error.
  void release(char *data, size_t size, cudaStream_t last_user) {
    const int current = current_device();
    if (current != device || last_user != queue) { // This thread's queue would not wait for it.
      cudaSetDevice(device);
      cudaDeviceSynchronize();
      cudaSetDevice(current);
    }
    const std::lock_guard<std::mutex> lock(mutex);
    if (current == device && is_recycled(size)) {
      recent.push_back({data, size});
      keep_recent(16);
    } else {
      cudaFreeAsync(data, queue);
    }
  }

  // Gives the memory that no stream holds back to the device, for cudaMalloc and other libraries.
  void trim() {
    const std::lock_guard<std::mutex> lock(mutex);
    keep_recent(0);
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    check(cudaMemPoolTrimTo(pool, 0), "cudaMemPoolTrimTo");
  }

private:
  // Asking CUDA's pool takes as long as a small kernel, so the last few small blocks stay here. That
  // is safe only on the one CUDA stream that orders the work of all threads.
  static bool is_recycled(size_t size) { return size <= 16 << 20 && queue == cudaStreamLegacy; }

  void keep_recent(size_t count) {
    for (; recent.size() > count; recent.erase(recent.begin()))
      cudaFreeAsync(recent.front().data, cudaStreamLegacy);
  }

  struct Block {
    char *data;
    size_t size;
  };
  std::vector<Block> recent;
  std::mutex mutex;
  cudaMemPool_t pool;
  const int device;
};

inline void wait_for_device() { check(cudaStreamSynchronize(queue), "cudaStreamSynchronize"); }

// Device memory. Offsets and sizes are in bytes.
class Buffer {
public:
  explicit Buffer(size_t size) : capacity(std::max<size_t>(size, 1)) {}
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { pool.release(data, capacity, last_user); }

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
//@ copy_rows
  void copy_rows(size_t offset, size_t pitch, const Buffer &from, size_t from_offset,
                 size_t from_pitch, size_t width, size_t rows) {
    if (rows == 1) // A pitch has a limit.
      return copy(from, width, offset, from_offset);
    check(cudaMemcpy2DAsync(data + offset, pitch, from.data + from_offset, from_pitch, width, rows,
                            cudaMemcpyDefault, queue),
          "cudaMemcpy2DAsync");
  }
//@

  Pool &pool = Pool::of_current_device();
  const size_t capacity;
  char *const data = pool.allocate(capacity);
  std::atomic<cudaStream_t> last_user{queue};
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
  const int previous = current_device();
  check(cudaSetDevice(device), "cudaSetDevice");
  return previous;
}

//@
} // namespace brks
