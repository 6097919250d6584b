#include "CodeGen/Types.h"

#include "IR/Printer.h"

#include <cmath>

namespace brookc::codegen {

using namespace ir;

std::string_view componentsOf(const Type &type) {
  return std::string_view("x, y, z, w").substr(0, 3 * type.width - 2);
}

std::string extentsOf(const Type &type) {
  std::string text;
  for (unsigned extent : type.extents)
    text += format("[{0}]", extent);
  return text;
}

std::string defineStruct(std::string_view name, std::string_view members,
                         std::string_view attributes) {
  if (std::ranges::count(members, '\n') == 1)
    return format("typedef struct {}{{ {} }} {};\n", attributes,
                  members.substr(2, members.size() - 3), name);
  return format("typedef struct {}{{\n{}}} {};\n", attributes, members, name);
}

std::string Types::scalarName(Scalar scalar) {
  static constexpr std::pair<Scalar, const char *> namesInC[] = {
      {Scalar::Char, "signed char"},      {Scalar::UChar, "unsigned char"},
      {Scalar::UShort, "unsigned short"}, {Scalar::UInt, "unsigned"},
      {Scalar::Long, "long long"},        {Scalar::ULong, "unsigned long long"}};
  namedDouble |= scalar == Scalar::Double;
  for (const auto &[one, name] : namesInC)
    if (one == scalar && unit.dialect.hasCScalarNames)
      return name;
  return Type(scalar).str();
}

bool Types::isTargetVector(const Type &type) const {
  const bool isNarrow = type.component().size() < 8 || (type.isReal() && type.width < 4);
  return unit.dialect.vectors == Dialect::Vectors::All ||
         (unit.dialect.vectors == Dialect::Vectors::Narrow && isNarrow);
}

std::string Types::vectorName(const Type &type) {
  const std::string scalar = scalarName(type.scalar);
  if (isTargetVector(type))
    return type.str();
  const std::string name = "brk_" + type.str();
  return unit.define(name, [&] {
    return format("struct {0} {{ {1} {2}; }};\n", name, scalar, componentsOf(type));
  });
}

/// A generated struct with a host name is one that the file has defined already.
const std::string &Types::recordName(const Record &record) {
  const auto [entry, isNew] = recordNames.try_emplace(&record);
  if (isNew)
    entry->second = isGenerated(record.name) && !record.hostName.empty()
                        ? record.hostName
                        : unit.nameGlobal(record.name);
  return entry->second;
}

std::string Types::name(const Type &type) {
  if (const Record *record = type.record) {
    return unit.define(recordName(*record), [&] {
      std::string members;
      for (const Field &field : record->fields)
        members += "  " + declare(field.type, unit.safeName(field.name)) + ";\n";
      return defineStruct(recordName(*record), members);
    });
  }
  return type.width > 1 ? vectorName(type.element().plain()) : scalarName(type.scalar);
}

std::string Types::declare(const Type &type, std::string_view variable) {
  return format("{} {}{}", name(type), variable, extentsOf(type));
}

std::string Types::tag(const Type &type) {
  if (!type.record)
    return type.element().str();
  // Without the prefix of a generated name, which the helper's has.
  return recordName(*type.record).substr(isGenerated(type.record->name) ? 4 : 0);
}

std::string Types::literal(const Expr &literal) {
  const Scalar scalar = literal.type.scalar;
  const std::string type = scalarName(scalar);
  if (literal.type.isReal()) {
    if (std::isnan(literal.real))
      return format("({0}){1}", type, unit.dialect.notANumber);
    if (std::isinf(literal.real))
      return format("{}({}){}", literal.real < 0 ? "-" : "", type, unit.dialect.infinity);
    return digitsOf(literal) + (scalar == Scalar::Float ? "f" : "");
  }
  if (scalar == Scalar::Bool)
    return literal.integer ? "true" : "false";
  if (scalar < Scalar::Int)
    return format("({0}){1}", type, literal.integer);

  const char *length = literal.type.size() < 8 ? "" : unit.dialect.longSuffix;
  if (!literal.type.isSigned())
    return format("{0}u{1}", static_cast<std::uint64_t>(literal.integer), length);
  if (literal.integer == (literal.type.size() < 8 ? INT32_MIN : INT64_MIN))
    return format("({0}{1} - 1)", literal.integer + 1, length);
  return format("{0}{1}", literal.integer, length);
}

std::string Types::compound(std::string_view type, std::string_view initializers) const {
  return format(unit.dialect.isC ? "(({0}){{{1}}})" : "{0}{{{1}}}", type, initializers);
}

std::string Types::construct(const Type &type, std::span<const std::string> parts) {
  const std::string list = join(parts);
  if (type.record || !isTargetVector(type))
    return compound(name(type), list);
  return format(unit.dialect.makeVector, name(type), list);
}

std::string Types::zero(const Type &type) {
  if (type.record)
    return compound(name(type), zeroInitializer(type.record->fields.front().type));
  std::string scalar =
      literal(type.isReal() ? makeReal(0, type.scalar) : makeInteger(0, type.scalar));
  if (type.isScalar())
    return scalar;
  return construct(
      type, std::vector(unit.dialect.vectors == Dialect::Vectors::All ? 1 : type.width, scalar));
}

std::string Types::zeroInitializer(const Type &type) {
  if (!unit.dialect.isC && !type.isScalar())
    return "{}";
  if (type.isNumeric())
    return zero(type.plain());
  return "{" +
         zeroInitializer(type.isArray() ? type.subscripted(1) : type.record->fields.front().type) +
         "}";
}

std::string Types::view(const Type &array, Role role) {
  const bool isGather = role == Role::Gather;
  const std::size_t rank = array.extents.size();
  const std::string name =
      format("brk_{0}{1}_{2}", isGather ? "gather" : "scatter", rank, tag(array));
  return unit.define(name, [&] {
    std::string members = format("  {0}{1}{2} *data;\n  int extent[{3}];\n", unit.dialect.global,
                                 isGather ? "const " : "", stored(array.element()), rank);
    if (rank > 1)
      members += format("  {0} stride[{1}];\n", scalarName(index), rank - 1);
    return defineStruct(name, members);
  });
}

std::string Types::vout(const Type &type) {
  const std::string structName = "brk_vout_" + tag(type);
  return unit.define(structName, [&] {
    return defineStruct(structName, format("  {0} value;\n  {0} last;\n  {2}{1} *data;\n"
                                           "  int count;\n  int limit;\n",
                                           name(type), stored(type), unit.dialect.global));
  });
}

} // namespace brookc::codegen
