# Stand-ins for the drivers of hardware that a test machine lacks. test/lit/Drivers uses them.

# Builds <build>/test/stand-ins/<path>, whose file name is also its soname.
function(brook_stand_in target path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(stand-ins ${target})
endfunction()

add_custom_target(stand-ins)

if(TARGET brookCuda)
  include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})
  brook_stand_in(standInCuda driver/libcuda.so.1 CudaDriver.cpp)
  foreach(major 12 13)
    brook_stand_in(standInNvrtc${major} cuda-${major}/lib/libnvrtc.so.${major} Nvrtc.cpp)
    brook_stand_in(standInBuiltins${major} cuda-${major}/lib/libnvrtc-builtins.so.${major}.99
                   NvrtcBuiltins.cpp)
    target_compile_definitions(standInNvrtc${major} PRIVATE STAND_IN_MAJOR=${major})
  endforeach()
endif()

if(TARGET brookOpenCL)
  find_package(OpenCL REQUIRED)
  brook_stand_in(standInOpenCL opencl-layer.so OpenCLLayer.cpp)
  target_link_libraries(standInOpenCL PRIVATE OpenCL::OpenCL)
  # The layer finds each function that it wraps in the library that follows it.
  target_link_options(standInOpenCL PRIVATE LINKER:--no-as-needed)
endif()
