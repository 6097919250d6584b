// Where the entries of --emit differ from a migrated project's. Their parameters, and the passes of
// a reduction, are those that programs written for release 0.1 rely on.

#include "Generator/Generator.h"
#include "Migrate/Entries.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

namespace {

const char *const foldedRunsComment =
    "// One pass. Each block of the input is cut into runs of {} operands, and thread number\n"
    "// block * runs + run folds one, in order. Repeat on the results until one run is left.\n";

const char *const foldedRuns = R"(  const size_t {index} = {thread};
  const size_t {size} = {count}({block}), {runs} = ({size} - 1) / {length} + 1;
  if ({index} >= {count}({shape}) / {size} * {runs})
    return;
  size_t {k} = {index} % {runs} * {length};
  {type} {total} = {operand};
  while (++{k} < {size} && {k} % {length} != 0)
    {combine};
  {output}[{index}] = {result};
)";

} // namespace

std::string Entry::exportedType(const Variable &parameter) const {
  const Type type = parameter.type.element();
  if (parameter.role == Role::Iterator)
    return "brk_stored_iterator";
  if (!target.isCxx || type.record)
    return library.stored(type);
  if (type.isVector())
    return (type.scalar == Scalar::Long || type.scalar == Scalar::ULong ? "brk_" : "") + type.str();
  return type == Scalar::Bool    ? "unsigned char"
         : type == Scalar::Char  ? "signed char"
         : type == Scalar::Long  ? "long long"
         : type == Scalar::ULong ? "unsigned long long"
                                 : library.stored(type);
}

std::string Entry::valueOf(const Parameter &parameter) const {
  const Variable &variable = parameter.variable;
  const std::string stored = library.stored(variable.type);
  if (!unit.isExport || variable.role == Role::Iterator || exportedType(variable) == stored ||
      (variable.role == Role::Constant && variable.type.isScalar()))
    return parameter.name;
  return format(variable.role == Role::Constant ? "(({} &){})" : "(({} *){})", stored,
                parameter.name);
}

std::string Entry::iteratorValue(const Parameter &parameter, const std::string &instance) {
  const Type &type = parameter.variable.type;
  std::vector<std::string> components;
  components.reserve(type.width);
  for (unsigned component = 0; component < type.width; ++component)
    components.push_back(format("{}({}, {}, {}, {})", support("iterator_value"), parameter.name,
                                component, instance, shape));
  return type.isVector() ? library.makeVector(type) + "(" + join(components) + ")" : components[0];
}

std::string Entry::exportedReductionComment() {
  return format(foldedRunsComment, generator::exportedRunLength);
}

std::string Entry::exportedReduction() {
  using fmt::arg;
  const Parameter &output = parameterWith(Role::Reduce);
  const Type &type = output.variable.type;
  const std::string total = names.reserveName("total"), runs = names.reserveName("runs"),
                    k = names.reserveName("k");
  const std::string operand = library.unpack(type)(
      format("{}[{}({}, brk_block, {} / {}, {})]", valueOf(parameterWith(Role::Input)),
             support("index_in_region"), shape, index, runs, k));
  return format(foldedRuns, arg("index", index), arg("thread", target.threadInGrid),
                arg("size", names.reserveName("size")), arg("count", support("shape_count")),
                arg("block", "brk_block"), arg("runs", runs), arg("shape", shape), arg("k", k),
                arg("length", generator::exportedRunLength), arg("type", library.type(type)),
                arg("total", total), arg("operand", operand),
                arg("combine", combine(total, operand)), arg("output", valueOf(output)),
                arg("result", library.pack(type)(total)));
}

emit::EntrySignature Entry::exportedSignature() {
  emit::EntrySignature signature{function.name, entryName, function.parameters, function.groupSize,
                                 declareParameters()};
  for (const Parameter &parameter : parameters) {
    signature.names.push_back(parameter.name);
    if (!parameter.extra.empty())
      signature.names.push_back(parameter.extra);
  }
  signature.names.push_back(shape);
  if (function.isReduction)
    signature.names.emplace_back("brk_block");
  return signature;
}

} // namespace brookc::migrate
