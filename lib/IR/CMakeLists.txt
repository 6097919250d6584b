brookc_library(IR IN_RUNTIME
  SOURCES Arguments.cpp Builder.cpp Builtins.cpp Commutativity.cpp Effects.cpp Expr.cpp Module.cpp
          Places.cpp Printer.cpp PrivateMemory.cpp Reader.cpp Scanner.cpp Type.cpp Verifier.cpp
  LINK brookcText)
