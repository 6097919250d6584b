//@
// What this project's kernels and their callers need, and no more. It is yours to edit, and each
// part can go once nothing uses it.
//
//   namespace brook   streams, under the names that the callers already use
//   namespace brk     launching kernels on streams, and helpers for the kernels
#pragma once

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
//@ cout cerr cin clog endl ostream
#include <iostream>
//@ numeric_limits
#include <limits>
//@ map
#include <map>
//@
#include <memory>
//@ call_once
#include <mutex>
//@ string
#include <string>
//@
#include <type_traits>
#include <vector>
//@ pthread_t pthread_create pthread_mutex_t
#include <pthread.h>
//@

//@ USE_OLD_API
#define USE_OLD_API
//@ BRTALIGNED
#define BRTALIGNED __attribute__((aligned(16)))
//@

namespace brk {

// Every failure ends here. Throw instead, if the program can recover.
[[noreturn]] inline void fail(const char *where, const char *what) {
  fprintf(stderr, "%s: %s\n", where, what);
  exit(EXIT_FAILURE);
}

} // namespace brk
