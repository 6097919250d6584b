// How the parser and checker complain. After an error they throw Refused, which unwinds to the
// nearest statement, so that no code ever sees an ill-typed expression.
#pragma once

#include "IR/Module.h"
#include "Support/Diagnostics.h"

#include <concepts>

namespace brookc::kernel {

/// Abandons the current statement. The error has been reported.
struct Refused {};

class Reporter {
public:
  explicit Reporter(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  /// Arguments may be text, integers or types.
  template <class... Arguments>
  void report(Location location, diag::ID id, const Arguments &...arguments) const {
    const std::vector<std::string> texts{toText(arguments)...};
    diagnostics.report(location, id, texts);
  }

  template <class... Arguments>
  [[noreturn]] void fail(Location location, diag::ID id, const Arguments &...arguments) const {
    report(location, id, arguments...);
    throw Refused();
  }

  /// Points the last report at the declaration of `name`, if that has a location.
  void noteDeclared(llvm::StringRef name, Location location) const;

  /// As `fail`, with a note at the declaration of a variable, a kernel or the like.
  template <class Named, class... Arguments>
  [[noreturn]] void failAbout(const Named &named, Location location, diag::ID id,
                              const Arguments &...arguments) const {
    report(location, id, arguments...);
    noteDeclared(named.name, named.location);
    throw Refused();
  }

private:
  static std::string toText(llvm::StringRef text) { return text.str(); }
  static std::string toText(const ir::Type &type) { return type.str(); }
  static std::string toText(std::integral auto number) { return std::to_string(number); }

  Diagnostics &diagnostics;
};

std::string quoted(llvm::StringRef text);

/// "1 argument", "2 arguments".
std::string counted(std::size_t count, llvm::StringRef noun);

/// "; did you mean 'x'?" for the candidate nearest to `typo`, or nothing if none is near.
std::string suggestion(llvm::StringRef typo, llvm::ArrayRef<std::string> candidates);

} // namespace brookc::kernel
