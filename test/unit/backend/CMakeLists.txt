brook_unit_test(backendTest EACH_BACKEND LINK brookObjects
                SOURCES LaunchTest.cpp MemoryTest.cpp ProcessTest.cpp)
add_dependencies(backendTest brook)

if(TARGET brookCuda)
  find_package(CUDAToolkit REQUIRED)
  brook_unit_test(nvrtcTest SOURCES NvrtcTest.cpp ${PROJECT_SOURCE_DIR}/runtime/cuda/Nvrtc.cpp
                  ${PROJECT_SOURCE_DIR}/runtime/cuda/NvrtcSearch.cpp LINK ${CMAKE_DL_LIBS})
  target_include_directories(nvrtcTest PRIVATE $<TARGET_PROPERTY:brookCuda,INCLUDE_DIRECTORIES>)
  target_compile_definitions(nvrtcTest PRIVATE $<TARGET_PROPERTY:brookCuda,COMPILE_DEFINITIONS>)
endif()
