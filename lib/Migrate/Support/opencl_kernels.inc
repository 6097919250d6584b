//@ double double2 double3 double4
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

//@ brk_shape
// The extents of a stream, x first. Elements are in row-major order.
typedef struct { int x, y, z, w; } brk_shape;

//@ brk_stored_iterator
// An iterator's values run from `from` up to `to`. With a rank of 1, every component follows x.
typedef struct { float from[4], to[4]; int rank; } brk_stored_iterator;

// Element i of n is from + (to - from) * i / n. What rounding loses is added back at the end.
static inline float iterator_value(brk_stored_iterator bounds, int component, int4 at,
                                   brk_shape shape) {
#pragma OPENCL FP_CONTRACT OFF
  const int axis = bounds.rank == 1 ? 0 : component;
  const float i = ((const int *)&at)[axis], n = ((const int *)&shape)[axis];
  const float from = bounds.from[component], span = bounds.to[component] - from;
  const float scaled = span * i, offset = scaled / n, sum = from + offset, added = sum - from;
  const float lost = fma(span, i, -scaled) + fma(-offset, n, scaled);
  return sum + ((from - (sum - added)) + (offset - added) + lost / n);
}

//@ shape_count
static inline long shape_count(brk_shape shape) {
  return (long)shape.x * shape.y * shape.z * shape.w;
}

//@ position_of
// The position of element number i. Dividing 32 bits is several times as fast as dividing 64.
static inline int4 position_of(ulong i, brk_shape shape) {
  if (i >> 32) {
    const ulong row = i / shape.x, slice = row / shape.y;
    return (int4)(i % shape.x, row % shape.y, slice % shape.z, slice / shape.z);
  }
  const uint row = (uint)i / shape.x, slice = row / shape.y;
  return (int4)((uint)i % shape.x, row % shape.y, slice % shape.z, slice / shape.z);
}

//@ resized_position
// The element of an input that is read at a position of a launch of another shape.
static inline int4 resized_position(int4 at, brk_shape launch, brk_shape input) {
  return convert_int4(convert_long4(at) * (long4)(input.x, input.y, input.z, input.w) /
                      (long4)(launch.x, launch.y, launch.z, launch.w));
}

//@ brk_box
// A half-open box of positions.
typedef struct { int begin[4], end[4]; } brk_box;

static inline bool box_contains(brk_box box, int4 at) {
  return all(at >= vload4(0, box.begin) && at < vload4(0, box.end));
}

//@ zero_shared
// Every work-item of the group calls this, and then barrier(). A static function that takes __local
// memory must be inlined: PoCL may otherwise give all groups one copy of it.
static inline __attribute__((always_inline)) void zero_shared(__local void *memory, size_t size) {
  for (size_t i = get_local_id(0); i < size; i += get_local_size(0))
    ((__local char *)memory)[i] = 0;
}

//@ no_unroll
// Keeps NVIDIA's assembler from unrolling the loop around it. That of CUDA 13.0 can miscount the
// rounds if the bound is a negation or 2^31 from the counter, or if a float counts. `#pragma unroll 1`
// can get lost on the way to it. This counts only in the block that becomes the loop's header, so it
// starts the body and any long condition, and follows each test that may leave the loop.
static inline void no_unroll(void) {
#ifdef __NV_CL_C_VERSION
  __asm__ volatile(".pragma \"nounroll\";");
#endif
}

//@ index_in_region
// The index of element k of region number n, where regions tile `shape`.
static inline long index_in_region(brk_shape shape, brk_shape region, long n, long k) {
  const brk_shape regions = {shape.x / region.x, shape.y / region.y,
                            shape.z / region.z, shape.w / region.w};
  const int4 at = position_of(n, regions) * (int4)(region.x, region.y, region.z, region.w) +
                  position_of(k, region);
  return (((long)at.w * shape.z + at.z) * shape.y + at.y) * shape.x + at.x;
}

//@ brk_pass
// One launch of a reduction. Each `region` of the input is folded by `groups` work-groups,
// or with 0 by one work-item.
typedef struct {
  brk_shape shape, region;
  int groups;
  int is_contiguous; // Each region is one run of memory.
  int is_ordered;    // Operands may be regrouped, but not swapped.
} brk_pass;

// The operands that one work-item folds. Neighbours read neighbours, unless the order matters.
typedef struct { long region, first, end, step; } brk_share;

static inline brk_share share_of(brk_pass pass) {
  const long size = shape_count(pass.region), workers = pass.groups * get_local_size(0);
  if (pass.groups == 0) // A spare work-item folds the last region again.
    return (brk_share){min((long)get_global_id(0), shape_count(pass.shape) / size - 1), 0, size, 1};
  const long region = (uint)get_group_id(0) / pass.groups;
  const long worker = get_global_id(0) - region * workers;
  if (pass.is_ordered)
    return (brk_share){region, size * worker / workers, size * (worker + 1) / workers, 1};
  return (brk_share){region, worker, size, workers};
}

static inline long operand_index(brk_pass pass, long region, long k) {
  return pass.is_contiguous ? region * shape_count(pass.region) + k
                            : index_in_region(pass.shape, pass.region, region, k);
}
