brookc_library(Kernel
  SOURCES CallGraph.cpp CheckAccess.cpp CheckBuiltins.cpp CheckCalls.cpp CheckConversions.cpp
          CheckInitializers.cpp CheckOperators.cpp CheckPrintf.cpp Constant.cpp Kernel.cpp
          Literals.cpp Names.cpp ParseDeclarations.cpp ParseExpressions.cpp ParseFunction.cpp
          ParseNames.cpp ParseStatements.cpp ParseTypes.cpp Reporter.cpp Signature.cpp
          TokenCursor.cpp
  LINK brookcIR)
