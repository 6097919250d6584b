// The part of Types that gives streams the host's layout on every device.

#include "CodeGen/Types.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// The scalar that holds one component in memory.
Scalar storedScalar(const Type &type) {
  if (type.encoding == Encoding::ShortFixed)
    return Scalar::UShort;
  return type.encoding == Encoding::Fixed || type.scalar == Scalar::Bool ? Scalar::UChar
                                                                         : type.scalar;
}

Type componentOf(Type type) {
  type.width = 1;
  return type;
}

/// Whether the host packs `record` more tightly than its members' own alignment.
bool isPacked(const Record &record) {
  return std::ranges::any_of(record.fields, [&](const Field &field) {
    return field.offset % field.type.alignment() || record.size % field.type.alignment() ||
           record.alignment < field.type.alignment();
  });
}

} // namespace

bool Types::isStoredAsIs(const Type &type, Place place) const {
  if (type.record || storedScalar(type) != type.scalar)
    return false;
  if (type.width == 1 || !isTargetVector(type))
    return true;
  // A target's vectors are aligned to their size, but CUDA's of three components are like ours.
  return type.width == 3 ? unit.dialect.vectors != Dialect::Vectors::All
                         : place == InStream && type.size() <= 16;
}

/// With all of the padding spelled out.
std::string Types::storedMembers(const Record &record) {
  std::string members;
  std::uint64_t end = 0;
  const auto padTo = [&](std::uint64_t offset) {
    if (offset > end)
      members += format("  unsigned char brk_padding{0}[{1}];\n", end, offset - end);
  };
  std::vector<Field> fields = record.fields;
  std::ranges::sort(fields, {}, &Field::offset);
  for (const Field &field : fields) {
    padTo(field.offset);
    members += format("  {0} {1}{2};\n", stored(field.type.element(), InStruct),
                      unit.safeName(field.name), extentsOf(field.type));
    end = field.offset + field.type.size();
  }
  padTo(record.size);
  return members;
}

/// The members cover every byte, so if the size is right then so is each offset.
std::string Types::storedRecord(const Record &record) {
  const std::string name = "brk_stored_" + tag(Type(&record));
  return unit.define(name, [&] {
    return defineStruct(name, storedMembers(record),
                        isPacked(record) ? "__attribute__((packed)) " : "") +
           format("typedef char {0}_has_the_host_layout[sizeof({0}) == {1} ? 1 : -1];\n", name,
                  record.size);
  });
}

std::string Types::stored(const Type &type, Place place) {
  if (type.record)
    return storedRecord(*type.record);
  if (isStoredAsIs(type, place))
    return name(type);
  std::string scalar = scalarName(storedScalar(type));
  if (type.width == 1)
    return scalar;
  const std::string structName = "brk_stored_" + type.str();
  return unit.define(structName, [&] {
    return defineStruct(structName, format("  {0} {1};\n", scalar, componentsOf(type)));
  });
}

/// Statements that set each part of `to` from the same part of `from`.
std::string Types::convertParts(const Type &type, Conversion convert) {
  std::string text;
  const auto convertPart = [&](const Type &part, std::string path) {
    text += "  ";
    for (auto [axis, extent] : enumerate(part.extents)) {
      text += format("for (int i{0} = 0; i{0} < {1}; ++i{0}) ", axis, extent);
      path += format("[i{0}]", axis);
    }
    text +=
        format("to.{0} = {1};\n", path, (this->*convert)(part.element(), InStruct, "from." + path));
  };
  if (type.record)
    for (const Field &field : type.record->fields)
      convertPart(field.type, unit.safeName(field.name));
  else
    for (unsigned component = 0; component < type.width; ++component)
      convertPart(componentOf(type), {"xyzw"[component]});
  return text + "  return to;";
}

std::string Types::load(const Type &type, Place place, const std::string &storedValue) {
  if (isStoredAsIs(type, place))
    return storedValue;
  const auto body = [&]() -> std::string {
    if (!type.isScalar())
      return name(type) + " to;\n" + convertParts(type, &Types::load);
    if (type.encoding == Encoding::Plain)
      return "return from != 0;";
    return type.encoding == Encoding::Fixed ? "return from / 255.0f;" : "return from / 65535.0f;";
  };
  return unit.defineHelper("brk_load_" + tag(type), name(type), stored(type, place) + " from",
                           body) +
         "(" + storedValue + ")";
}

std::string Types::store(const Type &type, Place place, const std::string &value) {
  if (isStoredAsIs(type, place))
    return value;
  const std::string result = stored(type, place);
  const auto body = [&]() -> std::string {
    // Padding is zeroed, so that a stream's bytes are the same on every device.
    if (type.record)
      return result + (unit.dialect.isC ? " to = {0};\n" : " to = {};\n") +
             convertParts(type, &Types::store);
    if (type.isVector())
      return result + " to;\n" + convertParts(type, &Types::store);
    if (type.encoding == Encoding::Plain)
      return "return from;";
    return format("return ({0})((from > 1 ? 1 : from > 0 ? from : 0) * {1});", result,
                  type.encoding == Encoding::Fixed ? "255.0f" : "65535.0f + 0.5f");
  };
  return unit.defineHelper("brk_store_" + tag(type), result, name(type) + " from", body) + "(" +
         value + ")";
}

std::string Types::bitcast(const Type &from, const Type &to, const std::string &value) {
  const auto body = [&] {
    const std::string first = stored(from), second = stored(to);
    const std::string given = store(from, InStream, "a");
    return format("union {{ {} from; {} to; }} both;\n  both.from = {};\n  return {};", first,
                  second, given, load(to, InStream, "both.to"));
  };
  const std::string parameter = declare(from, "a"), result = name(to);
  return format(
      "{}({})",
      unit.defineHelper(format("brk_{}_as_{}", tag(from), tag(to)), result, parameter, body),
      value);
}

} // namespace brookc::codegen
