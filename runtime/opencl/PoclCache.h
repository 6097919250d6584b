// PoCL, the usual OpenCL where there is no GPU, offers no device unless it can write a cache of its
// own under the user's home.
#pragma once

namespace brook::rt {

/// If PoCL's usual folder cannot be written, points POCL_CACHE_DIR at a temporary one while it
/// lives. PoCL reads that when its devices are first listed. The folder is removed at exit.
class PoclCacheFallback {
public:
  PoclCacheFallback();
  PoclCacheFallback(const PoclCacheFallback &) = delete;
  PoclCacheFallback &operator=(const PoclCacheFallback &) = delete;
  ~PoclCacheFallback();

private:
  bool isInUse = false;
};

} // namespace brook::rt
