brookc_library(IR
  SOURCES Builtins.cpp Commutativity.cpp Effects.cpp Expr.cpp Module.cpp Places.cpp Printer.cpp
          PrivateMemory.cpp Type.cpp Verifier.cpp
  LINK brookcSupport)
