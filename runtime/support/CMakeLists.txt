target_sources(brookObjects PRIVATE Environment.cpp Files.cpp ThreadPool.cpp)
