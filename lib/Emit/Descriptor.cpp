#include "Emit/Descriptor.h"

#include "Generator/ArgumentLayout.h"
#include "IR/Arguments.h"
#include "IR/Commutativity.h"
#include "IR/Effects.h"
#include "IR/Printer.h"
#include "IR/PrivateMemory.h"
#include "Support/Text.h"
#include "Transforms/Atomics.h"
#include "Transforms/Fuse.h"

#include <bit>

namespace brookc::emit {
namespace {

using namespace ir;

const char *abiRole(Role role) {
  switch (role) {
  case Role::Input:
    return "Input";
  case Role::Iterator:
    return "Iterator";
  case Role::Output:
    return "Output";
  case Role::Reduce:
    return "Reduce";
  case Role::Vout:
    return "Vout";
  case Role::Gather:
    return "Gather";
  case Role::Scatter:
    return "Scatter";
  default:
    return "Constant";
  }
}

std::string_view kindOfSite(const Expr &site) {
  switch (site.op) {
  case Op::Printf:
    return "Printf";
  case Op::Fault:
    return nameOf(site.fault);
  case Op::Assign:
    return "Write";
  default:
    return isAtomic(site.op) ? "Atomic" : "Read";
  }
}

/// As abi::LogSite has it.
char letterOf(const Type &type) {
  if (type.isReal())
    return type.scalar == Scalar::Float ? 'f' : 'd';
  if (type.component().size() == 8)
    return type.isSigned() ? 'l' : 'm';
  return type.isSigned() ? 'i' : 'u';
}

void flatten(const Type &type, std::uint64_t offset, std::vector<std::string> &fields) {
  const Type element = type.element();
  const std::uint64_t count = type.size() / element.size();
  if (!type.record)
    return fields.push_back(format("{{abi::Scalar({}), {}, {}}}",
                                   static_cast<int>(abiScalarOf(type)), count * type.width,
                                   offset));
  for (std::uint64_t index = 0; index < count; ++index)
    for (const Field &field : type.record->fields)
      flatten(field.type, offset + index * element.size() + field.offset, fields);
}

std::string lineOf(Location location, const Diagnostics &diagnostics) {
  const SourceLine line = diagnostics.lineOf(location);
  return format("{}, {}", quote(line.file), line.line);
}

/// Adds the definition of an array to `text`, and gives its length and address as two initializers.
std::string table(std::string &text, std::string_view type, std::string_view name,
                  std::span<const std::string> rows) {
  if (rows.empty())
    return "0, nullptr";
  text += format("const abi::{} {}[] = {{\n    {}}};\n", type, name, join(rows, ",\n    "));
  return format("{}, {}", rows.size(), name);
}

class DescriptorWriter {
public:
  explicit DescriptorWriter(const KernelFacts &facts)
      : facts(facts), kernel(facts.kernel), source(facts.source), layout(kernel) {}

  std::string write(const Diagnostics &diagnostics) {
    std::vector<std::string> parameters;
    for (auto [own, written] : zip(kernel.parameters, source.parameters))
      parameters.push_back(describe(*own, written->type));
    const std::string parameterTable = table(text, "Parameter", "brk_parameters", parameters);
    std::uint64_t privateSize = 0;
    for (const Function *root : transforms::rootsOf({&kernel, 1}))
      privateSize += privateBytes(*root);
    const std::string_view obstacle = transforms::obstacleToFusion(source, facts.options);
    return text + "void *brk_state[2];\nconst abi::KernelInfo brk_info = {\n" +
           format("    {}, {}, {}, {},\n", brook::abi::version, quote(source.name),
                  lineOf(source.location, diagnostics), flags()) +
           format("    {}, {}, {},\n", parameterTable, layout.streams.size(), layout.size) +
           format("    {}, {}, {}, {},\n", source.groupSize, facts.cpu.sharedSize, privateSize,
                  facts.analysis.cost) +
           format("    {},\n", obstacle.empty() ? "nullptr" : quote(obstacle)) +
           (has(Role::Ordinal) ? format("    {}, brk_sites,\n", facts.siteCount)
                               : "    0, nullptr,\n") +
           format("    brk_ir, brk_opencl, brk_cuda, &brk_entries, {}, {}, brk_kernels, "
                  "brk_state}};\n",
                  facts.number, facts.kernelCount);
  }

private:
  bool has(Role role) const {
    return std::ranges::any_of(transforms::rootsOf({&kernel, 1}),
                               [&](const Function *root) { return root->has(role); });
  }

  std::string elementType(const Type &type) {
    const std::size_t number = std::ranges::find(elementTypes, type) - elementTypes.begin();
    if (number == elementTypes.size()) {
      elementTypes.push_back(type);
      std::vector<std::string> rows;
      flatten(type, 0, rows);
      const std::string fields = table(text, "Field", format("brk_fields{}", number), rows);
      text += format("const abi::ElementType brk_type{} = {{{}, {}, {}, {}}};\n", number,
                     quote(type.str()), type.size(), type.isStruct(), fields);
    }
    return format("&brk_type{}", number);
  }

