#include "Migrate/Target.h"

namespace brookc::migrate {

const Target &cudaTarget() {
  static const Target target{
      .name = "CUDA",
      .dialect = codegen::cudaDialect(),
      .isCxx = true,
      .hasVectorArithmetic = false,
      .hostExtension = ".cu",
      .headerExtension = ".cuh",
      .function = "static __device__",
      .helper = "__device__ inline",
      .entry = "__global__",
      .supportScope = "brks::",
      .globalScope = "::",
      .makeVector = "make_{}",
      .threadInGroup = "threadIdx.x",
      .threadInGrid = "blockIdx.x * size_t(blockDim.x) + threadIdx.x",
      .longType = "long long",
      .ownMacros = llvm::Regex("^__(CUDA|NVCC)"),
      .takenOnHost =
          llvm::Regex("^(brks|blockDim|blockIdx|gridDim|threadIdx|(make_(u?(char|short|int|"
                      "long|longlong)|float|double)[1-4])|u?longlong[1-4]|(u?(char|short|int|long)|"
                      "float|double)1)$"),
      .reservedWords = llvm::Regex(
          "^(alignas|alignof|and|and_eq|asm|bitand|bitor|catch|char(8|16|32)_t|class|compl|"
          "const_cast|decltype|delete|dynamic_cast|explicit|export|false|friend|mutable|namespace|"
          "new|noexcept|not|not_eq|nullptr|operator|or|or_eq|private|protected|public|"
          "reinterpret_cast|static_assert|template|this|thread_local|throw|true|try|typeid|"
          "typename|using|virtual|wchar_t|xor|xor_eq|size_t|__.*|make_[a-z]+[1-4]|blockDim|"
          "blockIdx|gridDim|threadIdx|warpSize|dim3|brks)$")};
  return target;
}

const Target &openCLTarget() {
  static const Target target{
      .name = "OpenCL",
      .dialect = codegen::openCLDialect(),
      .isCxx = false,
      .hasVectorArithmetic = true,
      .hostExtension = ".cpp",
      .headerExtension = ".h",
      // Not static: LLVM would then propagate the address of a shared array into the function, and
      // PoCL gives each group its own copy only where the entry itself names the array.
      .function = "",
      .helper = "static inline",
      .entry = "__kernel",
      .supportScope = "",
      .globalScope = "",
      .makeVector = "({})",
      .threadInGroup = "get_local_id(0)",
      .threadInGrid = "get_global_id(0)",
      .longType = "long",
      .ownMacros = llvm::Regex("^(__OPENCL|CL_VERSION|cl_khr)"),
      .takenOnHost = llvm::Regex("^brks(_program)?$"),
      .reservedWords = llvm::Regex(
          "^((u?char|u?short|u?int|u?long|float|double)(8|16)|(half|quad)[0-9]*|asm|complex|"
          "constant|"
          "false|generic|global|imaginary|kernel|local|pipe|private|read_only|read_write|restrict|"
          "true|typeof|uniform|vec_step|write_only|barrier|main|__.*|(image[a-z0-9_]*|sampler|"
          "event|queue|size|ptrdiff)_t|(as|convert)_(u?char|u?short|u?int|u?long|float|double).*|"
          "get_(global|local|group|num|work)_[a-z]+|atomic_(add|min|max|and|or|xor|(cmp)?xchg)|"
          "(CL|CLK|M|FLT|DBL|FP)_[A-Z0-9_]+|MAXFLOAT|"
          // Those of Support/opencl_kernels.inc.
          "brk_.*|box_contains|index_in_region|iterator_value|no_unroll|operand_index|position_of|"
          "resized_position|shape_count|share_of|zero_shared)$")};
  return target;
}

} // namespace brookc::migrate
