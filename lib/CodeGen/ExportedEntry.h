// The entry of an exported kernel, and for CUDA the host function that launches it. These are the
// plain ones that a person would write, and not libbrook's tuned drivers.
#pragma once

#include "CodeGen/Frame.h"
#include "Transforms/Lower.h"

namespace brookc::codegen {

void exportMap(KernelPrinter &printer, const transforms::LoweredKernel &kernel);
void exportReduction(KernelPrinter &printer, const transforms::LoweredKernel &kernel);

/// What the two have in common: a parameter for each of the kernel's, and one thread for each
/// index.
class ExportedEntry : public Frame {
protected:
  ExportedEntry(KernelPrinter &printer, const transforms::LoweredKernel &kernel);

  std::string object(const ir::Variable &parameter) override;
  std::string data(const ir::Variable &parameter) override;
  std::string extent(const ir::Variable &parameter, unsigned axis) override;
  std::string stride(const ir::Variable &parameter, unsigned axis) override;
  std::string position(unsigned axis) override;
  std::string positionIn(const ir::Variable &input, unsigned axis) override;
  std::string isIdle() override;
  std::string savePushes(const ir::Variable &parameter, const std::string &vout) override;
  std::string nameFor(const ir::Variable &parameter) override;

  /// A name that nothing else in the entry or its launcher has.
  std::string name(const llvm::Twine &wanted);
  std::vector<const ir::Variable *> parametersWith(ir::Role role) const;
  /// The int4 coordinates of element `number` in the brk_shape `extents`.
  std::string locate(const std::string &number, const std::string &extents);

  /// `extra` is appended to the list of parameters, or of arguments.
  void writeEntry(const std::string &comment, const std::string &extra, const std::string &body);
  void writeLauncher(const std::string &comment, const std::string &extra, const std::string &body);
  /// A launch that passes on the launcher's arguments, but `replacement` for those in `replaced`.
  std::string launch(const std::string &threads, llvm::ArrayRef<const ir::Variable *> replaced = {},
                     const std::string &replacement = "", const std::string &extra = "") const;

  Unit &unit;
  const transforms::LoweredKernel &kernel;
  const ir::Function &function;
  llvm::DenseMap<const ir::Variable *, std::string> names;
  llvm::DenseMap<const ir::Variable *, std::string> companions; ///< A shape, or a vout's offsets.
  std::string index;
  std::string shape;
  std::string here; ///< Names the element's coordinates, once something has asked for them.

private:
  void declare(const ir::Variable &parameter);
  const std::string &add(const std::string &type, const std::string &parameter);

  std::string entry;
  std::vector<std::string> declarations;
  std::vector<std::string> arguments;
  std::vector<std::string> used;
};

} // namespace brookc::codegen
