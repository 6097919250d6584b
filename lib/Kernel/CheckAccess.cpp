// Members, swizzles and subscripts, and which of them can be written.

#include "Kernel/Checker.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {

using namespace ir;

namespace {

using Components = decltype(Expr::components);

/// Empty if `letters` is not a swizzle.
Components componentsOf(llvm::StringRef letters) {
  Components components;
  for (llvm::StringRef alphabet : {"xyzw", "rgba"})
    if (letters.size() <= 4 && letters.find_first_not_of(alphabet) == llvm::StringRef::npos)
      for (char letter : letters)
        components.push_back(alphabet.find(letter));
  return components;
}

/// A swizzle of a swizzle becomes one.
Expr makeSwizzle(Expr base, Components components) {
  if (base.op == Op::Swizzle) {
    for (unsigned char &component : components)
      component = base.components[component];
    return makeSwizzle(std::move(base[0]), std::move(components));
  }
  const Type type = base.type.withWidth(components.size());
  Expr swizzle = makeExpr(Op::Swizzle, type, std::move(base));
  swizzle.components = std::move(components);
  return swizzle;
}

Expr leadingComponents(Expr vector, unsigned count) {
  if (vector.type.width == count)
    return vector;
  return makeSwizzle(std::move(vector), componentsOf(llvm::StringRef("xyzw", count)));
}

bool repeatsComponent(const Expr &place) {
  for (unsigned char component : place.components)
    if (llvm::count(place.components, component) > 1)
      return true;
  return place.op != Op::Variable && repeatsComponent(place[0]);
}

bool isStream(const Variable &variable) {
  return variable.role == Role::Input || variable.role == Role::Output;
}

} // namespace

Expr Checker::member(Expr base, const Token &name) {
  base = loaded(std::move(base));
  if (base.type.isNumeric())
    return swizzle(std::move(base), name);

  std::vector<std::string> candidates;
  if (base.type.isStruct()) {
    for (const Field &field : base.type.record->fields) {
      if (field.name == name.text) {
        Expr access = makeExpr(Op::Member, field.type.plain(), std::move(base));
        access.field = candidates.size();
        noteType(access.type);
        return access;
      }
      candidates.push_back(field.name);
    }
  }
  fail(name.location, diag::err_no_member, base.type, name.text, suggestion(name.text, candidates));
}

Expr Checker::swizzle(Expr base, const Token &name) {
  const Components components = componentsOf(name.text);
  if (components.empty())
    fail(name.location, diag::err_bad_swizzle, name.text);
  for (std::size_t index = 0; index < components.size(); ++index)
    if (components[index] >= base.type.width)
      fail(name.location, diag::err_no_component, base.type, name.text.substr(index, 1));
  if (base.type.isVector())
    return makeSwizzle(std::move(base), components);
  const Type type = components.size() == 1
                        ? base.type
                        : commonType(base.type, base.type).withWidth(components.size());
  return coerce(std::move(base), type);
}

Expr Checker::subscript(Expr base, Expr index, Location location) {
  if (!base.type.isArray() && !base.type.isVector()) {
    report(location, diag::err_not_subscriptable, base.type);
    if (base.op == Op::Variable && isStream(*base.variable))
      report(base.variable->location, diag::note_declare_gather, base.variable->name);
    throw Refused();
  }
  index = requireNumber(std::move(index), "a subscript");
  if (index.type == Scalar::Bool || (index.type.isScalar() && isTruth(index)))
    index = coerce(std::move(index), Scalar::Int);

  if (base.type.isVector()) {
    const Type indexType = index.type.component();
    index = convert(std::move(index), indexType);
    if (index.op == Op::Literal && index.type.isInteger() &&
        std::uint64_t(index.integer) < base.type.width)
      return makeSwizzle(std::move(base), {static_cast<unsigned char>(index.integer)});
    const Type type = base.type.component();
    return makeExpr(Op::Index, type, std::move(base), std::move(index));
  }

  // Components beyond the rank are ignored without a word, since g[indexof(o)] is the usual form.
  unsigned axes = 1;
  if (index.type.isVector()) {
    axes = base.type.extents.size();
    if (axes > 4)
      fail(index.location, diag::err_component_count, "a subscript of " + quoted(base.type.str()),
           counted(axes, "component"), index.type.width);
    const Type indexType = index.type.withWidth(axes);
    index = axes <= index.type.width ? leadingComponents(std::move(index), axes)
                                     : convert(std::move(index), indexType);
  }
  const Type type = base.type.subscripted(axes);
  if (base.op != Op::Index || index.type.isVector())
    return makeExpr(Op::Index, type, std::move(base), std::move(index));
  base.operands.push_back(std::move(index));
  base.type = type;
  return base;
}

Expr Checker::loaded(Expr value) {
  // Cg splats the scalar in g[f] over the axes of a gather, and Stanford programs rely on that.
  if (value.op != Op::Index || !value.type.isArray() || value.operands.size() != 2 ||
      value[0].op != Op::Variable || value[0].variable->role != Role::Gather)
    return value;
  const unsigned rank = value[0].type.extents.size();
  if (rank > 4)
    return value;
  report(value[1].location, diag::warn_scalar_subscript, value[0].variable->name, rank);
  const Type indexType = value[1].type.withWidth(rank);
  value[1] = coerce(std::move(value[1]), indexType);
  value.type = value.type.element();
  return value;
}

// Whether a parameter may be written depends on who calls the kernel, which CallGraph.cpp knows.
void Checker::requireWritable(const Expr &place, llvm::StringRef what) {
  const Variable *root = rootOf(place);
  if (!root)
    fail(place.location, diag::err_not_assignable, what);
  if (root->isConst || root->role == Role::Global)
    failAbout(*root, place.location, diag::err_write_to_const, root->name);
  if (place.type.isArray())
    fail(place.location, diag::err_assign_array, place.type);
  if (repeatsComponent(place))
    fail(place.location, diag::err_repeated_mask);
}

} // namespace brookc::kernel
