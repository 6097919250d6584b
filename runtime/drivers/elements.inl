// What all device drivers share: the entry point's parameters, finding an element in each stream,
// and moving one element or a run of them.

#if BRK_ARGUMENTS_IN_BUFFER
#define BRK_ARGUMENT_BLOCK const BRK_GLOBAL brk_arguments *BRK_RESTRICT brk_block
#define BRK_ARGUMENT_ADDRESS brk_block
#else
#define BRK_ARGUMENT_BLOCK BRK_BY_VALUE brk_arguments brk_block
#define BRK_ARGUMENT_ADDRESS (&brk_block)
#endif

// `source` and `target` are the driver's own buffers.
#define BRK_PARAMETERS                                                                             \
  BRK_BUFFERS const BRK_GLOBAL char *BRK_RESTRICT source, BRK_GLOBAL char *BRK_RESTRICT target,    \
      BRK_GLOBAL unsigned *records, BRK_ARGUMENT_BLOCK

#define BRK_BIND_SLOT(n) context.data[n] = brk_buffer##n + context.arguments->view[n].offset;
#define BRK_DECLARE_CONTEXT                                                                        \
  brk_context context = {0};                                                                       \
  context.arguments = BRK_ARGUMENT_ADDRESS;                                                        \
  context.log = records;                                                                           \
  BRK_SLOTS(BRK_BIND_SLOT)

#define BRK_PLAN(context, word) ((brk_index)(context)->arguments->launch.plan[word])

// An element of the box that runs, counted from the box's start.
typedef struct {
  brk_index x;
  int y, z, w;
  brk_index index; // In row-major order. Only brk_locate sets it.
} brk_place;

BRK_FUNCTION int brk_box_extent(const brk_context *context, int axis) {
  return context->arguments->launch.end[axis] - context->arguments->launch.begin[axis];
}

// Divides `*rest` by `divisor`, and gives the remainder.
BRK_FUNCTION brk_index brk_divide(brk_index *rest, brk_index divisor) {
  const brk_index whole = *rest;
  if (divisor == 1)
    return 0;
  *rest = whole < divisor ? 0 : (brk_index)((brk_uindex)whole / (brk_uindex)divisor);
  return whole - *rest * divisor;
}

BRK_FUNCTION brk_place brk_locate(const brk_context *context, brk_index index) {
  brk_place place;
  place.index = index;
  place.x = brk_divide(&index, brk_box_extent(context, 0));
  place.y = (int)brk_divide(&index, brk_box_extent(context, 1));
  place.z = (int)brk_divide(&index, brk_box_extent(context, 2));
  place.w = (int)index;
  return place;
}

// Moves to the next element of a run.
BRK_FUNCTION void brk_advance(const brk_context *context, brk_place *place) {
  ++place->index;
  ++place->x;
#if BRK_RUNS_CROSS_ROWS
  if (place->x == brk_box_extent(context, 0)) {
    place->x = 0;
    if (++place->y == brk_box_extent(context, 1)) {
      place->y = 0;
      if (++place->z == brk_box_extent(context, 2)) {
        place->z = 0;
        ++place->w;
      }
    }
  }
#endif
}

BRK_FUNCTION void brk_set_position(brk_context *context, brk_place place) {
  context->position[0] = (int)(context->arguments->launch.begin[0] + place.x);
  context->position[1] = context->arguments->launch.begin[1] + place.y;
  context->position[2] = context->arguments->launch.begin[2] + place.z;
  context->position[3] = context->arguments->launch.begin[3] + place.w;
}

BRK_FUNCTION int brk_resize(const brk_context *context, int slot, int axis, int coordinate) {
  const int position = context->arguments->launch.begin[axis] + coordinate;
  const int from = context->arguments->launch.shape[axis];
  const int to = context->arguments->view[slot].extent[axis];
  return from == to ? position : (int)((brk_ulong)position * (unsigned)to / (unsigned)from);
}

