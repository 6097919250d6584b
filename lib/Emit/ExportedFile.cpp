#include "Emit/ExportedFile.h"

#include "Support/Text.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace brookc::emit {
namespace {

const char *const openCLPreface =
    R"(// Brook kernels as OpenCL C 1.2. Build with -cl-fp32-correctly-rounded-divide-sqrt.
//
// Each kernel NAME has an entry NAME_kernel, to be run over one dimension with a work-item for each
// element of `shape`. Streams are packed, row-major arrays, and a brk_shape is four ints, x first.
// Inputs have the launch's shape, and a gather must not overlap an output.

)";

const char *const launchersPreface = R"(// Brook kernels as {}.
//
// Each kernel NAME has a host function launch_NAME. Streams are packed, row-major arrays in device
// memory, and a brk_shape lists extents x first: brk_shape{{width, height}}. Inputs have the launch's
// shape, and a gather must not overlap an output.

)";

const char *const openCLShape = "typedef struct { int x, y, z, w; } brk_shape;\n";
const char *const hostShape = R"(struct brk_shape {{ int x = 1, y = 1, z = 1, w = 1; }};

{}inline long long brk_count(brk_shape shape) {{
  return (long long)shape.x * shape.y * shape.z * shape.w;
}}

inline bool brk_divides(brk_shape part, brk_shape whole) {{
  return part.x > 0 && part.y > 0 && part.z > 0 && part.w > 0 && whole.x % part.x == 0 &&
         whole.y % part.y == 0 && whole.z % part.z == 0 && whole.w % part.w == 0;
}}
)";

const char *const cudaIncludes = "#include <climits>\n#include <cmath>\n#include <cstdio>\n"
                                 "#include <cuda_runtime.h>\n#include <type_traits>\n";
const char *const thrustIncludes =
    "#include <thrust/execution_policy.h>\n#include <thrust/scan.h>\n";
const char *const openCLIncludes =
    "#include <CL/cl.h>\n#include <cstring>\n#include <memory>\n#include <numeric>\n"
    "#include <vector>\n";

const char *const openNamespace = R"(
// Brook allows what these warn of, and CUDA 13 deprecates double4 and long4.
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 68, 69, 111, 128, 177, 186, 514, 550, 1444
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace brook_kernels {

)";
const char *const closeNamespace = R"(} // namespace brook_kernels

#pragma GCC diagnostic pop
#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif
)";

std::string noticeOf(const ExportParts &parts) {
  const llvm::StringRef notice = llvm::StringRef(parts.notice).rtrim();
  return notice.empty() ? "" : notice.str() + "\n\n";
}

} // namespace

std::string namespaceFor(const std::string &fileName) {
  std::string name = "from_" + llvm::sys::path::stem(fileName).str();
  std::ranges::replace_if(name, [](char letter) { return !isNamePart(letter); }, '_');
  return name;
}

std::string openGuard(const std::string &name, const std::string &content) {
  return format("#ifndef BRK_{0}_{1:08x}\n#define BRK_{0}_{1:08x}\n", name,
                llvm::xxh3_64bits(content) >> 32);
}

std::string guarded(const std::string &name, const std::string &text) {
  return openGuard(name, text) + llvm::StringRef(text).trim().str() + "\n#endif\n\n";
}

Export assembleCuda(const ExportParts &parts, LayOut layOut) {
  std::string prototypes, definitions;
  bool hasVout = false;
  for (const auto &[signature, entry] : parts.entries) {
    const CudaLauncher launcher = cudaLauncher(signature);
    prototypes += launcher.prototype;
    definitions += entry + (entry.empty() ? "" : "\n") + layOut(launcher.definition) + "\n";
    hasVout |= signature.has(ir::Role::Vout);
  }
  const std::string head = noticeOf(parts) + format(launchersPreface, "CUDA") + cudaIncludes;
  const std::string interface = openNamespace +
                                guarded("shape", format(hostShape, "__host__ __device__ ")) +
                                parts.types + guarded(parts.space, layOut(prototypes));
  return {head + (hasVout ? thrustIncludes : "") + interface + parts.support +
              format("inline namespace {0} {{\n\n{1}\n}} // namespace {0}\n\n", parts.space,
                     parts.bodies) +
              definitions + closeNamespace,
          head + interface + closeNamespace};
}

Export assembleOpenCL(const ExportParts &parts, LayOut layOut) {
  std::string entries, launchers;
  for (const auto &[signature, entry] : parts.entries) {
    entries += entry.empty() ? "" : "\n" + entry;
    launchers += openCLLauncher(signature) + "\n";
  }
  const std::string support =
      format(hostShape, "") +
      "\nstruct brk_stored_iterator { float from[4], to[4]; int rank; };\n\n" + openCLLaunchSupport;
  return {noticeOf(parts) + openCLPreface + guarded("shape", openCLShape) + parts.types +
              parts.support + parts.bodies + entries,
          noticeOf(parts) +
              format(launchersPreface, "OpenCL, in a program that the caller builds") +
              openCLIncludes + "\nnamespace brook_kernels {\n\n" + guarded("opencl", support) +
              guarded(parts.space, layOut(launchers)) + "} // namespace brook_kernels\n"};
}

} // namespace brookc::emit
