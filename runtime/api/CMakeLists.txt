target_sources(brookObjects PRIVATE Devices.cpp Kernel.cpp Memory.cpp Native.cpp Operators.cpp
                                    Runtime.cpp Stream.cpp StreamInterface.cpp Threads.cpp)
