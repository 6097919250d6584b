// NVIDIA's assembler unrolls some loops wrongly, unless they say how far to unroll.

#include "Migrate/KernelEditor.h"
#include "Transforms/Passes.h"

namespace brookc::migrate {

using namespace ir;

/// Whether its test reads a variable that a wrapping sum steps.
bool KernelEditor::hasWrappingCounter(const Stmt &loop) const {
  bool wraps = false;
  forEachExpr(loop, [&](const Expr &expr) {
    wraps |= expr.op == Op::Assign && expr.type == Scalar::Int &&
             isOneOf(expr[1].op, {Op::Add, Op::Subtract}) && !ranges.isDefined(expr[1]) &&
             expr[0].op == Op::Variable && loop.value && mentions(*loop.value, *expr[0].variable);
  });
  return wraps && library.isExact;
}

void KernelEditor::keepLoopsRolled() {
  Module scratch;
  Function &marked = scratch.clone(function);
  transforms::keepLoopsRolled(marked, {scratch, {}});
  const frontend::SourceText &text = unit.program.text;
  forEachStmt(marked.body, [&](const Stmt &loop) {
    if (!isLoop(loop) || (loop.unroll == Unroll::Freely && !hasWrappingCounter(loop)))
      return;
    const unsigned token = indexOf(std::ranges::find(kernel.syntax.begin, kernel.syntax.end,
                                                     loop.location, &kernel::Token::location));
    const auto [file, begin, end] = text.extentOf(token);
    const llvm::StringRef source = text.sources.getBufferData(file);
    const llvm::StringRef margin = source.slice(startOfLine(source, begin), begin);
    editor.attach(token,
                  editor.isFromMacro(token) || !margin.trim().empty()
                      ? "_Pragma(\"unroll 1\") "
                      : "#pragma unroll 1 // ptxas may unroll such a loop wrongly.\n" +
                            margin.str(),
                  "");
  });
}

} // namespace brookc::migrate
