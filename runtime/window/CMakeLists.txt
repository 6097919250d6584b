target_sources(brookObjects PRIVATE Executor.cpp FusedKernel.cpp HeldCall.cpp Plan.cpp Sequence.cpp
                                    Thread.cpp Window.cpp)
