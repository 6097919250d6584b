find_package(Threads REQUIRED)

# The objects of libbrook. Unit tests link them directly, to reach what the library hides.
add_library(brookObjects OBJECT core/Version.cpp)
set_target_properties(brookObjects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(brookObjects PUBLIC . include)
target_compile_definitions(brookObjects PRIVATE BROOK_VERSION="${PROJECT_VERSION}"
                                                BROOK_PLUGIN_DIR="${BROOK_PLUGIN_DIR}")
target_link_libraries(brookObjects PUBLIC brookcSchedule Threads::Threads ${CMAKE_DL_LIBS})

add_library(brook SHARED)
add_library(Brook::runtime ALIAS brook)
set_target_properties(brook PROPERTIES SOVERSION ${BROOK_SOVERSION})
target_link_libraries(brook PRIVATE brookObjects)
target_include_directories(brook INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                           $<INSTALL_INTERFACE:include>)
# Worker threads and driver callbacks may outlive a dlclose.
target_link_options(brook PRIVATE LINKER:-z,nodelete)

# Defines the plug-in lib/${BROOK_PLUGIN_DIR}/<name>.so, which libbrook loads on demand.
function(brook_add_plugin target name)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BROOK_PLUGIN_DIR}
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
  target_compile_definitions(${target} PRIVATE BROOK_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(brook ${target})
endfunction()

add_subdirectory(include)
add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(opencl)
add_subdirectory(api)
add_subdirectory(window)
add_subdirectory(call)
add_subdirectory(stream)
add_subdirectory(launch)
add_subdirectory(generator)
