brookc_library(Rewrite USES_CLANG SOURCES HostText.cpp Includes.cpp KernelEntries.cpp Rewrite.cpp
                                          SharedDeclarations.cpp)
