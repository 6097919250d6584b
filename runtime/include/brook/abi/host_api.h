// All that translated host code needs. Of namespace brook, only the error codes become global, so
// `stream`, `iter` and the rest stay free for the program's own use.
#ifndef BROOK_ABI_HOST_API_H
#define BROOK_ABI_HOST_API_H

#pragma pack(push)
#pragma pack()

#include "requirements.h"

// Both originals brought these in, and programs lean on that.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(_OPENMP) && __has_include(<omp.h>)
#include <omp.h>
#endif

#include "graphics.h"
#include "memory.h"
#include "operators.h"

using namespace ::brook::errors;

/// BrookGPU 0.5 aligned its float4, and had this name for one that is not.
typedef float4 float4ua;

// Whatever the original compilers wrote has one of these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define gpu_kernel_desc BROOK_STALE_FILE
#define __BrtFloat1 BROOK_STALE_FILE
#define __BrtFloat2 BROOK_STALE_FILE
#define __BrtFloat3 BROOK_STALE_FILE
#define __BrtFloat4 BROOK_STALE_FILE
#define __BrtDouble1 BROOK_STALE_FILE
#define __BrtDouble2 BROOK_STALE_FILE
// NOLINTEND(bugprone-reserved-identifier)
#ifdef __clang__
// They open this first, and Clang parses as it preprocesses.
namespace brook {
namespace desc {}
} // namespace brook
#endif

#pragma pack(pop)
#endif
