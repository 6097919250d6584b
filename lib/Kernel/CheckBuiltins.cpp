// Calls of built-in functions: the rows of IR/Builtins.def, and the few that have several results
// or mixed operands, which are written here in terms of those rows.

#include "Kernel/Checker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>
#include <limits>

namespace brookc::kernel {

using namespace ir;
using llvm::StringRef;

class Checker::BuiltinCall {
public:
  /// What a name stands for: a row of Builtins.def or an expansion.
  struct Meaning {
    std::size_t arity = 0;
    Expr (BuiltinCall::*build)() = nullptr;
    std::size_t outputs = 0; ///< How many of the last arguments receive results.
    const Builtin *row = nullptr;
    Scalar scalar = Scalar::Void; ///< The type that a name such as sqrtf demands.
    Op atomic = Op::Zero;
  };

  static std::optional<Meaning> find(StringRef name);

  BuiltinCall(Checker &checker, const Token &name, std::vector<Expr> arguments)
      : checker(checker), name(name), meaning(*find(name.text)), arguments(std::move(arguments)) {}

  Expr build() {
    checker.requireArity(name.text, meaning.arity, arguments.size(), name.location);
    for (Expr &argument : arguments)
      argument = checker.requireNumber(std::move(argument), "an argument of " + quoted(name.text));
    Expr result = (this->*meaning.build)();
    if (!steps.empty()) {
      const Type type = result.type;
      steps.push_back(std::move(result));
      result = {Op::Comma, type, std::move(steps)};
    }
    result.location = name.location;
    return result;
  }

private:
  static std::optional<Meaning> findExact(StringRef name);

  static std::optional<Type> bitCastTarget(StringRef name) {
    const std::optional<Type> type = name.consume_front("as_") ? Type::named(name) : std::nullopt;
    return type && type->scalar >= Scalar::Int && *type == type->plain() ? type : std::nullopt;
  }

  /// The type in which the first `count` arguments are computed.
  Type operandType(std::size_t count, Builtin::Domain domain = Builtin::Real) const {
    Type type = Scalar::Int;
    for (const Expr &argument : llvm::ArrayRef(arguments).take_front(count))
      type = commonType(type, argument.type);
    if (meaning.scalar != Scalar::Void)
      return type.withScalar(meaning.scalar);
    return domain == Builtin::Real && !type.isReal() ? type.withScalar(checker.realScalar) : type;
  }

  Expr argument(std::size_t index, const Type &type) {
    return checker.convert(std::move(arguments[index]), type);
  }

  /// Evaluates `value` now, into a variable that can be read many times.
  Expr hold(StringRef label, Expr value) {
    Variable &variable = checker.storage.addVariable(
        {.name = generated(label), .type = value.type, .location = name.location});
    checker.temporaries.push_back(&variable);
    steps.push_back(makeAssign(makeReference(variable, name.location), std::move(value)));
    return makeReference(variable, name.location);
  }

  void store(std::size_t index, Expr value) {
    checker.requireWritable(arguments[index], "the result argument of " + quoted(name.text));
    steps.push_back(checker.assign(std::move(arguments[index]), std::move(value)));
  }

  Expr operate(Op op, Expr left, Expr right) {
    return checker.binary(op, name, std::move(left), std::move(right));
  }
  Expr choose(Expr test, Expr then, Expr otherwise) {
    return checker.select(std::move(test), std::move(then), std::move(otherwise), name.location);
  }
  Expr number(int value, const Type &type) { return checker.coerce(makeInteger(value), type); }

  Expr fromRow() {
    const Builtin &row = *meaning.row;
    Type type = operandType(row.arity, row.domain);
    if (row.shape == Builtin::Whole3) {
      for (std::size_t index = 0; index < row.arity; ++index)
        if (arguments[index].type.width < 3)
          checker.fail(arguments[index].location, diag::err_argument_type, index + 1, name.text,
                       "a vector of 3 components", arguments[index].type);
      type.width = 3;
    }
    for (std::size_t index = 0; index < row.arity; ++index)
      arguments[index] = argument(index, type);
    Expr call = makeBuiltin(row.name, std::move(arguments));
    if (row.shape != Builtin::ToInt && row.shape != Builtin::ToLong)
      return call;
    return makeConvert(std::move(call),
                       type.withScalar(row.shape == Builtin::ToInt ? Scalar::Int : Scalar::Long));
  }

  template <Op op> Expr position() { return {op, Type(Scalar::Int, 4)}; }
  Expr barrier() { return {Op::Barrier}; }

