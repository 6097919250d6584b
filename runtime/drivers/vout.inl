// The driver for kernels that push: three launches, which count, scan and write.
//
// Each group owns a stretch of the elements, and goes through it in rounds of one run a thread. A
// table has a total for each vout, and then a row for each vout with a word for each group. BRK_PASS
// 0 fills the rows with the groups' counts, pass 1 turns them into offsets, and pass 2 writes.
//
// With runs of one, an element is run again once its offset is known. Longer runs are for a single
// vout[1], whose values the driver can hold until then, and gather in shared memory to be written.

#define BRK_COUNT_VOUT(n, limit) +1
#define BRK_VOUT_COUNT (0 BRK_VOUTS(BRK_COUNT_VOUT))

// Sums `value` over the threads before this one, and over the group. `sums` has two words a thread.
#define BRK_DEFINE_SCAN(name, type)                                                                \
  BRK_FUNCTION type name(BRK_LOCAL type *sums, type value, type *total) {                          \
    int half_ = 0;                                                                                 \
    type sum = value;                                                                              \
    BRK_SHARED_BARRIER();                                                                          \
    sums[BRK_THREAD_X] = sum;                                                                      \
    BRK_SHARED_BARRIER();                                                                          \
    for (int apart = 1; apart < BRK_GROUP_X; apart *= 4) {                                         \
      BRK_REPEAT(k, 3) {                                                                           \
        if (BRK_THREAD_X >= (k + 1) * apart)                                                       \
          sum += sums[half_ + BRK_THREAD_X - (k + 1) * apart];                                     \
      }                                                                                            \
      half_ = BRK_GROUP_X - half_;                                                                 \
      sums[half_ + BRK_THREAD_X] = sum;                                                            \
      BRK_SHARED_BARRIER();                                                                        \
    }                                                                                              \
    *total = sums[half_ + BRK_GROUP_X - 1];                                                        \
    return sum - value;                                                                            \
  }
BRK_DEFINE_SCAN(brk_scan_long, brk_long)
BRK_DEFINE_SCAN(brk_scan_int, int)

// Where a vout's row starts in the table.
BRK_FUNCTION brk_index brk_table_row(const brk_context *context, int vout) {
  return BRK_VOUT_COUNT + vout * BRK_PLAN(context, BRK_VOUT_GROUPS);
}

BRK_FUNCTION brk_index brk_round_start(const brk_context *context, brk_index round_) {
  const brk_index tile = BRK_GRID_X * BRK_PLAN(context, BRK_VOUT_ROUNDS) + round_;
  return (tile * BRK_GROUP_X + BRK_THREAD_X) * BRK_RUN;
}

// Runs the elements of a run that exist, with no push stored. The rest count nothing.
BRK_FUNCTION void brk_try_run(brk_context *context, brk_index at, bool storesOutputs,
                              brk_elements *elements) {
#define BRK_STORE_NONE(n, limit) (elements[i].cursor##n = -1, elements[i].count##n = 0);
  BRK_REPEAT(i, BRK_RUN) { BRK_VOUTS(BRK_STORE_NONE) }
  const brk_index count = BRK_PLAN(context, BRK_LINEAR_COUNT);
  if (at + BRK_RUN <= count) {
    const brk_place place = brk_locate(context, at);
    brk_load_run(context, place, elements);
    brk_compute_run(context, place, elements);
    if (storesOutputs)
      brk_store_run(context, place, elements);
    return;
  }
#if BRK_RUN > 1
  BRK_ROLLED for (int k = 0; at + k < count; ++k) {
    const brk_place place = brk_locate(context, at + k);
    brk_elements one;
#define BRK_STORE_NONE_OF_ONE(n, limit) one.cursor##n = -1;
    BRK_VOUTS(BRK_STORE_NONE_OF_ONE)
    brk_load_one(context, place, &one);
    brk_set_position(context, place);
    brk_element(context, &one);
    if (storesOutputs)
      brk_store_one(context, place, &one);
    BRK_REPEAT(i, BRK_RUN) { // A constant subscript keeps the run in registers.
      if (i == k)
        elements[i] = one;
    }
  }
#endif
}

#if BRK_PASS == 0

BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_SHARED brk_long sums[2 * BRK_GROUP_X];
  BRK_DECLARE_CONTEXT
  context.log = 0;
#define BRK_DECLARE_PUSHED(n, limit) brk_long pushed##n = 0;
  BRK_VOUTS(BRK_DECLARE_PUSHED)
  BRK_ROLLED for (brk_index r = 0; r < BRK_PLAN(&context, BRK_VOUT_ROUNDS); ++r) {
    brk_elements elements[BRK_RUN];
    brk_try_run(&context, brk_round_start(&context, r), false, elements);
#define BRK_ADD_PUSHED(n, limit)                                                                   \
  {                                                                                                \
    int inRun = 0;                                                                                 \
    BRK_REPEAT(i, BRK_RUN) inRun += elements[i].count##n;                                          \
    pushed##n += inRun;                                                                            \
  }
    BRK_VOUTS(BRK_ADD_PUSHED)
  }

  int vout = 0;
  brk_long total;
