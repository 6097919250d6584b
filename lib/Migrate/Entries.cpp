// Device entries. Each takes packed arrays of the launch's shape, so a map is one load, one call
// and one store. Views, resizing and aliasing are the launcher's business.

#include "Migrate/Entries.h"

#include "IR/Effects.h"
#include "Migrate/Layout.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

namespace {

const char *const cudaReduction =
    R"(  brks::reduce({input}, {output}, {pass}, [&]({type} &{total}, {type} {next}) {{ {combine}; }});
)";

const char *const openCLReduction = R"(  __local {type} {partial}[{size}];
  const int {lane} = get_local_id(0);
  const brk_share {share} = share_of({pass});
  {type} {total} = {first};
  for (long {index} = {share}.first + {share}.step; {index} < {share}.end; {index} += {share}.step)
    {combineOperand};
  if ({pass}.groups == 0 && {share}.region == get_global_id(0))
    {output}[{share}.region] = {result};
  for (int {stride} = 1; {pass}.groups && {stride} < get_local_size(0); {stride} *= 2) {{
    {partial}[{lane}] = {total};
    barrier(CLK_LOCAL_MEM_FENCE);
    if ({lane} % (2 * {stride}) == 0)
      {combinePartial};
    barrier(CLK_LOCAL_MEM_FENCE);
  }}
  if ({pass}.groups && {lane} == 0)
    {output}[get_group_id(0)] = {result};
)";

/// How many partial results a group of an OpenCL reduction holds. The support header agrees.
unsigned reductionGroupSize(const Type &type) {
  return std::bit_floor(std::clamp<std::uint64_t>(8192 / type.size(), 1, 256));
}

} // namespace

Entry::Entry(Unit &unit, const frontend::KernelDeclaration &kernel, bool hasDomain)
    : unit(unit), kernel(kernel), function(*kernel.function), target(unit.library.target),
      library(unit.library), names(unit.interfaces.of(function)), hasDomain(hasDomain) {
  // The body's locals are out of scope here.
  for (const auto &[variable, name] : names.variables)
    if (variable->role == Role::Local && !unit.declarations.names.contains(name))
      names.takenNames.erase(name);
  for (const Variable *variable : function.parameters)
    names.takenNames.insert(names.variables.at(variable));
  for (const Variable *variable : function.parameters) {
    Parameter parameter{*variable, names.variables.at(variable)};
    const bool isResized = !unit.isExport &&
                           isOneOf(variable->role, {Role::Input, Role::Iterator}) &&
                           contains(names.positions | std::views::keys, variable);
    if (variable->isStreamArray() || isResized)
      parameter.extra = names.reserveName(parameter.name + "_shape");
    else if (variable->role == Role::Vout)
      parameter.extra = names.reserveName(parameter.name + "_offsets");
    if (variable->role == Role::Scatter && target.isCxx)
      parameter.spare = names.reserveName(parameter.name + "_spare");
    parameters.push_back(std::move(parameter));
  }
  entryName =
      names.reserveName((unit.isExport || target.isCxx ? function.name : names.name) + entrySuffix);
  shape = names.reserveName("shape");
  index = names.reserveName(
      llvm::any_of(parameters, [](auto &one) { return one.name == "i"; }) ? "element" : "i");
  launch = names.reserveName("launch");
  if (hasDomain)
    box = names.reserveName("box");
  if (function.groupSize && !unit.leavesHostCode())
    first = names.reserveName("first");
  if (function.groupSize)
    groupSize = std::to_string(function.groupSize);
  // A macro that gives the size stays in use.
  if (const auto &size = kernel.syntax[0][0]; !unit.isExport &&
                                              size.kind == kernel::SyntaxNode::Constant &&
                                              size[0].kind == kernel::SyntaxNode::Literal) {
    const unsigned token = size.begin - unit.program.text.tokens.data();
    groupSize = TokenEditor(unit.program.text).copy({token, token + 1});
  }
}

const Entry::Parameter &Entry::parameterWith(Role role) const {
  return *llvm::find_if(parameters,
                        [&](const Parameter &one) { return one.variable.role == role; });
}

