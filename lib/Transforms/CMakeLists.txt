brookc_library(Transforms
  SOURCES AccessPath.cpp AffineWalk.cpp BoundSubscripts.cpp ContractMultiplies.cpp
          ConvertSubscripts.cpp Cost.cpp EffectOrder.cpp FindInterior.cpp Fuse.cpp
          InlineGatherCalls.cpp InsertChecks.cpp LocalizeTables.cpp Lower.cpp LowerDiscard.cpp
          PassPositions.cpp PredicateSpares.cpp ProveRanges.cpp SequenceEffects.cpp
          SpecializeCalls.cpp TileInterior.cpp TrackNaNs.cpp UseLegacyMultiply.cpp
  LINK brookcIR)
