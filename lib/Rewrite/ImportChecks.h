// A kernel keeps the host's types and constants as brookc saw them. This writes the assertions that
// the C++ compiler sees the same.
#pragma once

#include "Frontend/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace brookc::rewrite {

class ImportChecks {
public:
  explicit ImportChecks(const frontend::Program &program) : program(program) {}

  /// What goes in the place of a kernel. Kernels come in source order.
  std::string before(const frontend::KernelDeclaration &kernel);
  /// What goes at the end of the file, for constants that are defined after their kernel.
  const std::string &atEnd() const { return deferred; }

private:
  std::string checkRecords(const ir::Type &type, const std::string &object);
  std::string checkName(const frontend::ImportedName &imported,
                        const frontend::KernelDeclaration &kernel);

  const frontend::Program &program;
  /// The declarations and records that have been tested in this branch of any #if.
  llvm::DenseSet<const void *> checked;
  const frontend::KernelDeclaration *previous = nullptr;
  std::string deferred;
  unsigned nameCount = 0;
};

} // namespace brookc::rewrite
