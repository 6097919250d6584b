target_sources(brookObjects PRIVATE
  CpuMap.cpp
  CpuReduction.cpp
  CpuTasks.cpp
  CpuWalker.cpp
  DeviceMap.cpp
  DeviceReduction.cpp
  DeviceVout.cpp
  Fibers.cpp
  Footprint.cpp
  Launch.cpp
  Packets.cpp
  ProgramSource.cpp
  Reduction.cpp
  Variant.cpp)

brook_embed_text(brookObjects
  ../drivers/elements.inl
  ../drivers/grid.inl
  ../drivers/linear.inl
  ../drivers/plan.h
  ../drivers/prelude.cl
  ../drivers/prelude.cu
  ../drivers/reduce.inl
  ../drivers/vout.inl
  ../include/brook/abi/layout.h)
