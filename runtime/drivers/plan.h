// The terms that planners and device drivers share. This text is C++, CUDA and OpenCL C alike.
#ifndef BROOK_DRIVERS_PLAN_H
#define BROOK_DRIVERS_PLAN_H

// How a driver reaches the elements of a run in one slot.
enum {
  BRK_SINGLY,
  BRK_ALIGNED, // As a packet, in words of up to 16 bytes.
  BRK_SHIFTED, // As a packet of small elements that starts inside a word. Only for loads.
  BRK_STAGED,  // Through shared memory, so that a group stores whole lines. Only for stores.
  BRK_RESIZED,
};

// What each driver finds in brk_launch::plan.

// grid.inl. Places count from the start of the box that runs.
enum {
  BRK_GRID_WIDTH,                              // Elements in a row.
  BRK_GRID_SKEW,                               // How far the first row starts into a packet.
  BRK_GRID_FAST_BEGIN,                         // Four words: where the fast path starts to apply,
  BRK_GRID_FAST_END = BRK_GRID_FAST_BEGIN + 4, // and four for where it stops.
};

// linear.inl and vout.inl.
enum {
  BRK_LINEAR_COUNT, // Elements in the box.
  BRK_VOUT_ROUNDS,  // How many runs each thread takes.
  BRK_VOUT_GROUPS,
};

// reduce.inl, which explains them. Distances are in operands.
enum {
  BRK_REDUCE_TOTAL,
  BRK_REDUCE_SPAN,
  BRK_REDUCE_COLUMNS,
  BRK_REDUCE_CHUNKS,
  BRK_REDUCE_CHUNK_STRIDE,
  BRK_REDUCE_LANE_BITS,
  BRK_REDUCE_LANE_STRIDE,
  BRK_REDUCE_STEPS,
  BRK_REDUCE_STEP_STRIDE,
  BRK_REDUCE_RUN,
};

#endif
