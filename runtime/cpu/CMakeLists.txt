target_sources(brookObjects PRIVATE CpuBackend.cpp)
