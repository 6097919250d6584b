// Calls that concern the runtime as a whole.
#include "api/Guard.h"
#include "brook/SystemRT.h"
#include "brook/abi/graphics.h"
#include "brook/abi/operators.h"
#include "core/Platform.h"
#include "support/Shared.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <limits>
#include <map>
#include <new>

namespace brook {

class Runtime {
public:
  rt::Placement placement;
};

namespace {

thread_local bool threadHasFinalized = false;

/// An old GPU's name leaves the first choice to BRT_RUNTIME, and returns to that after finalize.
/// False if it is too late.
bool chooseBackEnd(const rt::Subject &subject, const char *name) {
  rt::Placement &placement = rt::threadPlacement;
  const bool isBound = rt::threadHasStreams || placement.chosen;
  std::optional<rt::Api> api = rt::parseRuntime(name, subject.name);
  if (!api && *name && !isBound && threadHasFinalized)
    api = rt::unrequestedRuntime();
  if (!api)
    return true;
  if (isBound)
    return placement.api ? placement.api == api : rt::requestRuntime(*api);
  rt::requestRuntime(*api);
  placement = {.api = api};
  return true;
}

std::string tooLateFor(const char *name) {
  return rt::concat("it is too late to choose '", name,
                    "', because another back end is already in use");
}

template <class Result, class Describe> void describe(Result *result, Describe describeDevice) {
  try {
    if (result)
      *result = describeDevice(rt::threadPlacement.device().info());
  } catch (const std::exception &) {
    rt::reportException({"brook::initialize"}, BR_ERROR_NOT_SUPPORTED);
  }
}

} // namespace

Runtime *initialize(const char *name, void *context) {
  const rt::Subject subject{"brook::initialize"};
  if (context)
    abi::reportUnsupported("a graphics context for brook::initialize");
  try {
    if (name && !chooseBackEnd(subject, name))
      rt::warn(subject, tooLateFor(name));
  } catch (const std::exception &) {
    rt::reportException(subject, BR_ERROR_INVALID_PARAMATER);
  }
  return runtime();
}

bool tryInitialize(const char *name, const char **reason) {
  thread_local std::string latestFailure;
  const rt::Placement before = rt::threadPlacement;
  try {
    rt::withoutExiting([&] {
      if (name && !chooseBackEnd({"brook::tryInitialize"}, name))
        throw rt::Failure(tooLateFor(name));
      rt::DriverGate::Pass(rt::threadPlacement.device().backend().gate).require();
    });
    return true;
  } catch (const std::exception &failure) {
    rt::threadPlacement = before;
    if (reason)
      *reason = (latestFailure = failure.what()).c_str();
    return false;
  }
}

void abi::describeDevice(char **name) {
  describe(name,
           [](const rt::DeviceInfo &device) { return const_cast<char *>(device.name.c_str()); });
}

void abi::describeDevice(int *instances) {
  describe(instances, [](const rt::DeviceInfo &device) {
    return int(device.computeUnits * (device.isGpu ? device.maxGroupSize : 1));
  });
}

Runtime *runtime() {
  rt::Shared<std::deque<Runtime>> known;
  const auto found = std::ranges::find(*known, rt::threadPlacement, &Runtime::placement);
  return found != known->end() ? &*found : &known->emplace_back(Runtime{rt::threadPlacement});
}

void setRuntime(Runtime *chosen) {
  rt::threadPlacement = chosen ? chosen->placement : rt::Placement();
}

void finish() {
  rt::flushAllHeldCalls();
  try {
    rt::threadPlacement.device().backend().finish();
  } catch (const std::exception &) {
    rt::reportException({"brook::finish"}, BR_ERROR_KERNEL);
  }
}

void finalize() {
  finish();
  rt::threadHasStreams = false;
  threadHasFinalized = true;
}

const char **runtimeTargets() {
  const auto findNames = [] {
    std::vector<const char *> names;
    for (const rt::Api api : {rt::Api::Cpu, rt::Api::Cuda, rt::Api::OpenCL})
      if (rt::canStart(api))
        names.push_back(rt::nameOf(api));
    names.push_back(nullptr);
    return names;
  };
  return rt::madeOnce(findNames).data();
}

unsigned long long microseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

stream *sentinelStream(int rank) {
  using Key = std::pair<Runtime *, int>;
  using Sentinels = rt::Shared<std::map<Key, stream>>;
  const Key key{runtime(), rank};
  if (Sentinels known; known->contains(key))
    return &known->at(key);

  const stream sentinel(abi::typeCode<float>(), {unsigned(rank), {1, 1, 1, 1}}, abi::Location());
  const float infinity = std::numeric_limits<float>::infinity();
  sentinel.read(&infinity, nullptr, abi::Location());
  return &Sentinels()->emplace(key, sentinel).first->second;
}

float getSentinel() { return -1844632.2f; }

void setMemoryHandle(void (*handler)()) { std::set_new_handler(handler); }

bool abi::warnOfUnsignedChar() {
  rt::warn({"char"}, "a kernel's is signed, but this program's is not, so it reads -1 as 255; "
                     "compile with -fsigned-char, or write 'signed char'");
  return true;
}

void abi::reportUnsupported(const char *what) {
  rt::report({what}, rt::Error(BR_ERROR_NOT_SUPPORTED,
                               "OpenGL and Direct3D interop, write queries and write masks are not "
                               "supported"));
}

} // namespace brook

const char **brruntimes() { return brook::runtimeTargets(); }
void brsetruntime(const char *name) { brook::initialize(name); }
brint64 brmicroseconds() { return brint64(brook::microseconds()); }
