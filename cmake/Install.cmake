# The install tree. brookc and libbrook find everything else by relative paths, so the layout is
# fixed and the tree can be moved. The component `runtime` is what programs need to run, and has
# nothing of LLVM; `compiler` is what they need to be built.

include(CMakePackageConfigHelpers)

# Installs a relative symbolic link.
function(brook_install_link link target)
  set(staged ${PROJECT_BINARY_DIR}/links/${link})
  cmake_path(GET staged PARENT_PATH staging)
  cmake_path(GET link PARENT_PATH destination)
  file(MAKE_DIRECTORY ${staging})
  file(CREATE_LINK ${target} ${staged} SYMBOLIC)
  install(FILES ${staged} DESTINATION ${destination} COMPONENT compiler)
endfunction()

function(brook_install_plugins destination component)
  foreach(plugin brookCuda brookOpenCL brookGenerator)
    if(TARGET ${plugin})
      install(TARGETS ${plugin} LIBRARY DESTINATION ${destination}/${BROOK_PLUGIN_DIR}
              COMPONENT ${component})
    endif()
  endforeach()
  if(BROOK_SLEEF)
    install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BROOK_PLUGIN_DIR}/libsleef.so.3
            DESTINATION ${destination}/${BROOK_PLUGIN_DIR} COMPONENT ${component})
  endif()
endfunction()

set_target_properties(brook PROPERTIES EXPORT_NAME runtime)
install(TARGETS brook EXPORT Brook
        LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)
brook_install_plugins(lib runtime)
install(TARGETS brookListDevices RUNTIME DESTINATION libexec/brook COMPONENT runtime)

install(DIRECTORY runtime/include/brook ${PROJECT_BINARY_DIR}/runtime/aliases/
        DESTINATION include COMPONENT compiler)
install(EXPORT Brook NAMESPACE Brook:: FILE BrookTargets.cmake DESTINATION lib/cmake/Brook
        COMPONENT compiler)
write_basic_package_version_file(package/BrookConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/BrookConfig.cmake cmake/BrookTargetSources.cmake
              ${PROJECT_BINARY_DIR}/package/BrookConfigVersion.cmake
        DESTINATION lib/cmake/Brook COMPONENT compiler)
configure_file(cmake/brook.pc.in package/brook.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/brook.pc DESTINATION lib/pkgconfig COMPONENT compiler)

if(NOT BROOK_BUILD_COMPILER)
  return()
endif()

# An LLVM outside the loader's path must still be found.
set_target_properties(brookc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS brookc EXPORT Brook RUNTIME DESTINATION bin COMPONENT compiler)
brook_install_link(bin/brcc brookc)
install(DIRECTORY docs examples DESTINATION share/doc/brook
        COMPONENT compiler PATTERN brookc.1 EXCLUDE)
install(FILES docs/brookc.1 DESTINATION share/man/man1 COMPONENT compiler)
brook_install_link(share/man/man1/brcc.1 brookc.1)
install(DIRECTORY utils/vim/ DESTINATION share/vim/vimfiles COMPONENT compiler)

# BROOKROOT, as Brook+ Makefiles expect it. People copy sdk/ into their projects, so it holds
# files and not links to the rest of the install.
set(root share/brook/root)
install(TARGETS brookc RUNTIME DESTINATION ${root}/sdk/bin COMPONENT compiler)
install(TARGETS brook LIBRARY DESTINATION ${root}/sdk/lib COMPONENT compiler)
install(DIRECTORY runtime/include/brook ${PROJECT_BINARY_DIR}/runtime/aliases/
        DESTINATION ${root}/sdk/include COMPONENT compiler)
brook_install_plugins(${root}/sdk/lib compiler)
brook_install_link(${root}/sdk/bin/brcc brookc)
brook_install_link(${root}/sdk/bin/brcc_d brookc)
# Builds also link AMD's back end and its CAL driver, and programs probe for the driver with dlopen.
foreach(name brook_d brook_cal brook_cal_d aticalcl aticalrt aticaldd amdcalcl amdcalrt)
  brook_install_link(${root}/sdk/lib/lib${name}.so libbrook.so)
endforeach()

# BrookGPU's Makefiles look in bin/ and include/, and link its back ends, here empty.
brook_install_link(${root}/include sdk/include)
brook_install_link(${root}/bin/brcc ../sdk/bin/brcc)
brook_install_link(${root}/bin/libbrook.so ../sdk/lib/libbrook.so)
file(WRITE ${PROJECT_BINARY_DIR}/package/empty.a "!<arch>\n")
foreach(name cpu gpu ogl gles dx9 ctm GLEE)
  install(FILES ${PROJECT_BINARY_DIR}/package/empty.a DESTINATION ${root}/bin RENAME lib${name}.a
          COMPONENT compiler)
endforeach()
