brookc_library(IR
  SOURCES Builtins.cpp Effects.cpp Expr.cpp Module.cpp Printer.cpp Type.cpp Verifier.cpp
  LINK brookcSupport)
