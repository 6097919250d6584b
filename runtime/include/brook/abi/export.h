// Marks what libbrook exports, and where in the program a call comes from.
//
// Programs define macros such as N and T on the command line, so no public header uses a short
// upper-case name.
#ifndef BROOK_ABI_EXPORT_H
#define BROOK_ABI_EXPORT_H

#define BROOK_API __attribute__((visibility("default")))

namespace brook {
namespace abi {

/// As a default argument, `Location::caller()` is the file and line of the call.
struct Location {
  const char *file;
  unsigned line;

  static constexpr Location caller(const char *file = __builtin_FILE(),
                                   unsigned line = __builtin_LINE()) {
    return Location{file, line};
  }
};

} // namespace abi
} // namespace brook

#endif
