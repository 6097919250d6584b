# `cpack` makes one relocatable tarball, and two Debian packages: libbrook1 runs programs, and
# brookc builds them.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME brook)
set(CPACK_PACKAGE_FILE_NAME brook-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Brook project")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# Dependencies are listed and not derived: dpkg-shlibdeps would require every GPU driver that a
# plug-in can use.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" libc "${libc}")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libbrook${BROOK_SOVERSION})
# Both have libexec/brook/list-devices. The older library stays installed.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_REPLACES libbrook0)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "Runs Brook programs on CUDA, OpenCL or the CPU.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libc6 (>= ${libc}), libstdc++6 (>= 12)")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
file(WRITE ${PROJECT_BINARY_DIR}/package/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/package/triggers)

set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME brookc)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "Translates Brook programs to C++.")
string(JOIN ", " CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS
       "${CPACK_DEBIAN_RUNTIME_PACKAGE_NAME} (= ${PROJECT_VERSION})" libclang-cpp19 libllvm19
       libclang-common-19-dev "g++ | c++-compiler")

include(CPack)
