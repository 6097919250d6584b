// The driver for maps over any box, and for kernels with a GroupSize: thread k takes element k in
// row-major order.

#ifdef BRK_GROUP_SIZE
// An instance past the end has the position that it would have if the slowest axis were longer.
BRK_FUNCTION brk_place brk_locate_instance(const brk_context *context, brk_index index) {
  brk_place place = brk_locate(context, index);
  if (brk_box_extent(context, 3) > 1)
    return place;
  const int laps = place.w;
  place.w = 0;
  if (brk_box_extent(context, 2) > 1)
    place.z += laps * brk_box_extent(context, 2);
  else if (brk_box_extent(context, 1) > 1)
    place.y += laps * brk_box_extent(context, 1);
  else
    place.x = index;
  return place;
}
#endif

BRK_KERNEL void BRK_ENTRY(BRK_PARAMETERS) {
  BRK_DECLARE_CONTEXT
  const brk_index count = BRK_PLAN(&context, BRK_LINEAR_COUNT);
  const brk_index index = (brk_index)BRK_GRID_X * BRK_GROUP_X + BRK_THREAD_X;
  brk_elements elements;

#ifdef BRK_GROUP_SIZE
#if BRK_SHARED_SIZE > 0
  BRK_SHARED unsigned words[(BRK_SHARED_SIZE + 3) / 4] __attribute__((aligned(32)));
  for (int i = BRK_THREAD_X; i < (BRK_SHARED_SIZE + 3) / 4; i += BRK_GROUP_SIZE)
    words[i] = 0;
  BRK_SHARED_BARRIER();
  context.shared = (BRK_LOCAL char *)words;
#endif
  context.inGroup = BRK_THREAD_X;
  context.idle = index >= count;
  const brk_place place = brk_locate(&context, context.idle ? count - 1 : index);
  brk_load_one(&context, place, &elements);
  brk_set_position(&context, brk_locate_instance(&context, index));
  brk_element(&context, &elements);
  if (!context.idle)
    brk_store_one(&context, place, &elements);
#else
  if (index < count)
    brk_run_one(&context, brk_locate(&context, index), &elements);
#endif
}
