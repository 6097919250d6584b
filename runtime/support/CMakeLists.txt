target_sources(brookObjects PRIVATE Environment.cpp Files.cpp ForkSafety.cpp ThreadPool.cpp)
