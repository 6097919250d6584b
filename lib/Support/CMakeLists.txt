# {fmt} is compiled in, so that the runtime needs no library of it.
find_package(fmt 9 REQUIRED)
brookc_library(Text IN_RUNTIME SOURCES Text.cpp)
target_link_libraries(brookcText PRIVATE fmt::fmt-header-only)
get_target_property(fmt_includes fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(brookcText SYSTEM INTERFACE ${fmt_includes})

if(BROOK_BUILD_COMPILER)
  brookc_library(Support SOURCES Diagnostics.cpp)
endif()
