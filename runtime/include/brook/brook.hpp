// The main header of Stanford's BrookGPU, and of Brook+ before 1.3.
#ifndef BROOK_BROOK_HPP
#define BROOK_BROOK_HPP

#pragma pack(push)
#pragma pack()

#include "abi/requirements.h"

// The original brought these in, and programs lean on that.
#include <iostream>
#include <vector>

#include "FixedDataType.h"
#include "abi/host_api.h"

#pragma pack(pop)
#endif
