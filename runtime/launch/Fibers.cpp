#include "launch/Fibers.h"

#include "core/Backend.h"
#include "support/RaceDetector.h"

#include <atomic>
#include <exception>
#include <sys/mman.h>
#include <ucontext.h>

// Weak, since the program may be built with AddressSanitizer when libbrook is not.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void
__sanitizer_start_switch_fiber(void **fakeStack, const void *bottom, std::size_t size);
[[gnu::weak, gnu::visibility("default")]] void
__sanitizer_finish_switch_fiber(void *fakeStack, const void **oldBottom, std::size_t *oldSize);
[[gnu::weak, gnu::visibility("default")]] void
__asan_unpoison_memory_region(const volatile void *address, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier)

#ifdef __x86_64__
// swapcontext makes a system call, which costs a hundred times as much as this.
extern "C" [[gnu::visibility("hidden")]] void brookSwitchStack(void **save, void *load,
                                                               void *argument);
asm(R"(
  .pushsection .text
  .globl brookSwitchStack
  .hidden brookSwitchStack
  .type brookSwitchStack, @function
brookSwitchStack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  mov %rdx, %rdi
  ret
  .size brookSwitchStack, . - brookSwitchStack
  .popsection
)");
#endif

namespace brook::rt {
namespace {

/// A suspended flow of control.
class Context {
public:
  using Entry = void (*)(void *argument);

#ifdef __x86_64__
  void prepare(Entry entry, std::byte *stack, std::size_t size) {
    // Six registers, the address that the switch returns to, and one for `entry` never to use.
    void **frame = reinterpret_cast<void **>(stack + size) - 8;
    frame[6] = reinterpret_cast<void *>(entry);
    state = static_cast<void *>(frame);
  }
  void switchTo(Context &next, void *argument) { brookSwitchStack(&state, next.state, argument); }

private:
  void *state = nullptr;
#else
  void prepare(Entry entry, std::byte *stack, std::size_t size) {
    start = entry;
    getcontext(&state);
    state.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = size};
    state.uc_link = nullptr;
    makecontext(&state, +[] { entering->start(handedOver); }, 0);
  }
  void switchTo(Context &next, void *argument) {
    entering = &next;
    handedOver = argument;
    swapcontext(&state, &next.state);
  }

private:
  static inline thread_local Context *entering = nullptr;
  static inline thread_local void *handedOver = nullptr;
  ucontext_t state;
  Entry start = nullptr;
#endif
};

struct Fiber {
  Context context;
  const void *stack = nullptr;
  std::size_t stackSize = 0;
  void *fakeStack = nullptr; ///< AddressSanitizer's.
};

} // namespace

