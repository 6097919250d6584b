// The part of KernelPrinter that turns the rows of IR/Builtins.def into calls and helpers.

#include "CodeGen/KernelPrinter.h"

namespace brookc::codegen {

using namespace ir;

/// The value, through a helper that the target's compiler cannot see into.
Code KernelPrinter::hide(const Type &type, const Code &value) {
  const std::string name = "brk_hide_" + type.str(), spelled = types.name(type);
  if (type.isVector())
    return callOf(operations.perComponent(name, type, {type},
                                          [&](std::span<const Code> parts) {
                                            return hide(type.component(), parts[0]);
                                          }),
                  {&value, 1});
  const auto body = [&] {
    const std::string barrier = type.isInteger()
                                    ? dialect.hideInteger
                                    : format(dialect.hideValue, type.size() == 4 ? 'f' : 'd');
    return barrier + "\n  return a;";
  };
  return callOf(unit.defineHelper(name, spelled, spelled + " a", body), {&value, 1});
}

Code KernelPrinter::libraryCall(const Builtin &builtin, const Type &type,
                                std::span<const Code> operands) {
  if (builtin.name == "__fmuladd" && dialect.multiplyAdd && type.scalar == Scalar::Float)
    return callOf(unit.defineHelper("brk_fmuladd_" + type.str(), types.name(type),
                                    format("{0} a, {0} b, {0} c", types.name(type)),
                                    [&] { return dialect.multiplyAdd; }),
                  operands);
  const bool isQuotient = builtin.name == "rsqrt" && dialect.inverseRoot;
  const bool isOwn = builtin.accuracy == Builtin::Approximate && dialect.approximateFunction;
  const char *pattern = isQuotient ? dialect.inverseRoot
                        : isOwn    ? dialect.approximateFunction
                                   : dialect.libraryFunction;
  Code code = callOf(format(pattern, builtin.libraryName, type.scalar == Scalar::Float ? "f" : ""),
                     operands);
  code.binding = isQuotient ? Code::Product : Code::Primary;
  return code;
}

Code KernelPrinter::builtin(const Builtin &builtin, const Type &type,
                            std::span<const Code> operands) {
  if (!builtin.define && (type.isScalar() || dialect.vectors == Dialect::Vectors::All))
    return libraryCall(builtin, type, operands);

  const std::string name =
      format("brk_{}_{}", builtin.name.substr(builtin.name.find_first_not_of('_')), type.str());
  const std::vector<Type> parameters(builtin.arity, type);
  if (type.isVector() && !builtin.takesWholeVectors())
    return callOf(operations.perComponent(name, type, parameters,
                                          [&](std::span<const Code> parts) {
                                            return this->builtin(builtin, type.component(), parts);
                                          }),
                  operands);

  const auto value = [&] {
    std::vector<Expr> references;
    for (const char letter : std::string_view("abc", builtin.arity)) {
      references.push_back(makeReference(helperParameters.emplace_back(Variable{{letter}, type})));
      names[references.back().variable] = {letter};
    }
    return print(expandBuiltin(builtin, references, contract)).text;
  };
  const Type result = builtin.shape == Builtin::ToScalar ? type.component() : type;
  return callOf(operations.helper(name, result, parameters, value), operands);
}

Code KernelPrinter::builtin(const Expr &call) {
  std::vector<Code> operands = printOperands(call);
  // A compiler that knows an argument folds the call, to other last bits than the device's library
  // gives. What it knows depends on the schedule, so it is told only what the user wrote as a
  // literal.
  if (call.builtin->accuracy == Builtin::Approximate && *dialect.hideValue)
    for (auto [code, operand] : zip(operands, call.operands))
      if (operand.op != Op::Literal && (operand.op != Op::Convert || operand[0].op != Op::Literal))
        code = hide(operand.type, code);
  return builtin(*call.builtin, call[0].type, operands);
}

} // namespace brookc::codegen
