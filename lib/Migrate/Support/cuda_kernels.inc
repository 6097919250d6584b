//@ position_of
// The position of element number i. Dividing 32 bits is several times as fast as dividing 64.
template <class Index> __device__ int4 divide_index(Index i, Shape shape) {
  const Index row = i / shape.x, slice = row / shape.y;
  return make_int4(i % shape.x, row % shape.y, slice % shape.z, slice / shape.z);
}
__device__ inline int4 position_of(size_t i, Shape shape) {
  return i >> 32 ? divide_index(i, shape) : divide_index(unsigned(i), shape);
}

//@ position_in_grid
// The position of this thread in a launch of Launch::grid_2d(). The grid's y and z count rows.
__device__ inline int4 position_in_grid(Shape shape) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t row = (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (shape.z == 1 && shape.w == 1)
    return make_int4(x, unsigned(row), 0, 0);
  const size_t slice = row / shape.y;
  return make_int4(x, int(row % shape.y), int(slice % shape.z), int(slice / shape.z));
}

__device__ inline bool is_inside(int4 at, Shape shape) {
  return unsigned(at.x) < unsigned(shape.x) && unsigned(at.y) < unsigned(shape.y) &&
         unsigned(at.w) < unsigned(shape.w);
}

//@ index_of
__device__ inline size_t index_of(int4 at, Shape shape) {
  return ((size_t(at.w) * shape.z + at.z) * shape.y + at.y) * shape.x + at.x;
}

//@ resized_position
// The element of an input that is read at a position of a launch of another shape.
__device__ inline int4 resized_position(int4 at, Shape launch, Shape input) {
  const auto scale = [](int i, int m, int n) { return m == n ? i : int(1LL * i * n / m); };
  return make_int4(scale(at.x, launch.x, input.x), scale(at.y, launch.y, input.y),
                   scale(at.z, launch.z, input.z), scale(at.w, launch.w, input.w));
}

//@ box_contains
__device__ inline bool box_contains(Box box, int4 at) {
  return at.x >= box.begin.x && at.x < box.end.x && at.y >= box.begin.y && at.y < box.end.y &&
         at.z >= box.begin.z && at.z < box.end.z && at.w >= box.begin.w && at.w < box.end.w;
}

//@ brks::subscript
// A subscript as an int. A float rounds down, unless it falls just short of a whole number.
__device__ inline int subscript(int i) { return i; }
__device__ inline int subscript(unsigned i) { return i > INT_MAX ? INT_MAX : int(i); }
__device__ inline int subscript(long i) { return i > INT_MAX ? INT_MAX : i < 0 ? -1 : int(i); }
__device__ inline int subscript(unsigned long i) { return i > INT_MAX ? INT_MAX : int(i); }
__device__ inline int subscript(float i) { return __float2int_rd(i + 1.0f / 512); }
__device__ inline int subscript(double i) { return __double2int_rd(i + 1.0 / 512); }

//@ brks::Gather
// The extent of an axis, and the elements from one position on it to the next. x is axis 0.
__device__ inline int extent(Shape shape, int axis) {
  return axis == 0 ? shape.x : axis == 1 ? shape.y : axis == 2 ? shape.z : shape.w;
}
__device__ inline size_t stride(Shape shape, int axis) {
  return size_t(shape.x) * (axis > 1 ? shape.y : 1) * (axis > 2 ? shape.z : 1);
}
__device__ inline int clamp_subscript(int i, int count) { return ::max(0, ::min(i, count - 1)); }

// A read-only array, as in g[y][x] or g[make_float2(x, y)]. Subscripts are clamped to its edges.
template <class T, int Rank> struct Gather {
  const T *data;
  Shape shape;

  template <class I, class = decltype(subscript(I()))>
  __device__ Gather<T, Rank - 1> operator[](I i) const {
    const int row = clamp_subscript(subscript(i), extent(shape, Rank - 1));
    return {data + row * stride(shape, Rank - 1), shape};
  }
  template <class Vector, class = decltype(Vector::y)>
  __device__ const T &operator[](const Vector &at) const {
    return (*this)[(&at.x)[Rank - 1]][at];
  }
};

