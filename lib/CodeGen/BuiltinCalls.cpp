// The part of KernelPrinter that turns the rows of IR/Builtins.def into calls and helpers.

#include "CodeGen/KernelPrinter.h"

namespace brookc::codegen {

using namespace ir;

/// The value, through a helper that holds an optimisation barrier.
Code KernelPrinter::hide(const Type &type, const Code &value, bool fromAssembler) {
  const std::string name = (fromAssembler ? "brk_opaque_" : "brk_hide_") + type.str();
  if (type.isVector())
    return callOf(operations.perComponent(name, type, {type},
                                          [&](std::span<const Code> parts) {
                                            return hide(type.component(), parts[0], fromAssembler);
                                          }),
                  {&value, 1});
  return operations.identity(name, type, value, optimizationBarrier(dialect, type, fromAssembler));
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
  if (call.builtin->accuracy == Builtin::Approximate && dialect.hidesOperands)
    for (auto [code, operand] : zip(operands, call.operands))
      if (operand.op != Op::Opaque && !isWrittenAsLiteral(operand))
        code = hide(operand.type, code, /*fromAssembler=*/false);
  return builtin(*call.builtin, call[0].type, operands);
}

} // namespace brookc::codegen
