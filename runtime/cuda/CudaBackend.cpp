#include "cuda/CudaBackend.h"

#include "core/BoxCopy.h"
#include "cuda/Batch.h"
#include "cuda/EventPool.h"

#include <mutex>
#include <optional>

namespace brook::rt {
namespace {

constexpr std::size_t relaySize = std::size_t{8} << 20;

CUdeviceptr pointerTo(const void *address) { return reinterpret_cast<CUdeviceptr>(address); }

struct Context {
  const CudaApi &api;
  Backend &owner;
  CUcontext handle = nullptr;

  /// Runs `action` with this context current. A thread that had none keeps it, which makes its
  /// later calls cheaper. Any call may give the sticky error of an earlier launch, which this
  /// throws.
  template <typename Action> CUresult run(Action action) const {
    const DriverGate::Pass pass(owner.gate);
    pass.require();
    struct Restore {
      const CudaApi &api;
      CUcontext other = nullptr;
      ~Restore() {
        if (other)
          api.cuCtxSetCurrent(other);
      }
    } restore{api};
    CUcontext current = nullptr;
    api.cuCtxGetCurrent(&current);
    if (current != handle) {
      api.check(api.cuCtxSetCurrent(handle), "select the device");
      restore.other = current;
    }
    const CUresult result = action();
    if (CudaApi::isSticky(result))
      owner.failForGood(api.describe(result));
    return result;
  }

  /// `what` completes "cannot ...".
  template <typename Call> void check(const char *what, Call call) const {
    api.check(run(call), what);
  }

  /// What cannot be freed any more goes with the process.
  template <typename Call> void dispose(Call call) const noexcept {
    try {
      run(call);
    } catch (const Failure &) {
      return;
    }
  }
};

struct CudaEvent final : Event {
  CudaEvent(const Context &context, EventPool &pool, Timing timing)
      : context(context), pool(pool), timing(timing) {
    context.check("create an event", [&] { return pool.take(handle, timing); });
  }

  ~CudaEvent() override {
    if (context.owner.gate.isOpen())
      pool.give(handle, timing);
  }

  bool isDone() override {
    if (context.owner.gate.hasExited())
      return true;
    const CUresult result = context.run([&] { return context.api.cuEventQuery(handle); });
    if (result == CUDA_ERROR_NOT_READY)
      return false;
    context.api.check(result, "finish the queued work");
    context.owner.history.noteReached(point);
    return true;
  }

  void wait() override {
    if (context.owner.gate.hasExited())
      return;
    context.check("finish the queued work", [&] { return context.api.cuEventSynchronize(handle); });
    context.owner.history.noteReached(point);
  }

  double secondsSince(Event &earlier) override {
    float milliseconds = 0;
    context.check("read the device's clock", [&] {
      return context.api.elapsedTime(&milliseconds, static_cast<CudaEvent &>(earlier).handle,
                                     handle);
    });
    return milliseconds / 1e3;
  }

  const Context &context;
  EventPool &pool;
  const Timing timing;
  const LaunchHistory::Point point = context.owner.history.now();
  CUevent handle = nullptr;
};

struct CudaProgram final : Program {
  explicit CudaProgram(const Context &context) : context(context) {}

  ~CudaProgram() override {
    if (module)
      context.dispose([&] { return context.api.cuModuleUnload(module); });
  }

  const Context &context;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  /// Threads in the largest group that the driver has accepted, and so would again in a batch.
  std::atomic<std::size_t> provenGroup = 0;
};

class CudaBackend final : public Backend {
public:
  CudaBackend(const CudaApi &api, CudaDevice card)
      : api(api), device(std::move(card)), context{api, *this} {
    const std::string opening = "open " + device.info.name;
    api.check(api.cuDevicePrimaryCtxRetain(&context.handle, device.handle), opening.c_str());
    context.check(opening.c_str(), [&] { return api.cuStreamCreate(&stream, CU_STREAM_DEFAULT); });
    batch.emplace(api, stream);
  }

  const DeviceInfo &info() const override { return device.info; }
  void *nativeQueue() override { return stream; }

