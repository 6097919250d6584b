// --migrate: writes the new project.
#pragma once

#include "Migrate/Migrate.h"

namespace brookc::driver {

/// Returns false after reporting an error. No file has then been written.
bool migrateProject(const migrate::Options &options, bool overwrites);

} // namespace brookc::driver
