// The sizes at which the programs run.
#pragma once

#include "Versions.h"

namespace bench {

struct Case {
  const char *family;
  const char *computation;
  Size size;
  double tolerance; ///< The largest difference from the port, over the port's largest value.
};

inline const Case programs[] = {
    {"program", "cg", {256, 100}, 1e-2},
    {"program", "cg", {4096, 50}, 1e-2},
    {"program", "chain", {65536, 100}, 1e-5},
    {"program", "chain", {33554432, 2}, 1e-5},
    {"program", "edges", {8192, 1}, 1e-6},
    {"program", "hotspot", {512, 1000}, 1e-5},
    {"program", "hotspot", {8192, 200}, 1e-5},
    {"program", "convolve", {8192, 1}, 1e-5},
    {"program", "forces", {256, 1}, 1e-4},
    {"program", "screened", {3072, 1}, 1e-4},
    {"program", "product-for", {1000, 1}, 1e-4},
    {"program", "product-for", {3001, 1}, 1e-4},
    {"program", "product-while", {3001, 1}, 1e-4},
    {"program", "product-double-nt", {2001, 1}, 1e-12},
    {"program", "matvec", {12000, 1}, 1e-4},
    {"program", "md5", {4194304, 16}, 0},
    {"program", "tiny", {256, 10000}, 1e-6},
    {"cpu-program", "collatz", {2097152, 1}, 0},
    {"cpu-program", "waves", {16777216, 1}, 1e-5},
    {"cpu-program", "forces", {128, 1}, 1e-4},
    {"cpu-program", "product-for", {1001, 1}, 1e-4},
    {"cpu-program", "product-while", {1001, 1}, 1e-4},
    {"cpu-program", "md5", {524288, 16}, 0},
    {"cpu-program", "hotspot", {2048, 100}, 1e-5},
};

} // namespace bench
