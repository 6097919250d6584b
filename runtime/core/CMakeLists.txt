target_sources(brookObjects PRIVATE
  Background.cpp Device.cpp DeviceChoice.cpp DiskCache.cpp InstalledGpus.cpp ListDevices.cpp
  MemoryPool.cpp Platform.cpp Plugins.cpp Profile.cpp ProfileReport.cpp ProgramBuilder.cpp
  Selection.cpp Shutdown.cpp Staging.cpp)

find_package(nlohmann_json 3.11 REQUIRED)
target_link_libraries(brookObjects PRIVATE nlohmann_json::nlohmann_json)
