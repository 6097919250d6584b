// The host functions that launch entries.

#include "IR/Commutativity.h"
#include "IR/Effects.h"
#include "Migrate/Entries.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

namespace {

std::string elementOf(const Type &type) {
  if (type.record)
    return hostNameOf(*type.record);
  return (type.encoding == Encoding::Plain ? "" : "brook::") + type.element().str();
}

} // namespace

std::string Entry::hostType(const Variable &parameter) const {
  const std::string element = elementOf(parameter.type);
  if (parameter.role == Role::Constant)
    return element + " ";
  if (parameter.role == Role::Vout)
    return "brook::stream &";
  if (parameter.role == Role::Reduce)
    return "brk::Result<" + element + "> ";
  if (parameter.role != Role::Gather || contains(parameter.type.extents, 0U))
    return "const brook::Stream<" + element + "> &";
  std::string extents;
  for (const unsigned extent : parameter.type.extents)
    extents += format(", {}", extent);
  return "const brk::Table<" + element + extents + "> &";
}

std::string Entry::hostSignature() {
  std::vector<std::string> declarations;
  for (const Parameter &parameter : parameters)
    declarations.push_back(hostType(parameter.variable) + parameter.name);
  const bool hasCLinkage = unit.program.text.tokens[kernel.begin + 1].text == "\"C\"";
  return layOutCall(format("{}void {}",
                           function.isStatic ? "static "
                           : hasCLinkage     ? "extern \"C\" "
                                             : "",
                           function.name),
                    declarations, "");
}

std::string Entry::prototype() {
  return (hasDomain ? format("extern thread_local brk::Domain {}_domain;\n", function.name) : "") +
         hostSignature() + ";";
}

/// `grid` is an object of the support header that knows how many threads to start.
std::string Entry::launchStatement(const std::string &grid, std::vector<std::string> arguments,
                                   unsigned indent) const {
  const std::string margin(indent, ' ');
  if (isTiled())
    return layOutCall(format("{0}{1}<<<{2}.tiles(), {2}.tile()>>>", margin, entryName, grid),
                      arguments, ";\n");
  if (target.isCxx)
    return layOutCall(format("{0}{1}<<<{2}.blocks(), {2}.threads(){3}>>>", margin, entryName, grid,
                             function.isReduction ? ", " + grid + ".shared_bytes()" : ""),
                      arguments, ";\n");
  arguments.insert(arguments.begin(), grid);
  return layOutCall(format("{}{}.run", margin, entryName), arguments, ";\n");
}

std::string Entry::launcher() {
  const std::string launch = names.reserveName("launch"), passes = names.reserveName("reduction");
  std::map<Role, std::vector<std::string>> streams;
  std::vector<std::string> arguments;
  std::string vouts, steps, results;
  for (const auto &[variable, name, extra] : parameters) {
    const Role role = variable.role == Role::Iterator ? Role::Input : variable.role;
    streams[role].push_back(name);
    if (role == Role::Constant) {
      arguments.push_back(name);
    } else if (role == Role::Vout) {
      const std::string own = names.reserveName(name + "_vout");
      vouts += format("  brk::Vout<{}> {}({});\n", elementOf(variable.type), own, launch);
      arguments.insert(arguments.end(), {own + ".data()", own + ".offsets()"});
      steps += format("    {}.end_pass();\n", own);
      results += format("  {} = {}.result();\n", name, own);
    } else if (function.isReduction && role != Role::Gather) {
      arguments.push_back(passes + (role == Role::Input ? ".from()" : ".to()"));
    } else {
      const bool keepsValues = role == Role::Output && (!overwrites(variable) || hasDomain ||
                                                        !names.discarded.empty());
      const char *binder = role == Role::Input    ? "input"
                           : keepsValues          ? "in_out"
                           : role == Role::Output ? "output"
                           : role == Role::Gather ? "gather"
                                                  : "scatter";
      arguments.push_back(format("{}.{}({})", launch, binder, name));
      if (!extra.empty())
        arguments.push_back(role == Role::Input ? format("{}.shape_of({})", launch, name)
                                                : name + ".shape()");
    }
  }
  arguments.push_back(function.isReduction ? passes + ".pass()" : launch + ".shape()");
  if (hasDomain)
    arguments.push_back(launch + ".box()");

  std::string text =
      hasDomain ? format("thread_local brk::Domain {}_domain;\n\n", function.name) : "";
  text += hostSignature() + " {\n";
  if (!target.isCxx)
    text += format("  static thread_local brk::Kernel {0}(kernel_program, \"{0}\");\n", entryName);
  text += format("  brk::Launch {}({});\n", launch, quote(function.name));
  for (const auto &[role, verb] : {std::pair(Role::Output, "writes"),
                                   {Role::Scatter, "scatters_to"},
                                   {Role::Input, "reads"},
                                   {Role::Gather, "gathers_from"}})
    if (!streams[role].empty())
      text += layOutCall(format("  {}.{}", launch, verb), streams[role], ";\n");
  if (function.groupSize)
    text += format("  {}.group_size = {};\n", launch, groupSize);
  if (hasDomain)
    text += format("  {}.restrict_to({}_domain);\n", launch, function.name);
  text += format("  if ({}.is_empty())\n    return;\n", launch);
  if (!target.isCxx && containsOp(function, Op::Printf))
    text += "  fflush(stdout); // The driver prints past its buffer.\n";

  if (function.isReduction) {
    const Parameter &result = parameterWith(Role::Reduce);
    text += layOutCall(format("  brk::Reduction<{}> {}", elementOf(result.variable.type), passes),
                       {launch, parameterWith(Role::Input).name, result.name,
                        isCommutative(function) ? "brk::Order::Any" : "brk::Order::RowMajor"},
                       ";\n");
    text += format("  while ({}.next_pass())\n", passes) + launchStatement(passes, arguments, 4);
  } else if (!vouts.empty()) {
    text += vouts + format("  for (int {0} = 0; {0} < 2; ++{0}) {{\n", names.reserveName("pass")) +
            launchStatement(launch, arguments, 4) + steps + "  }\n" + results;
  } else {
    text += launchStatement(launch, arguments, 2);
  }
  return text + format("  {}.complete();\n}}", launch);
}

} // namespace brookc::migrate
