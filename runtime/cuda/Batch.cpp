#include "cuda/Batch.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace brook::rt {
namespace {

/// Fewer launches start sooner one by one.
constexpr std::size_t fewestInGraph = 6;
/// Building a graph takes about as long as this many replays of it save.
constexpr unsigned sightingsToBuild = 3;
constexpr std::size_t mostGraphs = 128;

/// A launch as the driver takes it. It points into the Dispatch.
class KernelParameters {
public:
  KernelParameters(CUfunction function, const Dispatch &dispatch) {
    auto next = pointers.begin();
    for (const Memory &buffer : dispatch.buffers)
      *next++ = static_cast<const void *>(&buffer);
    *next = dispatch.arguments.data();
    node.func = function;
    node.gridDimX = dispatch.groups[0];
    node.gridDimY = dispatch.groups[1];
    node.gridDimZ = dispatch.groups[2];
    node.blockDimX = dispatch.groupSize[0];
    node.blockDimY = dispatch.groupSize[1];
    node.blockDimZ = dispatch.groupSize[2];
    node.kernelParams = const_cast<void **>(pointers.data());
  }
  KernelParameters(const KernelParameters &) = delete;
  KernelParameters &operator=(const KernelParameters &) = delete;

  CUDA_KERNEL_NODE_PARAMS node{};

private:
  std::array<const void *, mostParameters> pointers;
};

} // namespace

CUresult launchKernel(const CudaApi &api, CUstream stream, CUfunction function,
                      const Dispatch &dispatch) {
  const KernelParameters parameters(function, dispatch);
  const CUDA_KERNEL_NODE_PARAMS &node = parameters.node;
  return api.cuLaunchKernel(function, node.gridDimX, node.gridDimY, node.gridDimZ, node.blockDimX,
                            node.blockDimY, node.blockDimZ, 0, stream, node.kernelParams, nullptr);
}

void Batch::add(const Program &program, CUfunction function, const Dispatch &dispatch) {
  if (count == launches.size())
    launches.emplace_back();
  Launch &launch = launches[count];
  launch.program = &program;
  launch.function = function;
  launch.groups = dispatch.groups;
  launch.groupSize = dispatch.groupSize;
  launch.buffers.assign(dispatch.buffers.begin(), dispatch.buffers.end());
  const auto *bytes = reinterpret_cast<const unsigned char *>(dispatch.arguments.data());
  launch.arguments.assign(bytes, bytes + dispatch.arguments.size());
  ++count;
}

/// The driver keeps a graph that is in flight until it is done.
void Batch::destroy(const Graph &graph) const {
  if (graph.executable)
    graphApi.cuGraphExecDestroy(graph.executable);
  if (graph.definition)
    graphApi.cuGraphDestroy(graph.definition);
}

/// Null unless the same kernels have come in this order often enough.
Batch::Graph *Batch::graphFor(std::span<const Launch> sequence) {
  if (sequence.size() < fewestInGraph || hasGraphFailed)
    return nullptr;
  key.clear();
  for (const Launch &launch : sequence)
    key.push_back(launch.function);
  Graph &graph = graphs[key];
  graph.lastUse = ++submissions;
  if (graphs.size() > mostGraphs) {
    const auto oldest = std::ranges::min_element(
        graphs, {}, [](const auto &entry) { return entry.second.lastUse; });
    destroy(oldest->second);
    graphs.erase(oldest);
  }
  return graph.executable || ++graph.sightings >= sightingsToBuild ? &graph : nullptr;
}

CUresult Batch::build(Graph &graph, std::span<const Launch> sequence) {
  if (const CUresult result = graphApi.cuGraphCreate(&graph.definition, 0))
    return result;
  graph.nodes.resize(sequence.size());
  for (std::size_t i = 0; i < sequence.size(); ++i) {
    const KernelParameters parameters(sequence[i].function, sequence[i].dispatch());
    if (const CUresult result = graphApi.cuGraphAddKernelNode(&graph.nodes[i], graph.definition,
                                                              i ? &graph.nodes[i - 1] : nullptr,
                                                              i ? 1 : 0, &parameters.node))
      return result;
  }
  graph.launches.assign(sequence.begin(), sequence.end());
  return graphApi.cuGraphInstantiate(&graph.executable, graph.definition, 0);
}

/// A change to a node affects only the replays that follow it.
CUresult Batch::replay(Graph &graph, std::span<const Launch> sequence) {
  if (const CUresult result = graph.executable ? CUDA_SUCCESS : build(graph, sequence))
    return result;
  for (std::size_t i = 0; i < sequence.size(); ++i) {
    if (graph.launches[i] == sequence[i])
      continue;
    const KernelParameters parameters(sequence[i].function, sequence[i].dispatch());
    if (const CUresult result = graphApi.cuGraphExecKernelNodeSetParams(
            graph.executable, graph.nodes[i], &parameters.node))
      return result;
    graph.launches[i] = sequence[i];
  }
  return graphApi.cuGraphLaunch(graph.executable, stream);
}

CUresult Batch::submit(LaunchHistory &history) {
  const std::span<const Launch> sequence = std::span(launches).first(std::exchange(count, 0));
  bool isQueued = false;
  if (Graph *graph = graphFor(sequence)) {
    const CUresult result = replay(*graph, sequence);
    if (CudaApi::isSticky(result))
      return result;
    isQueued = result == CUDA_SUCCESS;
    hasGraphFailed = !isQueued;
    if (hasGraphFailed)
      std::fprintf(
          stderr,
          "brook: warning: kernels are launched one by one, because a CUDA graph failed: %s\n",
          api.describe(result).c_str());
  }
  for (const Launch &launch : sequence) {
    if (const CUresult result =
            isQueued ? CUDA_SUCCESS : launchKernel(api, stream, launch.function, launch.dispatch()))
      return result;
    history.noteLaunch(launch.program->kernel);
  }
  return CUDA_SUCCESS;
}

} // namespace brook::rt
