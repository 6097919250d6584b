brook_unit_test(coreTest LINK brookObjects
                SOURCES CacheTest.cpp MachineTest.cpp MemoryPoolTest.cpp NvidiaPtxTest.cpp
                        PaceTest.cpp StagingTest.cpp ThreadPoolTest.cpp TunerTest.cpp)
