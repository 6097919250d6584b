// Drivers' compilers call srand and rand, which would change the numbers that the program draws
// itself. Saving the state around a build is no cure, since builds run beside the program's
// threads. So libbrook defines those functions, and passes the program's calls on to the C library.
#pragma once

namespace brook::rt {

/// While it lives, this thread's calls of rand, srand, random and srandom have a state of their
/// own.
class RandomShield {
public:
  RandomShield();
  RandomShield(const RandomShield &) = delete;
  RandomShield &operator=(const RandomShield &) = delete;
  ~RandomShield();

  static bool isUp();
};

} // namespace brook::rt
