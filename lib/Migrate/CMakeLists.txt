# The sources of the support code become strings.
set(support_sources "#pragma once\n\nnamespace brookc::migrate::sources {\n")
foreach(name preamble scalars fixed shapes streams callers launch cuda_unaligned cuda_kernels
             cuda_device cuda_launch cuda_export opencl_vectors opencl_kernels opencl_device
             opencl_launch)
  file(READ Support/${name}.inc text)
  string(APPEND support_sources "constexpr const char *${name} = R\"support(${text})support\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Support/${name}.inc)
endforeach()
file(CONFIGURE OUTPUT SupportSources.h CONTENT "@support_sources@}\n" @ONLY)

brookc_library(Migrate USES_CLANG
  SOURCES AvoidPtxasFlaws.cpp BuildFile.cpp Document.cpp EditCalls.cpp EditDeclarations.cpp EditExpressions.cpp
          EditPlaces.cpp Entries.cpp Excerpt.cpp Export.cpp ExportedEntries.cpp
          HostDeclarations.cpp HostEditor.cpp HostNodes.cpp HostVectors.cpp InactiveBranches.cpp
          Interfaces.cpp KernelEditor.cpp
          Kernels.cpp Launchers.cpp Layout.cpp Library.cpp LibraryBuiltins.cpp LibraryStreams.cpp
          LibraryTypes.cpp LibraryVectors.cpp Migrate.cpp MigrateUnit.cpp Report.cpp Sequencing.cpp
          Sources.cpp StructLayouts.cpp SupportCode.cpp Target.cpp TokenEditor.cpp Unit.cpp ValueRanges.cpp Words.cpp
  LINK brookcEmit brookcRewrite)
# Most of a file's time goes to the templates that they all use.
set_target_properties(brookcMigrate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(brookcMigrate PRIVATE ${PROJECT_BINARY_DIR}/lib)