std::string Entry::spelling(const Variable &parameter, const std::string &usual) const {
  using Node = kernel::SyntaxNode;
  std::size_t number = 0;
  for (const Node &node : kernel.syntax[0].children)
    if (node.kind == Node::Parameter && function.parameters[number++] == &parameter &&
        usual == parameter.type.element().str())
      return unit.portableText(kernel, *std::ranges::find(node.children, Node::Type, &Node::kind))
          .value_or(usual);
  return usual;
}

std::string Entry::laidOut(const std::string &code) const {
  const frontend::SourceText &text = unit.program.text;
  const unsigned open = kernel.syntax[0].end - text.tokens.data();
  const auto [file, begin, end] = text.extentOf(std::min(open + 1, kernel.end - 1));
  const llvm::StringRef source = text.sources.getBufferData(file);
  const std::string margin = source.slice(startOfLine(source, begin), begin).str();
  const std::string laid =
      layOut(code, margin == "  " || margin == "   " || margin == "\t" ? margin : "    ");

  // The program's macros must not replace the names of the support header's members.
  const std::vector<llvm::StringRef> tokens = rawTokensOf(code);
  std::set<llvm::StringRef> hidden;
  for (std::size_t at = 1; at < tokens.size() && !unit.isExport; ++at)
    if ((tokens[at - 1] == "." || tokens[at - 1] == "::") && text.macroNames.contains(tokens[at]))
      hidden.insert(tokens[at]);
  const auto [hide, restore] = hideMacros(hidden);
  return hide + laid + (restore.empty() || laid.ends_with("\n") ? "" : "\n") + restore;
}

std::string Entry::obstacle() const {
  const auto isFixed = [](const Variable *one) { return one->type.encoding != Encoding::Plain; };
  if (function.has(Role::Reduce) && isFixed(&parameterWith(Role::Reduce).variable))
    return "a reduction has a fixed-point type";
  if (function.has(Role::Vout) && containsOp(function, Op::Printf))
    return "a vout kernel prints, and now runs twice";
  if (function.has(Role::Vout) && function.has(Role::Scatter))
    return "a vout kernel writes a scatter, and now runs twice";
  if (hasDomain && function.groupSize)
    return "a kernel with groups is given an execution domain";
  if (unit.isExport && !target.isCxx && containsOp(function, Op::Barrier))
    return "the spare work-items of a last group must reach each barrier too";
  if (function.groupSize > 1024)
    return "a group has more than 1024 instances";
  return "";
}

std::vector<std::string> Entry::declareParameters() {
  const std::string shapeType = unit.leavesHostCode() ? "brk_shape" : "brks::Shape";
  std::vector<std::string> declarations;
  for (const auto &[variable, name, extra, spare] : parameters) {
    const std::string type =
        unit.isExport ? exportedType(variable) : spelling(variable, library.stored(variable.type));
    const bool isRead = isOneOf(variable.role, {Role::Input, Role::Iterator, Role::Gather});
    declarations.push_back(
        variable.role == Role::Constant || (unit.isExport && variable.role == Role::Iterator)
            ? format("{} {}", type, name)
            : format("{}{}{} *{}{}", target.dialect.global, isRead ? "const " : "", type,
                     variable.role == Role::Gather ? target.dialect.restricted : "", name));
    if (variable.role == Role::Vout)
      declarations.push_back(format("{}{} *{}", target.dialect.global, target.longType, extra));
    else if (!extra.empty())
      declarations.push_back(format("{} {}", shapeType, extra));
  }
  if (function.isReduction && unit.isExport)
    declarations.insert(declarations.end(), {"brk_shape " + shape, "brk_shape brk_block"});
  else if (function.isReduction)
    declarations.push_back((target.isCxx ? "brks::ReductionPass " : "brk_pass ") + shape);
  else
    declarations.push_back(shapeType + " " + shape);
  if (hasDomain)
    declarations.push_back((target.isCxx ? "brks::Box " : "brk_box ") + box);
  if (!first.empty())
    declarations.push_back("size_t " + first);
  return declarations;
}

/// For a constant, a gather or a scatter.
std::string Entry::argumentFor(const Parameter &parameter) {
  if (!parameter.variable.isStreamArray())
    return library.unpack(parameter.variable.type)(valueOf(parameter));
  // A template cannot deduce its type from braces alone.
  const bool isNamed = !target.isCxx || unit.interfaces.isGeneric(parameter.variable);
  return format(target.isCxx ? "{}{{{}, {}}}" : "({}){{{}, {}}}",
                isNamed ? library.view(parameter.variable) : "", valueOf(parameter),
                parameter.extra + (parameter.spare.empty() ? "" : ", &" + parameter.spare));
}

