//@
#include <cuda_runtime.h>


namespace brk {

//@ brk::Shape
// The extents of a stream, x first. Elements are in row-major order.
struct Shape {
  int x = 1, y = 1, z = 1, w = 1;
};

__host__ __device__ inline size_t shape_count(Shape shape) {
  return size_t(shape.x) * shape.y * shape.z * shape.w;
}

//@ brk::Box
// A half-open box of positions.
struct Box {
  int4 begin, end;
};

//@ brk::Pass
// One launch of a reduction. Each `block` of the input is folded by `groups` groups of threads.
struct Pass {
  Shape shape, block;
  int groups;
  int is_contiguous; // Each block is one run of memory.
  int is_ordered;    // Operands may be regrouped, but not swapped.
};
