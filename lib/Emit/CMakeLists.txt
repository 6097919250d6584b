brookc_library(Emit
  SOURCES CpuEntries.cpp CpuKernel.cpp Debugging.cpp Descriptor.cpp EmitKernels.cpp Export.cpp
          ExportedFile.cpp Launchers.cpp ReservedWords.cpp
  LINK brookcVectorizer brookcSupport)
