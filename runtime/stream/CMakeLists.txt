target_sources(brookObjects PRIVATE Copy.cpp Handle.cpp Report.cpp Shape.cpp Storage.cpp
                                    Transfer.cpp Type.cpp)
