// Whole-view copies into, out of and between streams. All of them throw on failure, and leave it
// to the caller to record that.
#pragma once

#include "stream/Handle.h"

namespace brook::rt {

/// Throws unless something may be stored through `to`.
void checkWritable(const Handle &to, const char *role, const char *name = nullptr);

/// Unless `wait` is set, the host array is in use until the storage says that it is done.
void copyFromHost(const Handle &to, const void *from, const Subject &subject, bool wait = true);
void copyToHost(void *to, const Handle &from, const Subject &subject, bool wait = true);
std::vector<std::byte> hostCopy(const Handle &of, const Subject &subject);

/// The two may overlap, or be on different devices.
void copyStream(const Handle &to, const Handle &from, const Subject &subject);

} // namespace brook::rt
