# Old programs name the headers in more ways than a repository should hold: some spellings differ
# only in case. Each becomes a forwarding header under aliases/, to be installed beside the real
# ones. <build>/include has both.
set(aliases ${PROJECT_BINARY_DIR}/runtime/aliases)
set(tree ${PROJECT_BINARY_DIR}/include)

# <name>=<the header that it stands for>
set(names
    StreamDef.h=Stream.h StreamData.h=Stream.h ExportDef.h=abi/export.h
    Kernel.h=KernelInterface.h KernelDesc.h=KernelInterface.h Constant.h=KernelInterface.h
    ConstantDef.h=KernelInterface.h ConstData.h=KernelInterface.h Brook.h=brook.h)
foreach(name IN ITEMS brtarray brtintrinsic brtvector brtvout brtscatterintrinsic kerneldesc)
  list(APPEND names ${name}.hpp=brook.hpp CPU/${name}.hpp=brook.hpp)
endforeach()
list(APPEND names CPU/brt.hpp=brook.hpp CPU/brook.hpp=brook.hpp)

if(IS_SYMLINK ${tree})
  file(REMOVE ${tree})
endif()
file(MAKE_DIRECTORY ${tree}/brook)
file(GLOB entries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/brook CONFIGURE_DEPENDS brook/*)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/brook/${entry} ${tree}/brook/${entry} SYMBOLIC)
  if(entry MATCHES "\\.h")
    list(APPEND names ${entry}=${entry})
  endif()
endforeach()

foreach(pair IN LISTS names)
  string(REPLACE = ";" pair ${pair})
  list(POP_FRONT pair name header)
  string(TOLOWER ${name} lower)
  foreach(alias IN ITEMS brook/${name} brook/${lower} Brook/${name} Brook/${lower})
    # This also leaves the real header alone on a file system that ignores case.
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${alias})
      continue()
    endif()
    cmake_path(GET alias PARENT_PATH folder)
    file(RELATIVE_PATH path /${folder} /brook/${header})
    foreach(root IN ITEMS ${aliases} ${tree})
      file(CONFIGURE OUTPUT ${root}/${alias} CONTENT "#include \"${path}\"\n")
    endforeach()
  endforeach()
endforeach()
