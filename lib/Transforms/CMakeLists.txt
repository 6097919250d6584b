brookc_library(Transforms IN_RUNTIME
  SOURCES AccessPath.cpp Algebra.cpp AssumeFacts.cpp Atomics.cpp BoundSubscripts.cpp Cases.cpp
          ContractMultiplies.cpp ConvertSubscripts.cpp Cooperation.cpp Cost.cpp CountedLoops.cpp
          Distribution.cpp EffectOrder.cpp ExpandLoops.cpp ExposeVariables.cpp Fuse.cpp Guards.cpp
          HideClamps.cpp HideConstants.cpp HideCounters.cpp HoistShared.cpp InlineCalls.cpp
          InsertChecks.cpp InspectLoops.cpp Jumps.cpp LimitUnrolling.cpp LocalizeTables.cpp
          Lower.cpp LowerDiscard.cpp LowerLog.cpp Numbers.cpp ObserveAccesses.cpp Optimize.cpp
          PassPositions.cpp Pipeline.cpp Polynomial.cpp PredicateSpares.cpp PrivatizeScatters.cpp
          ProveRanges.cpp RemoveContinues.cpp RemoveDeadCode.cpp ReplaceLoopTests.cpp Reuse.cpp
          RotateLoops.cpp SequenceEffects.cpp SharedTiles.cpp SinkConditions.cpp Slices.cpp
          SpecializeCalls.cpp Speculation.cpp SplitGathers.cpp SpreadRounds.cpp StageGathers.cpp
          Stencil.cpp Taint.cpp TrackNaNs.cpp Uniformity.cpp UnrollAndJam.cpp UnrollLoops.cpp
          UseLegacyMultiply.cpp WholeNumbers.cpp
  LINK brookcIR brookcSchedule)
