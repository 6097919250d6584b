// The macros that Brook+ kernel classes were declared with. Only its compiler wrote such a class.
#ifndef BROOK_KERNEL_INTERFACE_H
#define BROOK_KERNEL_INTERFACE_H

#include "abi/kernel.h"

#define __THREAD__ __thread // NOLINT(bugprone-reserved-identifier)
#define MaxRank 4
#define EXTENDCLASS() BROOK_STALE_FILE
#define DESTROYPARAM()

#endif
