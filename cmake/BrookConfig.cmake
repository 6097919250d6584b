# find_package(Brook) defines Brook::runtime, Brook::brookc and brook_target_sources().
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Brook_FOUND FALSE)
  set(Brook_NOT_FOUND_MESSAGE "Brook needs CMake 3.20 or later")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)
include(${CMAKE_CURRENT_LIST_DIR}/BrookTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/BrookTargetSources.cmake)
cmake_policy(POP)
