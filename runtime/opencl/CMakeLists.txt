find_package(OpenCL QUIET)
find_path(BROOK_CLHPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} DOC "Holds CL/opencl.hpp")
if(NOT OpenCL_FOUND OR NOT BROOK_CLHPP_DIR)
  message(STATUS "Leaving out the OpenCL back end: it needs libOpenCL and CL/opencl.hpp")
  return()
endif()

brook_add_plugin(brookOpenCL opencl OpenCLApi.cpp OpenCLBackend.cpp OpenCLDevice.cpp
                 OpenCLPlatform.cpp PoclCache.cpp)
target_include_directories(brookOpenCL SYSTEM PRIVATE ${BROOK_CLHPP_DIR})
target_link_libraries(brookOpenCL PRIVATE brookcSchedule OpenCL::OpenCL)
