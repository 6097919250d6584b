brook_unit_test(coreTest LINK brookObjects
                SOURCES CacheTest.cpp MachineTest.cpp MemoryPoolTest.cpp StagingTest.cpp
                        ThreadPoolTest.cpp TunerTest.cpp)
