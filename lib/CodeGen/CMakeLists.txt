brookc_library(CodeGen
  SOURCES ArgumentLayout.cpp BuiltinCalls.cpp Descriptor.cpp ElementCode.cpp EmitKernels.cpp
          Export.cpp ExportMap.cpp ExportReduction.cpp ExportedEntry.cpp Expressions.cpp
          Frame.cpp Log.cpp Operations.cpp ReservedWords.cpp
          Statements.cpp StoredTypes.cpp Types.cpp Unit.cpp
  LINK brookcTransforms)
# The layout of a launch's arguments has one definition, which is the runtime's.
target_include_directories(brookcCodeGen PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