  Memory allocate(std::size_t bytes) override {
    CUdeviceptr pointer = 0;
    const CUresult result = context.run([&] { return api.cuMemAlloc(&pointer, bytes); });
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
      throw OutOfMemory("the driver refused");
    api.check(result, "allocate device memory");
    return reinterpret_cast<Memory>(pointer); // NOLINT(performance-no-int-to-ptr)
  }

  void release(Memory memory) noexcept override {
    context.dispose([&] {
      submitBatch();
      api.cuStreamSynchronize(stream);
      return api.cuMemFree(pointerTo(memory));
    });
  }

  void zero(Memory memory, std::size_t bytes) override {
    submitBatch();
    context.check("clear device memory",
                  [&] { return api.cuMemsetD8Async(pointerTo(memory), 0, bytes, stream); });
  }

  std::byte *allocatePinned(std::size_t bytes) override {
    void *memory = nullptr;
    const CUresult result =
        context.run([&] { return api.cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP); });
    return result == CUDA_SUCCESS ? static_cast<std::byte *>(memory) : nullptr;
  }

  bool isPinned(const void *host) override {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    void *destination = &type;
    context.check("look up an address", [&] {
      return api.cuPointerGetAttributes(1, &attribute, &destination, pointerTo(host));
    });
    return type != 0;
  }

  void upload(const Region &to, const void *from, const Box &box, bool wait) override {
    if (!wait && !isPinned(from))
      return relay({to, packedRegion(from, box), box}, &CudaBackend::queueOnHost,
                   &CudaBackend::queueOnDevice);
    copy(to, packedRegion(from, box), box);
    if (wait)
      finish();
  }

  void download(void *to, const Region &from, const Box &box, bool wait) override {
    if (!wait && !isPinned(to))
      return relay({packedRegion(to, box), from, box}, &CudaBackend::queueOnDevice,
                   &CudaBackend::queueOnHost);
    copy(packedRegion(to, box), from, box);
    if (wait)
      finish();
  }

  void copy(const Region &to, const Region &from, const Box &box) override {
    queueOnDevice({to, from, box});
  }

  std::string compile(const std::string &source) override {
    const DriverGate::Pass pass(gate);
    pass.require();
    return device.compiler.compile(source);
  }

  std::unique_ptr<Program> load(const std::string &binary, const char *entry) override {
    auto program = std::make_unique<CudaProgram>(context);
    std::array<char, 4096> log{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    std::array<void *, 2> values{log.data(), reinterpret_cast<void *>(log.size() - 1)};
    const CUresult result = context.run([&] {
      return api.cuModuleLoadDataEx(&program->module, binary.c_str(), options.size(),
                                    options.data(), values.data());
    });
    if (result != CUDA_SUCCESS)
      throw Failure("cannot load the program: " + api.describe(result) + "\n" + log.data());

    int threads = 0;
    context.check("find the entry point", [&] {
      return api.cuModuleGetFunction(&program->function, program->module, entry);
    });
    context.check("load the entry point", [&] {
      return api.cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                    program->function);
    });
    program->maxGroupSize = threads;
    return program;
  }

  void launch(Program &program, const Dispatch &dispatch) override {
    if (dispatch.buffers.size() >= mostParameters)
      throw Failure("cannot launch a kernel with " + std::to_string(dispatch.buffers.size()) +
                    " buffers");
    auto &own = static_cast<CudaProgram &>(program);
    const std::size_t threads = dispatch.groupSize[0] * dispatch.groupSize[1];
    if (batcher == std::this_thread::get_id() && threads <= own.provenGroup && gate.isOpen()) {
      const std::lock_guard lock(batchMutex);
      batch->add(program, own.function, dispatch);
      hasBatch.store(true, std::memory_order_release);
      return;
    }
    submitBatch();
    context.check("launch the kernel",
                  [&] { return launchKernel(api, stream, own.function, dispatch); });
    history.noteLaunch(program.kernel);
    if (threads > own.provenGroup)
      own.provenGroup = threads;
  }

  void beginBatch() override { batcher = std::this_thread::get_id(); }

