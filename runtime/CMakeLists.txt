find_package(Threads REQUIRED)

# The objects of libbrook. Unit tests link them directly, to reach what the library hides.
add_library(brookObjects OBJECT core/Version.cpp)
set_target_properties(brookObjects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(brookObjects PUBLIC . include)
target_compile_definitions(brookObjects PRIVATE BROOK_VERSION="${PROJECT_VERSION}")
target_link_libraries(brookObjects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(brook SHARED)
add_library(Brook::runtime ALIAS brook)
target_link_libraries(brook PRIVATE brookObjects)
target_include_directories(brook INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                           $<INSTALL_INTERFACE:include>)
# Worker threads and driver callbacks may outlive a dlclose.
target_link_options(brook PRIVATE LINKER:-z,nodelete)

add_subdirectory(include)
add_subdirectory(api)
add_subdirectory(call)
add_subdirectory(stream)
add_subdirectory(launch)
