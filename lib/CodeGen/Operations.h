// Spells Brook's operators and conversions. Where the target's own operator means the
// same it is used; otherwise a helper is, written once for all targets.
#pragma once

#include "CodeGen/Types.h"

namespace brookc::codegen {

/// The text of an expression, and how tightly it binds.
struct Code {
  enum Binding { Primary, Unary, Product, Sum, Loose, Conditional };

  std::string text;
  Binding binding = Primary;
  std::string pointer; ///< Its address, if it is a dereference.

  static Code dereference(const std::string &pointer) { return {"*" + pointer, Unary, pointer}; }

  /// The text, in parentheses if it binds less tightly than `needed`.
  std::string at(Binding needed) const { return binding <= needed ? text : "(" + text + ")"; }
  std::string address() const { return pointer.empty() ? "&" + at(Unary) : pointer; }
  Code member(const std::string &name) const {
    return {pointer.empty() ? at(Primary) + "." + name : pointer + "->" + name};
  }
};

std::vector<std::string> textsOf(std::span<const Code> codes);
Code callOf(const std::string &name, std::span<const Code> operands);

class Operations {
public:
  explicit Operations(Types &types) : types(types), dialect(types.unit.dialect) {}

  Code literal(const ir::Expr &literal);
  Code convert(const ir::Type &from, const ir::Type &to, const Code &value);
  Code swizzle(const ir::Type &from, std::span<const unsigned char> components, const Code &value);
  /// `vector[index]`, clamped.
  Code component(const ir::Type &type, const Code &vector, const Code &index);
  /// An operator or a Select, but not the remainder of reals.
  Code apply(const ir::Expr &expr, std::span<const Code> operands);
  /// Whether `apply` uses the operator as it is spelled in C.
  bool isNative(const ir::Expr &expr) const;

  using ScalarForm = std::function<Code(std::span<const Code>)>;
  /// Defines `name`, whose parameters are a, b and c, and gives its name back.
  std::string helper(const std::string &name, const ir::Type &result,
                     const std::vector<ir::Type> &parameters, const Unit::Writer &value);
  /// Defines a helper that applies `form` to each component of its vector operands.
  std::string perComponent(const std::string &name, const ir::Type &result,
                           const std::vector<ir::Type> &parameters, const ScalarForm &form);
  /// The value, through a helper that runs the statement `effect` and returns its parameter a.
  Code identity(const std::string &name, const ir::Type &type, const Code &value,
                const std::string &effect = {});

private:
  Code saturate(const ir::Type &from, const ir::Type &to, const Code &value);
  Code integerOperation(ir::Op op, const ir::Type &type, std::span<const Code> operands);
  Code vectorOperation(const ir::Expr &expr, std::span<const Code> operands);
  bool hasVectorOperators() const { return dialect.vectors == Dialect::Vectors::All; }

  Types &types;
  const Dialect &dialect;
};

} // namespace brookc::codegen
