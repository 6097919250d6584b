#include "CodeGen/ArgumentLayout.h"
#include "CodeGen/CodeGen.h"
#include "CodeGen/Frame.h"
#include "IR/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {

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

/// Operands that one thread folds in one pass of a reduction.
constexpr unsigned runLength = 64;
constexpr unsigned threadsPerBlock = 256;

/// Writes the entry of one kernel, and for CUDA the host function that launches it.
class ExportedEntry final : public Frame {
public:
  ExportedEntry(KernelPrinter &printer, const LoweredKernel &kernel)
      : Frame(printer), unit(printer.unit), kernel(kernel),
        function(kernel.element ? *kernel.element : *kernel.combine) {}

  void write() {
    printer.define(function);
    defineShapes();
    entry = unit.nameGlobal(kernel.source->name + "_kernel");
    index = name("index");
    shape = name("shape");
    for (const Variable *parameter : kernel.parameters)
      declare(*parameter);
    add("brk_shape ", shape);
    kernel.combine ? writeReduction() : writeMap();
  }

private:
  struct Parameter {
    std::string type;
    std::string name;
  };

  std::string name(const llvm::Twine &wanted) {
    return used.emplace_back(unit.nameLocal(
        wanted.str(), [&](llvm::StringRef taken) { return llvm::is_contained(used, taken); }));
  }

  const std::string &add(const std::string &type, const std::string &parameter) {
    return parameters.emplace_back(Parameter{type, parameter}).name;
  }

  std::string pointerTo(const std::string &type) const {
    return unit.spell.global.str() + type + " *";
  }

  void declare(const Variable &parameter) {
    const std::string own = names[&parameter] = name(parameter.name);
    const bool isIterator = parameter.role == Role::Iterator;
    const std::string stored = types.stored(
        isIterator ? iteratorBoundsType() : parameter.type.element(), placeOf(parameter));
    if (parameter.role == Role::Constant || isIterator)
      add(stored + " ", own);
    else
      add(pointerTo(
              (parameter.role == Role::Input || parameter.role == Role::Gather ? "const " : "") +
              stored),
          own);
    if (parameter.isStreamArray())
      companions[&parameter] = add("brk_shape ", name(own + "_shape"));
    if (parameter.role == Role::Vout)
      companions[&parameter] = add(pointerTo(unit.spell.index.str()), name(own + "_offsets"));
  }

  void defineShapes() {
    unit.define("brk_shape", [&] {
      const bool isC = unit.isOpenCL();
      return std::string(isC ? "typedef struct { int x, y, z, w; } brk_shape;\n"
                             : "struct brk_shape { int x = 1, y = 1, z = 1, w = 1; };\n") +
             format("{0}{1}{2} brk_count(brk_shape shape) {{\n"
                    "  return ({2})shape.x * shape.y * shape.z * shape.w;\n}\n",
                    isC ? "" : "__host__ ", unit.spell.inlined, unit.spell.index);
    });
  }

  /// The coordinates of element number `number`.
  std::string locate(const std::string &number, const std::string &extents) {
    const Type int4(Scalar::Int, 4);
    const auto body = [&] {
      return "return " +
             types.construct(int4, {"(int)(i % s.x)", "(int)(i / s.x % s.y)",
                                    "(int)(i / s.x / s.y % s.z)", "(int)(i / s.x / s.y / s.z)"}) +
             ";";
    };
    return format("{0}({1}, {2})",
                  unit.defineHelper("brk_locate", types.name(int4),
                                    unit.spell.index.str() + " i, brk_shape s", body),
                  number, extents);
  }

  std::string object(const Variable &parameter) override {
    const std::string own = names.lookup(&parameter);
    if (parameter.role == Role::Constant || parameter.role == Role::Iterator)
      return own;
    if (!kernel.combine)
      return own + "[" + index + "]";
    return parameter.role == Role::Reduce ? "brk_result"
                                          : own + "[brk_operand_index(" + index +
                                                " / brk_runs, brk_i, " + shape + ", brk_block)]";
  }

  std::string data(const Variable &parameter) override {
    const std::string own = names.lookup(&parameter);
    if (parameter.role != Role::Vout)
      return own;
    return format("{0} ? {0} + {1}[{2}] : 0", own, companions.lookup(&parameter), index);
  }

  std::string extent(const Variable &parameter, unsigned axis) override {
    return format("{0}.{1}", parameter.isStreamArray() ? companions.lookup(&parameter) : shape,
                  "xyzw"[axis]);
  }

  std::string stride(const Variable &parameter, unsigned axis) override {
    return axis == 1 ? extent(parameter, 0)
                     : stride(parameter, axis - 1) + " * " + extent(parameter, axis - 1);
  }

  std::string position(unsigned axis) override {
    if (here.empty())
      here = name("here");
    return format("{0}.{1}", here, "xyzw"[axis]);
  }

  std::string positionIn(const Variable &, unsigned axis) override { return position(axis); }

  std::string isIdle() override {
    return function.groupSize ? format("{0} >= brk_count({1})", index, shape) : "";
  }

