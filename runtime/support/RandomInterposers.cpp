// libbrook's rand, random, srand and srandom: see RandomShield.h.
//
// They have the C library's symbol version, and not as their default. So the loader binds calls
// here, but the linker does not, and still takes a program's own rand from a later archive.
#include "support/RandomShield.h"

#include <atomic>
#include <dlfcn.h>
#include <random>

namespace brook::rt {
namespace {

/// Drivers name temporary files by it, so threads must not start alike.
std::minstd_rand &ownGenerator() {
  thread_local std::minstd_rand generator(std::random_device{}());
  return generator;
}

/// The definition that ours hides. It has no guard, as a local static would: dlsym waits for any
/// thread that is loading a library, whose constructors may come here too.
template <class Function> class Next {
public:
  constexpr explicit Next(const char *name) : name(name) {}

  Function &operator*() {
    if (!found)
      found = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
    return *found;
  }

private:
  const char *name;
  std::atomic<Function *> found = nullptr;
};

constinit Next<int()> nextRand("rand");
constinit Next<long()> nextRandom("random");
constinit Next<void(unsigned)> nextSrand("srand"), nextSrandom("srandom");

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int brookRand() { return RandomShield::isUp() ? int(ownGenerator()()) : (*nextRand)(); }
long brookRandom() { return RandomShield::isUp() ? long(ownGenerator()()) : (*nextRandom)(); }

void brookSrand(unsigned seed) {
  RandomShield::isUp() ? ownGenerator().seed(seed) : (*nextSrand)(seed);
}
void brookSrandom(unsigned seed) {
  RandomShield::isUp() ? ownGenerator().seed(seed) : (*nextSrandom)(seed);
}

} // extern "C"
#pragma GCC visibility pop

// RandomInterposers.map declares the versions.
#ifdef __aarch64__
#define BROOK_LIBC_VERSION "@GLIBC_2.17"
#else
#define BROOK_LIBC_VERSION "@GLIBC_2.2.5"
#endif
asm(".symver brookRand, rand" BROOK_LIBC_VERSION ", remove");
asm(".symver brookRandom, random" BROOK_LIBC_VERSION ", remove");
asm(".symver brookSrand, srand" BROOK_LIBC_VERSION ", remove");
asm(".symver brookSrandom, srandom" BROOK_LIBC_VERSION ", remove");

} // namespace brook::rt
