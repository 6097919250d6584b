//@
namespace brks {

// Every failure throws this.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void fail(const char *where, const char *what) {
  fflush(stdout); // If nothing catches it, the program ends without doing so.
  throw Error(std::string(where) + ": " + what);
}

//@ @cuda
// Numbers a stream's elements in kernels. A stream of 2^31 or more needs size_t, which is slower.
using Index = unsigned;

//@
// The extents of a stream, x first. Elements are in row-major order.
struct Shape {
  int x = 1, y = 1, z = 1, w = 1;
};

HOST_AND_DEVICE inline size_t shape_count(Shape shape) {
  return size_t(shape.x) * shape.y * shape.z * shape.w;
}

//@ brks::Box
// A half-open box of positions.
struct Box {
  int4 begin, end;
};

//@ brks::ReductionPass
// One launch of a reduction. Each result is the fold of one `region` of the input.
struct ReductionPass {
  Shape shape, region;
  int groups; // The groups of threads that share a region. With 0, one thread takes it all.
//@ brks::ReductionPass+@cuda
  bool is_contiguous; // Each region is one run of memory.
  bool is_ordered;    // Operands may be regrouped, but not swapped.
//@ brks::ReductionPass+@opencl
  int is_contiguous; // Each region is one run of memory.
  int is_ordered;    // Operands may be regrouped, but not swapped.
//@ brks::ReductionPass
};

//@
