brookc_library(Driver USES_CLANG SOURCES Installation.cpp OutputFiles.cpp Pipeline.cpp Run.cpp
               LINK brookcCodeGen brookcRewrite)

include(GNUInstallDirs)
set_source_files_properties(Installation.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "BROOK_INSTALL_LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\";BROOK_CLANG_LIBDIR=\"${LLVM_LIBRARY_DIR}\";BROOK_CLANG_MAJOR=\"${LLVM_VERSION_MAJOR}\"")