  Expr push() {
    if (arguments[0].op != Op::Variable || arguments[0].variable->role != Role::Vout)
      checker.fail(arguments[0].location, diag::err_needs_parameter, "push", "a vout parameter");
    return {.op = Op::Push, .variable = arguments[0].variable};
  }

  /// OpenCL's as_type. Without a width in the name, the argument's is kept.
  Expr bitCast() {
    const Type &from = arguments[0].type, named = bitCastTarget(name.text).value();
    const Type to = named.isScalar() ? named.withWidth(from.width) : named;
    if (to.width != from.width || to.size() != from.size())
      checker.fail(arguments[0].location, diag::err_bit_cast, name.text, from);
    checker.noteType(to);
    return makeExpr(Op::Bitcast, to, std::move(arguments[0]));
  }

  /// Where the place lives may depend on the caller, which CallGraph.cpp knows.
  Expr atomic() {
    const Expr &place = arguments[0];
    const Type type = place.type;
    checker.requireWritable(place, "argument 1 of " + quoted(name.text));
    const bool takesFloats = meaning.atomic == Op::AtomicAdd;
    const auto refuse = [&](const std::string &given) {
      checker.fail(place.location, diag::err_atomic_type, name.text,
                   takesFloats ? "an int, a uint or a float" : "an int or a uint", given);
    };
    if (type != Scalar::Int && type != Scalar::UInt && (type != Scalar::Float || !takesFloats))
      refuse(quoted(type.str()));
    if (place.op == Op::Index && place[0].type.isVector())
      refuse("a component that a variable selects");
    for (std::size_t index = 1; index < arguments.size(); ++index)
      arguments[index] = argument(index, type);
    return {meaning.atomic, type, std::move(arguments)};
  }

  Expr infinity() {
    return makeReal(std::numeric_limits<double>::infinity(), operandType(0).scalar);
  }

  Expr frexp() {
    const Expr x = hold("value", argument(0, operandType(1)));
    store(1, makeBuiltin("__frexp_exponent", {x}));
    return makeBuiltin("__frexp_fraction", {x});
  }

  Expr modf() {
    const Expr x = hold("value", argument(0, operandType(1)));
    store(1, makeBuiltin("trunc", {x}));
    return makeBuiltin("__modf_fraction", {x});
  }

  Expr remquo() {
    const Type type = operandType(2);
    const Expr x = hold("dividend", argument(0, type));
    const Expr y = hold("divisor", argument(1, type));
    store(2, makeBuiltin("__remquo_quotient", {x, y}));
    return makeBuiltin("remainder", {x, y});
  }

  Expr sincos() {
    const Expr angle = hold("angle", argument(0, operandType(1)));
    store(1, makeBuiltin("sin", {angle}));
    store(2, makeBuiltin("cos", {angle}));
    return {Op::Comma, Type(), std::exchange(steps, {})};
  }

  /// Gives the values of FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL and FP_NORMAL.
  Expr fpclassify() {
    const Expr x = hold("value", argument(0, operandType(1)));
    Expr kind = choose(x, makeInteger(FP_SUBNORMAL), makeInteger(FP_ZERO));
    for (const auto &[test, code] :
         {std::pair("isnormal", FP_NORMAL), {"isinf", FP_INFINITE}, {"isnan", FP_NAN}})
      kind = choose(makeBuiltin(test, {x}), makeInteger(code), std::move(kind));
    return kind;
  }

  /// C's isless and its like.
  template <Op op> Expr compare() {
    return operate(op, std::move(arguments[0]), std::move(arguments[1]));
  }

  /// Cg's product. Without matrices it scales, or multiplies a row by a column.
  Expr mul() {
    if (arguments[0].type.isScalar() || arguments[1].type.isScalar())
      return operate(Op::Multiply, std::move(arguments[0]), std::move(arguments[1]));
    meaning.row = findBuiltin("dot");
    return fromRow();
  }

  /// Cg's ambient, diffuse and specular coefficients.
  Expr lit() {
    const Type type = operandType(3).component();
    const Expr zero = number(0, type), one = number(1, type);
    const Expr diffuse = hold("diffuse", argument(0, type));
    const Expr facing = hold("facing", argument(1, type));
    const Expr shine = hold("shine", argument(2, type));
    const Expr isDark = operate(Op::Less, makeBuiltin("min", {diffuse, facing}), zero);
    return checker.construct(type.withWidth(4),
                             {one, makeBuiltin("max", {diffuse, zero}),
                              choose(isDark, zero, makeBuiltin("pow", {facing, shine})), one},
                             name.location);
  }

