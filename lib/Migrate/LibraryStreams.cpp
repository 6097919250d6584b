// Gathers, scatters and vouts. In C++ these are the support header's templates. C needs a struct
// and functions for each element type.

#include "Migrate/Library.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

std::string Library::view(const Variable &array) {
  const bool isScatter = array.role == Role::Scatter;
  const char *kind = isScatter ? "Scatter" : "Gather";
  if (target.isCxx)
    return format("brks::{}<{}, {}>", kind, stored(array.type), array.type.extents.size());
  std::string name = unusedName(kind + ("_" + tagOf(array.type)));
  define(name, array.type.record, [&] {
    return format("typedef struct {{ {}{}{} *data; brk_shape shape; }} {};\n",
                  target.dialect.global, isScatter ? "" : "const ", stored(array.type), name);
  });
  return name;
}

Wrapper Library::subscript(const Type &of) {
  if (of.scalar <= Scalar::Int)
    return {};
  if (target.isCxx)
    return Wrapper::call("brks::subscript");
  return Wrapper::call(function("subscript", Scalar::Int, {&of, 1}, [&] {
    return of.isReal() ? "convert_int_sat(floor(a + 0.001953125f))" : "convert_int_sat(a)";
  }));
}

/// Defines the function that gives an element's row-major index. If it does not clamp, it gives
/// the count of elements for a position that is out of range.
std::string Library::offset(std::span<const Type> subscripts, unsigned rank, bool clamps) {
  const Type &kind = subscripts[0];
  std::string name =
      unusedName(format("{}{}_{}", clamps ? "clamped" : "checked", rank, type(kind)));
  define(name, false, [&] {
    Strings parameters, tests;
    std::string body, index;
    for (unsigned axis = rank; axis-- > 0;) {
      const std::string letter{"xyzw"[axis]};
      const bool isWhole = subscripts.size() < rank || kind.isVector();
      if (!isWhole || axis == 0)
        parameters.push_back(declare(kind, isWhole ? "at" : letter));
      const std::string given =
          subscript(kind.component())(isWhole ? componentOf("at", kind, axis) : letter);
      body += format(clamps ? "  const int i{0} = clamp({1}, 0, shape.{0} - 1);\n"
                            : "  const int i{0} = {1};\n",
                     letter, kind.scalar < Scalar::Int ? "(int)" + given : given);
      tests.push_back(format("(uint)i{0} < (uint)shape.{0}", letter));
      index = index.empty()
                  ? format("{}i{}", rank > 1 ? "(long)" : "", letter)
                  : format(axis + 2 == rank ? "{0} * shape.{1} + i{1}" : "({0}) * shape.{1} + i{1}",
                           index, letter);
    }
    if (!clamps)
      index = format("{} ? {} : shape_count(shape)", join(tests, " && "), index);
    return format("{} long {}(brk_shape shape, {}) {{\n{}  return {};\n}}\n", target.helper, name,
                  join(parameters), body, index);
  });
  return name;
}

std::string Library::element(const Variable &array, std::span<const Type> subscripts,
                             Access access) {
  const unsigned rank = array.type.extents.size();
  const std::string locate = offset(subscripts, rank, access == Access::Read);
  const Type &kind = subscripts[0];
  std::string suffix = std::to_string(rank);
  if (kind != Scalar::Int || (subscripts.size() < rank && kind.isScalar()))
    suffix += "_" + type(kind);
  Strings names, parameters;
  for (auto [index, subscript] : enumerate(subscripts)) {
    names.push_back({char('i' + index)});
    parameters.push_back(declare(subscript, names.back()));
  }

  if (access != Access::Store) {
    std::string name = unusedName((access == Access::Read ? "AT" : "SLOT") + suffix);
    define(name, false, [&] {
      return format("// {0}\n#define {1}(view, {2}) (view).data[{3}((view).shape, {2})]\n",
                    access == Access::Read
                        ? "The nearest element in range."
                        : "An element to write, or the spare one that follows the last.",
                    name, join(names), locate);
    });
    return name;
  }
  std::string name = unusedName(format("store{}_{}", suffix, tagOf(array.type)));
  define(name, array.type.record, [&] {
    const Type value = array.type.element();
    return format("{0} {1} {2}({3} view, {4}, {1} value) {{\n"
                  "  const long index = {5}(view.shape, {6});\n"
                  "  if (index < shape_count(view.shape))\n    view.data[index] = {7};\n"
                  "  return value;\n}}\n",
                  target.helper, type(value), name, view(array), join(parameters), locate,
                  join(names), pack(value)("value"));
  });
  return name;
}

std::string Library::pushes(const Type &element) {
  if (target.isCxx)
    return "brks::Pushes<" + stored(element) + ">";
  std::string name = unusedName("Pushes_" + tagOf(element));
  define(name, element.record, [&] {
    return format(
        "// Only counts, if `to` is null. A limit of 1 keeps the last push, and others the first.\n"
        "typedef struct {{ {}{} *to; long limit, count; }} {};\n",
        target.dialect.global, stored(element), name);
  });
  return name;
}

std::string Library::push(const Type &element) {
  if (target.isCxx)
    return "brks::push";
  std::string name = unusedName("push_" + tagOf(element));
  define(name, element.record, [&] {
    return format("{} void {}({} *pushes, {} value) {{\n"
                  "  if (pushes->limit == 1)\n    pushes->count = 0;\n"
                  "  if (pushes->limit != 0 && pushes->count == pushes->limit)\n    return;\n"
                  "  if (pushes->to)\n    pushes->to[pushes->count] = value;\n"
                  "  ++pushes->count;\n}}\n",
                  target.helper, name, pushes(element), stored(element));
  });
  return name;
}

std::string Library::printingAssert() {
  std::string name = target.isCxx ? "BRK_ASSERT" : "assert";
  define("assert", false, [&] {
    return "#define " + name +
           "(test) ((test) != 0 ? 0 : printf(\"assertion failed: %s\\n\", #test))\n";
  });
  return name;
}

} // namespace brookc::migrate
