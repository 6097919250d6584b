target_sources(brookObjects PRIVATE CpuBackend.cpp InstructionSet.cpp Math.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(brookObjects PRIVATE MathAvx2.cpp MathAvx512.cpp)
  set_source_files_properties(MathAvx2.cpp DIRECTORY .. PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(MathAvx512.cpp DIRECTORY .. PROPERTIES COMPILE_OPTIONS -mavx512f)
  set_source_files_properties(MathAvx2.cpp MathAvx512.cpp DIRECTORY ..
                              PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_sources(brookObjects PRIVATE MathNeon.cpp)
endif()

# SLEEF comes only as a shared library. A copy goes beside the plug-ins, so that a build or an
# install still runs where it is copied to.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  find_library(BROOK_SLEEF NAMES libsleef.so.3 REQUIRED)
  target_link_libraries(brookObjects PUBLIC ${BROOK_SLEEF})
  configure_file(${BROOK_SLEEF} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BROOK_PLUGIN_DIR}/libsleef.so.3
                 COPYONLY)
  set_target_properties(brook PROPERTIES BUILD_RPATH $ORIGIN/${BROOK_PLUGIN_DIR}
                                         INSTALL_RPATH $ORIGIN/${BROOK_PLUGIN_DIR})
endif()
