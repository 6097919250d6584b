target_sources(brookObjects PRIVATE Binding.cpp Check.cpp CpuCopy.cpp CrossCheck.cpp Format.cpp
                                    Geometry.cpp Log.cpp Races.cpp Run.cpp Signature.cpp
                                    Verify.cpp Vout.cpp)