  std::string savePushes(const Variable &parameter, const std::string &vout) override {
    return format("  if (!{0})\n    {1}[{2}] = {3}.count;\n", names.lookup(&parameter),
                  companions.lookup(&parameter), index, vout);
  }

  std::string nameFor(const Variable &parameter) override {
    return name(parameter.name + (parameter.isStreamArray() ? "_view" : "_value"));
  }

  std::string declarations() const {
    return llvm::join(llvm::map_range(parameters, [](auto &one) { return one.type + one.name; }),
                      ", ");
  }

  void writeEntry(const std::string &comment, const std::string &extra, const std::string &body) {
    unit.append(comment + format("{0} void {1}({2}{3}) {{\n  const {4} {5} = {6};\n{7}}\n",
                                 unit.isOpenCL() ? "__kernel" : "__global__", entry, declarations(),
                                 extra, unit.spell.index, index,
                                 unit.isOpenCL()
                                     ? "get_global_id(0)"
                                     : "blockIdx.x * (long long)blockDim.x + threadIdx.x",
                                 body));
  }

  void writeLauncher(const std::string &comment, const std::string &extra,
                     const std::string &body) {
    if (!unit.isOpenCL())
      unit.append(comment + format("cudaError_t {0}({1}{2}, cudaStream_t brk_queue = 0) {{\n"
                                   "  if (brk_count({3}) == 0)\n    return cudaSuccess;\n"
                                   "{4}  return cudaGetLastError();\n}\n",
                                   unit.nameGlobal("launch_" + kernel.source->name), declarations(),
                                   extra, shape, body));
  }

  /// `replace` gives the argument for a parameter of the entry, or nothing to pass it on.
  std::string launch(const std::string &threads,
                     llvm::function_ref<std::string(const Parameter &)> replace,
                     const std::string &extra = "") const {
    const auto arguments = llvm::map_range(parameters, [&](const Parameter &parameter) {
      const std::string replaced = replace ? replace(parameter) : "";
      return replaced.empty() ? parameter.name : replaced;
    });
    return format("{0}<<<({1} - 1) / {2} + 1, {2}, 0, brk_queue>>>({3}{4});\n", entry, threads,
                  function.groupSize ? function.groupSize : threadsPerBlock,
                  llvm::join(arguments, ", "), extra);
  }

  std::string sharedMemory() const {
    if (!printer.sharedSize())
      return "";
    const bool isC = unit.isOpenCL();
    return format(
        "  {0} char brk[{1}] __attribute__((aligned(32)));\n"
        "  for (int brk_i = {2}; brk_i < {1}; brk_i += {3})\n    brk[brk_i] = 0;\n  {4};\n",
        isC ? "__local" : "__shared__", printer.sharedSize(),
        isC ? "get_local_id(0)" : "threadIdx.x", function.groupSize, unit.spell.barrier);
  }

  void writeMap() {
    std::string body = call(function);
    if (!here.empty())
      body.insert(0, format("  const int4 {0} = {1};\n", here, locate(index, shape)));
    body.insert(0, function.groupSize
                       ? sharedMemory()
                       : format("  if ({0} >= brk_count({1}))\n    return;\n", index, shape));
    std::vector<const Variable *> vouts;
    llvm::copy_if(kernel.parameters, std::back_inserter(vouts),
                  [](const Variable *one) { return one->role == Role::Vout; });
    if (!vouts.empty())
      return writeVout(vouts, body);
    writeEntry(function.groupSize ? format("// Runs in groups of {0}.\n", function.groupSize) : "",
               "", body);
    writeLauncher("", "", "  " + launch(format("brk_count({0})", shape), nullptr));
  }

  void writeVout(llvm::ArrayRef<const Variable *> vouts, const std::string &body) {
    writeEntry(
        "// Given null for each vout, this counts each element's pushes into its offsets. Once\n"
        "// those are summed, it stores the pushes.\n",
        "", body);
    const std::string count = format("brk_count({0})", shape);
    std::string steps = "  " + launch(count, [&](const Parameter &parameter) {
                          const auto isIt = [&](const Variable *vout) {
                            return names.lookup(vout) == parameter.name;
                          };
                          return llvm::any_of(vouts, isIt) ? "nullptr" : "";
                        });
    for (const Variable *vout : vouts)
      steps += format(
          "  thrust::exclusive_scan(thrust::cuda::par.on(brk_queue), {0}, {0} + {1} + 1, {0});\n",
          companions.lookup(vout), count);
    writeLauncher(
        "// Each array of offsets has one more entry than `shape` has elements. The last is set\n"
        "// to the number of values pushed.\n",
        "", steps + "  " + launch(count, nullptr));
  }

