brookc_library(Generator IN_RUNTIME
  SOURCES ArgumentLayout.cpp Arguments.cpp Block.cpp Elements.cpp Export.cpp Frame.cpp Generator.cpp
          Grid.cpp Library.cpp Linear.cpp Overlapped.cpp Packets.cpp Privatized.cpp Reduction.cpp
          Skeletons.cpp Vout.cpp
  LINK brookcTransforms)
