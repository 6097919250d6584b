// The host functions that launch entries.

#include "IR/Commutativity.h"
#include "Migrate/Entries.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

namespace {

const char *const exportedReductionBody =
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
  return layOutCall(format("{}void {}", function.isStatic ? "static " : hasCLinkage ? "extern \"C\" " : "", function.name), declarations, "");
}

std::string Entry::prototype() {
  return (hasDomain ? format("extern thread_local brk::Domain {}_domain;\n", function.name) : "") + hostSignature() + ";";
}

/// `grid` is an object of the support header that knows how many threads to start.
std::string Entry::launchStatement(const std::string &grid, std::vector<std::string> arguments, unsigned indent) const {
  const std::string margin(indent, ' ');
  if (target.isCxx)
    return layOutCall(format("{0}{1}<<<{2}.blocks(), {2}.threads(){3}>>>", margin, entryName, grid, function.isReduction ? ", " + grid + ".shared_bytes()" : ""), arguments, ";\n");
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
      const char *binder = role == Role::Input ? "input" : role == Role::Output ? "output" : role == Role::Gather ? "gather" : "scatter";
      arguments.push_back(format("{}.{}({})", launch, binder, name));
      if (!extra.empty())
        arguments.push_back(role == Role::Input ? format("{}.shape_of({})", launch, name) : name + ".shape()");
    }
  }
  arguments.push_back(function.isReduction ? passes + ".pass()" : launch + ".shape()");
  if (hasDomain)
    arguments.push_back(launch + ".box()");

  std::string text = hasDomain ? format("thread_local brk::Domain {}_domain;\n\n", function.name) : "";
  text += hostSignature() + " {\n";
  if (!target.isCxx)
    text += format("  static thread_local brk::Kernel {0}(kernel_program, \"{0}\");\n", entryName);
  text += format("  brk::Launch {}({});\n", launch, quote(function.name));
  for (const auto &[role, verb] : {std::pair(Role::Output, "writes"), {Role::Scatter, "scatters_to"}, {Role::Input, "reads"}, {Role::Gather, "gathers_from"}})
    if (!streams[role].empty())
      text += layOutCall(format("  {}.{}", launch, verb), streams[role], ";\n");
  if (function.groupSize)
    text += format("  {}.group_size = {};\n", launch, groupSize);
  if (hasDomain)
    text += format("  {}.restrict_to({}_domain);\n", launch, function.name);
  text += format("  if ({}.is_empty())\n    return;\n", launch);

  if (function.isReduction) {
    const Parameter &result = parameterWith(Role::Reduce);
    text += layOutCall(format("  brk::Reduction<{}> {}", elementOf(result.variable.type), passes),
                       {launch, parameterWith(Role::Input).name, result.name, isCommutative(function) ? "brk::Order::Any" : "brk::Order::RowMajor"}, ";\n");
    text += format("  while ({}.next_pass())\n", passes) + launchStatement(passes, arguments, 4);
  } else if (!vouts.empty()) {
    text += vouts + format("  for (int {0} = 0; {0} < 2; ++{0}) {{\n", names.reserveName("pass")) +
            launchStatement(launch, arguments, 4) + steps + "  }\n" + results;
  } else {
    text += launchStatement(launch, arguments, 2);
  }
  return text + format("  {}.complete();\n}}", launch);
}

std::string Entry::exportedPrototype(bool hasDefaults) {
  std::vector<std::string> declarations = declareParameters();
  if (function.isReduction)
    declarations.back() = hasDefaults ? "brk_shape brk_target = {}" : "brk_shape brk_target";
  declarations.emplace_back(hasDefaults ? "cudaStream_t brk_queue = 0" : "cudaStream_t brk_queue");
  std::string comment;
  if (function.isReduction)
    comment = "// Each extent of the result's shape must divide the input's.\n";
  else if (function.has(Role::Vout))
    comment = "// Each array of offsets has one more entry than `shape` has elements. The last is set to the\n"
              "// number of values pushed.\n";
  return comment + layOutCall("cudaError_t launch_" + function.name, declarations, "");
}

std::string Entry::exportedLauncher() {
  const std::string count = format("brk_count({})", shape);
  // Passes on the launcher's arguments, but `replacement` for those of the role `replaced`.
  const auto launch = [&](const std::string &threads, Role replaced = Role::Local, const char *replacement = "") {
    std::vector<std::string> arguments;
    for (const auto &[variable, name, extra] : parameters) {
      arguments.push_back(variable.role == replaced ? replacement : name);
      if (!extra.empty())
        arguments.push_back(extra);
    }
    arguments.push_back(shape);
    if (function.isReduction)
      arguments.emplace_back("brk_block");
    return layOutCall(format("  {0}<<<({1} - 1) / {2} + 1, {2}, 0, brk_queue>>>", entryName, threads, function.groupSize ? groupSize : "256"), arguments, ";\n");
  };

  std::string body;
  if (function.isReduction) {
    const Parameter &result = parameterWith(Role::Reduce);
    body = format(exportedReductionBody, shape, library.stored(result.variable.type), result.name, exportedRunLength,
                  launch("brk_results * brk_runs", Role::Reduce, "brk_to"), parameterWith(Role::Input).name);
  } else {
    if (function.has(Role::Vout))
      body = launch(count, Role::Vout, "nullptr");
    for (const Parameter &parameter : parameters)
      if (parameter.variable.role == Role::Vout)
        body += layOutCall("  thrust::exclusive_scan", {"thrust::cuda::par.on(brk_queue)", parameter.extra, format("{} + {} + 1", parameter.extra, count), parameter.extra}, ";\n");
    body += launch(count);
  }
  return format("{} {{\n  if ({} == 0)\n    return cudaSuccess;\n{}  return cudaGetLastError();\n}}\n", exportedPrototype(false), count, body);
}

} // namespace brookc::migrate