template <class T> struct Gather<T, 1> {
  const T *data;
  Shape shape;

  template <class I, class = decltype(subscript(I()))> __device__ const T &operator[](I i) const {
    return data[clamp_subscript(subscript(i), shape.x)];
  }
  template <class Vector, class = decltype(Vector::y)>
  __device__ const T &operator[](const Vector &at) const {
    return (*this)[at.x];
  }
};

//@ brks::opaque
// Hides where a pointer leads. nvcc 13.0 can drop a store to `c ? array[i] : local`, whatever c is,
// if nothing reads the local.
template <class T> __device__ T *opaque(T *pointer) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(pointer));
#endif
  return pointer;
}

//@ brks::Scatter
// Not `clamp_subscript(i, count) == i`, which ptxas 13.0 gets wrong for sm_90.
__device__ inline bool is_in_range(int i, int count) { return unsigned(i) < unsigned(count); }

// An array to write anywhere in. Out of range, `spare` stands in for the nearest element, so that
// the write is dropped. Each thread has its own.
template <class T, int Rank> struct Scatter {
  T *data;
  Shape shape;
  T *spare;
  bool is_inside = true;

  __device__ Gather<T, Rank> clamped() const { return {data, shape}; }

  template <class I, class = decltype(subscript(I()))>
  __device__ Scatter<T, Rank - 1> operator[](I i) const {
    const int row = clamp_subscript(subscript(i), extent(shape, Rank - 1));
    return {data + row * stride(shape, Rank - 1), shape, spare,
            is_inside && is_in_range(subscript(i), extent(shape, Rank - 1))};
  }
  template <class Vector, class = decltype(Vector::y)>
  __device__ T &operator[](const Vector &at) const {
    return (*this)[(&at.x)[Rank - 1]][at];
  }
};

template <class T> struct Scatter<T, 1> {
  T *data;
  Shape shape;
  T *spare;
  bool is_inside = true;

  __device__ Gather<T, 1> clamped() const { return {data, shape}; }

  template <class I, class = decltype(subscript(I()))> __device__ T &operator[](I i) const {
    const int x = clamp_subscript(subscript(i), shape.x);
    return is_inside && is_in_range(subscript(i), shape.x) ? data[x] : *opaque(spare) = data[x];
  }
  template <class Vector, class = decltype(Vector::y)>
  __device__ T &operator[](const Vector &at) const {
    return (*this)[at.x];
  }
};

//@ brks::Pushes
// One element's pushes to a vout. They are only counted if `to` is null.
template <class T> struct Pushes {
  T *to;
  long long limit, count; // A limit of 1 keeps the last push, and any other the first ones.
};

template <class T> __device__ void push(Pushes<T> &pushes, T value) {
  if (pushes.limit == 1)
    pushes.count = 0;
  if (pushes.limit != 0 && pushes.count == pushes.limit)
    return;
  if (pushes.to)
    pushes.to[pushes.count] = value;
  ++pushes.count;
}

//@ iterator_value
// Element i of n is from + (to - from) * i / n, rounded once.
__device__ inline float iterator_value(brk_stored_iterator bounds, int component, int4 at,
                                       Shape shape) {
  const int axis = bounds.rank == 1 ? 0 : component;
  const double span = bounds.to[component] - bounds.from[component];
  return float(bounds.from[component] + span * (&at.x)[axis] / (&shape.x)[axis]);
}

//@ zero_shared
// Brook's shared variables start as zero. Every thread of the block must call this.
template <class T> __device__ void zero_shared(T &variable) {
  using Word = typename std::conditional<alignof(T) % 4 == 0, int, char>::type;
  for (unsigned i = threadIdx.x; i < sizeof variable / sizeof(Word); i += blockDim.x) {
    const Word zero = 0;
    memcpy(reinterpret_cast<Word *>(&variable) + i, &zero, sizeof zero);
  }
  __syncthreads();
}

