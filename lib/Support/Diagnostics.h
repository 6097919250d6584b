// Lets every stage report in Brook's terms without including Clang. The front end forwards each
// report to Clang's engine, which prints the source line and applies the -W flags.
#pragma once

#include "Support/Location.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace brookc {

namespace diag {

enum class Severity { Error, Warning, Remark, Note };

enum ID : unsigned {
#define DIAGNOSTIC(id, severity, group, text) id,
#include "Support/Diagnostics.def"
};

struct Description {
  llvm::StringRef name;
  Severity severity;
  llvm::StringRef group; ///< The name after -W, or after -R for a remark.
  llvm::StringRef text;  ///< %0 to %9 stand for the arguments.
};

/// The whole table, indexed by ID.
llvm::ArrayRef<Description> descriptions();

} // namespace diag

class Diagnostics {
public:
  virtual ~Diagnostics() = default;

  /// A note belongs to the report before it, and is muted with it.
  virtual void report(Location location, diag::ID id,
                      llvm::ArrayRef<std::string> arguments = {}) = 0;
  virtual bool hasErrors() const = 0;
  virtual SourceLine lineOf(Location location) const = 0;
};

} // namespace brookc
