#include "opencl/OpenCLBackend.h"

#include "core/BoxCopy.h"
#include "opencl/NvidiaPtx.h"

#include <mutex>
#include <utility>

namespace brook::rt {
namespace {

/// Some drivers queue without bound, and slow down as the queue grows.
constexpr unsigned launchesBetweenWaits = 1024;

/// The way into the driver, for a back end and its events.
struct Driver {
  Backend &owner;
  const cl::CommandQueue &queue;

  /// Runs `action`, and turns OpenCL's errors into Failures.
  template <typename Action> auto run(Action action) const {
    const DriverGate::Pass pass(owner.gate);
    pass.require();
    try {
      return action();
    } catch (const cl::Error &error) {
      if (isOutOfMemory(error))
        throw OutOfMemory(describe(error));
      failIfSticky(error);
      throw Failure(describe(error));
    }
  }

  /// OpenCL has no code for a lost device. Its queue can never be finished again.
  void failIfSticky(const cl::Error &error) const {
    if (clFinish(queue()) != CL_SUCCESS)
      owner.failForGood(describe(error));
  }
};

/// Drops a reference, or leaves it to go with the process if the driver has shut down.
template <typename Object> void dispose(DriverGate &gate, Object &object) noexcept {
  if (const DriverGate::Pass pass(gate); pass)
    const Object dropped = std::move(object);
  else
    object() = nullptr;
}

/// A view of memory that stays its owner's.
cl::Buffer bufferOf(Memory memory) { return cl::Buffer(static_cast<cl_mem>(memory), true); }

using Triple = cl::array<cl::size_type, 3>;

Triple originOf(const Region &region) {
  const std::size_t inSlice = region.offset % region.pitch[1];
  return {inSlice % region.pitch[0], inSlice / region.pitch[0], region.offset / region.pitch[1]};
}

Triple extentsOf(const BoxCopy &slab) { return {slab.box[0], slab.box[1], slab.box[2]}; }

struct OpenCLEvent final : Event {
  explicit OpenCLEvent(const Driver &driver) : driver(driver) {}
  ~OpenCLEvent() override { dispose(driver.owner.gate, event); }

  bool isDone() override {
    return driver.owner.gate.hasExited() || driver.run([&] {
      const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
      if (status < 0)
        throw cl::Error(status, "a queued command");
      if (status == CL_COMPLETE)
        driver.owner.history.noteReached(point);
      return status == CL_COMPLETE;
    });
  }

  void wait() override {
    if (driver.owner.gate.hasExited())
      return;
    driver.run([&] { event.wait(); });
    driver.owner.history.noteReached(point);
  }

  double secondsSince(Event &earlier) override {
    return driver.run([&] {
      const cl::Event &start = static_cast<OpenCLEvent &>(earlier).event;
      return static_cast<cl_long>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                  start.getProfilingInfo<CL_PROFILING_COMMAND_END>()) /
             1e9;
    });
  }

  const Driver &driver;
  const LaunchHistory::Point point = driver.owner.history.now();
  cl::Event event;
};

struct OpenCLProgram final : Program {
  explicit OpenCLProgram(DriverGate &gate) : gate(gate) {}
  ~OpenCLProgram() override { dispose(gate, entry); }

  DriverGate &gate;
  cl::Kernel entry;
};

class OpenCLBackend final : public Backend {
  /// A kernel object holds its arguments. The rest of OpenCL is meant to be thread-safe, but
  /// NVIDIA's driver crashes when several threads allocate, queue and finish at once.
  template <typename Action> auto exclusively(Action action) {
    return driver.run([&] {
      const std::lock_guard lock(mutex);
      return action();
    });
  }

public:
  OpenCLBackend(const cl::Device &device, DeviceInfo info)
      : description(std::move(info)), device(device), context(device),
        queue(context, device, CL_QUEUE_PROFILING_ENABLE) {}

  const DeviceInfo &info() const override { return description; }
  void *nativeQueue() override { return queue(); }

