// How a kernel prints and reports faults. Under libbrook it appends a record to the launch's log,
// for the host to format; an exported kernel calls the target's own printf.
#pragma once

#include "CodeGen/Operations.h"

namespace brookc::codegen {

/// A Printf or Fault, with the type of each scalar that it records.
struct LogSite {
  const ir::Expr *expr;
  std::vector<ir::Scalar> values;
};

class Log {
public:
  Log(Types &types, const Diagnostics &diagnostics) : types(types), diagnostics(diagnostics) {}

  /// The call that stands for a Printf or Fault, given its operands one component at a time.
  std::string record(const ir::Expr &expr, llvm::ArrayRef<Code> values);
  /// In order of their numbers.
  llvm::ArrayRef<LogSite> sites() const { return known; }

private:
  std::string print(const ir::Expr &expr, llvm::ArrayRef<Code> values) const;
  std::string appender(std::size_t valueCount);
  std::string bitsOf(ir::Scalar scalar, const Code &value);

  Types &types;
  const Diagnostics &diagnostics;
  std::vector<LogSite> known;
};

} // namespace brookc::codegen
