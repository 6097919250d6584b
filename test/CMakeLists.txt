find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(harness ${CMAKE_CURRENT_SOURCE_DIR}/harness)

add_subdirectory(unit)
if(NOT BROOK_BUILD_COMPILER)
  return()
endif()
add_subdirectory(fuzz)

brook_find_quietly(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
find_program(BROOK_LIT NAMES lit.py lit llvm-lit HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit REQUIRED)
find_package(CUDAToolkit QUIET)
add_subdirectory(stand-ins)

# What the harness knows of this build. See harness/build.py.
file(CONFIGURE OUTPUT build.json @ONLY CONTENT [[
{
  "source": "@PROJECT_SOURCE_DIR@",
  "root": "@PROJECT_BINARY_DIR@",
  "cxx": "@CMAKE_CXX_COMPILER@",
  "cmake": "@CMAKE_COMMAND@",
  "llvm_tools": "@LLVM_TOOLS_BINARY_DIR@",
  "nvrtc": "@CUDA_nvrtc_LIBRARY@",
  "nvcc": "@CUDAToolkit_NVCC_EXECUTABLE@"
}
]])

# <build>/lit runs any test file or folder of the source tree against this build.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lit
     CONTENT "#!/bin/sh
export BROOK_BUILD_DIR='${PROJECT_BINARY_DIR}'
exec '${Python3_EXECUTABLE}' '${BROOK_LIT}' --succinct --verbose \"$@\"
"    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                      WORLD_EXECUTE)
add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/lit ${CMAKE_CURRENT_SOURCE_DIR}/lit)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  file(STRINGS ${page} examples REGEX "^ *```(brook|console)$")
  if(examples)
    cmake_path(GET page STEM name)
    add_test(NAME docs.${name} COMMAND Python3::Interpreter ${harness}/docs.py ${page})
    set_tests_properties(docs.${name} PROPERTIES ENVIRONMENT BROOK_BUILD_DIR=${PROJECT_BINARY_DIR})
  endif()
endforeach()
