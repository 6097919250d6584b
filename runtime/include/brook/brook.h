// Brook+'s main header. Like the original, it lets a program leave out `brook::`.
#ifndef BROOK_BROOK_H
#define BROOK_BROOK_H

#pragma pack(push)
#pragma pack()

#include "abi/requirements.h"

// Brook+ brought these in, and programs lean on that.
#include <iostream>
#include <map>
#include <pthread.h>
#include <string>
#include <vector>

#include "Stream.h"
#include "SystemRT.h"
#include "abi/host_api.h"

/// Where Brook+ 1.3 and later kept the untyped API.
namespace brt {
using namespace ::brook;
}

// Opening all of namespace brook would make `abi` ambiguous wherever <cxxabi.h> is included, and
// likewise a program's own `stream`, `iter` or `finish`.
namespace brook {
namespace unqualified {
using namespace ::brook::formats;
using ::brook::getStreamType;
using ::brook::setMemoryHandle;
using ::brook::Stream;
using ::brook::StreamImpl;
} // namespace unqualified
} // namespace brook

using namespace ::brook::unqualified;

#pragma pack(pop)
#endif
