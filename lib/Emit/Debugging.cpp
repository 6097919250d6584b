#include "Emit/Debugging.h"

#include "Emit/ReservedWords.h"
#include "Support/Text.h"

#include <set>

namespace brookc::emit {

using namespace ir;

LineTable findLines(const Module &module, const Diagnostics &diagnostics) {
  LineTable lines;
  const auto add = [&](Location location) {
    if (location && !lines.contains(location))
      lines[location] = diagnostics.lineOf(location);
  };
  for (const Function &function : module.functions) {
    add(function.location);
    forEachStmt(function.body, [&](const Stmt &stmt) {
      add(stmt.location);
      add(stmt.end);
    });
    forEachExpr(function.body, [&](const Expr &expr) { add(expr.location); });
  }
  return lines;
}

const codegen::Dialect &debuggableDialect() {
  static const codegen::Dialect dialect = [] {
    codegen::Dialect own = codegen::cppDialect();
    own.isReservedLocally = isReservedOnCpu;
    own.helper = own.inlined;
    own.inlined = own.outlined = own.neverInlined = "BRK_DEBUGGABLE ";
    // Beside optimised code, gdb does not skip GCC's prologues. On a line of the user's, one would
    // have a breakpoint test its condition before the parameters are stored.
    own.openBody = "\n#ifndef __clang__\n#line 1 \"<brookc>\"\n{{\n#else\n{0}\n{{\n#endif";
    // A breakpoint needs an instruction of the line's own, and a push is all a helper's.
    own.beforeEffect = "__asm__(\"nop\"); ";
    return own;
  }();
  return dialect;
}

std::string withoutMacros(const Module &module, const std::string &text) {
  std::set<std::string> names;
  for (const Variable &variable : module.variables)
    names.insert(variable.name);
  for (const Function &function : module.functions)
    names.insert(function.name);
  for (const Record &record : module.records) {
    names.insert(record.name);
    for (const Field &field : record.fields)
      names.insert(field.name);
  }
  std::string before, after;
  for (const std::string &name : names) {
    if (name.empty() || !std::ranges::all_of(name, isNamePart) || isReservedOnCpu(name))
      continue;
    before += format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += format("#pragma pop_macro(\"{}\")\n", name);
  }
  return before + text + after;
}

} // namespace brookc::emit
