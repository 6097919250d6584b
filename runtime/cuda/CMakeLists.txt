# Only the toolkit's headers are needed here: the driver and NVRTC are loaded at run time.
find_package(CUDAToolkit 12 QUIET)
if(NOT TARGET CUDA::nvrtc)
  message(STATUS "Leaving out the CUDA back end: no CUDA toolkit 12 or later with NVRTC was found")
  return()
endif()

brook_add_plugin(brookCuda cuda Batch.cpp CudaBackend.cpp CudaPlatform.cpp Nvrtc.cpp NvrtcSearch.cpp)
target_include_directories(brookCuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(brookCuda PRIVATE BROOK_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
