cmake_minimum_required(VERSION 3.25)
project(Brook VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A translator and runtime for the Brook stream language")

# Each incompatible libbrook has its own name and plug-ins, so that several can be installed.
set(BROOK_SOVERSION 1)
set(BROOK_PLUGIN_DIR brook-${BROOK_SOVERSION})

option(BROOK_BUILD_COMPILER "Build brookc, which needs Clang 19" ON)
option(BROOK_BUILD_TESTS "Build the tests, which need GoogleTest, Python and lit" OFF)
option(BROOK_INSTALL "Generate the install rules and packages" ${PROJECT_IS_TOP_LEVEL})
option(BROOK_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${BROOK_WERROR}>>:-Werror>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC's bug 105329: at -O3 it sees an overflow in `"text" + std::string()`, and reports that
  # under whichever of these warnings is on.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>")
endif()

# The build tree has the layout of an install, so brookc finds the runtime the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/BrookTargetSources.cmake)

add_subdirectory(lib)
add_subdirectory(runtime)
add_subdirectory(tools/list-devices)
if(BROOK_BUILD_COMPILER)
  add_subdirectory(tools/brookc)
endif()
if(BROOK_INSTALL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()
if(BROOK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tools/brook-opt)
  add_subdirectory(test)
endif()
