// The driver for one pass of a reduction. It sees TOTAL operands in row-major order, cut into
// stretches of SPAN. They come from the element code, or from the pass before.
//
// A team of threads makes one result. Teams are numbered by stretch, then chunk, then column, and
// so are their results. Each lane of a team folds up to STEPS runs of RUN neighbours, of which the
// first starts at
//
//   stretch * SPAN + chunk * CHUNK_STRIDE + column * RUN + lane * LANE_STRIDE
//
// and stops at the end of the stretch. The team then folds its lanes as a tree, in order.
//
// BRK_BATCH runs are loaded at a time, or with 0, one operand. That changes no grouping.

typedef struct {
  brk_operand value;
  bool isSet; // There is no identity to start from.
} brk_fold;

BRK_FUNCTION void brk_fold_in(brk_context *context, brk_fold *fold, const brk_operand *operand) {
  if (fold->isSet)
    brk_combine(context, &fold->value, operand);
  else
    fold->value = *operand;
  fold->isSet = true;
}

#if BRK_BATCH > 0
BRK_FUNCTION void brk_fetch_run(const brk_context *context, const BRK_GLOBAL brk_operand *partials,
                                brk_index at, brk_elements *elements) {
#if BRK_FROM_PARTIALS
  BRK_PACKET(brk_operand) packet;
  if (BRK_PACKETS) {
    BRK_LOAD_PACKET(brk_operand, partials + at)
  } else {
    BRK_REPEAT(i, BRK_RUN) packet.item[i] = partials[at + i];
  }
  BRK_REPEAT(i, BRK_RUN) elements[i].operand = packet.item[i];
#else
  brk_load_run(context, brk_locate(context, at), elements);
#endif
}

BRK_FUNCTION void brk_fold_run(brk_context *context, brk_index at, brk_elements *elements,
                               brk_fold *fold) {
#if !BRK_FROM_PARTIALS
  const brk_place place = brk_locate(context, at);
  brk_compute_run(context, place, elements);
  brk_store_run(context, place, elements);
#endif
  BRK_REPEAT(i, BRK_RUN) brk_fold_in(context, fold, &elements[i].operand);
}
#endif

BRK_FUNCTION void brk_fold_lane(brk_context *context, const BRK_GLOBAL brk_operand *partials,
                                brk_index at, brk_index end, brk_fold *fold) {
  const brk_index stride = BRK_RUNS_ADJOIN ? BRK_RUN : BRK_PLAN(context, BRK_REDUCE_STEP_STRIDE);
  int steps = (int)BRK_PLAN(context, BRK_REDUCE_STEPS);

#if BRK_BATCH > 0
  BRK_ROLLED while (steps >= BRK_BATCH && at + (BRK_BATCH - 1) * stride + BRK_RUN <= end) {
    brk_elements elements[BRK_BATCH * BRK_RUN];
    BRK_REPEAT(k, BRK_BATCH)
    brk_fetch_run(context, partials, at + k * stride, &elements[k * BRK_RUN]);
    BRK_REPEAT(k, BRK_BATCH) brk_fold_run(context, at + k * stride, &elements[k * BRK_RUN], fold);
    at += BRK_BATCH * stride;
    steps -= BRK_BATCH;
  }
#endif
#if BRK_BATCH > 1 && BRK_RUN > 1
  BRK_ROLLED for (; steps > 0 && at + BRK_RUN <= end; --steps, at += stride) {
    brk_elements elements[BRK_RUN];
    brk_fetch_run(context, partials, at, elements);
    brk_fold_run(context, at, elements, fold);
  }
#endif

  const brk_index run = BRK_PLAN(context, BRK_REDUCE_RUN);
  BRK_ROLLED for (; steps > 0 && at < end; --steps, at += stride) {
    BRK_ROLLED for (brk_index i = at; i < at + run && i < end; ++i) {
      brk_elements elements;
#if BRK_FROM_PARTIALS
      elements.operand = partials[i];
#else
      brk_run_one(context, brk_locate(context, i), &elements);
#endif
      brk_fold_in(context, fold, &elements.operand);
    }
  }
}

// Where a lane starts, and where its stretch ends: at 0, for a team that has no result to make.
typedef struct {
  brk_index at, end;
} brk_lane;

