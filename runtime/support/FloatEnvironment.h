// A program linked with -ffast-math flushes subnormals to zero, and any program may change the
// rounding mode or unmask traps. Kernels and their compilers must see none of that.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace brook::rt {

/// Gives this thread IEEE 754's default arithmetic while it lives.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  DefaultFloatEnvironment &operator=(const DefaultFloatEnvironment &) = delete;

#ifdef __x86_64__
  // <cfenv> would also save the x87 unit, which costs more than a small launch.
  DefaultFloatEnvironment() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatEnvironment() { _mm_setcsr(saved); }

private:
  unsigned saved = _mm_getcsr();
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved;
#endif
};

} // namespace brook::rt