std::string Entry::declareShared(const Variable &variable) {
  const std::string &name = names.variables.at(&variable);
  return format(target.isCxx ? "{0}{1};\nbrks::zero_shared({3});\n"
                             : "{0}{1};\nzero_shared({2}{3}, sizeof {3});\n",
                target.dialect.shared,
                unit.declareShared(variable, name, unit.hasSpareRow(variable)),
                variable.type.isArray() ? "" : "&", name);
}

bool Entry::usesPosition() const {
  return !names.instance.empty() || !names.positions.empty() || hasDomain ||
         (unit.isExport && function.has(Role::Iterator));
}

bool Entry::isTiled() const {
  return !unit.leavesHostCode() && !function.groupSize && usesPosition();
}

bool Entry::overwrites(const Variable &output) const {
  return !keepsOldValue(function, output) && !unit.isConfigurable(function);
}

/// Declares the thread's index and position, and ends a thread that has no element.
std::string Entry::locateThread(const std::string &instance) {
  std::string text;
  if (isTiled()) {
    text = format("  const int4 {0} = brks::position_in_grid({1});\n"
                  "  if (!brks::is_inside({0}, {1}))\n    return;\n",
                  instance, shape);
    if (llvm::any_of(function.parameters, [](const Variable *one) {
          return one->role != Role::Constant && !one->isStreamArray();
        }))
      text += format("  const brks::Index {} = brks::index_of({}, {});\n", index, instance, shape);
  } else {
    text = format("const size_t {} = {}{};\n", index, first.empty() ? "" : first + " + ",
                  target.threadInGrid);
    // A migrated project launches its last group with no spare thread.
    if (function.groupSize && unit.isExport && containsOp(function, Op::Barrier))
      text += "// A thread that has ended counts as having reached each __syncthreads().\n";
    if (!function.groupSize || unit.isExport)
      text += format("if ({} >= {}({}))\nreturn;\n", index, support("shape_count"), shape);
    if (usesPosition())
      text +=
          format("  const int4 {} = {}({}, {});\n", instance, support("position_of"), index, shape);
  }
  if (hasDomain)
    text += format("  if (!{}({}, {}))\n    return;\n", support("box_contains"), box, instance);
  return text;
}

std::string Entry::map() {
  const char *address = target.isCxx ? "" : "&";
  std::string text, stores, counts;
  for (const Variable *variable : names.shared)
    text += declareShared(*variable);
  if (!names.shared.empty() && !target.isCxx)
    text += format("  {};\n", target.dialect.barrier);
  const std::string instance =
      names.instance.empty() ? names.reserveName("instance") : names.instance;
  text += locateThread(instance);

  std::vector<std::string> arguments, positions, pushes;
  for (const Parameter &parameter : parameters) {
    const auto &[variable, name, extra, spare] = parameter;
    const Type type = variable.type.plain();
    const std::string element = format("{}[{}]", valueOf(parameter), index);
    if (contains(names.positions | std::views::keys, &variable))
      positions.push_back(library.convert({Scalar::Int, 4}, {Scalar::Float, 4})(
          extra.empty() || variable.isByReference()
              ? instance
              : format("{}({}, {}, {})", support("resized_position"), instance, shape, extra)));
    if (variable.role == Role::Iterator && unit.isExport) {
      arguments.push_back(iteratorValue(parameter, instance));
    } else if (variable.role == Role::Input || variable.role == Role::Iterator) {
      arguments.push_back(library.unpack(variable.type)(element));
    } else if (variable.role == Role::Output) {
      const std::string value = names.reserveName(name + "_value");
      // OpenCL's 0 fills a vector, and suits any type that a macro may come to name.
      const std::string zero = type.isVector() && !target.isCxx ? "0" : library.zero(type);
      text +=
          format("  {}{};\n", spelling(variable, library.type(type)) + " " + value,
                 " = " + (overwrites(variable) ? zero : library.unpack(variable.type)(element)));
      arguments.push_back(address + value);
      stores += format("  {} = {};\n", element, library.pack(variable.type)(value));
    } else if (variable.role == Role::Vout) {
      const std::string &own = llvm::find_if(names.pushes, [&](auto &one) {
                                 return one.first == &parameter.variable;
                               })->second;
      text += format("  {0} {1} = {{{2} ? {2} + {3}[{4}] : {2}, {5}, 0}};\n",
                     library.pushes(variable.type), own, valueOf(parameter), extra, index,
                     variable.pushLimit);
      arguments.push_back(library.zeroValue(type));
      pushes.push_back(address + own);
      counts += format("  if (!{})\n    {}[{}] = {}.count;\n", name, extra, index, own);
    } else {
      if (!spare.empty())
        text += format("{} {}; // Takes the writes that are out of range.\n",
                       spelling(variable, library.stored(variable.type)), spare);
      arguments.push_back(argumentFor(parameter));
    }
  }

  if (!names.instance.empty())
    arguments.push_back(instance);
  llvm::append_range(arguments, positions);
  llvm::append_range(arguments, pushes);
  for (const Variable *variable : names.shared)
    arguments.push_back((variable->type.isArray() ? "" : address) + names.variables.at(variable));
  if (!names.discarded.empty()) {
    text += format("  bool {} = false;\n", names.discarded);
    arguments.push_back(address + names.discarded);
    stores = format("  if ({})\n    return;\n", names.discarded) + stores;
  }
  return text + format("{}{}({});\n", unit.bodyScope, names.name, join(arguments)) + counts +
         stores;
}

