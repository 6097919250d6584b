#include "CodeGen/Descriptor.h"

#include "CodeGen/ElementCode.h"
#include "IR/Commutativity.h"
#include "IR/Effects.h"
#include "IR/PrivateMemory.h"
#include "Transforms/Cost.h"

#include "brook/abi/kernel_info.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::codegen {

using namespace ir;
using transforms::LoweredKernel;

namespace {

/// Roughly the instructions that a GPU can issue in the time that it moves one element.
constexpr unsigned heavyCost = 48;
/// An element so long that a thread gains nothing from taking several.
constexpr unsigned longCost = 600;

const char *abiScalar(const Type &type) {
  static const char *const names[] = {"",    "UChar", "Char", "UChar", "Short", "UShort",
                                      "Int", "UInt",  "Long", "ULong", "Float", "Double"};
  if (type.encoding != Encoding::Plain)
    return type.encoding == Encoding::Fixed ? "Fixed" : "ShortFixed";
  return names[static_cast<int>(type.scalar)];
}

const char *abiRole(Role role) {
  static const char *const names[] = {"Constant", "Input", "Iterator", "Output",
                                      "Reduce",   "Vout",  "Gather",   "Scatter"};
  return names[static_cast<int>(role) - static_cast<int>(Role::Constant)];
}

void flatten(const Type &type, std::uint64_t offset, std::vector<std::string> &fields) {
  const Type element = type.element();
  const std::uint64_t count = type.size() / element.size();
  if (!type.record)
    return fields.push_back(
        format("{{abi::Scalar::{0}, {1}, {2}}", abiScalar(type), count * type.width, offset));
  for (std::uint64_t index = 0; index < count; ++index)
    for (const Field &field : type.record->fields)
      flatten(field.type, offset + index * element.size() + field.offset, fields);
}

std::uint64_t privateSize(const LoweredKernel &kernel) {
  return (kernel.element ? privateBytes(*kernel.element) : 0) +
         (kernel.combine ? privateBytes(*kernel.combine) : 0);
}

class DescriptorWriter {
public:
  DescriptorWriter(const LoweredKernel &kernel, const ArgumentLayout &layout,
                   const KernelPrinter &printer, const Diagnostics &diagnostics)
      : kernel(kernel), source(*kernel.source), layout(layout), printer(printer),
        diagnostics(diagnostics) {}

  std::string write() {
    std::vector<std::string> parameters;
    for (auto [own, written] : llvm::zip(kernel.parameters, source.parameters))
      parameters.push_back(describe(*own, written->type));
    std::vector<std::string> sites;
    for (const LogSite &site : printer.log.sites())
      sites.push_back(describe(site));

    const std::string parameterTable = table("Parameter", "brk_parameters", parameters);
    const std::string siteTable = table("LogSite", "brk_sites", sites);
    const auto tile = kernel.interior ? kernel.interior->tileShape : std::array<unsigned, 2>{};
    return text + "void *brk_state[2];\nconst abi::KernelInfo brk_info = {\n" +
           format("    {0}, {1}, {2}, {3},\n", brook::abi::version, quote(source.name),
                  lineOf(source.location), flags()) +
           format("    {0}, {1}, {2},\n", parameterTable, layout.streams.size(), layout.size()) +
           format("    {0}, {1}, {2}, {{{3}, {4}},\n", source.groupSize,
                  kernel.element ? printer.sharedSize(*kernel.element) : 0, privateSize(kernel),
                  tile[0], tile[1]) +
           format("    {0},\n    brk_opencl, brk_cuda, &brk_entries, brk_state};\n", siteTable);
  }

private:
  /// Defines an array, and gives its length and address as two initializers.
  std::string table(llvm::StringRef type, llvm::StringRef name, llvm::ArrayRef<std::string> rows) {
    if (rows.empty())
      return "0, nullptr";
    text += format("const abi::{0} {1}[] = {{\n", type, name);
    for (const std::string &row : rows)
      text += "    " + row + ",\n";
    text += "};\n";
    return format("{0}, {1}", rows.size(), name);
  }

  std::string lineOf(Location location) const {
    const SourceLine line = diagnostics.lineOf(location);
    return format("{0}, {1}", quote(line.file), line.line);
  }

  std::string elementType(const Type &type) {
    const std::size_t number = llvm::find(elementTypes, type) - elementTypes.begin();
    if (number == elementTypes.size()) {
      elementTypes.push_back(type);
      std::vector<std::string> rows;
      flatten(type, 0, rows);
      const std::string fields = table("Field", format("brk_fields{0}", number), rows);
      text += format("const abi::ElementType brk_type{0} = {{{1}, {2}, {3}, {4}};\n", number,
                     quote(type.str()), type.size(), type.isStruct(), fields);
    }
    return format("&brk_type{0}", number);
  }

  std::string describe(const Variable &parameter, const Type &declared) {
    std::array<unsigned, 4> extents{};
    if (!llvm::is_contained(declared.extents, 0))
      std::ranges::reverse_copy(declared.extents, extents.begin());
    unsigned offset = 0;
    if (layout.fields.contains(&parameter))
      offset = layout.constantsStart() +
               layout.constants.fields[layout.fields.lookup(&parameter)].offset;
    return format("{{{0}, abi::Role::{1}, {2}, {3}, {4}, {5}, {6}, {{{7}}, {8}}",
                  quote(parameter.name), abiRole(parameter.role), elementType(declared.element()),
                  layout.slots.lookup(&parameter), offset, parameter.keepsOldValue,
                  declared.extents.size(), llvm::make_range(extents.begin(), extents.end()),
                  parameter.pushLimit);
  }

  std::string describe(const LogSite &site) const {
    static const char *const faults[] = {"Assert", "OutOfRange", "ZeroDivisor", "NotANumber"};
    std::string values;
    for (Scalar scalar : site.values)
      values += "iulmfd"[static_cast<int>(scalar) - static_cast<int>(Scalar::Int)];
    return format("{{abi::SiteKind::{0}, {1}, {2}, \"{3}\"}",
                  site.expr->op == Op::Printf ? "Printf" : faults[site.expr->integer],
                  lineOf(site.expr->location), quote(site.expr->text), values);
  }

  std::string flags() const {
    const Function *reducer = source.isReduction && !source.reducer ? &source : source.reducer;
    const std::uint64_t cost =
        transforms::estimateCost(kernel.element ? *kernel.element : *kernel.combine);
    std::string set = "0";
    for (const auto &[holds, flag] : {std::pair(usesPosition(kernel), "UsesPosition"),
                                      {containsOp(source, Op::IndexOf), "UsesFloatIndex"},
                                      {printer.types.usesDouble(), "UsesDouble"},
                                      {reducer && isCommutative(*reducer), "Commutative"},
                                      {kernel.interior.has_value(), "HasInterior"},
                                      {cost > heavyCost, "HasHeavyElement"},
                                      {!kernel.element, "OperandIsInput"},
                                      {cost > longCost, "HasLongElement"}})
      set += holds ? format(" | abi::{0}", flag) : "";
    return set;
  }

  const LoweredKernel &kernel;
  const Function &source;
  const ArgumentLayout &layout;
  const KernelPrinter &printer;
  const Diagnostics &diagnostics;
  std::vector<Type> elementTypes;
  std::string text;
};

} // namespace

std::string printDescriptor(const LoweredKernel &kernel, const ArgumentLayout &layout,
                            const KernelPrinter &printer, const Diagnostics &diagnostics) {
  return DescriptorWriter(kernel, layout, printer, diagnostics).write();
}

} // namespace brookc::codegen
