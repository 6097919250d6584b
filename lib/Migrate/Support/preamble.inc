//@
// What this project's kernels and their callers need. It is yours to edit, and each part can go once
// nothing uses it.
//
//   namespace brook   streams, under the names that the callers already use
//   namespace brks    launching kernels on streams, and helpers for the kernels
#pragma once

//@ @cuda
#include <cuda_runtime.h>
//@ @opencl
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
//@

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
//@ pthread_t pthread_create pthread_mutex_t
#include <pthread.h>
//@
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
//@ atomic
#include <atomic>
//@ cout cerr cin clog endl ostream
#include <iostream>
//@ numeric_limits
#include <limits>
//@ map
#include <map>
//@
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

//@ USE_OLD_API
#define USE_OLD_API
//@ BRTALIGNED
#define BRTALIGNED __attribute__((aligned(16)))
//@
