add_executable(brookListDevices main.cpp)
target_link_libraries(brookListDevices PRIVATE brook)
set_target_properties(brookListDevices PROPERTIES OUTPUT_NAME list-devices
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/brook
                      INSTALL_RPATH $ORIGIN/../../lib)
