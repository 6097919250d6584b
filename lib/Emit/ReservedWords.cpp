#include "Emit/ReservedWords.h"

#include "IR/Builtins.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

namespace brookc::emit {
namespace {

const char *const cppKeywords =
    "alignas|alignof|and|and_eq|asm|auto|bitand|bitor|catch|char(8|16|32)_t|class|co_await|"
    "co_return|co_yield|compl|concept|const(_cast|eval|expr|init)?|decltype|delete|dynamic_cast|"
    "explicit|export|extern|false|friend|goto|inline|main|mutable|namespace|new|noexcept|not|"
    "not_eq|nullptr|operator|or|or_eq|private|protected|public|register|reinterpret_cast|requires|"
    "restrict|signed|static(_assert|_cast)?|template|this|thread_local|throw|true|try|typeid|"
    "typename|typeof|union|using|virtual|volatile|wchar_t|xor|xor_eq|_[_A-Z].*";
const char *const ownWords = "(brk|BRK)(_.*)?";

const char *const reservedPatterns[] = {
    cppKeywords,
    ownWords,
    // The C library's macros.
    "assert|errno|linux|unix|offsetof|printf|stderr|stdin|stdout|NULL|EOF|BUFSIZ|INFINITY|NAN|"
    "MAXFLOAT|HUGE_VALF?|(M|FP|FLT|DBL|HALF|S?CHAR|U?SHRT|U?INT|U?L?LONG|UCHAR|RAND|SEEK|EXIT)_[A-"
    "Z0-9_]+|"
    "(MAX|NAME|PATH|LINE|PIPE|CLOCK|CLOCKS)_[A-Z_]+|(BIG|LITTLE)_ENDIAN|BYTE_ORDER|NZERO|.*_t",
    // OpenCL C.
    "(bool|u?char|u?short|u?int|u?long|u?longlong|half|float|double|quad)([0-9]+(x[0-9]+)?)?|"
    "complex|imaginary|constant|generic|global|kernel|kernel_exec|local|pipe|uniform|vec_step|"
    "read_only|read_write|write_only|barrier|(as|convert|get|cl|cles|CL|CLK)_.*",
    // CUDA.
    "blockDim|blockIdx|gridDim|threadIdx|warpSize|dim3|cub|(make_|cuda|CUDA|CU_).*",
};

llvm::Regex anyOf(llvm::ArrayRef<const char *> patterns) {
  std::string joined;
  for (const char *pattern : patterns)
    joined += (joined.empty() ? "" : "|") + std::string(pattern);
  return llvm::Regex("^(" + joined + ")$");
}

/// Whether generated code may call the C function `name`, or `name` with its `f`.
bool isMathsFunction(std::string_view name) {
  return llvm::any_of(ir::builtins(), [&](const ir::Builtin &builtin) {
    return !builtin.define &&
           (name == builtin.libraryName || name == std::string(builtin.libraryName) + "f");
  });
}

} // namespace

bool isReservedWord(std::string_view name) {
  static const llvm::Regex reserved = anyOf(reservedPatterns);
  return reserved.match(name) || isMathsFunction(name);
}

bool isReservedOnCpu(std::string_view name) {
  static const llvm::Regex reserved = anyOf({cppKeywords, ownWords, "abi|defined"});
  return reserved.match(name);
}

bool isLibraryFunction(std::string_view name) {
  static const llvm::Regex library = anyOf(
      {"(a?(cos|sin|tan)|atan2)pi|fract|frexp|lgamma_r|mad|maxmag|minmag|modf|nan|pown|powr|remquo|"
       "rootn|sincos|abs_diff|r?hadd|clz|ctz|(mad|mul)(24|_hi)|(add|sub|mad)_sat|rotate|upsample|"
       "popcount|mix|is(not)?equal|is(greater|less)(equal)?|isordered|bitselect|select|shuffle2?|"
       "prefetch|(read_|write_)?mem_fence|wait_group_events|v(load|store).*|(read|write)_image.*|"
       "(native|half|fast|atomic|atom|async|work_group|sub_group)_.*"});
  return ir::findBuiltin(name) || library.match(name);
}

} // namespace brookc::emit
