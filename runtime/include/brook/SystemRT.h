// Brook+'s hook for running out of host memory.
#ifndef BROOK_SYSTEM_RT_H
#define BROOK_SYSTEM_RT_H

#include "abi/export.h"

namespace brook {

/// Sets the C++ new-handler.
BROOK_API void setMemoryHandle(void (*handler)());

} // namespace brook

#endif
