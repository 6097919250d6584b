# Linked statically, so that a package of brookc does not depend on one release of Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

add_executable(brookc Brcc.cpp CommandLine.cpp FlagFiles.cpp main.cpp)
add_executable(Brook::brookc ALIAS brookc)
target_compile_definitions(brookc PRIVATE BROOK_VERSION="${PROJECT_VERSION}")
target_include_directories(brookc PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(brookc PRIVATE brookcDriver Boost::program_options)
add_custom_command(TARGET brookc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink brookc $<TARGET_FILE_DIR:brookc>/brcc)
