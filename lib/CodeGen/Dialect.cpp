#include "CodeGen/Dialect.h"

#include "Support/Text.h"

namespace brookc::codegen {

const Dialect &cudaDialect() {
  static constexpr Dialect dialect{
      .vectors = Dialect::Vectors::Narrow,
      .pragmas = "#pragma nv_diag_suppress 68, 69, 111, 128, 177, 186, 514, 550\n\n",
      .inlined = "static __device__ __forceinline__ ",
      .outlined = "static __device__ ",
      .neverInlined = "static __device__ ",
      .entry = "extern \"C\" __global__ ",
      .boundedGroup = "__launch_bounds__({0}) ",
      .fixedGroup = "__launch_bounds__({0}) ",
      .residentGroups = "__launch_bounds__({0}, {3}) ",
      .shared = "__shared__ ",
      .table = "__device__ const ",
      .restricted = "__restrict__ ",
      .threadIndex = "(int)threadIdx.{1}",
      .groupIndex = "(int)blockIdx.{1}",
      .groupExtent = "(int)blockDim.{1}",
      .barrier = "__syncthreads()",
      .sharedBarrier = "__syncthreads()",
      .warpBarrier = "__syncwarp",
      .atomics = {"atomicAdd", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor",
                  "atomicExch", "atomicCAS"},
      .unrolled = "#pragma unroll",
      .partlyUnrolled = "#pragma unroll {0}",
      // NVRTC has neither the macros of math.h nor the built-ins behind them, and before 12.3 no
      // bit cast that is a constant expression. It folds 0 / 0 to a negative NaN.
      .infinity = "(1.0f / 0.0f)",
      .notANumber = "(-(0.0f / 0.0f))",
      // Not for uint, where NVIDIA's compilers appear to optimise away the saturation below zero.
      .floatToInt = "__float2int_rz(a)",
      .inlinePtx = "#ifdef __CUDA_ARCH__\n  asm{0};\n#endif",
      .hidesOperands = true,
  };
  return dialect;
}

const Dialect &openCLDialect() {
  static constexpr Dialect dialect{
      .vectors = Dialect::Vectors::All,
      .isC = true,
      .misplacesTables = true,
      .hasCScalarNames = false,
      .preamble = "#pragma OPENCL FP_CONTRACT OFF\n"
                  "#ifdef BRK_NO_INLINING\n"
                  "#define BRK_INLINE static\n"
                  "#else\n"
                  "#define BRK_INLINE static inline __attribute__((always_inline))\n"
                  "#endif\n",
      .pragmas = "#ifdef __clang__\n"
                 "#pragma clang diagnostic ignored \"-Wtautological-compare\"\n"
                 "#pragma clang diagnostic ignored \"-Wconstant-conversion\"\n"
                 "#pragma clang diagnostic ignored \"-Wconstant-logical-operand\"\n"
                 "#pragma clang diagnostic ignored \"-Wswitch\"\n"
                 "#pragma clang diagnostic ignored \"-Wunused-value\"\n"
                 "#endif\n\n",
      .doublePreamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
      .inlined = "BRK_INLINE ",
      // If these were static, LLVM would propagate the address of a shared array into them, and
      // PoCL gives each group its own copy only where the entry itself names the array.
      .outlined = "",
      .neverInlined = "__attribute__((noinline)) ",
      .entry = "__kernel ",
      .fixedGroup = "__attribute__((reqd_work_group_size({1}, {2}, 1))) ",
      .residentGroups = "__attribute__((reqd_work_group_size({1}, {2}, 1))) {4}{3} */ ",
      .global = "__global ",
      .local = "__local ",
      .shared = "__local ",
      .constant = "__constant ",
      .table = "__constant ",
      .restricted = "restrict ",
      .threadIndex = "(int)get_local_id({0})",
      .groupIndex = "(int)get_group_id({0})",
      .groupExtent = "(int)get_local_size({0})",
      .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
      .sharedBarrier = "barrier(CLK_LOCAL_MEM_FENCE)",
      .atomics = {"atomic_add", "atomic_min", "atomic_max", "atomic_and", "atomic_or", "atomic_xor",
                  "atomic_xchg", "atomic_cmpxchg"},
      .atomicFloatSum =
          "float old = 0;\n"
          "#ifdef __NV_CL_C_VERSION\n"
          "  __asm__ volatile(\"atom.{1}.add.f32 %0, [%1], %2;\" : \"=f\"(old) : \"l\"(a), "
          "\"f\"(b) : "
          "\"memory\");\n"
          "#else\n"
          "  uint seen;\n"
          "  while ((seen = atomic_cmpxchg(({0}uint *)a, as_uint(old), as_uint(old + b))) != "
          "as_uint(old))\n"
          "    old = as_float(seen);\n"
          "#endif\n"
          "  return old;",
      .unrolled = "#pragma unroll",
      .partlyUnrolled = "#pragma unroll {0}",
      .longSuffix = "l",
      // INFINITY and NAN are not constant expressions on every driver.
      .infinity = "(1.0f / 0.0f)",
      .notANumber = "(0.0f / 0.0f)",
      .makeVector = "(({0})({1}))",
      .libraryFunction = "{0}",
      .multiplyAdd =
          "#ifdef BRK_SLOW_FMA\n  return a * b + c;\n#else\n  return fma(a, b, c);\n#endif",
      // LLVM vectorises no loop that has a prefetch. An `asm` would crash PoCL 5.
      .beforeDivision = "#ifdef BRK_SCALAR_DIVISION\n"
                        "  if (!__builtin_constant_p(a)) __builtin_prefetch(0);\n"
                        "#endif",
      // Not every driver's saturating conversion gives zero for a NaN.
      .floatToInt = "a != a ? 0 : convert_int_sat(a)",
      .inlinePtx = "#ifdef __NV_CL_C_VERSION\n  __asm__{0};\n#endif",
      .hidesOperands = true,
  };
  return dialect;
}

const Dialect &cppDialect() {
  static constexpr Dialect dialect{
      .hasContext = true,
      .generatedPrefix = "brk_",
      .inlined = "BRK_FUNCTION ",
      .outlined = "BRK_OUTLINED ",
      .neverInlined = "BRK_NEVER_INLINED ",
      .restricted = "__restrict ",
      .threadIndex = "brk->inGroup",
      .barrier = "BRK_BARRIER(brk)",
      .atomics = {"brk_atomic_add", "brk_atomic_min", "brk_atomic_max", "brk_atomic_and",
                  "brk_atomic_or", "brk_atomic_xor", "brk_atomic_exchange",
                  "brk_atomic_compare_exchange"},
      .infinity = "__builtin_huge_valf()",
      .notANumber = "__builtin_nanf(\"\")",
      .libraryFunction = "__builtin_{0}{1}",
      .approximateFunction = "abi::math_{0}",
      .inverseRoot = "1 / __builtin_sqrt{1}",
      // GCC turns (float)(int)a into a rounding that gives -0, so no fraction may reach the cast.
      .convertsToZero = "!(__builtin_fabs{0}(a) >= 1)",
  };
  return dialect;
}

std::string optimizationBarrier(const Dialect &dialect, const ir::Type &type, bool fromAssembler) {
  const bool isDouble = type.scalar == ir::Scalar::Double;
  const char *instructions = !fromAssembler ? ""
                             : isDouble
                                 ? "{.reg .b32 l, h; mov.b64 {l, h}, %0; prmt.b32 h, h, 0, 0x3210; "
                                   "mov.b64 %0, {l, h};}"
                                 : "prmt.b32 %0, %0, 0, 0x3210;";
  const char constraint = isDouble ? 'd' : type.isReal() ? 'f' : 'r';
  return format(dialect.inlinePtx, format(R"(("{}" : "+{}"(a)))", instructions, constraint));
}

} // namespace brookc::codegen
