// Launches that are submitted together. A sequence of kernels that repeats is replayed as a CUDA
// graph, which costs the host and the device a fraction of what its launches would.
#pragma once

#include "core/Backend.h"
#include "cuda/CudaApi.h"

#include <map>

namespace brook::rt {

/// Looked up once the driver is known to be new enough.
struct CudaGraphApi {
  const SharedLibrary &library;

  BROOK_IMPORT(cuGraphAddKernelNode);
  BROOK_IMPORT(cuGraphCreate);
  BROOK_IMPORT(cuGraphDestroy);
  BROOK_IMPORT(cuGraphExecDestroy);
  BROOK_IMPORT(cuGraphExecKernelNodeSetParams);
  BROOK_IMPORT(cuGraphInstantiate);
  BROOK_IMPORT(cuGraphLaunch);
};

/// An entry point has fewer parameters than this.
constexpr std::size_t mostParameters = 4096 / sizeof(Memory);

CUresult launchKernel(const CudaApi &api, CUstream stream, CUfunction function,
                      const Dispatch &dispatch);

/// It has no lock, and the stream's context must be current.
class Batch {
public:
  Batch(const CudaApi &api, CUstream stream) : api(api), graphApi{api.library}, stream(stream) {}

  /// Copies what `dispatch` points to.
  void add(const Program &program, CUfunction function, const Dispatch &dispatch);
  /// Queues the launches in order, and leaves the batch empty.
  CUresult submit(LaunchHistory &history);

private:
  struct Launch {
    const Program *program = nullptr;
    CUfunction function = nullptr;
    std::array<std::size_t, 3> groups{}, groupSize{};
    std::vector<Memory> buffers;
    std::vector<unsigned char> arguments; ///< Not std::byte, which compares a byte at a time.

    Dispatch dispatch() const {
      return {groups, groupSize, buffers, std::as_bytes(std::span(arguments))};
    }
    bool operator==(const Launch &) const = default;
  };

  struct Graph {
    unsigned sightings = 0;
    std::uint64_t lastUse = 0;
    CUgraph definition = nullptr;
    CUgraphExec executable = nullptr;
    std::vector<CUgraphNode> nodes;
    std::vector<Launch> launches; ///< What the executable's nodes are set to.
  };

  Graph *graphFor(std::span<const Launch> sequence);
  CUresult build(Graph &graph, std::span<const Launch> sequence);
  CUresult replay(Graph &graph, std::span<const Launch> sequence);
  void destroy(const Graph &graph) const;

  const CudaApi &api;
  const CudaGraphApi graphApi;
  CUstream stream;

  std::vector<Launch> launches; ///< The first `count` are in the batch. The rest keep their room.
  std::size_t count = 0;
  std::vector<CUfunction> key;
  std::map<std::vector<CUfunction>, Graph> graphs;
  std::uint64_t submissions = 0;
  bool hasGraphFailed = false;
};

} // namespace brook::rt
