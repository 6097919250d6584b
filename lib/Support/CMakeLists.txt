brookc_library(Support SOURCES Diagnostics.cpp)
