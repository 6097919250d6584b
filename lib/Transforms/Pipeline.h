// The one list of passes, and the running of them.
#pragma once

#include "Transforms/Passes.h"

namespace brookc::transforms {

/// A kernel goes through these in order, though not through all.
enum class Stage {
  Specialization, ///< Replaces each root by a copy.
  Lowering,
  Logging,         ///< Not for an exported kernel. A translated file holds the IR that this leaves.
  Optimization,    ///< For a copy of an element function, under the context's assumptions.
  Privatization,   ///< For that, under the Privatized skeleton,
  Cooperation,     ///< or under the Block skeleton.
  Tiling,          ///< For a copy of that.
  Finishing,       ///< For whatever is to be printed.
  Instrumentation, ///< Only for the CPU.
  Generation,      ///< Checks and dumps the entry that the generator has built.
};

struct Pass {
  std::string_view name;
  Stage stage;
  void (*run)(std::span<ir::Function *> roots, const PassContext &context);
  std::vector<ir::Op> removes;   ///< The verifier checks that none of these is left.
  bool isOnlyForDevices = false; ///< It changes nothing in the CPU's functions.
};

/// In the order that they run.
std::span<const Pass> allPasses();
/// Null if there is none of that name.
const Pass *findPass(std::string_view name);

/// Verifies the roots and all that they call afterwards, and prints them if the options say so. A
/// broken rule is thrown as an InternalError that names the pass.
void runPass(const Pass &pass, std::span<ir::Function *> roots, const PassContext &context);
void runStage(Stage stage, std::span<ir::Function *> roots, const PassContext &context);

} // namespace brookc::transforms
