// The host functions that launch entries.

#include "IR/Commutativity.h"
#include "IR/Effects.h"
#include "IR/PrivateMemory.h"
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

/// What a launcher's parameter is for, where its type does not say.
const char *remarkOn(const Variable &parameter) {
  return parameter.role == Role::Output    ? "/*out*/ "
         : parameter.role == Role::Scatter ? "/*scatter*/ "
         : parameter.role == Role::Gather  ? "/*gather*/ "
                                           : "";
}

/// The argument that keeps an OpenCL group's local arrays within 1 MiB, if the default does not.
std::string groupLimitOf(const Function &kernel) {
  const std::uint64_t size = std::bit_floor((1 << 20) / (privateBytes(kernel) + 1));
  return size >= 256 ? "" : format(", /*group=*/{}", std::max<std::uint64_t>(size, 1));
}

} // namespace

std::string Entry::hostType(const Variable &parameter) const {
  const std::string element = spelling(parameter, elementOf(parameter.type));
  if (parameter.role == Role::Constant)
    return element + " ";
  if (parameter.role == Role::Vout)
    return "brook::stream &";
  if (parameter.role == Role::Reduce)
    return "brks::ReductionTarget<" + element + "> ";
  if (parameter.role != Role::Gather || contains(parameter.type.extents, 0U))
    return "const brook::Stream<" + element + "> &";
  std::string extents;
  for (const unsigned extent : parameter.type.extents)
    extents += format(", {}", extent);
  return "const brks::Table<" + element + extents + "> &";
}

std::string Entry::hostSignature() {
  std::vector<std::string> declarations;
  declarations.reserve(parameters.size());
  for (const Parameter &parameter : parameters)
    declarations.push_back(remarkOn(parameter.variable) + hostType(parameter.variable) +
                           parameter.name);
  const bool hasCLinkage = unit.program.text.tokens[kernel.begin + 1].text == "\"C\"";
  return format("{}void {}({})",
                function.isStatic ? "static "
                : hasCLinkage     ? "extern \"C\" "
                                  : "",
                function.name, join(declarations));
}

std::string Entry::prototype() {
  return laidOut(
      (hasDomain ? format("extern thread_local brks::Domain {}_domain;\n", function.name) : "") +
      hostSignature() + ";");
}

/// The first stream that is written gives the launch its shape. Without one, the inputs do.
std::string Entry::startLaunch() {
  std::vector<std::string> inputs;
  std::string firstInput;
  for (const Parameter &parameter : parameters) {
    if (!isOneOf(parameter.variable.role, {Role::Input, Role::Iterator}))
      continue;
    inputs.push_back(parameter.name + ".extents");
    firstInput = firstInput.empty() ? ", " + parameter.name : firstInput;
  }
  const std::string start = format("brks::Launch {}({}, ", launch, quote(function.name));
  const bool isScatter = !function.has(Role::Output);
  if (isScatter && !function.has(Role::Scatter))
    return start + (inputs.size() == 1 ? inputs[0] : "brks::largest_of({" + join(inputs) + "})") +
           ");\n";

  const std::string &written = parameterWith(isScatter ? Role::Scatter : Role::Output).name;
  std::string text = start + written + ".extents);\n";
  const std::string rest = format("/*is_scatter=*/{}{});\n", isScatter, firstInput);
  if (library.features.contains("execDomain"))
    text += format("{}.limit_threads({}, {}", launch, written, rest);
  if (hasDomain)
    text += format("{}.restrict_to({}_domain, {}", launch, function.name, rest);
  return text;
}

/// Declares a device pointer for each stream, first for those that are written.
std::string Entry::bindStreams(std::map<const Parameter *, std::string> &pointers) {
  std::string writes, reads;
  unsigned written = 0;
  for (const Parameter &parameter : parameters) {
    const Variable &variable = parameter.variable;
    if (isOneOf(variable.role, {Role::Constant, Role::Vout, Role::Reduce}))
      continue;
    const bool isWritten = isOneOf(variable.role, {Role::Output, Role::Scatter});
    const char *binder = variable.role == Role::Gather                                   ? "gather"
                         : variable.role == Role::Scatter                                ? "scatter"
                         : !isWritten                                                    ? "input"
                         : overwrites(variable) && !hasDomain && names.discarded.empty() ? "output"
                                                                                         : "in_out";
    library.features.insert(variable.role == Role::Output ? "output" : binder);
    written += isWritten;
    if (written > 1)
      library.features.insert("outputs");
    pointers[&parameter] = names.reserveName("d_" + parameter.name);
    (isWritten ? writes : reads) +=
        format("{}{} = {}.{}({});\n",
               target.isCxx ? format("{}{} *", isWritten ? "" : "const ",
                                     spelling(variable, elementOf(variable.type)))
                            : "cl_mem ",
               pointers[&parameter], launch, binder, parameter.name);
  }
  return writes + reads;
}

