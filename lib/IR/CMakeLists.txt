brookc_library(IR SOURCES Builtins.cpp Expr.cpp Module.cpp Type.cpp LINK brookcSupport)
