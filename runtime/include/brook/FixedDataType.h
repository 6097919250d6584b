// Gives the fixed-point types their global names. They have a header of their own because
// `fixed` is a free name in Brook+, and often means std::fixed there.
#ifndef BROOK_FIXED_DATA_TYPE_H
#define BROOK_FIXED_DATA_TYPE_H

#include "abi/fixed.h"

// NOLINTBEGIN(misc-unused-using-decls)
using ::brook::abi::fixed;
using ::brook::abi::fixed2;
using ::brook::abi::fixed3;
using ::brook::abi::fixed4;
using ::brook::abi::shortfixed;
using ::brook::abi::shortfixed2;
using ::brook::abi::shortfixed3;
using ::brook::abi::shortfixed4;
// NOLINTEND(misc-unused-using-decls)

#endif
