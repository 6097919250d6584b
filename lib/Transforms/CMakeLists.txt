brookc_library(Transforms IN_RUNTIME
  SOURCES AccessPath.cpp Algebra.cpp AssumeFacts.cpp BoundSubscripts.cpp Cases.cpp ContractMultiplies.cpp
          ConvertSubscripts.cpp Cost.cpp EffectOrder.cpp Fuse.cpp Guards.cpp HoistShared.cpp
          InlineCalls.cpp InsertChecks.cpp KeepLoopsRolled.cpp LocalizeTables.cpp Lower.cpp LowerDiscard.cpp
          LowerLog.cpp Numbers.cpp Optimize.cpp PassPositions.cpp Pipeline.cpp Polynomial.cpp
          PredicateSpares.cpp ProveRanges.cpp RemoveDeadCode.cpp RotateLoops.cpp SequenceEffects.cpp
          SpecializeCalls.cpp Speculation.cpp TrackNaNs.cpp Uniformity.cpp UnrollAndJam.cpp UnrollLoops.cpp
          UseLegacyMultiply.cpp WholeNumbers.cpp
  LINK brookcIR brookcSchedule)
