// A libcuda.so.1 whose cards keep their memory on the host, and run no kernel. It prints each
// program that it loads, and each launch. A real NVRTC 12.0 works with it, but 13 needs the
// driver's private tables.
//
//   STAND_IN_DRIVER       its version, as 12020 for CUDA 12.2; by default 13000
//   STAND_IN_INIT         what cuInit returns
//   STAND_IN_CARDS        their compute capabilities, as "61 86"
//   STAND_IN_WATCHDOG     1 if they have one
//   STAND_IN_GROUP_LIMIT  every kernel's largest block
//   STAND_IN_FAULT        a kernel that times out, which the calls after its launch report
//   STAND_IN_FAULT_DELAY  how many further launches are queued before they do
//   STAND_IN_ARGUMENTS    "BUFFERS BYTES" that every kernel takes; each launch then prints a digest
//   STAND_IN_GRAPHS       what cuGraphInstantiate returns
//   STAND_IN_EVENTS       how many events can be created
#include "Settings.h"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <deque>
#include <map>

#undef cuEventElapsedTime // libbrook asks for it by its first name.

using namespace stand_in;

struct CUfunc_st {
  std::string name;
};

struct CUevent_st {
  bool isTimed;
};

/// A launch, as it is printed.
struct CUgraphNode_st {
  std::string kernel, text;
  unsigned threads;
};

/// An executable is the graph itself, which libbrook instantiates only once.
struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

namespace {

std::atomic<bool> hasFaulted;
std::atomic<int> launchesUntilNoticed;
thread_local CUcontext current;
/// Numbers the allocations, so that two runs can be compared.
std::map<CUdeviceptr, std::size_t> allocations;

CUresult health() { return hasFaulted ? CUDA_ERROR_LAUNCH_TIMEOUT : CUDA_SUCCESS; }
CUresult knownHealth() { return launchesUntilNoticed > 0 ? CUDA_SUCCESS : health(); }

CUresult wait() {
  launchesUntilNoticed = 0;
  return health();
}

template <class Place, class Value> CUresult give(Place *place, Value value) {
  *place = std::move(value);
  return CUDA_SUCCESS;
}

template <class Handle> CUresult giveToken(Handle *place) {
  static char token;
  return give(place, reinterpret_cast<Handle>(&token));
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void *host(CUdeviceptr pointer) { return reinterpret_cast<void *>(pointer); }

int attribute(CUdevice_attribute which, int capability) {
  switch (which) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
    return capability / 10;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
    return capability % 10;
  case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT:
    return number("WATCHDOG", 0);
  case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
    return INT32_MAX;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
    return 48 << 10;
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return 1024;
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    return 10;
  default:
    return 0;
  }
}

std::string digestOf(void **parameters) {
  const std::vector<std::string> layout = words("ARGUMENTS");
  if (layout.empty())
    return "";
  const int buffers = std::stoi(layout[0]);
  std::string text = " on";
  for (int i = 0; i < buffers; ++i) {
    const auto found = allocations.find(*static_cast<CUdeviceptr *>(parameters[i]));
    text += found == allocations.end() ? " -" : " " + std::to_string(found->second);
  }
  const std::string_view block(static_cast<char *>(parameters[buffers]), std::stoi(layout[1]));
  return text + " with " + std::to_string(std::hash<std::string_view>()(block));
}

CUgraphNode_st describe(const CUDA_KERNEL_NODE_PARAMS &launch) {
  const unsigned threads = launch.blockDimX * launch.blockDimY;
  return {launch.func->name,
          std::to_string(launch.gridDimX * launch.gridDimY * launch.gridDimZ) + " groups of " +
              std::to_string(threads) + digestOf(launch.kernelParams),
          threads};
}

CUresult run(const CUgraphNode_st &launch) {
  if (knownHealth() != CUDA_SUCCESS)
    return health();
  if (int(launch.threads) > number("GROUP_LIMIT", 1024))
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  std::printf("launch %s: %s\n", launch.kernel.c_str(), launch.text.c_str());
  --launchesUntilNoticed;
  if (launch.kernel == "brk_run_" + setting("FAULT")) {
    launchesUntilNoticed = number("FAULT_DELAY", 0);
    hasFaulted = true;
  }
  return CUDA_SUCCESS;
}

} // namespace

