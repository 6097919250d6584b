# The seeded callers. CTest runs a sample on each back end, and so do the sanitizers' builds.
add_custom_command(OUTPUT Kernels.cpp Kernels.h
                   COMMAND ${brookc} -Werror ${CMAKE_CURRENT_SOURCE_DIR}/Kernels.br -o Kernels.cpp
                           --header Kernels.h
                   DEPENDS ${brookc} Kernels.br)
add_executable(callers ${CMAKE_CURRENT_BINARY_DIR}/Kernels.cpp Caller.cpp Main.cpp)
target_include_directories(callers PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(callers PRIVATE Brook::runtime)
set_target_properties(callers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(unit-tests callers)

foreach(backend IN LISTS backends)
  # A device compiles a few dozen kernels for each caller.
  set(count 1)
  if(backend STREQUAL cpu)
    set(count 64)
  endif()
  add_test(NAME ${backend}.callers
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/../compare_callers.py
                   $<TARGET_FILE:callers> --count ${count})
  set_tests_properties(${backend}.callers PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "BRT_RUNTIME=${backend};BRT_CACHE_DIR=${PROJECT_BINARY_DIR}/test/cache/brook")
endforeach()
