// The driver for most maps. The grid lies over the box that runs, so no index is divided.
//
// A thread takes BRK_ACROSS runs of BRK_RUN elements, a group's width apart, in each of BRK_DOWN
// rows. If they all lie in the planner's fast box, it loads them all, computes, and stores. If not,
// it takes those that exist one by one.

#define BRK_SPACING (BRK_GROUP_X * BRK_RUN)

BRK_FUNCTION brk_place brk_first_place(const brk_context *context) {
  brk_place place = {0, 0, 0, 0, 0};
  place.x = ((brk_index)BRK_GRID_X * (BRK_GROUP_X * BRK_ACROSS) + BRK_THREAD_X) * BRK_RUN;
#if BRK_RANK > 1
  place.y = (BRK_GRID_Y * BRK_GROUP_Y + BRK_THREAD_Y) * BRK_DOWN;
#endif
#if BRK_RANK > 2
  brk_index plane = BRK_GRID_Z;
  place.z = (int)brk_divide(&plane, brk_box_extent(context, 2));
  place.w = (int)plane;
#endif
#if BRK_RUN > 1
  // Runs start where the anchor's packets are aligned, which may be before the row does.
  const BRK_ARGUMENT brk_view *anchor = &context->arguments->view[BRK_ANCHOR];
  const unsigned skew = (unsigned)BRK_PLAN(context, BRK_GRID_SKEW) +
                        place.y * (unsigned)anchor->stride[0] +
                        place.z * (unsigned)anchor->stride[1] +
                        place.w * (unsigned)anchor->stride[2];
  place.x -= (int)(skew % BRK_RUN);
#endif
  return place;
}

BRK_FUNCTION brk_place brk_run_place(brk_place first, int run) {
  first.x += run % BRK_ACROSS * BRK_SPACING;
  first.y += run / BRK_ACROSS;
  return first;
}

BRK_FUNCTION bool brk_is_fast(const brk_context *context, int axis, brk_index first, int count) {
  return first >= BRK_PLAN(context, BRK_GRID_FAST_BEGIN + axis) &&
         first + count <= BRK_PLAN(context, BRK_GRID_FAST_END + axis);
}

#if BRK_STAGE_PITCH > 0
// Threads that store wide elements each write a part of many lines, which is slow. So a group, which
// is here one row of threads with runs of one, lays its elements out in `stage` and stores words.
#define BRK_STORE_STAGED(n)                                                                        \
  if (BRK_ACCESS##n == BRK_STAGED) {                                                               \
    const unsigned words = (sizeof(brk_stored##n) + 3) / 4, pitch = words | 1;                     \
    BRK_REPEAT(run, BRK_ACROSS) {                                                                  \
      BRK_PACKET(brk_stored##n) packet;                                                            \
      packet.item[0] = elements[run].s##n;                                                         \
      BRK_REPEAT(k, words) stage[(run * BRK_GROUP_X + BRK_THREAD_X) * pitch + k] = packet.by4[k];  \
    }                                                                                              \
    BRK_SHARED_BARRIER();                                                                          \
    BRK_REPEAT(k, BRK_ACROSS * words) {                                                            \
      const unsigned word = k * BRK_GROUP_X + BRK_THREAD_X;                                        \
      ((BRK_GLOBAL unsigned *)BRK_ADDRESS(n, start))[word] =                                       \
          stage[word + word / words * (pitch - words)];                                            \
    }                                                                                              \
    BRK_SHARED_BARRIER();                                                                          \
  }

BRK_FUNCTION void brk_store_staged(const brk_context *context, BRK_LOCAL unsigned *stage,
                                   brk_place start, const brk_elements *elements) {
  start.x -= BRK_THREAD_X;
  BRK_OUTPUTS(BRK_STORE_STAGED)
}
#endif

BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_DECLARE_CONTEXT
  const brk_place first = brk_first_place(&context);

#if BRK_RUN * BRK_ACROSS * BRK_DOWN > 1 || BRK_INSIDE || BRK_PACKETS || BRK_STAGE_PITCH > 0
#if BRK_STAGE_PITCH > 0
  BRK_SHARED unsigned stage[BRK_ACROSS * BRK_GROUP_X * BRK_STAGE_PITCH];
  bool isFast = brk_is_fast(&context, 0, first.x - BRK_THREAD_X, BRK_ACROSS * BRK_GROUP_X);
#else
  bool isFast = brk_is_fast(&context, 0, first.x, (BRK_ACROSS - 1) * BRK_SPACING + BRK_RUN);
#endif
#if BRK_RANK > 1
  isFast = isFast && brk_is_fast(&context, 1, first.y, BRK_DOWN);
#endif
#if BRK_RANK > 2
  isFast = isFast && brk_is_fast(&context, 2, first.z, 1) && brk_is_fast(&context, 3, first.w, 1);
#endif
  if (isFast) {
    brk_elements elements[BRK_DOWN * BRK_ACROSS * BRK_RUN];
    BRK_REPEAT(run, BRK_DOWN * BRK_ACROSS)
    brk_load_run(&context, brk_run_place(first, run), &elements[run * BRK_RUN]);
#if BRK_TILED
    brk_set_position(&context, first);
    brk_tile(&context, BRK_SPACING, elements);
#else
    BRK_REPEAT(run, BRK_DOWN * BRK_ACROSS)
    brk_compute_run(&context, brk_run_place(first, run), &elements[run * BRK_RUN]);
#endif
    BRK_REPEAT(run, BRK_DOWN * BRK_ACROSS)
    brk_store_run(&context, brk_run_place(first, run), &elements[run * BRK_RUN]);
#if BRK_STAGE_PITCH > 0
    brk_store_staged(&context, stage, first, elements);
#endif
    return;
  }
#endif

  const brk_index width = BRK_PLAN(&context, BRK_GRID_WIDTH);
  const int height = BRK_RANK > 1 ? brk_box_extent(&context, 1) : 1;
  if (first.x >= width || first.y >= height)
    return;
  BRK_ROLLED for (int i = 0; i < BRK_DOWN * BRK_ACROSS * BRK_RUN; ++i) {
    brk_place place = brk_run_place(first, i / BRK_RUN);
    place.x += i % BRK_RUN;
    if (place.x >= 0 && place.x < width && place.y < height) {
      brk_elements elements;
      brk_run_one(&context, place, &elements);
    }
  }
}
