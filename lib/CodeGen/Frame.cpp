#include "CodeGen/Frame.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// from + (to - from) * i / n. What each rounding loses is added back at the end, so that a whole
/// number comes out exactly.
const char *const iterateBody = R"(const float span = to - from, scaled = span * (float)i;
  const float offset = scaled / (float)n, sum = from + offset, added = sum - from;
  const float lost = {0} + {1};
  return sum + (((from - (sum - added)) + (offset - added)) + lost / (float)n);)";

} // namespace

Types::Place Frame::placeOf(const Variable &parameter) const {
  const bool isInBlock = parameter.role == Role::Constant && !printer.unit.isExport();
  return isInBlock ? Types::InStruct : Types::InStream;
}

std::string Frame::loadView(const Variable &parameter) {
  const unsigned rank = parameter.type.extents.size();
  std::vector<std::string> extents;
  std::vector<std::string> strides;
  for (unsigned axis = 0; axis < rank; ++axis) {
    extents.push_back(extent(parameter, axis));
    if (axis)
      strides.push_back(format("({0}){1}", printer.unit.spell.index, stride(parameter, axis)));
  }
  std::string fields = data(parameter) + ", {" + llvm::join(extents, ", ") + "}";
  if (rank > 1)
    fields += ", {" + llvm::join(strides, ", ") + "}";
  return "{" + fields + "}";
}

std::string Frame::loadPosition(const Variable &parameter) {
  std::vector<std::string> axes;
  axes.reserve(4);
  for (unsigned axis = 0; axis < 4; ++axis)
    axes.push_back(parameter.positionOf ? "(float)" + positionIn(*parameter.positionOf, axis)
                                        : position(axis));
  return types.construct(parameter.type, axes);
}

/// An iterator of rank 1 runs all its components along x; any other, each along its own axis.
std::string Frame::loadIterator(const Variable &parameter) {
  const auto remainderOf = [&](llvm::ArrayRef<Code> operands) {
    return printer.operations.builtin(*findBuiltin("fma"), Scalar::Float, operands).text;
  };
  printer.unit.defineHelper("brk_iterate", "float", "float from, float to, int i, int n", [&] {
    return format(iterateBody, remainderOf({{"span"}, {"(float)i"}, {"-scaled"}}),
                  remainderOf({{"-offset"}, {"(float)n"}, {"scaled"}}));
  });
  const auto bound = [&](llvm::StringRef member) {
    return object(parameter) + "." + printer.unit.safeName(member);
  };
  std::vector<std::string> components;
  for (unsigned axis = 0; axis < parameter.type.width; ++axis) {
    const auto along = [&](const std::string &x, const std::string &own) {
      return axis ? format("{0} == 1 ? {1} : {2}", bound("rank"), x, own) : x;
    };
    components.push_back(format("brk_iterate({0}[{2}], {1}[{2}], {3}, {4})", bound("from"),
                                bound("to"), axis,
                                along(positionIn(parameter, 0), positionIn(parameter, axis)),
                                along(extent(parameter, 0), extent(parameter, axis))));
  }
  const Type floats(Scalar::Float, parameter.type.width);
  const Code value =
      floats.isScalar() ? Code{components[0]} : printer.operations.construct(floats, components);
  return printer.operations.convert(floats, parameter.type.plain(), value).text;
}

std::string Frame::load(const Variable &parameter) {
  const Type &type = parameter.type;
  switch (parameter.role) {
  case Role::Gather:
  case Role::Scatter:
    return loadView(parameter);
  case Role::Position:
    return loadPosition(parameter);
  case Role::Iterator:
    return loadIterator(parameter);
  case Role::Discarded:
    return "false";
  case Role::Active:
    return "!(" + isIdle() + ")";
  case Role::Vout:
    return format("{{{0}, {1}, {2}, 0, {3}}", types.zeroInitializer(type),
                  types.store(type, Types::InStream, types.zero(type.plain())), data(parameter),
                  parameter.pushLimit);
  case Role::Output:
    if (!parameter.keepsOldValue)
      return types.zero(type.plain());
    [[fallthrough]];
  default:
    return types.load(type, placeOf(parameter), object(parameter));
  }
}

std::string Frame::save(const Variable &parameter, const std::string &value) {
  if (parameter.role == Role::Vout)
    return savePushes(parameter, value);
  if (parameter.role != Role::Output && parameter.role != Role::Reduce)
    return "";
  return format("  {0} = {1};\n", object(parameter),
                types.store(parameter.type, Types::InStream, value));
}

std::string Frame::call(const Function &function) {
  printer.define(function);
  std::string before;
  std::string after;
  std::vector<std::string> arguments;
  for (const Variable *parameter : function.parameters) {
    std::string value = load(*parameter);
    if (parameter->isByReference()) {
      const std::string name = nameFor(*parameter);
      before += format("  {0} {1} = {2};\n", printer.typeOf(*parameter), name, value);
      value = name;
    }
    if (parameter->role == Role::Discarded)
      after.insert(0, format("  if ({0})\n    return;\n", value));
    after += save(*parameter, value);
    arguments.push_back(std::move(value));
  }
  return before + "  " + printer.call(function, arguments) + ";\n" + after;
}

} // namespace brookc::codegen
