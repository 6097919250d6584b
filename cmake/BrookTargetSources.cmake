# Lists the target's compiler flags for each configuration and language. It runs once they are final.
function(_brook_write_compiler_flags target)
  set(standard "$<TARGET_PROPERTY:CXX_STANDARD>")
  set(extensions "$<TARGET_PROPERTY:CXX_EXTENSIONS>")
  set(dialect "$<IF:$<OR:$<STREQUAL:${extensions},>,$<BOOL:${extensions}>>,gnu,c>")
  # The last one wins. A feature can raise the standard, which is 17 unless it is set.
  set(standards "")
  foreach(year 11 14 17 20 23 26)
    set(is_required "$<IN_LIST:cxx_std_${year},$<TARGET_PROPERTY:COMPILE_FEATURES>>")
    if(year LESS 17)
      set(is_required "$<AND:${is_required},$<BOOL:${standard}>>")
    endif()
    string(APPEND standards
           "$<$<OR:$<STREQUAL:${standard},${year}>,${is_required}>:-std=${dialect}++${year}\n>")
  endforeach()

  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(stem ${target} BROOK_COMPILER_FLAGS)
  get_directory_property(common DIRECTORY "${folder}" DEFINITION CMAKE_CXX_FLAGS)
  get_directory_property(build_type DIRECTORY "${folder}" DEFINITION CMAKE_BUILD_TYPE)
  set(of_configurations "")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES build_type)
    string(TOUPPER "${configuration}" suffix)
    get_directory_property(own DIRECTORY "${folder}" DEFINITION CMAKE_CXX_FLAGS_${suffix})
    string(REPLACE ">" "$<ANGLE-R>" own "${own}")
    string(APPEND of_configurations "$<$<CONFIG:${configuration}>: ${own}>")
  endforeach()
  set(options "$<JOIN:$<TARGET_PROPERTY:COMPILE_OPTIONS>,\n>")
  file(GENERATE OUTPUT "${stem}-$<CONFIG>-$<COMPILE_LANGUAGE>"
       CONTENT "SHELL:${common}${of_configurations}\n${options}\n${standards}" TARGET ${target})
endfunction()

#[[
brook_target_sources(<target> <file>... [OPTIONS <brookc flag>...])

Translates each file with brookc, compiles the result into <target> and links Brook::runtime.
A file is a .br, or a C++ file that includes one. brookc gets the target's include directories,
definitions, C++ standard and preprocessor flags, and runs again when anything that the file
includes changes. In the Debug configuration it gets -g.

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
  get_target_property(flags_stem ${target} BROOK_COMPILER_FLAGS)
  if(NOT flags_stem)
    set(flags_stem "${root}/compiler-flags")
    set_target_properties(${target} PROPERTIES BROOK_COMPILER_FLAGS "${flags_stem}")
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
                                             CALL _brook_write_compiler_flags ${target})")
  endif()
  set(compiler_flags "${flags_stem}-$<CONFIG>-CXX")

  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    string(REPLACE "../" "__/" mirrored "${name}")
    set(output "${root}/${mirrored}.cpp")
    set(header "")
    set(depfile "${root}/${mirrored}.d")
    set(flags -o "${output}" -MD -MF "${depfile}")
    cmake_path(GET output PARENT_PATH folder)
    if(source MATCHES "\\.br$")
      cmake_path(GET source STEM LAST_ONLY stem)
      set(header "${folder}/${stem}.h")
      list(APPEND flags --header "${header}")
      target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder};${root}>")
    endif()

    add_custom_command(
      OUTPUT "${output}"
      BYPRODUCTS ${header} # As an output it would be touched, though it has not changed.
      COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
      COMMAND Brook::brookc "${source}" ${flags}
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              "--compiler-flags=${compiler_flags}" "$<$<CONFIG:Debug>:-g>" ${arg_OPTIONS}
      DEPENDS "${source}" "${compiler_flags}" Brook::brookc
      DEPFILE "${depfile}"
      COMMENT "Translating ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${output}" ${header})
    set_source_files_properties("${output}" ${header} TARGET_DIRECTORY ${target}
                                PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)

    # A custom command runs only for targets of the directory that declares it.
    if(NOT target_folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      string(MD5 unique "${source}")
      add_custom_target(${target}-brook-${unique} DEPENDS "${output}")
      add_dependencies(${target} ${target}-brook-${unique})
    endif()
  endforeach()

  # Not target_link_libraries, whose plain and keyword forms cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Brook::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Brook::runtime)
endfunction()
