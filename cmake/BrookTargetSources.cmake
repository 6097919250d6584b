#[[
brook_target_sources(<target> <file>... [OPTIONS <brookc flag>...])

Translates each file with brookc, compiles the result into <target> and links Brook::runtime.
A file is a .br, or a C++ file that includes one. brookc gets the target's include directories and
definitions, and runs again when anything that the file includes changes.

For dir/name.br, the target and whatever links it can include "name.h" or "dir/name.h".
#]]
function(brook_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "brook_target_sources: there is no target named '${target}'")
  elseif(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "brook_target_sources: no source files were given for '${target}'")
  endif()

  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${target}.brook)
  get_target_property(target_folder ${target} SOURCE_DIR)

  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    string(REPLACE "../" "__/" mirrored "${name}")
    set(outputs "${root}/${mirrored}.cpp")
    set(depfile "${root}/${mirrored}.d")
    set(flags -o "${outputs}" -MD -MF "${depfile}")
    cmake_path(GET outputs PARENT_PATH folder)
    if(source MATCHES "\\.br$")
      cmake_path(GET source STEM LAST_ONLY stem)
      list(APPEND outputs "${folder}/${stem}.h")
      list(APPEND flags --header "${folder}/${stem}.h")
      target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder};${root}>")
    endif()

    add_custom_command(
      OUTPUT ${outputs}
      COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
      COMMAND Brook::brookc "${source}" ${flags} ${arg_OPTIONS}
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
      DEPENDS "${source}" Brook::brookc
      DEPFILE "${depfile}"
      COMMENT "Translating ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${outputs})
    set_source_files_properties(${outputs} TARGET_DIRECTORY ${target}
                                PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)

    # A custom command runs only for targets of the directory that declares it.
    if(NOT target_folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      string(MD5 unique "${source}")
      add_custom_target(${target}-brook-${unique} DEPENDS ${outputs})
      add_dependencies(${target} ${target}-brook-${unique})
    endif()
  endforeach()

  # Not target_link_libraries, whose plain and keyword forms cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Brook::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Brook::runtime)
endfunction()
