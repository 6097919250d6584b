# The public API, on kernels that brookc translates. A build without the compiler, such as a
# sanitizer's, borrows one.
if(BROOK_BUILD_COMPILER)
  set(brookc brookc)
elseif(BROOK_TEST_BROOKC)
  set(brookc ${BROOK_TEST_BROOKC})
else()
  message(STATUS "Leaving out apiTest: it needs the compiler, or BROOK_TEST_BROOKC")
  return()
endif()

add_custom_command(OUTPUT Kernels.cpp Kernels.h
                   COMMAND ${brookc} -Werror ${CMAKE_CURRENT_SOURCE_DIR}/Kernels.br -o Kernels.cpp
                           --header Kernels.h
                   DEPENDS ${brookc} Kernels.br)

brook_unit_test(apiTest EACH_BACKEND LINK brookObjects
                SOURCES ${CMAKE_CURRENT_BINARY_DIR}/Kernels.cpp CallTest.cpp DeviceTest.cpp
                        ErrorTest.cpp LifetimeTest.cpp LogTest.cpp ProcessTest.cpp StanfordTest.cpp
                        StreamTest.cpp)
target_include_directories(apiTest PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
foreach(plugin IN ITEMS brookCuda brookOpenCL)
  if(TARGET ${plugin})
    add_dependencies(apiTest ${plugin})
  endif()
endforeach()

add_subdirectory(${PROJECT_SOURCE_DIR}/test/generators/callers callers)
