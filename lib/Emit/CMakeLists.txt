brookc_library(Emit
  SOURCES CpuKernel.cpp Descriptor.cpp EmitKernels.cpp Export.cpp Launchers.cpp ReservedWords.cpp
  LINK brookcCodeGen brookcSupport)
