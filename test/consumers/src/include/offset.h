#pragma once

#define OFFSET 100