  std::string describeAccumulation(const Variable &parameter) const {
    const auto found = facts.analysis.accumulations.find(parameter.argument.value());
    if (found == facts.analysis.accumulations.end())
      return "abi::Accumulation::None, 0";
    const Expr identity = transforms::identityOf(found->second, parameter.type.scalar);
    return format(
        "abi::Accumulation::{}, {}U", infoOf(found->second).name.substr(sizeof "atomic" - 1),
        identity.type.isReal() ? std::bit_cast<std::uint32_t>(static_cast<float>(identity.real))
                               : static_cast<std::uint32_t>(identity.integer));
  }

  std::string describe(const Variable &parameter, const Type &declared) {
    std::array<unsigned, 4> extents{};
    if (!contains(declared.extents, 0U))
      std::ranges::reverse_copy(declared.extents, extents.begin());
    const auto &reaches = facts.analysis.reaches;
    const auto reach = reaches.find(parameter.argument.value());
    return format("{{{}, abi::Role::{}, {}, {}, {}, {}, {}, {{{}, {}, {}, {}}}, {}, {}, {}}}",
                  quote(parameter.name), abiRole(parameter.role), elementType(declared.element()),
                  layout.slotOf(parameter), layout.offsets[parameter.argument.value()],
                  parameter.keepsOldValue, declared.extents.size(), extents[0], extents[1],
                  extents[2], extents[3], parameter.pushLimit,
                  reach == reaches.end() ? -1 : static_cast<int>(reach->second),
                  describeAccumulation(parameter));
  }

  std::string flags() const {
    const bool mayRace = has(Role::Scatter) || facts.cpu.sharedSize != 0;
    std::string set = "0";
    for (const auto &[holds, flag] : {std::pair(facts.analysis.usesPosition, "UsesPosition"),
                                      {containsOp(source, Op::IndexOf), "UsesFloatIndex"},
                                      {facts.cpu.usesDouble, "UsesDouble"},
                                      {source.isReduction && isCommutative(source), "Commutative"},
                                      {has(Role::Discarded), "Discards"},
                                      {facts.options.contract, "Contracts"},
                                      {!kernel.element, "OperandIsInput"},
                                      {facts.analysis.dependsOnOrder, "DependsOnOrder"},
                                      {facts.options.checkRaces && mayRace, "ChecksRaces"},
                                      {facts.options.debug, "IsDebuggable"}})
      set += holds ? format(" | abi::{}", flag) : "";
    return set;
  }

  const KernelFacts &facts;
  const transforms::LoweredKernel &kernel;
  const Function &source;
  const generator::ArgumentLayout layout;
  std::vector<Type> elementTypes;
  std::string text;
};

} // namespace

std::string printDescriptor(const KernelFacts &facts, const Diagnostics &diagnostics) {
  return DescriptorWriter(facts).write(diagnostics);
}

std::string printDoublesAnnouncement(std::string_view descriptor) {
  return format("__attribute__((constructor(101))) void brk_announce() {{\n"
                "  abi::announceDoubles({});\n}}\n",
                descriptor);
}

std::string printUnloading() {
  return "__attribute__((destructor(101))) void brk_unload() { abi::unloadKernels(); }\n";
}

std::string printGuards(const schedule::Traits &traits) {
  std::vector<std::string> steps, facts;
  int lastStep = 0;
  for (const brook::abi::Fact &fact : std::span(traits.facts).first(traits.likelyFacts)) {
    facts.push_back(format("{{{}, {}, {}, {}}}", fact.axis, fact.scale, fact.offset, fact.bounds));
    lastStep = std::max({lastStep, fact.scale, fact.offset, fact.bounds});
  }
  for (const brook::abi::RangeStep &step : std::span(traits.steps).first(lastStep + 1))
    steps.push_back(format("{{abi::StepKind({}), {}, {}, {}}}", static_cast<int>(step.kind), step.a,
                           step.b, step.scalar));
  std::string text;
  const std::string stepTable = table(text, "RangeStep", "brk_steps", steps);
  const std::string factTable = table(text, "Fact", "brk_facts", facts);
  return text + format("const abi::Guards brk_guards = {{{}, {}}};\n", stepTable, factTable);
}

std::string printLogSites(std::span<const Expr> sites, const Diagnostics &diagnostics) {
  std::vector<std::string> rows;
  for (const Expr &site : sites) {
    std::string values;
    for (const Expr &operand : site.operands)
      values.append(operand.type.width, letterOf(operand.type));
    rows.push_back(format("{{abi::SiteKind::{}, {}, {}, \"{}\"}}", kindOfSite(site),
                          lineOf(site.location, diagnostics), quote(site.text), values));
  }
  std::string text;
  table(text, "LogSite", "brk_sites", rows);
  return text;
}

} // namespace brookc::emit
