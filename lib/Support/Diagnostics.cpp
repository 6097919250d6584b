#include "Support/Diagnostics.h"

namespace brookc::diag {

llvm::ArrayRef<Description> descriptions() {
  static const Description table[] = {
#define DIAGNOSTIC(id, severity, group, text) {#id, Severity::severity, group, text},
#include "Support/Diagnostics.def"
  };
  return table;
}

} // namespace brookc::diag