BRK_FUNCTION brk_lane brk_find_lane(const brk_context *context, brk_index team, int lane) {
  brk_index stretch = team;
  const brk_index column = brk_divide(&stretch, BRK_PLAN(context, BRK_REDUCE_COLUMNS));
  const brk_index chunk = brk_divide(&stretch, BRK_PLAN(context, BRK_REDUCE_CHUNKS));
  const brk_index start = stretch * BRK_PLAN(context, BRK_REDUCE_SPAN);
  brk_lane found;
  found.at = start + chunk * BRK_PLAN(context, BRK_REDUCE_CHUNK_STRIDE) +
             column * BRK_PLAN(context, BRK_REDUCE_RUN) +
             lane * BRK_PLAN(context, BRK_REDUCE_LANE_STRIDE);
  found.end =
      start < BRK_PLAN(context, BRK_REDUCE_TOTAL) ? start + BRK_PLAN(context, BRK_REDUCE_SPAN) : 0;
  return found;
}

#if BRK_TURNS > 1

// A result is made from a single small batch, too little to keep the memory busy. So each thread
// stands in for BRK_TURNS teams, and loads all of their operands first.
BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_DECLARE_CONTEXT
  const BRK_GLOBAL brk_operand *partials = (const BRK_GLOBAL brk_operand *)source;
  const brk_index first = (brk_index)BRK_GRID_X * (BRK_TURNS * BRK_GROUP_X) + BRK_THREAD_X;
  const brk_index stride = BRK_PLAN(&context, BRK_REDUCE_STEP_STRIDE);
  brk_lane lanes[BRK_TURNS];
  brk_elements elements[BRK_TURNS][BRK_BATCH * BRK_RUN];
  BRK_REPEAT(turn, BRK_TURNS) {
    lanes[turn] = brk_find_lane(&context, first + turn * BRK_GROUP_X, 0);
    if (lanes[0].end == 0)
      return;
    const brk_index at = lanes[turn].end != 0 ? lanes[turn].at : lanes[0].at;
    BRK_REPEAT(k, BRK_BATCH)
    brk_fetch_run(&context, partials, at + k * stride, &elements[turn][k * BRK_RUN]);
  }
  BRK_REPEAT(turn, BRK_TURNS) {
    if (lanes[turn].end != 0) {
      brk_fold fold;
      fold.isSet = false;
      BRK_REPEAT(k, BRK_BATCH)
      brk_fold_run(&context, lanes[turn].at + k * stride, &elements[turn][k * BRK_RUN], &fold);
      ((BRK_GLOBAL brk_operand *)target)[first + turn * BRK_GROUP_X] = fold.value;
    }
  }
}

#else

BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_DECLARE_CONTEXT
  const int laneBits = BRK_TEAMS ? (int)BRK_PLAN(&context, BRK_REDUCE_LANE_BITS) : 0;
  const int lane = BRK_THREAD_X & ((1 << laneBits) - 1);
  const brk_index team = ((brk_index)BRK_GRID_X * BRK_GROUP_X + BRK_THREAD_X) >> laneBits;
  const brk_lane mine = brk_find_lane(&context, team, lane);

  brk_fold fold;
  fold.isSet = false;
  brk_fold_lane(&context, (const BRK_GLOBAL brk_operand *)source, mine.at, mine.end, &fold);

#if BRK_TEAMS
  // At each level, a lane takes in up to three of the lanes after it, which have just finished.
  BRK_SHARED brk_operand finished[BRK_GROUP_X];
  const brk_index laneStride = BRK_PLAN(&context, BRK_REDUCE_LANE_STRIDE);
  BRK_ROLLED for (int apart = 1; apart < 1 << laneBits; apart *= 4) {
    const int digit = lane & (4 * apart - 1);
    if (fold.isSet && digit != 0 && (digit & (apart - 1)) == 0)
      finished[BRK_THREAD_X] = fold.value;
    BRK_SHARED_BARRIER();
    if (digit == 0) {
      BRK_REPEAT(k, 3) {
        const int ahead = (k + 1) * apart;
        if (ahead < 1 << laneBits && mine.at + ahead * laneStride < mine.end) {
          const brk_operand later = finished[BRK_THREAD_X + ahead];
          brk_combine(&context, &fold.value, &later);
        }
      }
    }
  }
#endif
  if (lane == 0 && fold.isSet)
    ((BRK_GLOBAL brk_operand *)target)[team] = fold.value;
}

#endif
