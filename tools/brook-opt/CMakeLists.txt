add_executable(brook-opt main.cpp)
target_link_libraries(brook-opt PRIVATE brookcTransforms)
