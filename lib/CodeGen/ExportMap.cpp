#include "CodeGen/ExportedEntry.h"

namespace brookc::codegen {
namespace {

using namespace ir;

class ExportedMap final : public ExportedEntry {
public:
  ExportedMap(KernelPrinter &printer, const transforms::LoweredKernel &kernel)
      : ExportedEntry(printer, kernel), count(format("brk_count({0})", shape)) {}

  void write() {
    std::string body = call(function);
    if (!here.empty())
      body.insert(0, format("  const int4 {0} = {1};\n", here, locate(index, shape)));
    // In a group every thread runs, so that all of them reach each barrier.
    body.insert(0, function.groupSize ? sharedMemory()
                                      : format("  if ({0} >= {1})\n    return;\n", index, count));
    if (const auto vouts = parametersWith(Role::Vout); !vouts.empty())
      return writeVout(vouts, body);
    writeEntry(function.groupSize ? format("// Runs in groups of {0}.\n", function.groupSize) : "",
               "", body);
    writeLauncher("", "", "  " + launch(count));
  }

private:
  std::string sharedMemory() const {
    const unsigned bytes = printer.sharedSize(function);
    if (!bytes)
      return "";
    const bool isC = unit.isOpenCL();
    return format(
        "  {0} char brk[{1}] __attribute__((aligned(32)));\n"
        "  for (int brk_i = {2}; brk_i < {1}; brk_i += {3})\n    brk[brk_i] = 0;\n  {4};\n",
        isC ? "__local" : "__shared__", bytes, isC ? "get_local_id(0)" : "threadIdx.x",
        function.groupSize, unit.spell.barrier);
  }

  void writeVout(llvm::ArrayRef<const Variable *> vouts, const std::string &body) {
    writeEntry(
        "// Given null for each vout, this counts each element's pushes into its offsets. Once\n"
        "// those are summed, it stores the pushes.\n",
        "", body);
    std::string steps = "  " + launch(count, vouts, "nullptr");
    for (const Variable *vout : vouts)
      steps += format(
          "  thrust::exclusive_scan(thrust::cuda::par.on(brk_queue), {0}, {0} + {1} + 1, {0});\n",
          companions.lookup(vout), count);
    writeLauncher(
        "// Each array of offsets has one more entry than `shape` has elements. The last is set\n"
        "// to the number of values pushed.\n",
        "", steps + "  " + launch(count));
  }

  std::string count;
};

} // namespace

void exportMap(KernelPrinter &printer, const transforms::LoweredKernel &kernel) {
  ExportedMap(printer, kernel).write();
}

} // namespace brookc::codegen
