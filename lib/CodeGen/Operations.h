// Spells Brook's operators, conversions and built-ins. Where the target's own operator means the
// same it is used; otherwise a helper is, written once for all targets.
#pragma once

#include "CodeGen/Types.h"

namespace brookc::codegen {

/// The text of an expression, and how tightly it binds.
struct Code {
  enum Binding { Primary, Unary, Product, Sum, Loose };

  std::string text;
  Binding binding = Primary;

  /// The text, in parentheses if it binds less tightly than `needed`.
  std::string at(Binding needed) const { return binding <= needed ? text : "(" + text + ")"; }
};

class Operations {
public:
  Operations(Types &types, bool contract) : types(types), unit(types.unit), contract(contract) {}

  Code literal(const ir::Expr &literal);
  Code construct(const ir::Type &type, llvm::ArrayRef<std::string> parts);
  Code convert(const ir::Type &from, const ir::Type &to, const Code &value);
  Code swizzle(const ir::Type &from, llvm::ArrayRef<unsigned char> components, const Code &value);
  /// `vector[index]`, clamped.
  Code component(const ir::Type &type, const Code &vector, const Code &index);
  /// An Expr from Negate to Select.
  Code apply(const ir::Expr &expr, llvm::ArrayRef<Code> operands);
  /// Whether `apply` uses the operator as it is spelled in C.
  bool isNative(const ir::Expr &expr) const;
  Code builtin(const ir::Builtin &builtin, const ir::Type &type, llvm::ArrayRef<Code> operands);

private:
  using ScalarForm = llvm::function_ref<Code(llvm::ArrayRef<Code>)>;

  /// Defines `name`, whose parameters are a, b and c, and gives its name back.
  std::string helper(const std::string &name, const ir::Type &result,
                     llvm::ArrayRef<ir::Type> parameters, llvm::function_ref<std::string()> value);
  /// Defines a helper that applies `form` to each component of its vector operands.
  std::string perComponent(const std::string &name, const ir::Type &result,
                           llvm::ArrayRef<ir::Type> parameters, ScalarForm form);
  Code call(const std::string &name, llvm::ArrayRef<Code> operands) const;
  Code saturate(const ir::Type &from, const ir::Type &to, const Code &value);
  Code integerOperation(ir::Op op, const ir::Type &type, llvm::ArrayRef<Code> operands);
  Code vectorOperation(const ir::Expr &expr, llvm::ArrayRef<Code> operands);

  std::string builtinHelper(const ir::Builtin &builtin, const ir::Type &type);
  std::string expandBody(llvm::StringRef body, const ir::Type &type);
  std::string expandCallee(llvm::StringRef name, const ir::Type &type);
  std::string libraryFunction(llvm::StringRef name, const ir::Type &type) const;
  std::string widthDependentBody(llvm::StringRef name, const ir::Type &type);
  Code apply(ir::Op op, const ir::Type &type, llvm::ArrayRef<Code> operands);

  Types &types;
  Unit &unit;
  bool contract;
};

} // namespace brookc::codegen
