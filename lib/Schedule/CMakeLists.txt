brookc_library(Schedule IN_RUNTIME
  SOURCES Intervals.cpp Schedule.cpp)
