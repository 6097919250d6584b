#include "CodeGen/ExportedEntry.h"

#include "CodeGen/ArgumentLayout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {

using namespace ir;

namespace {

constexpr unsigned threadsPerBlock = 256;

void defineShapes(Unit &unit) {
  unit.define("brk_shape", [&] {
    const bool isC = unit.isOpenCL();
    return std::string(isC ? "typedef struct { int x, y, z, w; } brk_shape;\n"
                           : "struct brk_shape { int x = 1, y = 1, z = 1, w = 1; };\n") +
           format("\n{0}{1}{2} brk_count(brk_shape shape) {{\n"
                  "  return ({2})shape.x * shape.y * shape.z * shape.w;\n}\n",
                  isC ? "" : "__host__ ", unit.spell.inlined, unit.spell.index);
  });
}

} // namespace

ExportedEntry::ExportedEntry(KernelPrinter &printer, const transforms::LoweredKernel &kernel)
    : Frame(printer), unit(printer.unit), kernel(kernel),
      function(kernel.element ? *kernel.element : *kernel.combine) {
  printer.define(function);
  defineShapes(unit);
  entry = unit.nameGlobal(kernel.source->name + "_kernel");
  for (const Variable *parameter : kernel.parameters)
    declare(*parameter);
  index = name("index");
  shape = add("brk_shape ", name("shape"));
}

std::string ExportedEntry::name(const llvm::Twine &wanted) {
  return used.emplace_back(unit.nameLocal(
      wanted.str(), [&](llvm::StringRef taken) { return llvm::is_contained(used, taken); }));
}

const std::string &ExportedEntry::add(const std::string &type, const std::string &parameter) {
  declarations.push_back(type + parameter);
  return arguments.emplace_back(parameter);
}

void ExportedEntry::declare(const Variable &parameter) {
  const auto pointerTo = [&](const std::string &type) {
    return unit.spell.global.str() + type + " *";
  };
  const std::string own = names[&parameter] = name(parameter.name);
  const Role role = parameter.role;
  const std::string stored =
      types.stored(role == Role::Iterator ? iteratorBoundsType() : parameter.type.element());
  if (role == Role::Constant || role == Role::Iterator)
    add(stored + " ", own);
  else
    add(pointerTo((role == Role::Input || role == Role::Gather ? "const " : "") + stored), own);

  if (parameter.isStreamArray())
    companions[&parameter] = add("brk_shape ", name(parameter.name + "_shape"));
  if (role == Role::Vout)
    companions[&parameter] =
        add(pointerTo(unit.spell.index.str()), name(parameter.name + "_offsets"));
}

std::vector<const Variable *> ExportedEntry::parametersWith(Role role) const {
  std::vector<const Variable *> found;
  llvm::copy_if(kernel.parameters, std::back_inserter(found),
                [&](const Variable *parameter) { return parameter->role == role; });
  return found;
}

std::string ExportedEntry::locate(const std::string &number, const std::string &extents) {
  const Type int4(Scalar::Int, 4);
  const auto body = [&] {
    return "return " +
           types.construct(int4, {"(int)(i % s.x)", "(int)(i / s.x % s.y)",
                                  "(int)(i / s.x / s.y % s.z)", "(int)(i / s.x / s.y / s.z)"}) +
           ";";
  };
  unit.defineHelper("brk_locate", "int4", unit.spell.index.str() + " i, brk_shape s", body);
  return format("brk_locate({0}, {1})", number, extents);
}

std::string ExportedEntry::object(const Variable &parameter) {
  const bool isValue = parameter.role == Role::Constant || parameter.role == Role::Iterator;
  return names.lookup(&parameter) + (isValue ? "" : "[" + index + "]");
}

std::string ExportedEntry::data(const Variable &parameter) {
  if (parameter.role != Role::Vout)
    return names.lookup(&parameter);
  return format("{0} ? {0} + {1}[{2}] : 0", names.lookup(&parameter), companions.lookup(&parameter),
                index);
}

std::string ExportedEntry::extent(const Variable &parameter, unsigned axis) {
  return format("{0}.{1}", parameter.isStreamArray() ? companions.lookup(&parameter) : shape,
                "xyzw"[axis]);
}

std::string ExportedEntry::stride(const Variable &parameter, unsigned axis) {
  return (axis > 1 ? stride(parameter, axis - 1) + " * " : "") + extent(parameter, axis - 1);
}

std::string ExportedEntry::position(unsigned axis) {
  if (here.empty())
    here = name("here");
  return format("{0}.{1}", here, "xyzw"[axis]);
}

std::string ExportedEntry::positionIn(const Variable &, unsigned axis) { return position(axis); }

std::string ExportedEntry::isIdle() {
  return function.groupSize ? format("{0} >= brk_count({1})", index, shape) : "";
}

std::string ExportedEntry::savePushes(const Variable &parameter, const std::string &vout) {
  return format("  if (!{0})\n    {1}[{2}] = {3}.count;\n", names.lookup(&parameter),
                companions.lookup(&parameter), index, vout);
}

std::string ExportedEntry::nameFor(const Variable &parameter) {
  return name(parameter.name + (parameter.isStreamArray() ? "_view" : "_value"));
}

void ExportedEntry::writeEntry(const std::string &comment, const std::string &extra,
                               const std::string &body) {
  const bool isC = unit.isOpenCL();
  unit.append(comment +
              format("{0} void {1}({2}{3}) {{\n  const {4} {5} = {6};\n{7}}\n",
                     isC ? "__kernel" : "__global__", entry, llvm::join(declarations, ", "), extra,
                     unit.spell.index, index,
                     isC ? "get_global_id(0)" : "blockIdx.x * (long long)blockDim.x + threadIdx.x",
                     body));
}

void ExportedEntry::writeLauncher(const std::string &comment, const std::string &extra,
                                  const std::string &body) {
  if (unit.isOpenCL())
    return;
  unit.append(comment + format("cudaError_t {0}({1}{2}, cudaStream_t brk_queue = 0) {{\n"
                               "  if (brk_count({3}) == 0)\n    return cudaSuccess;\n"
                               "{4}  return cudaGetLastError();\n}\n",
                               unit.nameGlobal("launch_" + kernel.source->name),
                               llvm::join(declarations, ", "), extra, shape, body));
}

std::string ExportedEntry::launch(const std::string &threads,
                                  llvm::ArrayRef<const Variable *> replaced,
                                  const std::string &replacement, const std::string &extra) const {
  std::vector<std::string> passed = arguments;
  for (const Variable *parameter : replaced)
    std::ranges::replace(passed, names.lookup(parameter), replacement);
  return format("{0}<<<({1} - 1) / {2} + 1, {2}, 0, brk_queue>>>({3}{4});\n", entry, threads,
                function.groupSize ? function.groupSize : threadsPerBlock, llvm::join(passed, ", "),
                extra);
}

} // namespace brookc::codegen
