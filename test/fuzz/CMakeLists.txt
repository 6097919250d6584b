# Fuzz targets. docs/random-testing.md says how to run them.
option(BROOK_FUZZ "Link the fuzz targets with libFuzzer, which needs Clang" OFF)

# brook_fuzzer(<name> SOURCES <file>... LINK <library>...)
#
# Without BROOK_FUZZ the target is a program that runs each file that it is given once. CTest gives
# it the inputs that fuzzing has found, in found/<name>, and the lit tests.
function(brook_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(BROOK_FUZZ)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name} PRIVATE Replay.cpp)
  endif()
  add_dependencies(unit-tests ${name})
  file(GLOB inputs CONFIGURE_DEPENDS found/${name}/* ../lit/Sema/*.br)
  add_test(NAME fuzz.${name} COMMAND ${name} ${inputs})
endfunction()

brook_fuzzer(kernelFuzzer SOURCES KernelFuzzer.cpp LINK brookcKernel)
brook_fuzzer(filterFuzzer SOURCES FilterFuzzer.cpp LINK brookcFrontend)
