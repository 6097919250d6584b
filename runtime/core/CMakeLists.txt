target_sources(brookObjects PRIVATE
  Device.cpp DiskCache.cpp ListDevices.cpp MemoryPool.cpp Platform.cpp Profile.cpp ProfileReport.cpp
  ProgramBuilder.cpp Selection.cpp Shutdown.cpp Staging.cpp)
