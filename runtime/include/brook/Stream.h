// Brook+'s header for brook::Stream<T>, streamRead and streamWrite.
#ifndef BROOK_STREAM_H
#define BROOK_STREAM_H

#pragma pack(push)
#pragma pack()

#include "abi/requirements.h"

// Brook+ brought these in, and programs lean on that.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "Formats.h"
#include "abi/stream.h"

#ifndef USE_OLD_API
#define USE_OLD_API
#endif

#pragma pack(pop)
#endif
