cmake_minimum_required(VERSION 3.20)
project(Consumer LANGUAGES CXX)

if(BROOK_URL)
  include(FetchContent)
  FetchContent_Declare(Brook GIT_REPOSITORY ${BROOK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Brook)
else()
  find_package(Brook 0.1 REQUIRED)
endif()

add_library(kernels STATIC)
target_include_directories(kernels PRIVATE ../src/include)
target_compile_definitions(kernels PRIVATE SCALE=3)
brook_target_sources(kernels ../src/scale.br OPTIONS -Werror)
add_subdirectory(more)

add_executable(app ../src/main.cpp)
target_link_libraries(app kernels)
