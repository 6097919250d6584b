target_sources(brookObjects PRIVATE Binding.cpp Check.cpp CrossCheck.cpp Format.cpp Geometry.cpp
                                    Log.cpp Run.cpp Signature.cpp Verify.cpp Vout.cpp)
