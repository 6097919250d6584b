// What a stream's error() returns.
#ifndef BROOK_ERROR_CODES_H
#define BROOK_ERROR_CODES_H

#include "abi/requirements.h"

namespace brook {

/// A namespace of its own lets .br files see these names and no others.
inline namespace errors {

enum BRerror {
  BR_NO_ERROR = 0,
  BR_ERROR_DECLARATION = 1,
  BR_ERROR_READ = 2,
  BR_ERROR_WRITE = 3,
  BR_ERROR_KERNEL = 4,
  BR_ERROR_DOMAIN = 5,
  BR_ERROR_ASSIGN = 6,
  BR_ERROR_INVALID_PARAMATER = 7, ///< As Brook+ spells it.
  BR_ERROR_INVALID_PARAMETER = 7,
  BR_ERROR_NOT_SUPPORTED = 8,
  BR_ERROR_WARNING = 9, ///< Never set: programs take any code for a failure.
  BR_ERROR_FORCE_DWORD = 0x7fffffff
};

} // namespace errors
} // namespace brook

#endif
