#include "Kernel/Kernel.h"

#include "Kernel/ArrayBounds.h"
#include "Kernel/CallGraph.h"
#include "Kernel/Divergence.h"
#include "Kernel/Parser.h"

namespace brookc::kernel {
namespace {

class MutedDiagnostics final : public Diagnostics {
public:
  explicit MutedDiagnostics(const Diagnostics &real) : real(real) {}

  void report(Location, diag::ID, llvm::ArrayRef<std::string>) override {}
  bool hasErrors() const override { return real.hasErrors(); }
  SourceLine lineOf(Location location) const override { return real.lineOf(location); }

private:
  const Diagnostics &real;
};

/// 1.0 is a double in a kernel where any other value is one, which only a dry run can tell.
ir::Scalar typeOfRealLiterals(llvm::ArrayRef<Token> tokens, HostScope &host, ir::Module &module,
                              const Diagnostics &diagnostics) {
  ir::Module scratch;
  MutedDiagnostics muted(diagnostics);
  Parser parser(tokens, host, module, scratch, muted, ir::Scalar::Float);
  parser.parseKernel();
  return parser.usesDouble() ? ir::Scalar::Double : ir::Scalar::Float;
}

} // namespace

ir::Function *parseKernel(llvm::ArrayRef<Token> tokens, HostScope &host, ir::Module &module,
                          Diagnostics &diagnostics, SyntaxNode *syntax) {
  const ir::Scalar realScalar = typeOfRealLiterals(tokens, host, module, diagnostics);
  return Parser(tokens, host, module, module, diagnostics, realScalar).parseKernel(syntax);
}

void finishKernels(ir::Module &module, Diagnostics &diagnostics) {
  const Reporter reporter(diagnostics);
  // After an error statements are missing, and what flows through the rest would mislead.
  if (!checkCallGraph(module, reporter) || diagnostics.hasErrors())
    return;
  checkArrayBounds(module, reporter);
  checkBarriers(module, reporter);
}

} // namespace brookc::kernel
