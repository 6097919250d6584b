#include "CodeGen/KernelPrinter.h"
#include "Emit/Emit.h"
#include "Emit/ReservedWords.h"
#include "Generator/Generator.h"
#include "IR/Arguments.h"
#include "IR/Printer.h"
#include "Transforms/Pipeline.h"

#include "llvm/Support/Regex.h"

namespace brookc::emit {

using namespace ir;
using transforms::LoweredKernel;

namespace {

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

/// The exported file has the definition.
const Record &declareShape(Module &module, codegen::Unit &unit) {
  Record &shape = module.records.emplace_back(Record{generated("shape"), "brk_shape", {}, 16, 4});
  for (unsigned axis = 0; axis < 4; ++axis)
    shape.fields.push_back({generated(std::string{"xyzw"[axis]}), Scalar::Int, 4 * axis});
  unit.define(shape.hostName, [] { return ""; });
  return shape;
}

EntrySignature signatureOf(codegen::KernelPrinter &printer, const LoweredKernel &kernel,
                           const Function &entry, const std::string &space) {
  const codegen::KernelPrinter::Definition &definition = printer.define(entry);
  EntrySignature signature{kernel.root().name, definition.name, kernel.parameters,
                           kernel.root().groupSize};
  // Another export may have a type of the same name.
  static const llvm::Regex ownType("(^| )(brk_(stored_|u?long|double))");
  for (auto [declaration, parameter] : zip(definition.parameters, entry.parameters)) {
    signature.declarations.push_back(ownType.sub("\\1" + space + "::\\2", declaration));
    signature.names.push_back(printer.nameOf(*parameter));
  }
  return signature;
}

} // namespace

std::string exportIR(Module &module) {
  std::vector<Function *> functions;
  for (Function &function : module.functions)
    if (function.isDefined)
      functions.push_back(&function);
  return print(reachableFrom(functions));
}

ExportParts reprintKernels(Module &module, ExportFormat format, const std::string &fileName,
                           const transforms::Options &options, const Diagnostics &diagnostics) {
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
  codegen::KernelPrinter printer(dialect, Scalar::Long, plain.contract, module.lines);
  generator::Library library(module);
  const Record &shape = declareShape(module, printer.unit);
  ExportParts parts{.space = namespaceFor(fileName)};
  for (const LoweredKernel &kernel : lowered)
    for (const Variable *parameter : kernel.parameters)
      printer.types.stored(parameter->role == Role::Iterator ? iteratorBoundsType()
                                                             : parameter->type.element());
  const std::string types = isCuda ? printer.unit.text() : "";

  for (const LoweredKernel &kernel : lowered) {
    Function *entry = generator::generateExport(module, library, shape, kernel);
    runStage(transforms::Stage::Generation, {&entry, 1}, {module, plain});
    printer.define(kernel.root());
    parts.entries.emplace_back(signatureOf(printer, kernel, *entry, parts.space), "");
  }
  parts.bodies = printer.text();
  parts.bodies.erase(parts.bodies.find(types), types.size());
  if (contains(types, ';'))
    parts.types = guarded(parts.space, "inline namespace " + parts.space + " {\n" + types + "}\n");
  return parts;
}

} // namespace brookc::emit