std::string Entry::combine(const std::string &total, const std::string &next) {
  std::vector<std::string> arguments;
  arguments.reserve(parameters.size());
  for (const Parameter &parameter : parameters)
    arguments.push_back(parameter.variable.role == Role::Input ? next
                        : parameter.variable.role == Role::Reduce
                            ? (target.isCxx ? "" : "&") + total
                            : argumentFor(parameter));
  return unit.bodyScope + names.name + "(" + join(arguments) + ")";
}

std::string Entry::reduction() {
  using fmt::arg;
  const Parameter &input = parameterWith(Role::Input), &output = parameterWith(Role::Reduce);
  const Type &type = output.variable.type;
  const std::string total = names.reserveName("total"), next = names.reserveName("next");
  if (target.isCxx)
    return format(cudaReduction, arg("input", input.name), arg("output", output.name),
                  arg("pass", shape), arg("type", spelling(output.variable, library.type(type))),
                  arg("total", total), arg("next", next), arg("combine", combine(total, next)));
  const std::string partial = names.reserveName("partial"), share = names.reserveName("share"),
                    lane = names.reserveName("lane"), stride = names.reserveName("stride");
  const auto operand = [&](const std::string &k) {
    return library.unpack(type)(
        format("{}[operand_index({}, {}.region, {})]", input.name, shape, share, k));
  };
  return format(openCLReduction, arg("type", library.type(type)), arg("partial", partial),
                arg("size", reductionGroupSize(type)), arg("lane", lane), arg("share", share),
                arg("pass", shape), arg("total", total), arg("first", operand(share + ".first")),
                arg("index", index), arg("combineOperand", combine(total, operand(index))),
                arg("stride", stride),
                arg("combinePartial", combine(total, format("{}[{} + {}]", partial, lane, stride))),
                arg("output", output.name), arg("result", library.pack(type)(total)));
}

std::string Entry::deviceCode() {
  std::string comment;
  if (function.has(Role::Vout))
    comment = "// Given null for each vout, this counts each element's pushes into its offsets. "
              "Once those are\n"
              "// summed, it stores the pushes.\n";
  else if (function.groupSize)
    comment = format("// Runs in groups of {}{}.\n", groupSize,
                     first.empty() ? "" : ", from element `" + first + "` on");
  else if (function.isReduction && unit.isExport)
    comment = exportedReductionComment();
  else if (function.isReduction)
    shape = names.reserveName("pass");
  const std::string head =
      format("{}{} void {}{}({}) {{\n", unit.leavesHostCode() ? "" : "static ", target.entry,
             function.groupSize && target.isCxx ? "__launch_bounds__(" + groupSize + ") " : "",
             entryName, join(declareParameters()));
  const std::string body = !function.isReduction ? map()
                           : unit.isExport       ? exportedReduction()
                                                 : reduction();
  return laidOut(comment + head + body + "}\n");
}

} // namespace brookc::migrate
