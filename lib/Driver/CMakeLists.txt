brookc_library(Driver USES_CLANG
               SOURCES Export.cpp HostCompiler.cpp Installation.cpp Migration.cpp OutputFiles.cpp
                       Pipeline.cpp Run.cpp
               LINK brookcAnalysis brookcEmit brookcMigrate brookcRewrite)

set_source_files_properties(Installation.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS BROOK_LLVM_LIBRARY_DIR="${LLVM_LIBRARY_DIR}")
