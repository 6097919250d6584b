// Marks what libbrook exports, and where in the program a call comes from.
//
// Programs define macros such as N and T on the command line, so no public header uses a short
// upper-case name.
#ifndef BROOK_ABI_EXPORT_H
#define BROOK_ABI_EXPORT_H

#pragma pack(push)
#pragma pack()

#include "requirements.h"

#define BROOK_API __attribute__((visibility("default")))

/// For a template that depends on the layout of a program's type. Each C file may have a struct of
/// its own under one name, and the linker would keep one file's instance for all of them.
#define BROOK_INLINE __attribute__((always_inline)) inline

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

static_assert(alignof(Location) == alignof(void *),
              "libbrook's types cannot be packed; remove -fpack-struct");

} // namespace abi
} // namespace brook

#pragma pack(pop)
#endif
