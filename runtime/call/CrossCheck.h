// Drivers miscompile. On one that the project has not tested, the first call that uses an optimised
// program is run again with the plain one, from the same data, and the two must agree.
#pragma once

#include "call/Binding.h"
#include "call/Vout.h"
#include "launch/VariantCheck.h"

namespace brook::rt {

class CrossCheck final : private VariantCheck {
public:
  CrossCheck(const Call &call, const Signature &signature, Binding &binding,
             const VoutResults &vouts)
      : call(call), signature(signature), binding(binding), vouts(vouts) {}

  /// Runs `launch`, which launches the binding, once or twice. The streams are left with results
  /// that the plain program gave, or a program that has agreed with it.
  void run(const std::function<void()> &launch);

private:
  /// A host copy of a view.
  struct Contents {
    const Type *type;
    View view;
    std::vector<std::byte> bytes;
    bool isOverwritten = false; ///< The kernel writes all of it, and reads none.
    bool isPoisoned = false;    ///< The device has been given other bytes.
  };

  bool admits(Variants::Variant &variant, const Program &program) override;
  void poisonOutputs();
  void repeatPlainly(const std::function<void()> &launch);
  bool provesLittle(std::span<const Contents> results) const;
  void judge(std::span<const Contents> optimized, std::span<const Contents> plain, bool isVacuous);
  void abandon(const std::exception &failure) const;
  void reject(Variants::Variant &variant) const;

  Contents read(const abi::Parameter &parameter, const View &view) const;
  /// The streams that the kernel changes in place.
  std::vector<Contents> readOutputs() const;
  /// Those, and then what it reduces or pushes.
  std::vector<Contents> readResults() const;
  bool hasOutputs() const;

  const Call &call;
  const Signature &signature;
  Binding &binding;
  const VoutResults &vouts;

  std::optional<std::vector<Contents>> outputsBefore;
  std::map<Variants::Variant *, std::string> onTrial; ///< With their verdicts' keys.
};

} // namespace brook::rt
