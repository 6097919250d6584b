#include "Vectorizer/ValuePrinter.h"

#include <cmath>
#include <set>

namespace brookc::vectorizer {
namespace {

Scalar wordOf(unsigned size) { return size == 8 ? Scalar::ULong : Scalar::UInt; }

/// An instance's own array at a uniform subscript is one whole vector.
bool isVectorInArray(const Node &address) {
  return address[0].isVarying() && address[1].isUniform();
}

bool isPacked(const Node &access) {
  return isContiguous(access[0]) && recordSizeOf(access[0]) == access.size;
}

/// The size of a brook::abi::Chunk.
constexpr std::int64_t chunkBytes = 16;

std::int64_t chunkOf(const Node &load) { return load.offset / chunkBytes; }

} // namespace

ValuePrinter::ValuePrinter(const Program &program) : program(program) {
  std::set<std::pair<const Node *, std::int64_t>> fields;
  forEachNode(program.body, [&](const Node &node) {
    if (node.kind == Kind::Load && node.operands.size() == 2 &&
        fields.emplace(&node[1], node.offset).second)
      ++chunkLoads[{&node[1], chunkOf(node)}];
  });
}

std::string ValuePrinter::nameOf(const Node &node) {
  if (node.isLiteral())
    return format(node.integer < 0 || std::signbit(node.real) || !std::isfinite(node.real) ? "({})"
                                                                                           : "{}",
                  types.literal(isReal(node.type) ? ir::makeReal(node.real, node.type)
                                                  : ir::makeInteger(node.integer, node.type)));
  return format("v{}", numbers.try_emplace(&node, numbers.size()).first->second);
}

std::string ValuePrinter::vectorType(Scalar scalar) {
  return scalar == Scalar::Bool ? "Mask" : format("Vector<{}>", types.name(scalar));
}

std::string ValuePrinter::typeOf(const Node &node) {
  return node.isVarying() ? vectorType(node.type) : types.name(node.type);
}

std::string ValuePrinter::vectorOf(const Node &node) {
  if (node.isVarying())
    return nameOf(node);
  if (node.type == Scalar::Bool)
    return format("maskOf({})", nameOf(node));
  return node.isUniform() ? format("splat({})", nameOf(node))
                          : format("ramp({}, {})", nameOf(node), node.stride.value());
}

std::string ValuePrinter::operandOf(const Node &user, const Node &node) {
  return user.isVarying() ? vectorOf(node) : nameOf(node);
}

std::string ValuePrinter::operandsOf(const Node &node) {
  std::vector<std::string> operands;
  for (const Node *operand : node.operands)
    operands.push_back(operandOf(node, *operand));
  return join(operands);
}

std::string ValuePrinter::operation(const Node &node) {
  const bool isVarying = node.isVarying();
  if (node.operands.size() == 1)
    return (node.op == Op::Negate ? "-" : isVarying ? "~" : "!") + operandOf(node, node[0]);
  if (isVarying && ir::isComparison(node.op))
    return format("{}({})", ir::infoOf(node.op).name, operandsOf(node));
  if (isVarying && node.op == Op::Divide && !isReal(node.type) && !node[1].isLiteral())
    return format("quotient({})", operandsOf(node));

  // C++ splats a number by itself, and wraps only unsigned integers.
  const bool wraps = isOneOf(node.type, {Scalar::Int, Scalar::Long}) &&
                     isOneOf(node.op, {Op::Add, Op::Subtract, Op::Multiply, Op::ShiftLeft});
  const auto operand = [&](const Node &one) {
    const bool isVector = isVarying && (!one.isUniform() || one.type == Scalar::Bool);
    const Scalar word = wordOf(sizeOf(one.type));
    const std::string text = isVector ? vectorOf(one) : nameOf(one);
    return wraps ? format("({}){}", isVector ? vectorType(word) : types.name(word), text) : text;
  };
  const std::string left = operand(node[0]);
  const std::string text = format("{} {} {}", left, spellingOf(node.op), operand(node[1]));
  return wraps ? format("({})({})", typeOf(node), text) : text;
}

std::string ValuePrinter::value(const Node &node) {
  switch (node.kind) {
  case Kind::Argument:
    return node.text;
  case Kind::Lane:
    return "0";
  case Kind::LaneCount:
    return "lanes";
  case Kind::Rotate:
    return format("rotate<{}>({})", node.rotation, operandsOf(node));
  case Kind::Convert:
    if (node.isVarying())
      return format("__builtin_convertvector({}, {})", operandsOf(node), typeOf(node));
    return format("({}){}", typeOf(node), operandsOf(node));
  case Kind::Bitcast:
    return format(node.isVarying() ? "({}){}" : "bitcast<{}>({})", typeOf(node), operandsOf(node));
  case Kind::Select:
    if (!node[0].isUniform())
      return format("select({})", operandsOf(node));
    return format("{} ? {} : {}", nameOf(node[0]), operandOf(node, node[1]),
                  operandOf(node, node[2]));
  case Kind::Intrinsic:
    if (node.isVarying() || !isReal(node.type))
      return format("{}({})", node.text, operandsOf(node));
    return format("__builtin_{}{}({})", node.text, node.type == Scalar::Float ? "f" : "",
                  operandsOf(node));
  case Kind::LibraryCall:
    if (!node.isVarying())
      return format("abi::math_{}({})", node.text, operandsOf(node));
    // The words of records that are not taken apart are in other lanes than their instances.
    return format("call(abi::math_{}, {}, {})", node.text, operandsOf(node),
                  program.isComponentwise ? "maskOf(true)" : "mask");
  case Kind::Load:
    return load(node);
  default:
    return operation(node);
  }
}

std::string ValuePrinter::array(const Node &array) {
  return format("{}{} {}[{}] = {{{}}};", array.isInvariant ? "static const " : "", typeOf(array),
                nameOf(array), array.length, operandsOf(array));
}

/// Declares a pointer with all that the lanes have in common, and the offset of each from it.
std::vector<std::string> ValuePrinter::address(const Node &address) {
  const bool isInterleaved = address[0].isVarying();
  const unsigned offsetUnit = offsetUnitOf(address);
  std::string pointer = "(char *)" + nameOf(address[0]);
  std::vector<std::string> offsets;
  for (std::size_t term = 1; term < address.operands.size(); term += 2) {
    const Node &subscript = address[term];
    const std::string stride = nameOf(address[term + 1]) + (isInterleaved ? " * lanes" : "");
    if (subscript.isUniform() || isContiguous(address))
      pointer += format(" + {} * {}", nameOf(subscript), stride);
    if (!subscript.isUniform())
      offsets.push_back(format("(Offsets){} * (unsigned)({} / {})",
                               isContiguous(address) ? "ramp(0, 1)" : vectorOf(subscript), stride,
                               offsetUnit));
  }
  if (isInterleaved && !offsets.empty())
    offsets.emplace_back("ramp(0u, 1)");
  std::vector statements{format("char *const {} = {};", nameOf(address), pointer)};
  if (!offsets.empty())
    statements.push_back(
        format("const Offsets {}_at = {};", nameOf(address), join(offsets, " + ")));
  return statements;
}

std::string ValuePrinter::at(const Node &address, std::int64_t offset) {
  return offset ? format("{} + {}", nameOf(address), offset) : nameOf(address);
}

/// How many fields of one chunk of scattered records are read at once: none, if a gather
/// instruction for each field that is used does as well.
std::int64_t ValuePrinter::gatheredFields(const Node &records, std::int64_t chunk) {
  if (records.size < 4 || records.isUniform() || chunkLoads[{&records, chunk}] < 2)
    return 0;
  return std::min(chunkBytes, recordSizeOf(records[0]) - chunk * chunkBytes) / records.size;
}

std::vector<std::string> ValuePrinter::records(const Node &records) {
  const Node &address = records[0];
  if (isContiguous(address))
    return {format("const auto {} = loadRecords<{}, {}>({}, mask);", nameOf(records),
                   recordSizeOf(address) / records.size, records.size, nameOf(address))};
  std::vector<std::string> statements;
  for (std::int64_t chunk = 0; chunk * chunkBytes < recordSizeOf(address); ++chunk)
    if (const std::int64_t count = gatheredFields(records, chunk))
      statements.push_back(format("const auto {}_{} = gatherFields<{}, {}, {}>({}, {}_at, mask);",
                                  nameOf(records), chunk, count, records.size,
                                  offsetUnitOf(address), at(address, chunk * chunkBytes),
                                  nameOf(address)));
  return statements;
}

std::string ValuePrinter::load(const Node &load) {
  const Node &address = load[0];
  const std::string pointer = at(address, load.offset);
  if (address.isUniform())
    return format("read<{}, {}>({})", typeOf(load), load.size, pointer);
  std::string words;
  if (isVectorInArray(address))
    words = format("loadAll<{}>({})", load.size, pointer);
  else if (isPacked(load))
    words = format("load<{}>({}, mask)", load.size, pointer);
  else if (isContiguous(address) && load.operands.size() == 2)
    words = format(program.isComponentwise ? "{1}.words[{0}]" : "field<{0}>({1})",
                   load.offset / load.size, nameOf(load[1]));
  else if (load.operands.size() == 2 && gatheredFields(load[1], chunkOf(load)) != 0)
    words = format("{}_{}.words[{}]", nameOf(load[1]), chunkOf(load),
                   load.offset % chunkBytes / load.size);
  else
    words = format("gather<{}, {}>({}, {}_at, mask)", load.size, offsetUnitOf(address), pointer,
                   nameOf(address));
  return format("({}){}", typeOf(load), words);
}

std::vector<std::string> ValuePrinter::store(const Node &store) {
  const Node &address = store[0];
  const auto values = dropFirst(store.operands);
  if (values.size() > 1 && storesWholeRecords(store)) {
    std::vector<std::string> fields;
    for (const Node *value : values)
      fields.push_back(vectorOf(*value));
    const std::string type = format("Records<{}, {}>", values.size(), store.size);
    std::vector<std::string> statements;
    if (!program.isComponentwise) {
      statements.push_back(format("const {} {} = {{{{{}}}}};", type, nameOf(store), join(fields)));
      for (auto [number, words] : enumerate(fields))
        words = format("interleave<{}>({})", number, nameOf(store));
    }
    statements.push_back(
        format("storeRecords({}, mask, {}{{{{{}}}}});", nameOf(address), type, join(fields)));
    return statements;
  }
  std::vector<std::string> statements;
  for (auto [index, value] : enumerate(values)) {
    const std::string pointer = at(address, store.offset + std::int64_t{index} * store.size);
    if (address.isUniform())
      statements.push_back(
          format(value->isUniform() ? "write<{}>({}, {});" : "write<{}>({}, lastActive({}, mask));",
                 store.size, pointer, value->isUniform() ? nameOf(*value) : vectorOf(*value)));
    else if (isVectorInArray(address) || isPacked(store))
      statements.push_back(format("{}<{}>({}, mask, {});", isPacked(store) ? "store" : "blend",
                                  store.size, pointer, vectorOf(*value)));
    else
      statements.push_back(format("scatter<{}, {}>({}, {}_at, mask, {});", store.size,
                                  offsetUnitOf(address), pointer, nameOf(address),
                                  vectorOf(*value)));
  }
  return statements;
}

std::vector<std::string> ValuePrinter::print(const Node &node) {
  switch (node.kind) {
  case Kind::Literal:
    return {};
  case Kind::Array:
    return {array(node)};
  case Kind::Address:
    return address(node);
  case Kind::Records:
    return records(node);
  case Kind::Store:
    return store(node);
  case Kind::Barrier:
    return {format("{};", unit.dialect.barrier)};
  default:
    const std::string text = value(node);
    return {format("const {} {} = {};", node.type == Scalar::Void ? "auto" : typeOf(node),
                   nameOf(node), text)};
  }
}

} // namespace brookc::vectorizer
