// Calls that concern the runtime as a whole.
#include "api/Guard.h"
#include "brook/SystemRT.h"
#include "brook/abi/graphics.h"
#include "brook/abi/operators.h"
#include "stream/Shared.h"

#include <chrono>
#include <limits>
#include <map>
#include <new>

namespace brook {

void initialize(const char *runtime, void *context) {
  const rt::Subject subject{"brook::initialize"};
  if (context)
    abi::reportUnsupported("a graphics context for brook::initialize");
  try {
    if (runtime && !rt::requestRuntime(runtime))
      rt::warn(subject, rt::concat("it is too late to choose '", runtime,
                                   "', because another back end is already in use"));
  } catch (const std::exception &) {
    rt::reportException(subject, BR_ERROR_INVALID_PARAMATER);
  }
}

void finish() {
  rt::settle();
  try {
    rt::threadPlacement.device().backend().finish();
  } catch (const std::exception &) {
    rt::reportException({"brook::finish"}, BR_ERROR_KERNEL);
  }
}

void finalize() { finish(); }

const char **runtimeTargets() {
  static const char *names[] = {"cuda", "opencl", "cpu", nullptr};
  return names;
}

unsigned long long microseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

stream *sentinelStream(int rank) {
  using Key = std::pair<rt::Device *, int>;
  using Sentinels = rt::Shared<std::map<Key, stream>>;
  const Key key{rt::threadPlacement.chosen, rank};
  if (Sentinels known; known->contains(key))
    return &known->at(key);

  const stream sentinel(abi::typeCode<float>(), {unsigned(rank), {1, 1, 1, 1}}, abi::Location());
  const float infinity = std::numeric_limits<float>::infinity();
  sentinel.read(&infinity, nullptr, abi::Location());
  return &Sentinels()->emplace(key, sentinel).first->second;
}

float getSentinel() { return -1844632.2f; }

void setMemoryHandle(void (*handler)()) { std::set_new_handler(handler); }

void abi::reportUnsupported(const char *what) {
  rt::report({what}, rt::Error(BR_ERROR_NOT_SUPPORTED,
                               "OpenGL and Direct3D interop, write queries and write masks are not "
                               "supported"));
}

} // namespace brook
