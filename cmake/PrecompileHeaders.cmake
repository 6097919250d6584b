# Precompiles the standard library and GoogleMock for the largest targets. scripts/sanitize names
# this file as CMAKE_PROJECT_Brook_INCLUDE. Other builds do without, since it would hide a missing
# #include, and clang-tidy cannot read another compiler's precompiled headers.
function(brook_precompile_headers)
  set(standard algorithm atomic chrono cmath filesystem functional map memory mutex optional ranges
               span string thread unordered_map variant vector)
  list(TRANSFORM standard REPLACE .+ <\\0>)
  foreach(target IN ITEMS brookcIR brookcTransforms brookcGenerator brookcCodeGen brookObjects)
    target_precompile_headers(${target} PRIVATE ${standard})
  endforeach()
  foreach(target IN ITEMS apiTest coreTest)
    target_precompile_headers(${target} PRIVATE ${standard} <gmock/gmock.h>)
  endforeach()
endfunction()
cmake_language(DEFER CALL brook_precompile_headers)
