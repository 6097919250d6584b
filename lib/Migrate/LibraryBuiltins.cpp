// Built-in functions. One that the target has is called as it is, and any other is printed from its
// definition in IR/Builtins.def.

#include "CodeGen/Dialect.h"
#include "Migrate/Library.h"
#include "Support/InternalError.h"
#include "Support/Text.h"

#include "llvm/ADT/StringRef.h"

#include <cmath>

namespace brookc::migrate {

using namespace ir;
using llvm::StringRef;

namespace {

/// The target's function that agrees with Brook's, for vectors too if it has their arithmetic.
std::string nativeName(const Target &target, const Builtin &builtin, const Type &type) {
  const StringRef name = builtin.name;
  if (!builtin.libraryName.empty())
    return std::string(builtin.libraryName);
  if (name == "fmin" || name == "fmax" || name == "exp10")
    return name.str();
  if (name == "min" || name == "max")
    return (type.isReal() && !target.isCxx ? "f" : "") + name.str();
  if (name == "abs" && (type.isReal() || (target.isCxx && type.isSigned())))
    return target.isCxx ? "abs" : "fabs";
  const bool isGeometric = name == "dot" || name == "cross";
  return isGeometric && type.isReal() && target.hasVectorArithmetic ? name.str() : "";
}

} // namespace

std::string Library::print(const Expr &expr, bool isOperand) {
  const auto enclosed = [&](const std::string &text) {
    return isOperand ? "(" + text + ")" : text;
  };
  const auto all = [&](bool areOperands) {
    Strings parts;
    for (const Expr &operand : expr.operands)
      parts.push_back(print(operand, areOperands));
    return parts;
  };
  switch (expr.op) {
  case Op::Variable:
    return expr.variable->name;
  case Op::Literal:
  case Op::Zero:
    return constant(expr);
  case Op::Swizzle:
    return print(expr[0], true) + "." + lettersOf(expr.components);
  case Op::Construct:
    return makeVector(expr.type) + "(" + join(all(false)) + ")";
  case Op::Convert:
    return convert(expr[0].type, expr.type)(print(expr[0], true));
  case Op::CallBuiltin: {
    if (expr.builtin->name == "__multiply_add" && hasOperator(Op::Add, expr.type) &&
        expr.type.isScalar())
      return enclosed(
          format("{} * {} + {}", print(expr[0], true), print(expr[1], true), print(expr[2])));
    const std::string name = builtin(*expr.builtin, expr[0].type);
    return (StringRef(name).contains("::") ? "" : target.globalScope) + name + "(" +
           join(all(false)) + ")";
  }
  case Op::Select:
    if (expr[0].type.isScalar())
      return enclosed(format("{} ? {} : {}", print(expr[0]), print(expr[1], true), print(expr[2])));
    break;
  default:
    if (spellingOf(expr.op).empty())
      throw InternalError("a built-in's definition has an operation that cannot be migrated");
    if (expr[0].type.isScalar() ||
        (target.hasVectorArithmetic && hasOperator(expr.op, expr[0].type)))
      return enclosed(scalarOperation(expr.op, expr[0].type, all(true)));
  }
  std::vector<Type> types;
  types.reserve(expr.operands.size());
  for (const Expr &operand : expr.operands)
    types.push_back(operand.type);
  return operation(expr.op, types) + "(" + join(all(false)) + ")";
}

std::string Library::builtin(const Builtin &row, const Type &of) {
  std::string native = nativeName(target, row, of);
  if (!native.empty() && (of.isScalar() || target.hasVectorArithmetic))
    return native;

  const std::string name = StringRef(row.name).ltrim('_').str();
  const std::vector<Type> parameters(row.arity, of);
  if (of.isVector() && !row.takesWholeVectors())
    return componentwise(name, of, parameters, [&](const Strings &parts) {
      return (native.empty() ? "" : target.globalScope) + builtin(row, of.component()) + "(" +
             join(parts) + ")";
    });
  return function(name, row.shape == Builtin::ToScalar ? of.component() : of, parameters, [&] {
    std::deque<Variable> variables;
    std::vector<Expr> operands;
    operands.reserve(row.arity);
    for (unsigned index = 0; index < row.arity; ++index)
      operands.push_back(makeReference(variables.emplace_back(Variable{{char('a' + index)}, of})));
    return print(expandBuiltin(row, operands, false));
  });
}

std::string Library::expandedBuiltin(const std::string &name, const Type &of,
                                     std::span<const Type> arguments) {
  const auto call = [&](const char *row, const char *operands, const Type &type) {
    const std::string function = builtin(*findBuiltin(row), type);
    return format("{}{}({})", StringRef(function).contains("::") ? "" : target.globalScope,
                  function, operands);
  };
  const auto store = [&](unsigned index, const char *row, const char *operands) {
    return format("{}{} = {};\n  ", target.isCxx ? "" : "*", char('a' + index),
                  convert(of, arguments[index])(call(row, operands, of)));
  };
  const auto give = [&](const char *row, const char *operands) {
    return "return " + call(row, operands, of) + ";";
  };
  const auto with = [&](const Type &result, unsigned results,
                        llvm::function_ref<std::string()> body) {
    return function(name, result, arguments, body, results);
  };
  const Type scalar = of.component();

  if (name == "frexp")
    return with(of, 1,
                [&] { return store(1, "__frexp_exponent", "a") + give("__frexp_fraction", "a"); });
  if (name == "modf")
    return with(of, 1, [&] { return store(1, "trunc", "a") + give("__modf_fraction", "a"); });
  if (name == "remquo")
    return with(of, 1,
                [&] { return store(2, "__remquo_quotient", "a, b") + give("remainder", "a, b"); });
  if (name == "sincos")
    return with({}, 2, [&] {
      return StringRef(store(1, "sin", "a") + store(2, "cos", "a")).rtrim().str();
    });
  if (name == "fpclassify")
    return componentwise(name, of.withScalar(Scalar::Int), arguments, [&](const Strings &part) {
      const char *x = part[0].c_str();
      return format("{} != 0 ? {} : {} != 0 ? {} : {} != 0 ? {} : {} != 0 ? {} : {}",
                    call("isnan", x, scalar), FP_NAN, call("isinf", x, scalar), FP_INFINITE,
                    call("isnormal", x, scalar), FP_NORMAL, x, FP_SUBNORMAL, FP_ZERO);
    });
  if (name == "lit")
    return with(of.withWidth(4), 0, [&] {
      return format("{}(1, a > 0 ? a : 0, a < 0 || b < 0 ? 0 : {}, 1)", makeVector(of.withWidth(4)),
                    call("pow", "b, c", scalar));
    });
  if (name != "refract")
    throw InternalError("the built-in '" + name + "' cannot be migrated");
  return with(of, 0, [&] {
    Strings parts;
    for (unsigned index = 0; index < of.width; ++index)
      parts.push_back(format("k < 0 ? 0 : c * {} - bend * {}", componentOf("a", of, index),
                             componentOf("b", of, index)));
    return format("const {} cosine = {}, k = 1 - c * c * (1 - cosine * cosine);\n"
                  "  const {} bend = c * cosine + {};\n  return {}({});",
                  type(scalar), call("dot", "a, b", of), type(scalar), call("sqrt", "k", scalar),
                  of.isVector() ? makeVector(of) : "", join(parts));
  });
}

std::string Library::hide(Hidden what, const Type &of) {
  const char *name = what == Hidden::Clamp ? "hide_clamp" : "hide_counter";
  if (of.isVector())
    return componentwise(name, of, {&of, 1}, [&](const Strings &part) {
      return hide(what, of.component()) + "(" + part[0] + ")";
    });
  return function(name, of, {&of, 1}, [&] {
    if (of.scalar > Scalar::UInt) // Only the low word is compared.
      return format("(a & -0x100000000L) | {}((uint)a)", hide(what, Scalar::UInt));
    return format(
        "// Changes nothing. {}\n{}\n  return a;",
        what == Hidden::Clamp
            ? "ptxas 13.0 gets `max(0, min(i, n)) == n` wrong for sm_90, if it sees both."
            : "nvcc 13.0 can move a loop's test to a negative counter, as unsigned.",
        optimizationBarrier(target.isCxx ? codegen::cudaDialect() : codegen::openCLDialect(), of,
                            /*fromAssembler=*/true));
  });
}

std::string Library::bitCast(const Type &from, const Type &to) {
  std::string name = "as_" + to.str();
  if (!target.isCxx)
    return name;
  return function(name, to, {&from, 1}, [&] {
    return format("{} b;\n  memcpy(&b, &a, sizeof b);\n  return b;", type(to));
  });
}

std::string Library::atomic(Op op, const Type &of, const std::string &space) {
  std::string name = target.dialect.atomic(op);
  if (target.isCxx) {
    const bool compares = op == Op::AtomicCAS;
    define(name + "_" + tagOf(of), false, [&] {
      return format("// A place that is out of range has a local stand-in.\n"
                    "{0} {1} {2}({1} &a, {1} b{3}) {{\n"
                    "  return __isLocal(&a) ? 0 : ::{2}(&a, b{4});\n}}\n",
                    target.helper, type(of), name, compares ? ", " + type(of) + " c" : "",
                    compares ? ", c" : "");
    });
    return target.supportScope + name;
  }
  if (!of.isReal())
    return name;
  const char *spaceInPtx = target.dialect.nameInPtx(space);
  name = unusedName(format("atomic_add_{}_float", spaceInPtx));
  define(name, false, [&] {
    return format("{} float {}({}float *a, float b) {{\n  {}\n}}\n", target.helper, name, space,
                  format(target.dialect.atomicFloatSum, space, spaceInPtx));
  });
  return name;
}

std::string Library::instanceInGroup() {
  const Type position(Scalar::Int, 4);
  return function("instanceInGroup", position, {}, [&] {
    return format("{}((int){}, 0, 0, 0)", makeVector(position), target.threadInGroup);
  });
}

} // namespace brookc::migrate
