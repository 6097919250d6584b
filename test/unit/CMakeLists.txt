find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

execute_process(COMMAND ${Python3_EXECUTABLE} ${harness}/backends.py OUTPUT_VARIABLE backends
                COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(backends)
list(TRANSFORM backends STRIP)
message(STATUS "Tests run on these back ends: ${backends}")

# Builds every unit test.
add_custom_target(unit-tests)

# brook_unit_test(<name> SOURCES <file>... [LINK <library>...] [EACH_BACKEND])
#
# Defines the GoogleTest executable <build>/lib/<name>. CTest runs each of its tests in a process
# of its own: once, or with EACH_BACKEND once for each back end present, named by BRT_RUNTIME.
function(brook_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EACH_BACKEND" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock_main)
  target_compile_options(${name} PRIVATE -O0) # These take far longer to build than to run.
  # A test that links the runtime's objects looks for plug-ins beside itself.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(unit-tests ${name})

  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  set(properties TIMEOUT 600 ENVIRONMENT BRT_CACHE_DIR=${PROJECT_BINARY_DIR}/test/cache/brook)
  if(NOT arg_EACH_BACKEND)
    gtest_discover_tests(${name} ${discovery} PROPERTIES ${properties})
    return()
  endif()
  foreach(backend IN LISTS backends)
    gtest_discover_tests(${name} ${discovery} TEST_PREFIX ${backend}. PROPERTIES ${properties}
                         ENVIRONMENT_MODIFICATION BRT_RUNTIME=set:${backend})
  endforeach()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH area)
  add_subdirectory(${area})
endforeach()
