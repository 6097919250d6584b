# LLVM's packages say that they "could NOT find" libraries which Brook does not need.
macro(brook_find_quietly)
  set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
  find_package(${ARGV})
  unset(CMAKE_MESSAGE_LOG_LEVEL)
endmacro()

if(BROOK_BUILD_COMPILER)
  # A bare find_package(Clang) may pick another installed version.
  brook_find_quietly(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
  brook_find_quietly(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang NO_DEFAULT_PATH)
endif()

# brookc_library(<name> [IN_RUNTIME] SOURCES <file>... [LINK <library>...] [USES_CLANG]) defines
# brookc<name>. IN_RUNTIME is for one that libbrook or its generator links too, and has no LLVM.
# USES_CLANG shares the front end's precompiled headers, so the library may add no compiler flag.
function(brookc_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "IN_RUNTIME;USES_CLANG" "" "SOURCES;LINK")
  add_library(brookc${name} STATIC ${arg_SOURCES})
  target_include_directories(brookc${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(brookc${name} PUBLIC ${arg_LINK})
  if(arg_IN_RUNTIME)
    set_target_properties(brookc${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                          CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # The layout of a launch's arguments has one definition, which is the runtime's.
    target_include_directories(brookc${name} PUBLIC ${PROJECT_SOURCE_DIR}/runtime/include)
  else()
    target_include_directories(brookc${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
    target_link_libraries(brookc${name} PUBLIC LLVM)
  endif()
  if(arg_USES_CLANG)
    target_link_libraries(brookc${name} PUBLIC brookcFrontend)
    target_precompile_headers(brookc${name} REUSE_FROM brookcFrontend)
  endif()
endfunction()

# Includes run one way: a folder uses only those above it.
add_subdirectory(Support)
add_subdirectory(Schedule)
add_subdirectory(IR)
add_subdirectory(Transforms)
add_subdirectory(Generator)
add_subdirectory(CodeGen)
if(NOT BROOK_BUILD_COMPILER)
  return()
endif()
add_subdirectory(Vectorizer)
add_subdirectory(Kernel)
add_subdirectory(Emit)
add_subdirectory(Frontend)
add_subdirectory(Analysis)
add_subdirectory(Rewrite)
add_subdirectory(Migrate)
add_subdirectory(Driver)