/// Fibers and their stacks. Those of finished launches are kept, since fresh pages cost far more
/// than a small group does.
class FiberGroup::Scheduler {
public:
  Scheduler(unsigned size, std::size_t stackSize) : stackSize(stackSize), fibers(size) {
    // Pages are committed only when touched. One mapping serves all, since a guard page for each of
    // a thousand fibers on each thread would pass the system's limit on mappings.
    memory = mmap(nullptr, size * stackSize, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
      throw OutOfMemory("cannot map " + std::to_string(size * stackSize) +
                        " bytes for the stacks of its instances");
    madvise(memory, size * stackSize, MADV_NOHUGEPAGE);
    for (unsigned i = 0; i < size; ++i) {
      std::byte *stack = static_cast<std::byte *>(memory) + i * stackSize;
      fibers[i].stack = stack;
      fibers[i].stackSize = stackSize;
      fibers[i].context.prepare(work, stack, stackSize);
    }
    waiting.reserve(size);
  }
  ~Scheduler() {
    if (__asan_unpoison_memory_region)
      __asan_unpoison_memory_region(memory, fibers.size() * stackSize);
    munmap(memory, fibers.size() * stackSize);
  }

  static std::unique_ptr<Scheduler> acquire(unsigned size, std::size_t stackSize) {
    for (std::atomic<Scheduler *> &place : idle) {
      std::unique_ptr<Scheduler> scheduler(place.load() ? place.exchange(nullptr) : nullptr);
      if (scheduler)
        noteTakenOver(&idle);
      if (scheduler && scheduler->fibers.size() >= size && scheduler->stackSize >= stackSize)
        return scheduler;
    }
    return std::make_unique<Scheduler>(size, stackSize);
  }

  static void release(std::unique_ptr<Scheduler> scheduler) {
    noteHandedOver(&idle);
    for (std::atomic<Scheduler *> &place : idle)
      if (Scheduler *none = nullptr; place.compare_exchange_strong(none, scheduler.get()))
        return static_cast<void>(scheduler.release()); // NOLINT(bugprone-unused-return-value)
  }

  void run(unsigned size, const std::function<void(unsigned)> &task) {
    instance = &task;
    count = size;
    started = 0;
    for (unsigned i = 0; started < count; ++i)
      if (resume(fibers[i]))
        waiting.push_back(&fibers[i]);
    while (!waiting.empty())
      std::erase_if(waiting, [&](Fiber *fiber) { return !resume(*fiber); });
  }

  void suspend(bool atBarrier) {
    isAtBarrier = atBarrier;
    transfer(*current, caller);
  }

private:
  /// A fiber takes instances until one stops at a barrier or none is left.
  static void work(void *argument) {
    Scheduler &scheduler = *static_cast<Scheduler *>(argument);
    scheduler.arrive(*scheduler.current);
    for (;;) {
      while (scheduler.started < scheduler.count)
        (*scheduler.instance)(scheduler.started++);
      scheduler.suspend(/*atBarrier=*/false);
    }
  }

  /// Says whether the fiber stopped at a barrier.
  bool resume(Fiber &fiber) {
    current = &fiber;
    transfer(caller, fiber);
    return isAtBarrier;
  }

  void transfer(Fiber &from, Fiber &to) {
    if (__sanitizer_start_switch_fiber)
      __sanitizer_start_switch_fiber(&from.fakeStack, to.stack, to.stackSize);
    from.context.switchTo(to.context, this);
    arrive(from);
  }

  void arrive(Fiber &fiber) {
    if (!__sanitizer_finish_switch_fiber)
      return;
    if (&fiber == &caller)
      __sanitizer_finish_switch_fiber(fiber.fakeStack, nullptr, nullptr);
    else
      __sanitizer_finish_switch_fiber(fiber.fakeStack, &caller.stack, &caller.stackSize);
  }

  static inline std::array<std::atomic<Scheduler *>, 256> idle;

  void *memory;
  std::size_t stackSize;
  std::vector<Fiber> fibers;
  std::vector<Fiber *> waiting;
  Fiber caller;
  Fiber *current = nullptr;
  bool isAtBarrier = false;
  const std::function<void(unsigned)> *instance = nullptr;
  unsigned count = 0, started = 0;
};

FiberGroup::FiberGroup(unsigned size, std::size_t frameBytes) : abi::CpuGroup{} {
  // Unoptimised code keeps many copies of its data. The odd line spreads stacks over the cache.
  const std::size_t pages = ((256 << 10) + 16 * frameBytes) / 4096;
  scheduler = Scheduler::acquire(size, pages * 4096 + 3 * 64);
  barrier = [](abi::CpuGroup *group) {
    static_cast<FiberGroup *>(group)->scheduler->suspend(/*atBarrier=*/true);
  };
}

FiberGroup::~FiberGroup() { Scheduler::release(std::move(scheduler)); }

void FiberGroup::run(unsigned count, const std::function<void(unsigned)> &instance) {
  scheduler->run(count, instance);
}

void callWithStack(std::size_t frameBytes, const std::function<void()> &work) {
  constexpr std::size_t largestOnThread = 8 << 10;
  if (frameBytes <= largestOnThread)
    return work();
  std::exception_ptr failure;
  FiberGroup(1, frameBytes).run(1, [&](unsigned) {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace brook::rt