std::string Entry::launchStatement(const std::string &passes, std::vector<std::string> arguments) {
  if (!target.isCxx)
    return format("{}.run({}, {});\n", entryName,
                  function.isReduction
                      ? format("size_t({0}.grid_size) * {0}.block_size, {0}.block_size", passes)
                      : format("{}.count(), {}", launch, function.groupSize ? groupSize : "0"),
                  join(arguments));
  std::string loop, grid = format("{0}.grid_size(), {0}.block_size, 0", launch);
  if (function.isReduction) {
    grid = format("{0}.grid_size, {0}.block_size, {0}.shared_bytes()", passes);
  } else if (function.groupSize) {
    const std::string part = names.reserveName("part");
    loop = format("for (const brks::Launch::Part &{} : {}.in_groups_of({}))\n", part, launch,
                  groupSize);
    grid = format("{0}.grid_size, {0}.block_size, 0", part);
    arguments.push_back(part + ".first");
    library.features.insert("groups");
  } else if (isTiled()) {
    grid = format("{0}.grid_2d(), {0}.block_2d(), 0", launch);
  } else {
    library.features.insert("flat");
  }
  return format("{}{}<<<{}, brks::queue>>>({});\n", loop, entryName, grid, join(arguments));
}

std::string Entry::launcher() {
  // Unlike an inline function, a weak one can be called from a file that has only its prototype.
  const char *linkage = kernel.isInline && !function.isStatic ? "__attribute__((weak)) " : "";
  std::string text =
      hasDomain ? format("{}thread_local brks::Domain {}_domain;\n\n", linkage, function.name) : "";
  text += linkage + hostSignature() + " {\n";
  if (!target.isCxx)
    text += format("static thread_local brks::Kernel {0}(brks_program, \"{0}\"{1});\n", entryName,
                   groupLimitOf(function));
  std::map<const Parameter *, std::string> pointers;
  text += startLaunch();
  text += bindStreams(pointers);
  text += format("if (!{}.begin())\nreturn;\n", launch);
  if (!target.isCxx && containsOp(function, Op::Printf))
    text += "fflush(stdout); // The driver prints past its buffer.\n";

  const std::string passes = names.reserveName("reduction");
  std::vector<std::string> arguments;
  std::string steps, results;
  for (const Parameter &parameter : parameters) {
    const auto &[variable, name, extra, spare] = parameter;
    if (variable.role == Role::Constant) {
      arguments.push_back(name);
    } else if (variable.role == Role::Vout) {
      const std::string own = names.reserveName(name + "_vout");
      text += format("brks::Vout<{}> {}({});\n", elementOf(variable.type), own, launch);
      arguments.insert(arguments.end(), {own + ".data()", own + ".offsets()"});
      steps += format("{}.end_pass();\n", own);
      results += format("{} = {}.result();\n", name, own);
    } else if (function.isReduction && variable.role != Role::Gather) {
      arguments.push_back(passes + (variable.role == Role::Reduce ? ".to" : ".from"));
    } else {
      arguments.push_back(pointers.at(&parameter));
      if (!extra.empty())
        arguments.push_back(variable.isStreamArray() ? name + ".shape()"
                                                     : format("{}.shape_of({})", launch, name));
    }
  }
  arguments.push_back(function.isReduction ? passes + ".pass" : launch + ".shape()");
  if (hasDomain)
    arguments.push_back(launch + ".box()");

  const std::string statement = launchStatement(passes, arguments);
  if (function.isReduction) {
    const Parameter &result = parameterWith(Role::Reduce);
    text += format("brks::Reduction<{0}> {1}({2}, {3}, {4}, brks::Order::{5});\n"
                   "while ({1}.next_pass())\n{6}",
                   spelling(result.variable, elementOf(result.variable.type)), passes, launch,
                   pointers.at(&parameterWith(Role::Input)), result.name,
                   isCommutative(function) && !unit.isConfigurable(function) ? "Any" : "RowMajor",
                   statement);
  } else if (!steps.empty()) {
    text += format("for (int {0} = 0; {0} < 2; ++{0}) {{\n{1}{2}}}\n{3}", names.reserveName("pass"),
                   statement, steps, results);
  } else {
    text += statement;
  }
  return laidOut(text + format("{}.end();\n}}", launch));
}

} // namespace brookc::migrate