#define BRK_REPORT_PUSHED(n, limit)                                                                \
  brk_scan_long(sums, pushed##n, &total);                                                          \
  if (BRK_THREAD_X == 0)                                                                           \
    ((BRK_GLOBAL brk_long *)target)[brk_table_row(&context, vout) + BRK_GRID_X] = total;           \
  ++vout;
  BRK_VOUTS(BRK_REPORT_PUSHED)
}

#elif BRK_PASS == 1

// One group for each vout.
BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_SHARED brk_long sums[2 * BRK_GROUP_X];
  BRK_DECLARE_CONTEXT
  BRK_GLOBAL brk_long *table = (BRK_GLOBAL brk_long *)target;
  BRK_GLOBAL brk_long *row = table + brk_table_row(&context, BRK_GRID_X);
  const brk_index groups = BRK_PLAN(&context, BRK_VOUT_GROUPS);
  const brk_index share = (groups + BRK_GROUP_X - 1) / BRK_GROUP_X;
  const brk_index begin = BRK_THREAD_X * share;
  const brk_index end = begin + share < groups ? begin + share : groups;

  brk_long mine = 0, total;
  for (brk_index i = begin; i < end; ++i)
    mine += row[i];
  brk_long offset = brk_scan_long(sums, mine, &total);
  for (brk_index i = begin; i < end; ++i) {
    const brk_long count = row[i];
    row[i] = offset;
    offset += count;
  }
  if (BRK_THREAD_X == 0)
    table[BRK_GRID_X] = total;
}

#else

#define BRK_DECLARE_OFFSET(n, limit)                                                               \
  brk_long offset##n =                                                                             \
      ((const BRK_GLOBAL brk_long *)source)[brk_table_row(&context, vout++) + BRK_GRID_X];

#if BRK_RUN > 1

#define BRK_DECLARE_STAGE(n, limit) BRK_SHARED brk_stored##n stage[BRK_GROUP_X * BRK_RUN];
#define BRK_WRITE_STAGED(n, limit)                                                                 \
  int inRun = 0, total;                                                                            \
  BRK_REPEAT(i, BRK_RUN) inRun += elements[i].count##n;                                            \
  int next = brk_scan_int(sums, inRun, &total);                                                    \
  BRK_REPEAT(i, BRK_RUN) {                                                                         \
    if (elements[i].count##n != 0)                                                                 \
      stage[next++] = elements[i].s##n;                                                            \
  }                                                                                                \
  BRK_SHARED_BARRIER();                                                                            \
  for (int i = BRK_THREAD_X; i < total; i += BRK_GROUP_X)                                          \
    ((BRK_GLOBAL brk_stored##n *)context.data[n])[offset##n + i] = stage[i];                       \
  offset##n += total;

BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_SHARED int sums[2 * BRK_GROUP_X];
  BRK_VOUTS(BRK_DECLARE_STAGE)
  BRK_DECLARE_CONTEXT
  int vout = 0;
  BRK_VOUTS(BRK_DECLARE_OFFSET)
  BRK_ROLLED for (brk_index r = 0; r < BRK_PLAN(&context, BRK_VOUT_ROUNDS); ++r) {
    brk_elements elements[BRK_RUN];
    brk_try_run(&context, brk_round_start(&context, r), true, elements);
    BRK_VOUTS(BRK_WRITE_STAGED)
  }
}

#else

#define BRK_SET_CURSOR(n, limit)                                                                   \
  elements.cursor##n = offset##n + brk_scan_long(sums, elements.count##n, &total);                 \
  offset##n += total;

BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_SHARED brk_long sums[2 * BRK_GROUP_X];
  BRK_DECLARE_CONTEXT
  int vout = 0;
  BRK_VOUTS(BRK_DECLARE_OFFSET)
  BRK_ROLLED for (brk_index r = 0; r < BRK_PLAN(&context, BRK_VOUT_ROUNDS); ++r) {
    const brk_index at = brk_round_start(&context, r);
    brk_elements elements;
    brk_long total;
    context.log = 0;
    brk_try_run(&context, at, false, &elements);
    BRK_VOUTS(BRK_SET_CURSOR)
    context.log = records;
    if (at < BRK_PLAN(&context, BRK_LINEAR_COUNT))
      brk_run_one(&context, brk_locate(&context, at), &elements);
  }
}

#endif
#endif
