#include "support/RandomShield.h"

#include <cstdlib>
#include <dlfcn.h>
#include <random>

namespace brook::rt {
namespace {

constinit thread_local unsigned shields = 0;

/// Drivers name temporary files by it, so threads must not start alike.
std::minstd_rand &ownGenerator() {
  thread_local std::minstd_rand generator(std::random_device{}());
  return generator;
}

template <class Function> Function *ofLibc(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

} // namespace

RandomShield::RandomShield() { ++shields; }
RandomShield::~RandomShield() { --shields; }

#pragma GCC visibility push(default)
extern "C" {

int rand() noexcept {
  static auto *const next = ofLibc<int()>("rand");
  return shields ? static_cast<int>(ownGenerator()()) : next();
}

long random() noexcept {
  static auto *const next = ofLibc<long()>("random");
  return shields ? static_cast<long>(ownGenerator()()) : next();
}

void srand(unsigned seed) noexcept {
  static auto *const next = ofLibc<void(unsigned)>("srand");
  shields ? ownGenerator().seed(seed) : next(seed);
}

void srandom(unsigned seed) noexcept {
  static auto *const next = ofLibc<void(unsigned)>("srandom");
  shields ? ownGenerator().seed(seed) : next(seed);
}

} // extern "C"
#pragma GCC visibility pop

} // namespace brook::rt