  void endBatch() noexcept override {
    batcher = std::thread::id();
    try {
      submitBatch();
    } catch (const Failure &) {
      return; // The gate has shut, so every later use of the device reports it.
    }
  }

  std::unique_ptr<Event> mark(Timing timing) override {
    submitBatch();
    auto event = std::make_unique<CudaEvent>(context, events, timing);
    context.check("record an event", [&] { return api.cuEventRecord(event->handle, stream); });
    return event;
  }

  void finish() override {
    if (gate.hasExited())
      return;
    submitBatch();
    const LaunchHistory::Point point = history.now();
    context.check("finish the queued work", [&] { return api.cuStreamSynchronize(stream); });
    history.noteReached(point);
  }

private:
  using QueueCopy = void (CudaBackend::*)(const BoxCopy &);

  /// Whatever else joins the queue, from any thread, calls this first.
  void submitBatch() {
    if (!hasBatch.load(std::memory_order_acquire))
      return;
    const CUresult result = context.run([&] {
      const std::lock_guard lock(batchMutex);
      const CUresult outcome = batch->submit(history);
      hasBatch.store(false, std::memory_order_release);
      return outcome;
    });
    if (result != CUDA_SUCCESS)
      failForGood("cannot launch a kernel: " + api.describe(result));
  }

  /// CUDA makes the caller wait for a copy to or from pageable memory. This one does not: it goes
  /// through a pinned buffer, and the host's half of it is queued as well.
  void relay(const BoxCopy &whole, QueueCopy queueFirst, QueueCopy queueSecond) {
    const std::lock_guard lock(relayMutex);
    if (!relayBuffer)
      relayBuffer = allocatePinned(relaySize);
    if (!relayBuffer)
      return queueOnDevice(whole);
    const BoxPieces pieces(whole, relaySize);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const BoxCopy piece = pieces[i];
      const Region middle = packedRegion(relayBuffer, piece.box);
      (this->*queueFirst)({middle, piece.from, piece.box});
      (this->*queueSecond)({piece.to, middle, piece.box});
    }
  }

  void queueOnHost(const BoxCopy &copy) {
    const CUhostFn run = [](void *queued) {
      std::unique_ptr<BoxCopy>(static_cast<BoxCopy *>(queued))->joined().runOnHost();
    };
    submitBatch();
    context.check("queue a copy",
                  [&] { return api.cuLaunchHostFunc(stream, run, new BoxCopy(copy)); });
  }

  void queueOnDevice(const BoxCopy &copy) {
    submitBatch();
    copy.forEachSlab(device.maxPitch, [&](const BoxCopy &slab) {
      context.check("copy memory", [&] { return queueSlab(slab); });
    });
  }

  CUresult queueSlab(const BoxCopy &slab) {
    const CUdeviceptr to = pointerTo(addressOf(slab.to));
    const CUdeviceptr from = pointerTo(addressOf(slab.from));
    if (slab.isOneRow())
      return api.cuMemcpyAsync(to, from, slab.box[0], stream);
    const CUDA_MEMCPY3D request{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                .srcDevice = from,
                                .srcPitch = slab.from.pitch[0],
                                .srcHeight = slab.from.pitch[1] / slab.from.pitch[0],
                                .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                .dstDevice = to,
                                .dstPitch = slab.to.pitch[0],
                                .dstHeight = slab.to.pitch[1] / slab.to.pitch[0],
                                .WidthInBytes = slab.box[0],
                                .Height = slab.box[1],
                                .Depth = slab.box[2]};
    return api.cuMemcpy3DAsync(&request, stream);
  }

  const CudaApi &api;
  const CudaDevice device;
  Context context;
  CUstream stream = nullptr;
  EventPool events{api};

  std::atomic<std::thread::id> batcher; ///< The thread whose launches are kept back.
  std::atomic<bool> hasBatch = false;
  std::mutex batchMutex;
  std::optional<Batch> batch;

  std::mutex relayMutex;
  std::byte *relayBuffer = nullptr;
};

} // namespace

std::unique_ptr<Backend> openCudaDevice(const CudaApi &api, const CudaDevice &device) {
  return std::make_unique<CudaBackend>(api, device);
}

} // namespace brook::rt