  Memory allocate(std::size_t bytes) override {
    return exclusively([&]() -> Memory {
      try {
        cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes);
        // A driver may put off finding the memory until its first use, too late to recover from.
        if (description.isDiscrete)
          queue.enqueueFillBuffer(buffer, cl_uint{}, 0, sizeof(cl_uint));
        return std::exchange(buffer(), nullptr);
      } catch (const cl::Error &error) {
        if (error.err() == CL_INVALID_BUFFER_SIZE)
          throw OutOfMemory("the driver's limit for one buffer is " +
                            std::to_string(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()));
        if (error.err() != CL_OUT_OF_RESOURCES)
          throw;
        driver.failIfSticky(error);
        throw OutOfMemory(describe(error));
      }
    });
  }

  void release(Memory memory) noexcept override {
    if (const DriverGate::Pass pass(gate); pass) {
      const std::lock_guard lock(mutex);
      clReleaseMemObject(static_cast<cl_mem>(memory));
    }
  }

  void zero(Memory memory, std::size_t bytes) override {
    exclusively([&] {
      // Some drivers store one pattern at a time.
      const std::size_t body = bytes - bytes % sizeof(cl_uint4);
      if (body > 0)
        queue.enqueueFillBuffer(bufferOf(memory), cl_uint4{}, 0, body);
      if (bytes > body)
        queue.enqueueFillBuffer(bufferOf(memory), cl_uchar{}, body, bytes - body);
    });
  }

  std::byte *allocatePinned(std::size_t bytes) override {
    if (!description.isDiscrete)
      return nullptr;
    try {
      return exclusively([&] {
        const cl::Buffer buffer(context, CL_MEM_ALLOC_HOST_PTR, bytes);
        void *mapped = queue.enqueueMapBuffer(buffer, true, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
        pinned.push_back(buffer);
        return static_cast<std::byte *>(mapped);
      });
    } catch (const OutOfMemory &) {
      return nullptr;
    }
  }

  void upload(const Region &to, const void *from, const Box &box, bool wait) override {
    transfer({to, packedRegion(from, box), box}, wait, [&](const BoxCopy &slab) {
      if (slab.isOneRow())
        queue.enqueueWriteBuffer(bufferOf(to.memory), false, slab.to.offset, slab.box[0],
                                 addressOf(slab.from));
      else
        queue.enqueueWriteBufferRect(bufferOf(to.memory), false, originOf(slab.to), Triple{},
                                     extentsOf(slab), slab.to.pitch[0], slab.to.pitch[1],
                                     slab.from.pitch[0], slab.from.pitch[1], addressOf(slab.from));
    });
  }

  void download(void *to, const Region &from, const Box &box, bool wait) override {
    transfer({packedRegion(to, box), from, box}, wait, [&](const BoxCopy &slab) {
      if (slab.isOneRow())
        queue.enqueueReadBuffer(bufferOf(from.memory), false, slab.from.offset, slab.box[0],
                                addressOf(slab.to));
      else
        queue.enqueueReadBufferRect(bufferOf(from.memory), false, originOf(slab.from), Triple{},
                                    extentsOf(slab), slab.from.pitch[0], slab.from.pitch[1],
                                    slab.to.pitch[0], slab.to.pitch[1], addressOf(slab.to));
    });
  }

  void copy(const Region &to, const Region &from, const Box &box) override {
    transfer({to, from, box}, false, [&](const BoxCopy &slab) {
      if (slab.isOneRow())
        queue.enqueueCopyBuffer(bufferOf(from.memory), bufferOf(to.memory), slab.from.offset,
                                slab.to.offset, slab.box[0]);
      else
        queue.enqueueCopyBufferRect(bufferOf(from.memory), bufferOf(to.memory), originOf(slab.from),
                                    originOf(slab.to), extentsOf(slab), slab.from.pitch[0],
                                    slab.from.pitch[1], slab.to.pitch[0], slab.to.pitch[1]);
    });
  }

  std::string compile(const std::string &source) override {
    // Launches go on beside a GPU's compiler. Oclgrind's, which is no GPU, is not thread-safe.
    std::unique_lock lock(mutex, std::defer_lock);
    return driver.run([&] {
      if (!description.isGpu)
        lock.lock();
      cl::Program program(context, source);
      build(program);
      const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
      return withResidentGroups({binary.begin(), binary.end()}, source);
    });
  }

  std::unique_ptr<Program> load(const std::string &binary, const char *entry) override {
    return driver.run([&] {
      cl::Program program(context, {device}, cl::Program::Binaries{{binary.begin(), binary.end()}});
      build(program);
      auto loaded = std::make_unique<OpenCLProgram>(gate);
      loaded->entry = cl::Kernel(program, entry);
      loaded->maxGroupSize = description.programsLimitGroups
                                 ? loaded->entry.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device)
                                 : description.maxGroupSize;
      return loaded;
    });
  }

