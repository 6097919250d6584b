// The new streams that a vout kernel's pushes go to, with Stanford's shapes and padding.
#pragma once

#include "call/Call.h"
#include "call/Signature.h"

namespace brook::rt {

class VoutResults {
public:
  VoutResults(const Call &call, const Signature &signature, const Shape &launch,
              const Placement &placement)
      : call(call), signature(signature), launch(launch), placement(placement) {}

  /// Makes the stream for `count` pushes, and gives its memory, which is null if there are none.
  /// It replaces one that was provided before.
  Memory provide(unsigned slot, std::int64_t count);

  /// Pads each last row, and binds the caller's handles. A vout that was not provided is empty.
  void publish();

  struct Result {
    const abi::Parameter *parameter;
    std::int64_t count;
    std::shared_ptr<Storage> storage;
    Storage::Overwrite overwrite;

    View pushes() const { return packedView(overwrite.memory, {std::int32_t(count), 1, 1, 1}); }
  };
  std::span<const Result> provided() const { return results; }

private:
  void pad(const Result &result) const;

  const Call &call;
  const Signature &signature;
  const Shape &launch;
  const Placement &placement;
  std::vector<Result> results;
};

/// The caller's own handle, which a vout rebinds.
stream &voutHandle(const Call &call, const abi::Parameter &parameter);

} // namespace brook::rt
