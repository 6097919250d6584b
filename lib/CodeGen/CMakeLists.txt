brookc_library(CodeGen IN_RUNTIME
  SOURCES BuiltinCalls.cpp DeviceSource.cpp Dialect.cpp Expressions.cpp Operations.cpp
          Statements.cpp StoredTypes.cpp Types.cpp Unit.cpp
  LINK brookcGenerator)
