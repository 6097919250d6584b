#include "CodeGen/Types.h"

#include "IR/Printer.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <limits>

namespace brookc::codegen {

using namespace ir;

namespace {

struct NonFiniteFloats {
  const char *infinity;
  const char *nan;
};

/// Constant expressions, which INFINITY and NAN are not on every OpenCL driver. NVRTC has neither
/// the macros of math.h nor the built-ins behind them.
NonFiniteFloats nonFiniteFloats(const Unit &unit) {
  if (unit.isOpenCL())
    return {"(1.0f / 0.0f)", "(0.0f / 0.0f)"};
  if (unit.target == Target::CUDA)
    return {"__builtin_bit_cast(float, 0x7f800000)", "__builtin_bit_cast(float, 0x7fc00000)"};
  return {"__builtin_huge_valf()", "__builtin_nanf(\"\")"};
}

} // namespace

std::string extentsOf(const Type &type) {
  std::string text;
  for (unsigned extent : type.extents)
    text += format("[{0}]", extent);
  return text;
}

std::string defineStruct(llvm::StringRef name, llvm::StringRef members,
                         llvm::StringRef attributes) {
  const bool isOneLine = llvm::count(members, '\n') == 1;
  return ("typedef struct " + attributes + (isOneLine ? "{ " : "{\n") +
          (isOneLine ? members.trim() : members) + (isOneLine ? " } " : "} ") + name + ";\n")
      .str();
}

std::string Types::scalarName(Scalar scalar) {
  static const char *const cppNames[] = {
      "void", "bool",     "signed char", "unsigned char",      "short", "unsigned short",
      "int",  "unsigned", "long long",   "unsigned long long", "float", "double"};
  namedDouble |= scalar == Scalar::Double;
  return unit.isOpenCL() ? Type(scalar).str() : cppNames[static_cast<int>(scalar)];
}

/// CUDA's vectors of four 64-bit components are deprecated, and its `long` ones are not portable.
bool Types::isTargetVector(const Type &type) const {
  const bool isWide = type.component().size() == 8;
  return unit.isOpenCL() ||
         (unit.target == Target::CUDA && (!isWide || (type.isReal() && type.width < 4)));
}

std::string Types::vectorName(const Type &type) {
  const std::string scalar = scalarName(type.scalar);
  if (isTargetVector(type))
    return type.str();
  const std::string name = "brk_" + type.str();
  return unit.define(name, [&] {
    const std::string members = llvm::StringRef("x, y, z, w").take_front(3 * type.width - 2).str();
    return format("struct {0} {{ {1} {2}; };\n", name, scalar, members);
  });
}

std::string Types::recordName(const Record &record) {
  if (recordNames.contains(&record))
    return recordNames[&record];
  std::string members;
  for (const Field &field : record.fields)
    members += "  " + declare(field.type, unit.safeName(field.name)) + ";\n";
  const std::string name = unit.nameGlobal(record.name);
  unit.append(defineStruct(name, members));
  return recordNames[&record] = name;
}

std::string Types::name(const Type &type) {
  if (type.record)
    return recordName(*type.record);
  return type.width > 1 ? vectorName(type.element().plain()) : scalarName(type.scalar);
}

std::string Types::declare(const Type &type, llvm::StringRef variable) {
  return name(type) + " " + variable.str() + extentsOf(type);
}

std::string Types::tag(const Type &type) { return type.record ? name(type) : type.element().str(); }

std::string Types::infinity(Scalar scalar) const {
  const std::string value = nonFiniteFloats(unit).infinity;
  return scalar == Scalar::Float ? value : "((double)" + value + ")";
}

std::string Types::literal(const Expr &literal) {
  const Scalar scalar = literal.type.scalar;
  const std::string type = scalarName(scalar);
  if (literal.type.isReal()) {
    if (std::isnan(literal.real))
      return format("({0}){1}", type, nonFiniteFloats(unit).nan);
    if (std::isinf(literal.real))
      return (literal.real < 0 ? "-" : "") + infinity(scalar);
    return digitsOf(literal) + (scalar == Scalar::Float ? "f" : "");
  }
  if (scalar == Scalar::Bool)
    return literal.integer ? "true" : "false";
  if (scalar < Scalar::Int)
    return format("({0}){1}", type, literal.integer);

  const char *length = literal.type.size() < 8 ? "" : unit.isOpenCL() ? "l" : "ll";
  if (!literal.type.isSigned())
    return format("{0}u{1}", static_cast<std::uint64_t>(literal.integer), length);
  if (literal.integer == llvm::minIntN(literal.type.size() * 8))
    return format("({0}{1} - 1)", literal.integer + 1, length);
  return format("{0}{1}", literal.integer, length);
}

std::string Types::compound(llvm::StringRef type, llvm::StringRef initializers) const {
  return format(unit.isOpenCL() ? "(({0}){{{1}})" : "{0}{{{1}}", type, initializers);
}

std::string Types::construct(const Type &type, llvm::ArrayRef<std::string> parts) {
  const std::string list = llvm::join(parts, ", ");
  if (type.record || !isTargetVector(type))
    return compound(name(type), list);
  return format(unit.isOpenCL() ? "({0})({1})" : "make_{0}({1})", name(type), list);
}

std::string Types::zero(const Type &type) {
  if (type.record)
    return compound(name(type), zeroInitializer(type.record->fields.front().type));
  std::string scalar =
      literal(type.isReal() ? makeReal(0, type.scalar) : makeInteger(0, type.scalar));
  if (type.isScalar())
    return scalar;
  return construct(type, std::vector(unit.isOpenCL() ? 1 : type.width, scalar));
}

std::string Types::zeroInitializer(const Type &type) {
  if (!unit.isOpenCL() && !type.isScalar())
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
    std::string members = format("  {0}{1}{2} *data;\n  int extent[{3}];\n", unit.spell.global,
                                 isGather ? "const " : "", stored(array.element()), rank);
    if (rank > 1)
      members += format("  {0} stride[{1}];\n", unit.spell.index, rank - 1);
    return defineStruct(name, members);
  });
}

std::string Types::vout(const Type &type) {
  const std::string structName = "brk_vout_" + tag(type);
  return unit.define(structName, [&] {
    return defineStruct(structName, format("  {0} value;\n  {1} last;\n  {2}{1} *data;\n"
                                           "  int count;\n  int limit;\n",
                                           name(type), stored(type), unit.spell.global));
  });
}

} // namespace brookc::codegen
