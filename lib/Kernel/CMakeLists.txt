brookc_library(Kernel
  SOURCES ArrayBounds.cpp CallGraph.cpp CheckAccess.cpp CheckBuiltins.cpp CheckCalls.cpp
          CheckConversions.cpp CheckInitializers.cpp CheckOperators.cpp CheckPrintf.cpp Constant.cpp
          Divergence.cpp Interpreter.cpp Kernel.cpp Literals.cpp MaskAnalysis.cpp MaskFacts.cpp
          MaskedProducts.cpp Names.cpp Overloads.cpp ParseDeclarations.cpp
          ParseExpressions.cpp ParseFunction.cpp ParseNames.cpp ParseStatements.cpp ParseTypes.cpp
          Reporter.cpp Results.cpp Signature.cpp Syntax.cpp TokenCursor.cpp
  LINK brookcIR brookcSupport)
