//@ brk_stored_iterator
// An iterator's values run from `from` up to `to`. With a rank of 1, every component follows x.
struct brk_stored_iterator {
  float from[4], to[4];
  int rank;
};

//@ brk_long2 brk_long3 brk_long4 brk_ulong2 brk_ulong3 brk_ulong4
using brk_long2 = longlong2;
using brk_long3 = longlong3;
using brk_long4 = longlong4;
using brk_ulong2 = ulonglong2;
using brk_ulong3 = ulonglong3;
using brk_ulong4 = ulonglong4;

//@ double4
using brk_double4 = double4;

//@ brks::Index
namespace brks {
using Index = size_t; // Numbers an array's elements.
} // namespace brks

//@ brks::Shape shape_count
namespace brks {
using Shape = brk_shape;
__device__ inline size_t shape_count(Shape shape) { return brk_count(shape); }
} // namespace brks
