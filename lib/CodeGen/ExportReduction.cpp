#include "CodeGen/ExportedEntry.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {
namespace {

using namespace ir;

/// Operands that one thread folds in one pass.
constexpr unsigned runLength = 64;

const char *const operandIndexBody =
    R"(const brk_shape blocks = {{s.x / b.x, s.y / b.y, s.z / b.z, s.w / b.w};
  const int4 i = {0}, j = {1};
  const {2} plane = ({2})(i.w * b.w + j.w) * s.z + i.z * b.z + j.z;
  return (plane * s.y + i.y * b.y + j.y) * s.x + i.x * b.x + j.x;)";

const char *const passComment =
    R"(// One pass. Each block of the input is cut into runs of {0} operands, and thread number
// block * runs + run folds one, in order. Repeat on the results until one run is left.
)";

const char *const passBody = R"(  const {0} brk_runs = (brk_count(brk_block) - 1) / {1} + 1;
  if ({2} >= brk_count({3}) / brk_count(brk_block) * brk_runs)
    return;
  {0} brk_i = {2} % brk_runs * {1};
  {4} brk_result = {5};
  while (++brk_i % {1} && brk_i < brk_count(brk_block)) {{
{6}  }
  {7}[{2}] = brk_result;
)";

const char *const launcherBody =
    R"(  brk_shape brk_block{{{0}.x / brk_target.x, {0}.y / brk_target.y,
                      {0}.z / brk_target.z, {0}.w / brk_target.w};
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
    {0} = {{brk_runs, (int)brk_results};
    brk_block = {{brk_runs};
  }
)";

class ExportedReduction final : public ExportedEntry {
public:
  ExportedReduction(KernelPrinter &printer, const transforms::LoweredKernel &kernel)
      : ExportedEntry(printer, kernel), input(*parametersWith(Role::Input).front()),
        result(*parametersWith(Role::Reduce).front()) {}

  void write() {
    const std::string stored = types.stored(result.type);
    const llvm::StringRef wide = unit.spell.index;
    unit.defineHelper("brk_operand_index", wide,
                      format("{0} block, {0} operand, brk_shape s, brk_shape b", wide), [&] {
                        const std::string block = locate("block", "blocks");
                        return format(operandIndexBody, block, locate("operand", "b"), wide);
                      });

    const std::string combination = call(function);
    std::string step;
    for (llvm::StringRef line : llvm::split(llvm::StringRef(combination).rtrim(), '\n'))
      step += "  " + line.str() + "\n";
    const std::string first = types.store(result.type, Types::InStream, load(input));
    writeEntry(format(passComment, runLength), ", brk_shape brk_block",
               format(passBody, wide, runLength, index, shape, stored, first, step,
                      names.lookup(&result)));

    const std::string pass = launch("brk_results * brk_runs", &result, "brk_to", ", brk_block");
    writeLauncher("// Each extent of the result's shape must divide the input's.\n",
                  ", brk_shape brk_target = {}",
                  format(launcherBody, shape, stored, names.lookup(&result), runLength, pass,
                         names.lookup(&input)));
  }

private:
  std::string object(const Variable &parameter) override {
    if (&parameter == &result)
      return "brk_result";
    if (&parameter != &input)
      return ExportedEntry::object(parameter);
    return format("{0}[brk_operand_index({1} / brk_runs, brk_i, {2}, brk_block)]",
                  names.lookup(&input), index, shape);
  }

  const Variable &input;
  const Variable &result;
};

} // namespace

void exportReduction(KernelPrinter &printer, const transforms::LoweredKernel &kernel) {
  ExportedReduction(printer, kernel).write();
}

} // namespace brookc::codegen
