// The part of Operations that turns the rows of IR/Builtins.def into helpers.

#include "CodeGen/Operations.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {

using namespace ir;

namespace {

bool takesWholeVectors(const Builtin &builtin) { return builtin.shape >= Builtin::ToScalar; }

llvm::StringRef bodyFor(const Builtin &builtin, const Type &type) {
  const auto [realBody, integerBody] = builtin.body.split(" ; ");
  return type.isReal() || integerBody.empty() ? realBody : integerBody;
}

/// The name of the C function that the body does no more than call, or nothing.
llvm::StringRef soleCallee(const Builtin &builtin, const Type &type) {
  static const char *const lists[] = {"a)", "a, b)", "a, b, c)"};
  const auto [callee, rest] = bodyFor(builtin, type).split('(');
  return callee.starts_with("#") && rest == lists[builtin.arity - 1] ? callee.drop_front() : "";
}

} // namespace

std::string Operations::libraryFunction(llvm::StringRef name, const Type &type) const {
  if (unit.isOpenCL())
    return name.str();
  const char *suffix = type.scalar == Scalar::Float ? "f" : "";
  if (unit.target == Target::CUDA)
    return name.str() + suffix;
  // The prelude's square root sets no errno, which would keep a loop from being vectorised.
  if (name == "sqrt" || name == "rsqrt")
    return format("{0}brk_cpu_sqrt{1}", name == "rsqrt" ? "1 / " : "", suffix);
  return format("__builtin_{0}{1}", name, suffix);
}

std::string Operations::expandCallee(llvm::StringRef name, const Type &type) {
  if (name == "__multiply_add")
    return helper("brk_multiply_add_" + type.str(), type, {type, type, type}, [&] {
      if (contract && type.isReal())
        return expandBody("#fma(a, b, c)", type);
      return apply(Op::Add, type, {apply(Op::Multiply, type, {{"a"}, {"b"}}), {"c"}}).text;
    });
  if (name == "splat")
    return helper("brk_splat_" + type.str(), type, type.component(),
                  [&] { return convert(type.component(), type, {"a"}).text; });
  return builtinHelper(*findBuiltin(name), type);
}

std::string Operations::expandBody(llvm::StringRef body, const Type &type) {
  const Type scalar = type.component();
  const auto isNamePart = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  std::string text;
  while (!body.empty()) {
    const char sigil = body.front();
    body = body.drop_front();
    if (sigil != '#' && sigil != '@' && sigil != '$') {
      text += sigil;
      continue;
    }
    const llvm::StringRef name = sigil == '$' ? body.take_front() : body.take_while(isNamePart);
    body = body.drop_front(name.size());
    if (sigil == '#')
      text += libraryFunction(name, scalar);
    else if (sigil == '@')
      text += expandCallee(name, type);
    else if (name == "T")
      text += types.name(scalar);
    else if (name == "U")
      text += types.name(scalar.size() == 8 ? Scalar::ULong : Scalar::UInt);
    else if (name == "I")
      text += types.infinity(scalar.scalar);
    else if (scalar == Scalar::Float)
      text += 'f';
  }
  return text;
}

std::string Operations::widthDependentBody(llvm::StringRef name, const Type &type) {
  const Type scalar = type.component();
  const auto part = [&](const char *vector, unsigned component) {
    return Code{type.isScalar() ? vector
                                : format("{0}.{1}", vector, "xyzw"[component % type.width])};
  };
  const auto product = [&](unsigned left, unsigned right) {
    return apply(Op::Multiply, scalar, {part("a", left), part("b", right)});
  };
  if (name == "dot") {
    Code sum = product(0, 0);
    for (unsigned i = 1; i < type.width; ++i)
      sum = call(expandCallee("__multiply_add", scalar), {part("a", i), part("b", i), sum});
    return sum.text;
  }
  std::vector<std::string> parts;
  parts.reserve(type.width);
  for (unsigned i = 0; i < type.width; ++i)
    parts.push_back(
        name == "cross"
            ? apply(Op::Subtract, scalar, {product(i + 1, i + 2), product(i + 2, i + 1)}).text
            : part("a", i).text + " != 0");
  if (name == "cross")
    return types.construct(type, parts);
  return llvm::join(parts, name == "any" ? " || " : " && ");
}

std::string Operations::builtinHelper(const Builtin &builtin, const Type &type) {
  const std::string name = format("brk_{0}_{1}", builtin.name.ltrim('_'), type.str());
  const std::vector<Type> parameters(builtin.arity, type);
  if (type.isVector() && !takesWholeVectors(builtin))
    return perComponent(name, type, parameters, [&](llvm::ArrayRef<Code> parts) {
      return this->builtin(builtin, type.component(), parts);
    });

  return helper(name, builtin.shape == Builtin::ToScalar ? type.component() : type, parameters,
                [&] {
                  if (builtin.body.empty())
                    return widthDependentBody(builtin.name, type);
                  // A body may use these operators on whole vectors, which not every target has.
                  if (type.isVector())
                    for (const auto &[op, arity, use] : {std::tuple(Op::Subtract, 2, "a - "),
                                                         {Op::Multiply, 2, "b * "},
                                                         {Op::Divide, 2, "a / "},
                                                         {Op::Negate, 1, " -a"}})
                      if (builtin.body.contains(use))
                        apply(op, type, std::vector<Code>(arity));
                  return expandBody(bodyFor(builtin, type), type);
                });
}

Code Operations::builtin(const Builtin &builtin, const Type &type, llvm::ArrayRef<Code> operands) {
  const llvm::StringRef callee = soleCallee(builtin, type);
  if (!callee.empty() && unit.target != Target::Cpp && (type.isScalar() || unit.isOpenCL()))
    return call(libraryFunction(callee, type), operands);
  return call(builtinHelper(builtin, type), operands);
}

} // namespace brookc::codegen
