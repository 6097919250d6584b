#include "IR/Builtins.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::ir {

llvm::ArrayRef<Builtin> builtins() {
  static const Builtin table[] = {
#define BUILTIN(name, arity, domain, shape, body)                                                  \
  {#name, arity, Builtin::domain, Builtin::shape, body},
#include "IR/Builtins.def"
  };
  return table;
}

const Builtin *findBuiltin(llvm::StringRef name) {
  const auto *found =
      llvm::find_if(builtins(), [&](const Builtin &builtin) { return builtin.name == name; });
  return found == builtins().end() ? nullptr : found;
}

} // namespace brookc::ir