  /// eta * i - (eta * dot(i, n) + sqrt(k)) * n, or zero where the ray is wholly reflected.
  Expr refract() {
    const Type type = operandType(3), scalar = type.component();
    const auto times = [&](const Expr &a, const Expr &b) { return operate(Op::Multiply, a, b); };
    const auto oneMinus = [&](const Expr &a) { return operate(Op::Subtract, makeInteger(1), a); };
    const Expr ray = hold("ray", argument(0, type));
    const Expr normal = hold("normal", argument(1, type));
    const Expr eta = hold("eta", argument(2, scalar));
    const Expr cosine = hold("cosine", makeBuiltin("dot", {ray, normal}));
    const Expr k = hold("k", oneMinus(times(times(eta, eta), oneMinus(times(cosine, cosine)))));
    const Expr bend = operate(Op::Add, times(eta, cosine), makeBuiltin("sqrt", {k}));
    return choose(operate(Op::Less, k, makeInteger(0)), number(0, type),
                  operate(Op::Subtract, times(eta, ray), times(bend, normal)));
  }

  Checker &checker;
  const Token &name;
  Meaning meaning;
  std::vector<Expr> arguments;
  std::vector<Expr> steps; ///< What runs before the result.
};

auto Checker::BuiltinCall::findExact(StringRef name) -> std::optional<Meaning> {
  name = llvm::StringSwitch<StringRef>(name)
             .Cases("labs", "llabs", "abs")
             .Case("isinf_sign", "isinf")
             .Case("scalbln", "scalbn")
             .Case("nexttoward", "nextafter")
             .Default(name);
  if (const Builtin *row = findBuiltin(name); row && !name.starts_with("__"))
    return Meaning{.arity = row->arity, .build = &BuiltinCall::fromRow, .row = row};
  using Call = BuiltinCall;
  if (bitCastTarget(name))
    return Meaning{1, &Call::bitCast};
  for (const OpInfo &info : allOps())
    if (isAtomic(info.op) && name == StringRef(info.name))
      return Meaning{
          .arity = info.op == Op::AtomicCAS ? 3U : 2U, .build = &Call::atomic, .atomic = info.op};
  return llvm::StringSwitch<std::optional<Meaning>>(name)
      .Case("instance", Meaning{0, &Call::position<Op::Instance>})
      .Case("instanceInGroup", Meaning{0, &Call::position<Op::InstanceInGroup>})
      .Case("syncGroup", Meaning{0, &Call::barrier})
      .Case("push", Meaning{1, &Call::push})
      .Cases("inf", "huge_val", Meaning{0, &Call::infinity})
      .Case("frexp", Meaning{2, &Call::frexp, 1})
      .Case("modf", Meaning{2, &Call::modf, 1})
      .Case("remquo", Meaning{3, &Call::remquo, 1})
      .Case("sincos", Meaning{3, &Call::sincos, 2})
      .Case("fpclassify", Meaning{1, &Call::fpclassify})
      .Case("isless", Meaning{2, &Call::compare<Op::Less>})
      .Case("islessequal", Meaning{2, &Call::compare<Op::LessEqual>})
      .Case("isgreater", Meaning{2, &Call::compare<Op::Greater>})
      .Case("isgreaterequal", Meaning{2, &Call::compare<Op::GreaterEqual>})
      .Case("mul", Meaning{2, &Call::mul})
      .Case("lit", Meaning{3, &Call::lit})
      .Case("refract", Meaning{3, &Call::refract})
      .Default(std::nullopt);
}

auto Checker::BuiltinCall::find(StringRef name) -> std::optional<Meaning> {
  std::optional<Meaning> meaning = findExact(name);
  if (meaning || !(name.ends_with("f") || name.ends_with("l")))
    return meaning;
  // C's functions for one type, such as sqrtf and sqrtl.
  meaning = findExact(name == "roundl" ? "roundf" : name.drop_back());
  if (!meaning || (meaning->row ? meaning->row->domain != Builtin::Real
                                : !meaning->outputs && meaning->build != &BuiltinCall::infinity))
    return std::nullopt;
  meaning->scalar = name.ends_with("f") ? Scalar::Float : Scalar::Double;
  return meaning;
}

bool Checker::isBuiltin(StringRef name) { return BuiltinCall::find(name).has_value(); }

bool Checker::isBuiltinOutput(StringRef name, std::size_t index) {
  const std::optional<BuiltinCall::Meaning> meaning = BuiltinCall::find(name);
  if (meaning && isAtomic(meaning->atomic))
    return index == 0;
  return meaning && index + meaning->outputs >= meaning->arity && meaning->outputs;
}

Expr Checker::callBuiltin(const Token &name, std::vector<Expr> arguments) {
  return BuiltinCall(*this, name, std::move(arguments)).build();
}

} // namespace brookc::kernel
