brookc_library(Rewrite USES_CLANG SOURCES HostText.cpp Includes.cpp KernelEntries.cpp MacroShield.cpp
                                          Rewrite.cpp SharedDeclarations.cpp)
