target_sources(brookObjects PRIVATE Binding.cpp Check.cpp CrossCheck.cpp Format.cpp Geometry.cpp
                                    HeldCalls.cpp Log.cpp Run.cpp Signature.cpp Thread.cpp
                                    Verify.cpp Vout.cpp)
