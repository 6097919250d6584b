target_sources(brookObjects PRIVATE CpuQuota.cpp Environment.cpp Files.cpp ForkSafety.cpp
                                    RandomShield.cpp ThreadPool.cpp)

# Only a shared library can interpose, so the unit tests' copy of the objects lacks these.
add_library(brookInterposers OBJECT RandomInterposers.cpp)
set_target_properties(brookInterposers PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(brookInterposers PRIVATE ..)
# Link-time optimisation may part a function from its .symver.
target_compile_options(brookInterposers PRIVATE -fno-lto)
target_link_options(brookInterposers INTERFACE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/RandomInterposers.map)
target_link_libraries(brook PRIVATE brookInterposers)
