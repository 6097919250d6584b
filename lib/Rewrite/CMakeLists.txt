brookc_library(Rewrite USES_CLANG
  SOURCES HostText.cpp ImportChecks.cpp Includes.cpp KernelEntries.cpp MacroChecks.cpp
          MacroShield.cpp Rewrite.cpp SharedDeclarations.cpp)
