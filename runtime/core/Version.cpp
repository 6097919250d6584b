#include "core/Version.h"

namespace brook::rt {

const char *version() { return BROOK_VERSION; }

} // namespace brook::rt
