// Types and constants. Where the target lays a value out otherwise than the host does, streams
// hold a stored type, which is unpacked on the way in and packed on the way out.

#include "Migrate/Library.h"
#include "Support/Text.h"

#include "llvm/ADT/StringRef.h"

#include <cmath>

namespace brookc::migrate {

using namespace ir;

namespace {

std::string extentsOf(const Type &type) {
  std::string text;
  for (const unsigned extent : type.extents)
    text += format("[{}]", extent);
  return text;
}

/// In OpenCL C a vector is aligned to its size, and three components take the room of four.
unsigned vectorAlignment(const Type &type) {
  if (!type.record)
    return type.component().size() * (type.width == 3 ? 4 : type.width);
  unsigned alignment = 1;
  for (const Field &field : type.record->fields)
    alignment = std::max(alignment, vectorAlignment(field.type));
  return alignment;
}

Type bitsOf(const Type &type) {
  if (type.encoding == Encoding::ShortFixed)
    return {Scalar::UShort, type.width};
  if (type.encoding == Encoding::Fixed || type.scalar == Scalar::Bool)
    return {Scalar::UChar, type.width};
  return {type.scalar, type.width};
}

std::string realLiteral(const Expr &literal) {
  if (!std::isfinite(literal.real))
    return std::isnan(literal.real) ? "NAN" : literal.real < 0 ? "-INFINITY" : "INFINITY";
  const bool isFloat = literal.type.scalar == Scalar::Float;
  std::string text = isFloat ? format("{}", float(literal.real)) : format("{}", literal.real);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return isFloat ? text + "f" : text;
}

std::string integerLiteral(const Expr &literal) {
  const Scalar scalar = literal.type.scalar;
  const char *suffix = scalar == Scalar::UInt    ? "u"
                       : scalar == Scalar::Long  ? "L"
                       : scalar == Scalar::ULong ? "uL"
                                                 : "";
  if (!literal.type.isSigned())
    return std::to_string(std::uint64_t(literal.integer)) + suffix;
  if (literal.integer == (scalar == Scalar::Long ? INT64_MIN : INT32_MIN))
    return format("({}{} - 1)", literal.integer + 1, suffix);
  return std::to_string(literal.integer) + suffix;
}

} // namespace

std::string hostNameOf(const Record &record) {
  llvm::StringRef name = record.hostName.empty() ? record.name : record.hostName;
  name.consume_front("struct ");
  name.consume_front("class ");
  name.consume_front("::");
  return name.str();
}

std::string Library::fieldName(const std::string &name) const {
  return !target.isCxx && target.isReserved(name) ? name + "_" : name;
}

std::string Library::recordName(const Record &record) {
  std::string &name = recordNames[&record];
  if (!name.empty())
    return name;
  const auto isTaken = [&](const std::string &candidate) {
    return Type::named(candidate) ||
           std::ranges::count(recordNames | std::views::values, candidate);
  };
  std::string candidate = fieldName(record.name.empty() ? "Unnamed" : record.name);
  while (!definedRecords.contains(&record) && isTaken(candidate))
    candidate += "_";
  return name = candidate;
}

std::string Library::type(const Type &type) {
  const Record *record = type.record;
  if (!record)
    return type.element().plain().str();
  if (target.isCxx && definedRecords.contains(record))
    return hostNameOf(*record);
  const std::string name = recordName(*record);
  if (!definedRecords.contains(record))
    define(name, true, [&] {
      std::string fields;
      for (const Field &field : record->fields) {
        const bool isUnaligned = target.isCxx && field.type.width % 2 == 0;
        fields += format(isUnaligned ? "  brks::Unaligned<{}> {}{};\n" : "  {} {}{};\n",
                         this->type(field.type), fieldName(field.name), extentsOf(field.type));
      }
      return format("typedef struct {0} {{\n{1}}} {0};\n", name, fields);
    });
  return name;
}

std::string Library::declare(const Type &of, const std::string &name) {
  return type(of) + " " + name + extentsOf(of);
}

std::string Library::arrayType(const Type &of) {
  std::string name = tagOf(of) + "_array";
  for (const unsigned extent : of.extents)
    name += format("_{}", extent);
  define(name, true, [&] { return "typedef " + declare(of, name) + ";\n"; });
  return name;
}

bool Library::isStoredAsIs(const Type &type, bool isField) const {
  if (target.isCxx)
    return type.encoding == Encoding::Plain;
  if (!type.record)
    return bitsOf(type) == type.element() && (type.width == 1 || (!isField && type.width != 3));
  std::uint64_t end = 0;
  for (const Field &field : type.record->fields) {
    if (!isStoredAsIs(field.type, false) ||
        field.offset != alignUp(end, vectorAlignment(field.type)))
      return false;
    end = field.offset + field.type.size();
  }
  return type.record->size == alignUp(end, vectorAlignment(type)) &&
         (!isField || vectorAlignment(type) == type.alignment());
}

std::string Library::stored(const Type &of, bool isField) {
  if (isStoredAsIs(of, isField))
    return type(of);
  if (target.isCxx)
    return "brook::" + of.element().str();
  if (!of.record && of.width == 1)
    return type(bitsOf(of));

  const std::string name = unusedName("packed_" + tagOf(of.record ? of : bitsOf(of)));
  define(name, of.record, [&] {
    if (!of.record)
      return format("typedef struct {{ {} {}; }} {};\n", type(bitsOf(of).component()),
                    std::string_view("x, y, z, w").substr(0, 3 * of.width - 2), name);
    std::string fields;
    std::uint64_t end = 0;
    const auto padTo = [&](std::uint64_t offset) {
      if (offset > end)
        fields += format("  char padding{}[{}];\n", end, offset - end);
    };
    for (const Field &field : of.record->fields) {
      padTo(field.offset);
      fields += format("  {} {}{};\n", stored(field.type, true), fieldName(field.name),
                       extentsOf(field.type));
      end = field.offset + field.type.size();
    }
    padTo(of.record->size);
    return format("// {} as the host lays it out.\n"
                  "typedef struct __attribute__((packed, aligned({}))) {{\n{}}} {};\n",
                  type(of), of.alignment(), fields, name);
  });
  return name;
}

Wrapper Library::unpack(const Type &type, bool isField) { return repack(type, isField, false); }
Wrapper Library::pack(const Type &type, bool isField) { return repack(type, isField, true); }

Wrapper Library::repack(const Type &array, bool isField, bool packs) {
  const Type of = array.element();
  if (isStoredAsIs(of, isField) || of.scalar == Scalar::Bool)
    return of.scalar == Scalar::Bool && packs && !target.isCxx ? Wrapper::call("(bool)")
                                                               : Wrapper();
  const std::string name = unusedName((packs ? "pack_" : "unpack_") + tagOf(of));
  define(name, of.record, [&] {
    std::string body;
    if (of.record) {
      for (const Field &field : of.record->fields) {
        std::string place = "." + fieldName(field.name), loops;
        for (auto [axis, extent] : enumerate(field.type.extents)) {
          loops += format("for (int i{0} = 0; i{0} < {1}; ++i{0}) ", axis, extent);
          place += format("[i{}]", axis);
        }
        body += format("  {}to{} = {};\n", loops, place,
                       repack(field.type, true, packs)("from" + place));
      }
    } else {
      const bool isByte = of.encoding == Encoding::Fixed;
      const char *pattern = of.encoding == Encoding::Plain ? "{0}"
                            : !packs ? isByte ? "{0} / 255.0f" : "{0} / 65535.0f"
                            : isByte ? "({0} > 1 ? 1 : {0} > 0 ? {0} : 0) * 255.0f"
                                     : "({0} > 1 ? 1 : {0} > 0 ? {0} : 0) * 65535.0f + 0.5f";
      // The host's scalar fixed-point types are structs too.
      const auto part = [&](const std::string &whole, bool isStored, unsigned component) {
        return isStored && target.isCxx && of.isScalar() ? whole + ".x"
                                                         : componentOf(whole, of, component);
      };
      for (unsigned component = 0; component < of.width; ++component)
        body += format("  {} = {};\n", part("to", packs, component),
                       format(pattern, part("from", !packs, component)));
    }
    const std::string value = type(of), packed = stored(of, isField);
    return format("{0} {1} {2}({3} from) {{\n  {1} to{5};\n{4}  return to;\n}}\n", target.helper,
                  packs ? packed : value, name, packs ? value : packed, body,
                  packs && of.record ? " = {0}" : "");
  });
  return Wrapper::call(target.supportScope + name);
}

std::string Library::makeVector(const Type &vector) {
  return format(target.makeVector, type(vector));
}

std::string Library::zero(const Type &of) {
  if (of.isScalar())
    return of.scalar == Scalar::Bool ? "false" : of.scalar == Scalar::Float ? "0.0f" : "0";
  if (target.isCxx)
    return "{}";
  if (of.isVector())
    return makeVector(of) + "(0)";
  return "{" + zero(of.isArray() ? of.subscripted(1) : of.record->fields[0].type.plain()) + "}";
}

std::string Library::zeroValue(const Type &of) {
  if (of == Scalar::Int || of == Scalar::Float)
    return zero(of);
  if (target.isCxx)
    return type(of) + "()";
  return format(of.isVector() ? "({1})" : "(({0}){1})", type(of), zero(of));
}

std::string Library::constant(const Expr &value) {
  // PoCL's NAN and NVIDIA's INFINITY are no constant expressions.
  if (value.op == Op::Literal && value.type.isReal() && !std::isfinite(value.real) && !target.isCxx)
    return format("({}.0f / 0.0f)", std::isnan(value.real) ? 0 : value.real < 0 ? -1 : 1);
  if (value.op == Op::Literal)
    return value.type.isReal() ? realLiteral(value) : integerLiteral(value);
  if (value.operands.empty())
    return zero(value.type);
  Strings parts;
  for (const Expr &operand : value.operands)
    parts.push_back(constant(operand));
  if (value.type.isVector() && !target.isCxx)
    return makeVector(value.type) + "(" + join(parts) + ")";
  return "{" + join(parts) + "}";
}

std::string Library::deviceCopy(const Variable &global) {
  std::string name = unusedName(global.name + "_device");
  define(name, true, [&] {
    return format("static {}{} = {};\n", target.dialect.table, declare(global.type, name),
                  constant(*global.initializer));
  });
  return name;
}

} // namespace brookc::migrate
