// Tells ThreadSanitizer about order that comes from atomics. A program may be built with it when
// libbrook is not, and it would then take the work of libbrook's threads for races.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void *address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void *address);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace brook::rt {

/// What this thread has done comes before what follows any later noteTakenOver of `token`.
inline void noteHandedOver(void *token) {
  if (__tsan_release)
    __tsan_release(token);
}

inline void noteTakenOver(void *token) {
  if (__tsan_acquire)
    __tsan_acquire(token);
}

} // namespace brook::rt
