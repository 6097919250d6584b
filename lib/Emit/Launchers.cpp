#include "Emit/Launchers.h"

namespace brookc::emit {
namespace {

using namespace ir;

const char *const reductionBody =
    R"(  brk_shape brk_block{{{0}.x / brk_target.x, {0}.y / brk_target.y,
                      {0}.z / brk_target.z, {0}.w / brk_target.w}};
  const long long brk_results = brk_count(brk_target);
  for ({1} *brk_partial = nullptr; brk_partial != {2};) {{
    const int brk_runs = (brk_count(brk_block) - 1) / {3} + 1;
    {1} *brk_to = {2};
    if (brk_runs > 1 && cudaMallocAsync(&brk_to, brk_results * brk_runs * sizeof *brk_to, brk_queue))
      brk_to = {2}; // Out of memory, which ends the loop.
    else
      {4}    if (brk_partial)
      cudaFreeAsync(brk_partial, brk_queue);
    {5} = brk_partial = brk_to;
    {0} = {{brk_runs, (int)brk_results}};
    brk_block = {{brk_runs}};
  }}
)";

class Launcher {
public:
  Launcher(codegen::KernelPrinter &printer, const transforms::LoweredKernel &kernel,
           const generator::ExportedEntry &entry)
      : printer(printer), kernel(kernel), entry(entry), definition(printer.define(*entry.function)),
        declarations(definition.parameters), shape(printer.nameOf(*entry.shape)),
        count(format("brk_count({})", shape)) {}

  void print() {
    std::string comment, body;
    if (kernel.combine) {
      comment = "// Each extent of the result's shape must divide the input's.\n";
      declarations.back() = "brk_shape brk_target = {}";
      const Variable &result = *parameterFor(Role::Reduce);
      body = format(reductionBody, shape, printer.types.stored(result.type.element()),
                    printer.nameOf(result), generator::exportedRunLength,
                    launch("brk_results * brk_runs", Role::Reduce, "brk_to"),
                    printer.nameOf(*parameterFor(Role::Input)));
    } else if (!entry.offsets.empty()) {
      comment =
          "// Each array of offsets has one more entry than `shape` has elements. The last is set\n"
          "// to the number of values pushed.\n";
      body = "  " + launch(count, Role::Vout, "nullptr");
      for (const Variable *offsets : entry.offsets)
        body += format(
            "  thrust::exclusive_scan(thrust::cuda::par.on(brk_queue), {0}, {0} + {1} + 1, {0});\n",
            printer.nameOf(*offsets), count);
    }
    if (!kernel.combine)
      body += "  " + launch(count);
    printer.unit.append(format("{}cudaError_t {}({}, cudaStream_t brk_queue = 0) {{\n"
                               "  if ({} == 0)\n    return cudaSuccess;\n"
                               "{}  return cudaGetLastError();\n}}\n",
                               comment, printer.unit.nameGlobal("launch_" + kernel.root().name),
                               join(declarations), count, body));
  }

private:
  const Variable *parameterFor(Role role) const {
    return entry.arguments[std::ranges::find(kernel.parameters, role, &Variable::role) -
                           kernel.parameters.begin()];
  }

  /// Passes on the launcher's arguments, but `replacement` for those of the role `replaced`.
  std::string launch(const std::string &threads, Role replaced = Role::Local,
                     const std::string &replacement = "") const {
    std::vector<std::string> passed;
    passed.reserve(entry.function->parameters.size());
    for (const Variable *parameter : entry.function->parameters)
      passed.push_back(printer.nameOf(*parameter));
    for (auto [own, parameter] : zip(kernel.parameters, entry.arguments))
      if (own->role == replaced)
        std::ranges::replace(passed, printer.nameOf(*parameter), replacement);
    const unsigned size = kernel.root().groupSize;
    return format("{0}<<<({1} - 1) / {2} + 1, {2}, 0, brk_queue>>>({3});\n", definition.name,
                  threads, size ? size : schedule::largestGroup, join(passed));
  }

  codegen::KernelPrinter &printer;
  const transforms::LoweredKernel &kernel;
  const generator::ExportedEntry &entry;
  const codegen::KernelPrinter::Definition &definition;
  std::vector<std::string> declarations;
  const std::string shape, count;
};

} // namespace

void printLauncher(codegen::KernelPrinter &printer, const transforms::LoweredKernel &kernel,
                   const generator::ExportedEntry &entry) {
  Launcher(printer, kernel, entry).print();
}

} // namespace brookc::emit
