// Stanford's control of the runtime.
#ifndef BROOK_ABI_RUNTIME_H
#define BROOK_ABI_RUNTIME_H

#include "export.h"

#ifndef BRTTLS
#define BRTTLS __thread
#endif

typedef long long brint64;

namespace brook {

typedef brint64 int64;

/// Stands for a choice of device. libbrook owns these, and they last as long as the process.
class Runtime;

/// Chooses the back end as BRT_RUNTIME does: for the process, if no device has started yet, and
/// for this thread, if it has declared no stream since it began or called `finalize`. Null changes
/// nothing. A graphics context is not supported, and is reported. Returns `runtime()`.
BROOK_API Runtime *initialize(const char *name = nullptr, void *context = nullptr);

/// For a library, which must not end its host: `initialize(name)`, and then starts the thread's
/// device. Where that fails, and the first use of a stream would exit, this prints nothing and
/// returns false. So it does for a device that has failed, or that a forked child has inherited.
/// `*reason` then says why, until the thread's next such call.
BROOK_API bool tryInitialize(const char *name = nullptr, const char **reason = nullptr);

namespace abi {
/// Of this thread's device, which they start: its name, and how many instances keep it busy.
BROOK_API void describeDevice(char **name);
BROOK_API void describeDevice(int *instances);
inline void describeDevice(const char **name) { describeDevice(const_cast<char **>(name)); }
inline void describeDevice(unsigned *instances) {
  describeDevice(reinterpret_cast<int *>(instances));
}
template <class Other> void describeDevice(const Other &) {}
} // namespace abi

/// Also fills in each `char **` and `int *` that is not null, by `describeDevice`.
template <class First, class... Rest>
Runtime *initialize(const char *name, void *context, const First &first, const Rest &...rest) {
  Runtime *chosen = initialize(name, context);
  const int inTurn[] = {(abi::describeDevice(first), 0), (abi::describeDevice(rest), 0)...};
  static_cast<void>(inTurn);
  return chosen;
}

/// The device of the streams that this thread declares. Null sets the process's default.
BROOK_API Runtime *runtime();
BROOK_API void setRuntime(Runtime *chosen);

/// Both wait for all work on this thread's device.
BROOK_API void finish();
BROOK_API void finalize();

/// These hand a graphics context to and from the runtime, which has none. They do nothing.
inline void bind() {}
inline void unbind() {}

/// The names of the back ends that can start, "cpu" first, ended by null.
BROOK_API const char **runtimeTargets();
/// A steady clock.
BROOK_API unsigned long long microseconds();

} // namespace brook

extern "C" {
BROOK_API const char **brruntimes();
BROOK_API void brsetruntime(const char *name);
BROOK_API brint64 brmicroseconds();
}

#endif
