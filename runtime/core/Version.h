#pragma once

namespace brook::rt {

/// The release, as in "1.2.3".
const char *version();

} // namespace brook::rt
