// Puts a device program together from its variant, the embedded drivers and the element code.
#include "launch/Variant.h"

#include <algorithm>

namespace brook::rt {
namespace {

constexpr std::string_view openclPrelude =
#include "prelude.cl.inc"
    ;
constexpr std::string_view cudaPrelude =
#include "prelude.cu.inc"
    ;
constexpr std::string_view layout =
#include "layout.h.inc"
    ;
constexpr std::string_view plan =
#include "plan.h.inc"
    ;
constexpr std::string_view elements =
#include "elements.inl.inc"
    ;
/// In the order of Driver.
constexpr std::string_view drivers[] = {
#include "grid.inl.inc"
    ,
#include "linear.inl.inc"
    ,
#include "reduce.inl.inc"
    ,
#include "vout.inl.inc"
};

/// The entry point's parameters for the slots. Gathers are restricted, which lets a GPU read them
/// through its read-only cache, and move those reads past stores.
std::string bufferParameters(const abi::KernelInfo &kernel) {
  std::vector<bool> isGather(kernel.slotCount);
  for (const abi::Parameter &parameter : std::span(kernel.parameters, kernel.parameterCount))
    if (parameter.role == abi::Role::Gather)
      isGather[parameter.slot] = true;
  std::string text;
  for (unsigned slot = 0; slot < kernel.slotCount; ++slot) {
    text += isGather[slot] ? " BRK_GLOBAL char *BRK_RESTRICT" : " BRK_GLOBAL char *";
    text += " brk_buffer" + std::to_string(slot) + ",";
  }
  return text;
}

std::string defines(const abi::KernelInfo &kernel, const Variant &variant, bool argumentsInBuffer) {
  std::string text = "#define BRK_ENTRY " + entryName(kernel) + "\n";
  text += "#define BRK_BUFFERS" + bufferParameters(kernel) + "\n";
  const auto define = [&](const std::string &name, unsigned value) {
    text += "#define BRK_" + name + " " + std::to_string(value) + "\n";
  };
  define("ARGUMENTS_IN_BUFFER", argumentsInBuffer);
  define("GROUP_X", variant.groupX);
  define("GROUP_Y", variant.groupY);
  define("RUN", variant.run);
  define("RUNS_CROSS_ROWS", variant.driver != Driver::Grid);
  define("WIDE", variant.isWide);
  define("DENSE", variant.isDense);
  define("PACKETS", variant.hasPackets);
  define("INSIDE", variant.isInside);
  for (unsigned slot = 0; slot < kernel.slotCount; ++slot)
    define("ACCESS" + std::to_string(slot), variant.access[slot]);

  switch (variant.driver) {
  case Driver::Grid:
    define("RANK", variant.rank);
    define("ACROSS", variant.across);
    define("DOWN", variant.down);
    define("ANCHOR", variant.anchor);
    define("STAGE_PITCH", variant.stagePitch);
    define("TILED", variant.isTiled);
    break;
  case Driver::Linear:
    break;
  case Driver::Reduce:
    define("BATCH", variant.batch);
    define("TURNS", variant.turns);
    define("RUNS_ADJOIN", variant.runsAdjoin);
    define("TEAMS", variant.hasTeams);
    define("FROM_PARTIALS", variant.isFromPartials);
    break;
  case Driver::Vout:
    define("PASS", variant.pass);
    break;
  }
  return text;
}

} // namespace

std::string entryName(const abi::KernelInfo &kernel) {
  // Profilers show this name. That of a fused kernel is no identifier, and may be very long.
  std::string name = "brk_run_";
  name += std::string_view(kernel.name).substr(0, 48);
  const auto isForeign = [](char c) {
    return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z');
  };
  std::ranges::replace_if(name, isForeign, '_');
  return name;
}

std::string programSource(const abi::KernelInfo &kernel, const Variant &variant, Api api,
                          bool argumentsInBuffer) {
  std::string text = defines(kernel, variant, argumentsInBuffer);
  text += api == Api::Cuda ? cudaPrelude : openclPrelude;
  text += layout;
  text += api == Api::Cuda ? kernel.cuda : kernel.opencl;
  text += '\n';
  text += plan;
  text += elements;
  text += drivers[static_cast<unsigned>(variant.driver)];
  return text;
}

} // namespace brook::rt
