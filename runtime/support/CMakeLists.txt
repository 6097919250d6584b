target_sources(brookObjects PRIVATE CpuQuota.cpp Environment.cpp Files.cpp ForkSafety.cpp
                                    RandomShield.cpp ThreadPool.cpp)