extern "C" {

CUresult cuInit(unsigned) { return CUresult(number("INIT", CUDA_SUCCESS)); }
CUresult cuDriverGetVersion(int *version) { return give(version, number("DRIVER", 13000)); }

CUresult cuGetErrorName(CUresult error, const char **name) {
  return error == CUDA_ERROR_LAUNCH_TIMEOUT ? give(name, "CUDA_ERROR_LAUNCH_TIMEOUT")
                                            : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuGetErrorString(CUresult, const char **text) {
  return give(text, "the launch timed out and was terminated");
}

CUresult cuDeviceGetCount(int *count) { return give(count, words("CARDS").size()); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return give(device, ordinal); }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) { return give(bytes, size_t{4} << 30); }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  std::snprintf(name, size, "Stand-in %d", device);
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  return give(value, attribute(which, std::stoi(words("CARDS").at(device))));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) { return giveToken(context); }
CUresult cuCtxGetCurrent(CUcontext *context) { return give(context, current); }
CUresult cuCtxSetCurrent(CUcontext context) { return give(&current, context); }

CUresult cuStreamCreate(CUstream *stream, unsigned) { return giveToken(stream); }
CUresult cuStreamSynchronize(CUstream) { return wait(); }
CUresult cuEventCreate(CUevent *event, unsigned flags) {
  static std::atomic<int> created;
  return ++created > number("EVENTS", INT32_MAX)
             ? CUDA_ERROR_OUT_OF_MEMORY
             : give(event, new CUevent_st{!(flags & CU_EVENT_DISABLE_TIMING)});
}
CUresult cuEventRecord(CUevent, CUstream) { return knownHealth(); }
CUresult cuEventQuery(CUevent) { return wait(); }
CUresult cuEventSynchronize(CUevent) { return wait(); }
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return start->isTimed && end->isTimed ? give(milliseconds, 1) : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
  *pointer = reinterpret_cast<CUdeviceptr>(std::aligned_alloc(256, (bytes + 255) / 256 * 256));
  allocations.emplace(*pointer, allocations.size());
  return knownHealth();
}
CUresult cuMemFree(CUdeviceptr pointer) {
  std::free(host(pointer));
  return knownHealth();
}
CUresult cuMemHostAlloc(void **, size_t, unsigned) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuPointerGetAttributes(unsigned, CUpointer_attribute *, void **, CUdeviceptr) {
  return knownHealth();
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream) {
  std::memset(host(to), value, bytes);
  return knownHealth();
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  std::memcpy(host(to), host(from), bytes);
  return knownHealth();
}
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *, CUstream) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuLaunchHostFunc(CUstream, CUhostFn, void *) { return CUDA_ERROR_NOT_SUPPORTED; }

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned, CUjit_option *,
                            void **) {
  std::printf("load %.40s\n", static_cast<const char *>(image));
  giveToken(module);
  return knownHealth();
}
CUresult cuModuleUnload(CUmodule) { return knownHealth(); }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
  return give(function, new CUfunc_st{name});
}
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute, CUfunction) {
  return give(value, number("GROUP_LIMIT", 1024));
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned, CUstream,
                        void **parameters, void **) {
  return run(describe({function, gridX, gridY, gridZ, blockX, blockY, blockZ, 0, parameters}));
}

CUresult cuGraphCreate(CUgraph *graph, unsigned) { return give(graph, new CUgraph_st); }
CUresult cuGraphDestroy(CUgraph graph) {
  delete graph;
  return knownHealth();
}
/// Each node must follow the one before it.
CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *earlier,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *launch) {
  if (!graph->nodes.empty() && (count != 1 || *earlier != &graph->nodes.back()))
    return CUDA_ERROR_INVALID_VALUE;
  return give(node, &graph->nodes.emplace_back(describe(*launch)));
}
CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long) {
  std::printf("instantiate %zu nodes\n", graph->nodes.size());
  *executable = reinterpret_cast<CUgraphExec>(graph);
  return CUresult(number("GRAPHS", CUDA_SUCCESS));
}
CUresult cuGraphExecDestroy(CUgraphExec) { return knownHealth(); }
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *launch) {
  std::puts("update a node");
  return give(node, describe(*launch));
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream) {
  if (knownHealth() != CUDA_SUCCESS)
    return health();
  std::puts("replay a graph");
  for (const CUgraphNode_st &node : reinterpret_cast<CUgraph>(executable)->nodes)
    run(node);
  return CUDA_SUCCESS;
}

} // extern "C"
