// Gives a checked call its device memory, and keeps what it reads apart from what it writes.
#pragma once

#include "call/Geometry.h"
#include "call/Signature.h"
#include "stream/Transfer.h"

#include <memory_resource>

namespace brook::rt {

/// No stream's contents change until `commit`. An ordinary call is bound without the heap.
class Binding {
public:
  Binding(const Call &call, const Geometry &geometry, Device &device);

  BoundCall bound;
  View target; ///< Of a reduction.

  /// Follows a successful launch.
  void commit();

  /// What the kernel reads plus what it writes. Each instance counts for one element of a gather or
  /// a scatter, as which of them it reaches is not known.
  std::size_t bytesMoved() const;

private:
  void bindConstant(const abi::Parameter &parameter);
  View bindHostArray(const abi::Parameter &parameter);
  View bindIterator(const abi::Parameter &parameter, const Handle &handle);
  View convertWidth(const abi::Parameter &parameter, const View &view, const Type &given);
  View bindRead(const abi::Parameter &parameter, const Handle &handle);
  View bindOutput(const abi::Parameter &parameter, const Handle &handle);
  View bindTarget(const abi::Parameter &parameter);
  View viewForWriting(const abi::Parameter &parameter, const Handle &handle);

  bool overwritesAll(const abi::Parameter &written, const Handle &handle) const;
  bool conflicts(const abi::Parameter &read, const abi::Parameter &written) const;
  bool writesApart(const abi::Parameter &written) const;
  View keep(Scratch scratch);

  struct Overwritten {
    Storage *storage;
    Storage::Overwrite overwrite;
  };
  /// An output that is smaller than the launch is computed in scratch memory, and copied back.
  struct Staged {
    View output, scratch;
    unsigned elementSize;
  };

  const Call &call;
  const Geometry &geometry;
  Device &device;

  std::array<std::byte, 2048> stackSpace;
  std::pmr::monotonic_buffer_resource arena{stackSpace.data(), stackSpace.size()};
  std::pmr::vector<Overwritten> overwritten{&arena};
  std::pmr::vector<Staged> staged{&arena};
  std::pmr::vector<Buffer> buffers{&arena};
};

} // namespace brook::rt
