// Calls a kernel's function for one element: loads each argument from wherever the launch keeps it,
// and stores the outputs back. libbrook's drivers and exported kernels differ only in the "where".
#pragma once

#include "CodeGen/KernelPrinter.h"

namespace brookc::codegen {

class Frame {
public:
  explicit Frame(KernelPrinter &printer) : printer(printer), types(printer.types) {}
  virtual ~Frame() = default;

  /// Statements that call `function`, each indented once.
  std::string call(const ir::Function &function);
  /// The value that `parameter` starts with.
  std::string load(const ir::Variable &parameter);
  /// Statements that hand on what a call left in `value`, if `parameter` is a result.
  std::string save(const ir::Variable &parameter, const std::string &value);

protected:
  /// The stored object of a constant or an iterator, or of this element of an input or output.
  virtual std::string object(const ir::Variable &parameter) = 0;
  /// The first element of a gather or scatter, or where a vout's pushes go, which may be null.
  virtual std::string data(const ir::Variable &parameter) = 0;
  virtual std::string extent(const ir::Variable &parameter, unsigned axis) = 0;
  virtual std::string stride(const ir::Variable &parameter, unsigned axis) = 0;
  virtual std::string position(unsigned axis) = 0;
  /// The position in an input, which may be resized.
  virtual std::string positionIn(const ir::Variable &input, unsigned axis) = 0;
  /// Whether this instance only fills up the last group. Empty if none does.
  virtual std::string isIdle() = 0;
  /// Statements that hand on the count and the last value in the struct `vout`.
  virtual std::string savePushes(const ir::Variable &parameter, const std::string &vout) = 0;
  virtual std::string nameFor(const ir::Variable &parameter) = 0;

  /// How `object` is laid out.
  Types::Place placeOf(const ir::Variable &parameter) const;

  KernelPrinter &printer;
  Types &types;

private:
  std::string loadView(const ir::Variable &parameter);
  std::string loadPosition(const ir::Variable &parameter);
  std::string loadIterator(const ir::Variable &parameter);
};

} // namespace brookc::codegen
