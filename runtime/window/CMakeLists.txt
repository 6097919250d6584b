target_sources(brookObjects PRIVATE Dependences.cpp Executor.cpp FusedKernel.cpp HeldCall.cpp
                                    Plan.cpp Sequence.cpp Thread.cpp Window.cpp)