  void writeReduction() {
    const auto nameOf = [&](Role role) {
      return *llvm::find_if(kernel.parameters,
                            [&](const Variable *one) { return one->role == role; });
    };
    const Variable &input = *nameOf(Role::Input);
    const Variable &result = *nameOf(Role::Reduce);
    const std::string stored = types.stored(result.type);
    const std::string wide = unit.spell.index.str();
    unit.defineHelper(
        "brk_operand_index", wide, format("{0} block, {0} operand, brk_shape s, brk_shape b", wide),
        [&] {
          return format("const brk_shape blocks = {{s.x / b.x, s.y / b.y, s.z / b.z, s.w / b.w};\n"
                        "  const int4 i = {0}, j = {1};\n"
                        "  return ((({2})(i.w * b.w + j.w) * s.z + i.z * b.z + j.z) * s.y + i.y * "
                        "b.y + j.y) * s.x +\n"
                        "         i.x * b.x + j.x;",
                        locate("block", "blocks"), locate("operand", "b"), wide);
        });

    std::string step;
    const std::string combination = call(function);
    for (llvm::StringRef line : llvm::split(llvm::StringRef(combination).rtrim(), '\n'))
      step += "  " + line.str() + "\n";
    writeEntry(
        format("// One pass. Each block of the input is cut into runs of {0} operands, and thread "
               "number\n"
               "// block * runs + run folds one, in order. Repeat on the results until one run is "
               "left.\n",
               runLength),
        ", brk_shape brk_block",
        format("  const {0} brk_runs = (brk_count(brk_block) - 1) / {1} + 1;\n"
               "  if ({2} >= brk_count({3}) / brk_count(brk_block) * brk_runs)\n    return;\n"
               "  {0} brk_i = {2} % brk_runs * {1};\n"
               "  {4} brk_result = {5};\n"
               "  while (++brk_i % {1} && brk_i < brk_count(brk_block)) {{\n{6}  }\n"
               "  {7}[{2}] = brk_result;\n",
               wide, runLength, index, shape, stored,
               types.store(result.type, Types::InStream, load(input)), step,
               names.lookup(&result)));

    const std::string pass = launch(
        "brk_results * brk_runs",
        [&](const Parameter &parameter) {
          return parameter.name == names.lookup(&result) ? "brk_to" : "";
        },
        ", brk_block");
    writeLauncher("// Each extent of the result's shape must divide the input's.\n",
                  ", brk_shape brk_target = {}",
                  format("  brk_shape brk_block{{{0}.x / brk_target.x, {0}.y / brk_target.y, {0}.z "
                         "/ brk_target.z,\n"
                         "                      {0}.w / brk_target.w};\n"
                         "  const long long brk_results = brk_count(brk_target);\n"
                         "  for ({1} *brk_partial = nullptr; brk_partial != {2};) {{\n"
                         "    const int brk_runs = (brk_count(brk_block) - 1) / {3} + 1;\n"
                         "    {1} *brk_to = {2};\n"
                         "    if (brk_runs > 1 &&\n"
                         "        cudaMallocAsync(&brk_to, brk_results * brk_runs * sizeof "
                         "*brk_to, brk_queue))\n"
                         "      brk_to = {2};\n"
                         "    else\n"
                         "      {4}"
                         "    if (brk_partial)\n      cudaFreeAsync(brk_partial, brk_queue);\n"
                         "    {5} = brk_partial = brk_to;\n"
                         "    {0} = {{brk_runs, (int)brk_results};\n"
                         "    brk_block = {{brk_runs};\n"
                         "  }\n",
                         shape, stored, names.lookup(&result), runLength, pass,
                         names.lookup(&input)));
  }

  Unit &unit;
  const LoweredKernel &kernel;
  const Function &function;
  std::vector<Parameter> parameters;
  std::vector<std::string> used;
  llvm::DenseMap<const Variable *, std::string> names;
  llvm::DenseMap<const Variable *, std::string> companions; ///< A stream's shape, or its offsets.
  std::string entry;
  std::string index;
  std::string shape;
  std::string here;
};

std::string exportIR(const Module &module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Function &function : module.functions)
    if (function.isDefined)
      print(function, out << (text.empty() ? "" : "\n"));
  return text;
}

} // namespace

std::string exportKernels(Module &module, ExportFormat format, const transforms::Options &options,
                          const Diagnostics &diagnostics) {
  if (format == ExportFormat::IR)
    return exportIR(module);

  std::vector<Function *> kernels;
  bool hasVout = false;
  for (Function &function : module.functions) {
    if (!function.isDefined || !function.hasHostEntry || function.reducer)
      continue;
    kernels.push_back(&function);
    hasVout |= llvm::any_of(function.parameters, [](auto *one) { return one->role == Role::Vout; });
  }
  // Products and sums stay as they were written, for the target's compiler to contract.
  transforms::Options plain = options;
  plain.contract = false;

  const bool isCuda = format == ExportFormat::CUDA;
  KernelPrinter printer(isCuda ? Target::CUDA : Target::OpenCL, Audience::Person, plain.contract,
                        diagnostics);
  for (const LoweredKernel &kernel : lowerKernels(module, kernels, plain, /*findInteriors=*/false))
    ExportedEntry(printer, kernel).write();
  if (!isCuda)
    return openCLPreface + printer.text();
  return cudaPreface +
         std::string(hasVout ? "#include <thrust/execution_policy.h>\n#include <thrust/scan.h>\n"
                             : "") +
         "\nnamespace brook_kernels {\n\n" + printer.text() + "} // namespace brook_kernels\n";
}

} // namespace brookc::codegen
