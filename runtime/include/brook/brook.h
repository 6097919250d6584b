// Brook+'s main header. Like the original, it opens namespace brook.
#ifndef BROOK_BROOK_H
#define BROOK_BROOK_H

// Brook+ brought these in, and programs lean on that.
#include <iostream>
#include <map>
#include <pthread.h>
#include <string>
#include <vector>

#include "Stream.h"
#include "SystemRT.h"
#include "abi/host.h"

/// Where Brook+ 1.3 and later kept the untyped API.
namespace brt {
using namespace ::brook;
}

using namespace ::brook;

#endif
