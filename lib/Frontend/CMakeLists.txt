# The part that needs no Clang, which the fuzzer builds too.
brookc_library(Filter SOURCES OldC.cpp OwnVectors.cpp SourceDecoding.cpp StreamDeclarations.cpp
                              TokenFilter.cpp TokenView.cpp LINK brookcIR)

brookc_library(Frontend
  SOURCES DepthGuard.cpp Frontend.cpp HostChecks.cpp HostImports.cpp HostTokens.cpp
          ImplicitCasts.cpp Invocation.cpp KernelBinding.cpp KernelPointers.cpp ObjectUses.cpp
          OldDeclarations.cpp Preprocessing.cpp Program.cpp RawText.cpp Reporter.cpp
          SourceFileSystem.cpp SourceText.cpp StructVariables.cpp TransferTypes.cpp
  LINK brookcFilter brookcKernel clang-cpp)
target_precompile_headers(brookcFrontend PRIVATE ClangHeaders.h)
