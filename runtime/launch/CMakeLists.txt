target_sources(brookObjects PRIVATE
  Assumptions.cpp
  CpuMap.cpp
  CpuReduction.cpp
  CpuTasks.cpp
  CpuWalker.cpp
  DeviceMap.cpp
  DeviceReduction.cpp
  DeviceVout.cpp
  Fibers.cpp
  Footprint.cpp
  Guards.cpp
  Launch.cpp
  Launcher.cpp
  Packets.cpp
  Reduction.cpp
  Tiles.cpp
  Variants.cpp)