BRK_FUNCTION brk_index brk_slot_offset(const brk_context *context, int slot, bool isResized,
                                       brk_place place) {
  const BRK_ARGUMENT brk_view *view = &context->arguments->view[slot];
  if (isResized) {
    place.x = brk_resize(context, slot, 0, (int)place.x);
    place.y = brk_resize(context, slot, 1, place.y);
    place.z = brk_resize(context, slot, 2, place.z);
    place.w = brk_resize(context, slot, 3, place.w);
  } else if (BRK_DENSE) {
    return place.index;
  }
  return place.x + place.y * (brk_index)view->stride[0] + place.z * (brk_index)view->stride[1] +
         place.w * (brk_index)view->stride[2];
}

#define BRK_ADDRESS(n, place)                                                                      \
  ((BRK_GLOBAL brk_stored##n *)context->data[n] + \
   brk_slot_offset(context, n, BRK_ACCESS##n == BRK_RESIZED, place))

BRK_FUNCTION void brk_load_one(const brk_context *context, brk_place place,
                               brk_elements *elements) {
#define BRK_LOAD_ONE(n) elements->s##n = *BRK_ADDRESS(n, place);
  BRK_INPUTS(BRK_LOAD_ONE)
  BRK_KEPT_OUTPUTS(BRK_LOAD_ONE)
}

BRK_FUNCTION void brk_store_one(const brk_context *context, brk_place place,
                                const brk_elements *elements) {
#define BRK_STORE_ONE(n) *BRK_ADDRESS(n, place) = elements->s##n;
  BRK_OUTPUTS(BRK_STORE_ONE)
}

BRK_FUNCTION void brk_run_one(brk_context *context, brk_place place, brk_elements *elements) {
  brk_load_one(context, place, elements);
  brk_set_position(context, place);
  brk_element(context, elements);
  brk_store_one(context, place, elements);
}

#define BRK_REPEAT(i, count) BRK_UNROLL for (int i = 0; i < (int)(count); ++i)

// A packet is the BRK_RUN elements of a run, moved in the widest words that divide its size.
#define BRK_BYTES(type) (BRK_RUN * sizeof(type))
#define BRK_PACKET(type)                                                                           \
  union {                                                                                          \
    type item[BRK_RUN];                                                                            \
    unsigned by4[(BRK_BYTES(type) + 15) / 16 * 4];                                                 \
  }
#define BRK_LOAD_PACKET(type, address)                                                             \
  if (BRK_BYTES(type) % 16 == 0) {                                                                 \
    BRK_REPEAT(k, BRK_BYTES(type) / 16) {                                                          \
      const uint4 word = ((const BRK_GLOBAL uint4 *)(address))[k];                                 \
      packet.by4[4 * k] = word.x, packet.by4[4 * k + 1] = word.y;                                  \
      packet.by4[4 * k + 2] = word.z, packet.by4[4 * k + 3] = word.w;                              \
    }                                                                                              \
  } else if (BRK_BYTES(type) % 8 == 0) {                                                           \
    BRK_REPEAT(k, BRK_BYTES(type) / 8) {                                                           \
      const uint2 word = ((const BRK_GLOBAL uint2 *)(address))[k];                                 \
      packet.by4[2 * k] = word.x, packet.by4[2 * k + 1] = word.y;                                  \
    }                                                                                              \
  } else if (BRK_BYTES(type) % 4 == 0) {                                                           \
    BRK_REPEAT(k, BRK_BYTES(type) / 4) packet.by4[k] = ((const BRK_GLOBAL unsigned *)(address))[k]; \
  } else {                                                                                         \
    BRK_REPEAT(k, BRK_RUN) packet.item[k] = (address)[k];                                          \
  }
#define BRK_STORE_PACKET(type, address)                                                            \
  if (BRK_BYTES(type) % 16 == 0) {                                                                 \
    BRK_REPEAT(k, BRK_BYTES(type) / 16) {                                                          \
      const uint4 word = {packet.by4[4 * k], packet.by4[4 * k + 1], packet.by4[4 * k + 2],         \
                          packet.by4[4 * k + 3]};                                                  \
      ((BRK_GLOBAL uint4 *)(address))[k] = word;                                                   \
    }                                                                                              \
  } else if (BRK_BYTES(type) % 8 == 0) {                                                           \
    BRK_REPEAT(k, BRK_BYTES(type) / 8) {                                                           \
      const uint2 word = {packet.by4[2 * k], packet.by4[2 * k + 1]};                               \
      ((BRK_GLOBAL uint2 *)(address))[k] = word;                                                   \
    }                                                                                              \
  } else if (BRK_BYTES(type) % 4 == 0) {                                                           \
    BRK_REPEAT(k, BRK_BYTES(type) / 4) ((BRK_GLOBAL unsigned *)(address))[k] = packet.by4[k];      \
  } else {                                                                                         \
    BRK_REPEAT(k, BRK_RUN) (address)[k] = packet.item[k];                                          \
  }

// Loads a packet of small elements from any address, by whole words. It reads up to 3 bytes before
// the packet and 4 after it.
#define BRK_LOAD_SHIFTED(type, address)                                                            \
  const unsigned lead = (unsigned)(size_t)(address)&3;                                             \
  const BRK_GLOBAL unsigned *words =                                                               \
      (const BRK_GLOBAL unsigned *)((const BRK_GLOBAL char *)(address)-lead);                      \
  BRK_REPEAT(k, BRK_BYTES(type) / 4)                                                               \
  packet.by4[k] = (unsigned)(((brk_ulong)words[k + 1] << 32 | words[k]) >> 8 * lead);

#define BRK_LOAD_RUN(n)                                                                            \
  {                                                                                                \
    BRK_PACKET(brk_stored##n) packet;                                                              \
    const BRK_GLOBAL brk_stored##n *address = BRK_ADDRESS(n, first);                               \
    if (BRK_ACCESS##n == BRK_ALIGNED) {                                                      \
      BRK_LOAD_PACKET(brk_stored##n, address)                                                      \
    } else if (BRK_ACCESS##n == BRK_SHIFTED) {                                               \
      BRK_LOAD_SHIFTED(brk_stored##n, address)                                                     \
    } else {                                                                                       \
      brk_place place = first;                                                                     \
      BRK_REPEAT(i, BRK_RUN) {                                                                     \
        packet.item[i] = *BRK_ADDRESS(n, place);                                                   \
        brk_advance(context, &place);                                                              \
      }                                                                                            \
    }                                                                                              \
    BRK_REPEAT(i, BRK_RUN) elements[i].s##n = packet.item[i];                                      \
  }

#define BRK_STORE_RUN(n)                                                                           \
  if (BRK_ACCESS##n == BRK_ALIGNED) {                                                        \
    BRK_PACKET(brk_stored##n) packet;                                                              \
    BRK_GLOBAL brk_stored##n *address = BRK_ADDRESS(n, first);                                     \
    BRK_REPEAT(i, BRK_RUN) packet.item[i] = elements[i].s##n;                                      \
    BRK_STORE_PACKET(brk_stored##n, address)                                                       \
  } else if (BRK_ACCESS##n != BRK_STAGED) {                                                        \
    brk_place place = first;                                                                       \
    BRK_REPEAT(i, BRK_RUN) {                                                                       \
      *BRK_ADDRESS(n, place) = elements[i].s##n;                                                   \
      brk_advance(context, &place);                                                                \
    }                                                                                              \
  }

#if BRK_RUN == 1 && !BRK_PACKETS
#define brk_load_run brk_load_one
#define brk_store_run brk_store_one
#else
BRK_FUNCTION void brk_load_run(const brk_context *context, brk_place first,
                               brk_elements *elements) {
  BRK_INPUTS(BRK_LOAD_RUN)
  BRK_KEPT_OUTPUTS(BRK_LOAD_RUN)
}

BRK_FUNCTION void brk_store_run(const brk_context *context, brk_place first,
                                const brk_elements *elements) {
  BRK_OUTPUTS(BRK_STORE_RUN)
}
#endif

#if BRK_INSIDE
#define brk_run_element brk_interior_element
#else
#define brk_run_element brk_element
#endif

BRK_FUNCTION void brk_compute_run(brk_context *context, brk_place place, brk_elements *elements) {
  BRK_REPEAT(i, BRK_RUN) {
    brk_set_position(context, place);
    brk_run_element(context, &elements[i]);
    brk_advance(context, &place);
  }
}