//@ no_unroll
// Keeps NVIDIA's assembler from unrolling the loop around it. That of CUDA 13.0 can miscount the
// rounds if the bound is a negation or 2^31 from the counter, or if a float counts. `#pragma unroll 1`
// can get lost on the way to it. This counts only in the block that becomes the loop's header, so it
// starts the body and any long condition, and follows each test that may leave the loop.
__device__ inline void no_unroll() {
#ifdef __CUDA_ARCH__
  asm volatile(".pragma \"nounroll\";");
#endif
}

//@ index_in_region
// The index of element k of region number n, where regions tile `shape`.
__device__ inline size_t index_in_region(Shape shape, Shape region, size_t n, size_t k) {
  const Shape regions{shape.x / region.x, shape.y / region.y, shape.z / region.z,
                      shape.w / region.w};
  const int4 outer = position_of(n, regions), inner = position_of(k, region);
  return index_of(make_int4(outer.x * region.x + inner.x, outer.y * region.y + inner.y,
                            outer.z * region.z + inner.z, outer.w * region.w + inner.w),
                  shape);
}

//@ brks::reduce
// One thread folds region number n.
template <class T, class Combine>
__device__ T fold_region(const T *from, ReductionPass pass, size_t n, Combine combine) {
  const T *corner = from + index_in_region(pass.shape, pass.region, n, 0);
  T total = *corner;
  for (int w = 0; w < pass.region.w; ++w)
    for (int z = 0; z < pass.region.z; ++z)
      for (int y = 0; y < pass.region.y; ++y)
        for (int x = w == 0 && z == 0 && y == 0; x < pass.region.x; ++x)
          combine(total, corner[index_of(make_int4(x, y, z, w), pass.shape)]);
  return total;
}

// Each thread folds its share of a region, and then the block folds those results as a tree.
// Needs sizeof(T) bytes of dynamic shared memory for each thread.
template <class T, class Combine>
__device__ void reduce(const T *from, T *to, ReductionPass pass, Combine combine) {
  const size_t size = shape_count(pass.region);
  if (pass.groups == 0) {
    const size_t n = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (n * size < shape_count(pass.shape))
      to[n] = fold_region(from, pass, n, combine);
    return;
  }
  const size_t region = blockIdx.x / pass.groups, workers = pass.groups * blockDim.x;
  const size_t worker = blockIdx.x % pass.groups * blockDim.x + threadIdx.x;
  // Neighbouring threads read neighbouring operands, unless their order matters.
  size_t k = pass.is_ordered ? size * worker / workers : worker;
  const size_t end = pass.is_ordered ? size * (worker + 1) / workers : size;
  const size_t step = pass.is_ordered ? 1 : workers;
  T total = from[index_in_region(pass.shape, pass.region, region, k)];
  k += step;
  if (pass.is_contiguous) {
    const T *operands = from + region * size;
    constexpr int batch = sizeof(T) <= 8 ? 8 : 2; // Loads in flight.
    for (; k + (batch - 1) * step < end; k += batch * step) {
#pragma unroll
      for (int j = 0; j < batch; ++j)
        combine(total, operands[k + j * step]);
    }
    for (; k < end; k += step)
      combine(total, operands[k]);
  }
  for (; k < end; k += step)
    combine(total, from[index_in_region(pass.shape, pass.region, region, k)]);

  extern __shared__ __align__(16) char reduction_memory[];
  T *partial = reinterpret_cast<T *>(reduction_memory);
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    if ((threadIdx.x & (2 * distance - 1)) == distance)
      partial[threadIdx.x] = total;
    __syncthreads();
    if ((threadIdx.x & (2 * distance - 1)) == 0)
      combine(total, partial[threadIdx.x + distance]);
  }
  if (threadIdx.x == 0)
    to[blockIdx.x] = total;
}
