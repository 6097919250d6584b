brookc_library(Flow
  SOURCES Chart.cpp Dangling.cpp Dataflow.cpp Flow.cpp FusionPlan.cpp Liveness.cpp Release.cpp
          ShapeChecks.cpp Warnings.cpp
  LINK brookcTransforms)
brookc_library(Analysis USES_CLANG
  SOURCES Analysis.cpp FlowBuilder.cpp HostEffects.cpp MacroGraph.cpp PointerUses.cpp Points.cpp
          ShapeReader.cpp StreamUses.cpp Variability.cpp
  LINK brookcFlow)
