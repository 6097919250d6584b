brookc_library(Frontend SOURCES Program.cpp LINK brookcIR clang-cpp)
target_precompile_headers(brookcFrontend PRIVATE ClangHeaders.h)
