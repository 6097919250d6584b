// All that translated host code needs. Of namespace brook, only the error codes become global, so
// `stream`, `iter` and the rest stay free for the program's own use.
#ifndef BROOK_ABI_HOST_H
#define BROOK_ABI_HOST_H

// Both originals brought these in, and programs lean on that.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphics.h"
#include "operators.h"

using namespace ::brook::errors;

#endif