  void launch(Program &program, const Dispatch &dispatch) override {
    cl::Kernel &kernel = static_cast<OpenCLProgram &>(program).entry;
    const auto &groups = dispatch.groups;
    const auto &size = dispatch.groupSize;
    exclusively([&] {
      cl_uint index = 0;
      for (const Memory &buffer : dispatch.buffers)
        kernel.setArg(index++, sizeof(cl_mem), static_cast<const void *>(&buffer));
      if (!dispatch.arguments.empty())
        kernel.setArg(index, dispatch.arguments.size(), dispatch.arguments.data());
      queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                 {groups[0] * size[0], groups[1] * size[1], groups[2] * size[2]},
                                 {size[0], size[1], size[2]});
      history.noteLaunch(program.kernel);
      if (!isBatching)
        queue.flush();
      if (++launches % launchesBetweenWaits == 0)
        keepQueueShort();
    });
  }

  void beginBatch() override { isBatching = true; }

  void endBatch() noexcept override {
    isBatching = false;
    try {
      exclusively([&] { queue.flush(); });
    } catch (const Failure &) {
      return; // The launches are in the queue, and whatever waits for them will report this.
    }
  }

  std::unique_ptr<Event> mark(Timing) override {
    auto marker = std::make_unique<OpenCLEvent>(driver);
    exclusively([&] {
      queue.enqueueMarkerWithWaitList(nullptr, &marker->event);
      queue.flush();
    });
    return marker;
  }

  void finish() override {
    if (!gate.hasExited())
      exclusively([&] { finishQueue(); });
  }

private:
  template <typename QueueSlab> void transfer(const BoxCopy &copy, bool wait, QueueSlab queueSlab) {
    exclusively([&] {
      copy.forEachSlab(INT32_MAX, queueSlab);
      if (wait)
        finishQueue();
      else
        queue.flush();
    });
  }

  void finishQueue() {
    queue.finish();
    history.noteReached(history.now());
  }

  /// cl::Program::build always asks for the log, and the error of that would hide the first.
  void build(cl::Program &program) {
    cl_device_id target = device();
    const cl_int status =
        clBuildProgram(program(), 1, &target, description.compiler.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE)
      throw Failure(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    if (status != CL_SUCCESS)
      throw cl::Error(status, "clBuildProgram");
  }

  void keepQueueShort() {
    if (checkpoint())
      checkpoint.wait();
    cl::Event next;
    queue.enqueueMarkerWithWaitList(nullptr, &next);
    checkpoint = std::move(next);
  }

  const DeviceInfo description;
  const cl::Device device;
  const cl::Context context;
  cl::CommandQueue queue;
  const Driver driver{*this, queue};

  std::mutex mutex;
  std::vector<cl::Buffer> pinned;
  std::atomic<bool> isBatching = false;
  unsigned launches = 0;
  cl::Event checkpoint;
};

} // namespace

std::unique_ptr<Backend> openOpenCLDevice(const cl::Device &device, const DeviceInfo &info) {
  return std::make_unique<OpenCLBackend>(device, info);
}

} // namespace brook::rt
