brookc_library(Vectorizer
  SOURCES Arithmetic.cpp Builder.cpp Componentwise.cpp DeadCode.cpp Divergence.cpp Folding.cpp
          Memory.cpp Predication.cpp Reroll.cpp ScalarizeExpressions.cpp Scalarizer.cpp Ssa.cpp
          Storage.cpp ValuePrinter.cpp Vectorizer.cpp
  LINK brookcCodeGen)
