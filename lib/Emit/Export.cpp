#include "Emit/Emit.h"
#include "Emit/Launchers.h"
#include "Emit/ReservedWords.h"
#include "IR/Printer.h"
#include "Transforms/Pipeline.h"

namespace brookc::emit {

using namespace ir;
using transforms::LoweredKernel;

namespace {

const char *const openCLPreface =
    R"(// Brook kernels as OpenCL C 1.2. Build with -cl-fp32-correctly-rounded-divide-sqrt.
//
// Each kernel NAME has an entry NAME_kernel, to be run over one dimension with a work-item for each
// element of `shape`. Streams are packed, row-major arrays, and a brk_shape is four ints, x first.
// Inputs have the launch's shape, and a gather must not overlap an output.

)";

const char *const cudaPreface = R"(// Brook kernels as CUDA.
//
// Each kernel NAME has a host function launch_NAME. Streams are packed, row-major arrays in device
// memory, and a brk_shape lists extents x first: brk_shape{width, height}. Inputs have the launch's
// shape, and a gather must not overlap an output.

#include <cstdio>
#include <cuda_runtime.h>
)";

const char *const openCLShape = "typedef struct { int x, y, z, w; } brk_shape;\n";
const char *const cudaShape = R"(struct brk_shape { int x = 1, y = 1, z = 1, w = 1; };

__host__ __device__ inline long long brk_count(brk_shape shape) {
  return (long long)shape.x * shape.y * shape.z * shape.w;
}
)";

std::string exportIR(Module &module) {
  std::vector<Function *> functions;
  for (Function &function : module.functions)
    if (function.isDefined)
      functions.push_back(&function);
  return print(reachableFrom(functions));
}

/// Exported text is for people to keep, and leaves the target's compiler free.
codegen::Dialect dialectFor(ExportFormat format) {
  const bool isCuda = format == ExportFormat::CUDA;
  codegen::Dialect dialect = isCuda ? codegen::cudaDialect() : codegen::openCLDialect();
  dialect.keepsComments = true;
  dialect.isReservedLocally = isReservedWord;
  dialect.isReservedGlobally = isLibraryFunction;
  dialect.preamble = "";
  dialect.hidesOperands = false;
  dialect.inlined = dialect.outlined = isCuda ? "__device__ inline " : "static ";
  dialect.neverInlined = dialect.inlined;
  if (isCuda)
    dialect.entry = "__global__ ";
  else // Out of line, a static function would give all of PoCL's groups one shared array.
    dialect.withSharedMemory = "static __attribute__((always_inline)) ";
  return dialect;
}

/// With no log to report to, a fault prints its message.
void printFault(Expr &fault, const Diagnostics &diagnostics) {
  const SourceLine line = diagnostics.lineOf(fault.location);
  std::string text = format("{}:{}: ", line.file, line.line);
  switch (fault.fault) {
  case FaultKind::Assert:
    text += "assertion failed: " + fault.text;
    break;
  case FaultKind::OutOfRange:
    text += "index out of range in " + fault.text;
    break;
  case FaultKind::ZeroDivisor:
    text += "integer division by zero";
    break;
  case FaultKind::NotANumber:
    text += fault.text + " produced a NaN";
    fault.operands.clear();
    break;
  }
  fault.op = Op::Printf;
  fault.text.clear();
  for (const char letter : text)
    fault.text.append(letter == '%' ? 2 : 1, letter);
  fault.text += fault.operands.empty() ? "\n" : ": %d of %d\n";
}

const Record &defineShape(Module &module, codegen::Unit &unit, const char *definition) {
  Record &shape = module.records.emplace_back(Record{generated("shape"), "brk_shape", {}, 16, 4});
  for (unsigned axis = 0; axis < 4; ++axis)
    shape.fields.push_back({generated(std::string{"xyzw"[axis]}), Scalar::Int, 4 * axis});
  unit.define(shape.hostName, [&] { return definition; });
  return shape;
}

} // namespace

std::string exportKernels(Module &module, ExportFormat format, const transforms::Options &options,
                          const Diagnostics &diagnostics) {
  if (format == ExportFormat::IR)
    return exportIR(module);

  std::vector<Function *> kernels;
  for (Function &function : module.functions)
    if (function.isDefined && function.hasHostEntry)
      kernels.push_back(&function);
  const codegen::Dialect dialect = dialectFor(format);
  // Products and sums stay as they were written, for the target's compiler to contract.
  transforms::Options plain = options;
  plain.contract = false;
  plain.localizeTables = dialect.misplacesTables;
  const std::vector<LoweredKernel> lowered = transforms::lowerKernels(module, kernels, plain);
  std::vector<Function *> roots = transforms::rootsOf(lowered);
  runStage(transforms::Stage::Finishing, roots, {module, plain});
  for (Function *function : reachableFrom(roots))
    forEachExpr(function->body, [&](Expr &expr) {
      if (expr.op == Op::Fault)
        printFault(expr, diagnostics);
    });

  const bool isCuda = format == ExportFormat::CUDA;
  codegen::KernelPrinter printer(dialect, Scalar::Long, plain.contract);
  generator::Library library(module);
  const Record &shape = defineShape(module, printer.unit, isCuda ? cudaShape : openCLShape);
  bool hasVout = false;
  for (const LoweredKernel &kernel : lowered) {
    const generator::ExportedEntry entry =
        generator::generateExport(module, library, shape, kernel);
    roots = {entry.function};
    runStage(transforms::Stage::Generation, roots, {module, plain});
    printer.define(kernel.root());
    printer.define(*entry.function);
    if (isCuda)
      printLauncher(printer, kernel, entry);
    hasVout |= !entry.offsets.empty();
  }
  if (!isCuda)
    return openCLPreface + printer.text();
  return cudaPreface +
         std::string(hasVout ? "#include <thrust/execution_policy.h>\n#include <thrust/scan.h>\n"
                             : "") +
         "\nnamespace brook_kernels {\n\n" + printer.text() + "} // namespace brook_kernels\n";
}

} // namespace brookc::emit
