//@ position_of
// The position of element number i. Dividing 32 bits is several times as fast as dividing 64.
template <class Number> __device__ int4 divide_index(Number i, Shape shape) {
  const Number row = i / shape.x, slice = row / shape.y;
  return make_int4(i % shape.x, row % shape.y, slice % shape.z, slice / shape.z);
}
__device__ inline int4 position_of(size_t i, Shape shape) {
  return i >> 32 ? divide_index(i, shape) : divide_index(unsigned(i), shape);
}

//@ position_in_grid
// The position of this thread in a launch of Launch::grid_2d(). The grid's y and z count rows.
__device__ inline int4 position_in_grid(Shape shape) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const Index row = (Index(blockIdx.z) * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (row < unsigned(shape.y))
    return make_int4(x, row, 0, 0);
  const Index slice = row / shape.y;
  return make_int4(x, row % shape.y, slice % shape.z, slice / shape.z);
}

__device__ inline bool is_inside(int4 at, Shape shape) {
  return unsigned(at.x) < unsigned(shape.x) && at.w < shape.w;
}

//@ index_of
__device__ inline Index index_of(int4 at, Shape shape) {
  return ((Index(at.w) * shape.z + at.z) * shape.y + at.y) * shape.x + at.x;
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
// The extent of an axis, where x is axis 0.
__device__ inline int extent(Shape shape, int axis) {
  return axis == 0 ? shape.x : axis == 1 ? shape.y : axis == 2 ? shape.z : shape.w;
}
__device__ inline int clamp_subscript(int i, int count) { return ::max(0, ::min(i, count - 1)); }

// A read-only array, as in g[y][x] or g[make_float2(x, y)]. Subscripts are clamped to its edges.
template <class T, int Rank> struct Gather {
  const T *data;
  Shape shape;
  Index outer = 0; // The row-major number of what the earlier subscripts chose.

  template <class I, class = decltype(subscript(I()))>
  __device__ Gather<T, Rank - 1> operator[](I i) const {
    const int count = extent(shape, Rank - 1);
    return {data, shape, outer * count + clamp_subscript(subscript(i), count)};
  }
  template <class Vector, class = decltype(Vector::y)>
  __device__ const T &operator[](const Vector &at) const {
    return (*this)[(&at.x)[Rank - 1]][at];
  }
};

template <class T> struct Gather<T, 1> {
  const T *data;
  Shape shape;
  Index outer = 0;

  template <class I, class = decltype(subscript(I()))> __device__ const T &operator[](I i) const {
    return data[outer * shape.x + clamp_subscript(subscript(i), shape.x)];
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
  Index outer = 0;
  bool is_inside = true;

  __device__ Gather<T, Rank> clamped() const { return {data, shape, outer}; }

  template <class I, class = decltype(subscript(I()))>
  __device__ Scatter<T, Rank - 1> operator[](I i) const {
    return {data, shape, spare, clamped()[i].outer,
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
  Index outer = 0;
  bool is_inside = true;

  __device__ Gather<T, 1> clamped() const { return {data, shape, outer}; }

  template <class I, class = decltype(subscript(I()))> __device__ T &operator[](I i) const {
    if (is_inside && is_in_range(subscript(i), shape.x))
      return data[outer * shape.x + subscript(i)];
    return *opaque(spare) = clamped()[i];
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
__device__ inline Index index_in_region(Shape shape, Shape region, Index n, Index k) {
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
__device__ T fold_region(const T *from, ReductionPass pass, Index n, Combine combine) {
  const T *corner = from + index_in_region(pass.shape, pass.region, n, 0);
  T total = *corner;
  for (int w = 0; w < pass.region.w; ++w)
    for (int z = 0; z < pass.region.z; ++z)
      for (int y = 0; y < pass.region.y; ++y) {
        const int first = w == 0 && z == 0 && y == 0 ? 1 : 0; // The corner is in `total`.
        for (int x = first; x < pass.region.x; ++x)
          combine(total, corner[index_of(make_int4(x, y, z, w), pass.shape)]);
      }
  return total;
}

// Each thread folds its share of a region, and then the block folds those results as a tree.
// Needs sizeof(T) bytes of dynamic shared memory for each thread.
template <class T, class Combine>
__device__ void reduce(const T *from, T *to, ReductionPass pass, Combine combine) {
  const Index size = shape_count(pass.region);
  if (pass.groups == 0) {
    const Index n = blockIdx.x * Index(blockDim.x) + threadIdx.x;
    if (n * size < shape_count(pass.shape))
      to[n] = fold_region(from, pass, n, combine);
    return;
  }
  const Index region = blockIdx.x / pass.groups, workers = pass.groups * blockDim.x;
  const Index worker = blockIdx.x % pass.groups * blockDim.x + threadIdx.x;
  // Neighbouring threads read neighbouring operands, unless their order matters.
  Index k = worker, end = size, step = workers;
  if (pass.is_ordered) {
    k = size_t(size) * worker / workers;
    end = size_t(size) * (worker + 1) / workers;
    step = 1;
  }
  const auto operand = [&](Index number) {
    return from[pass.is_contiguous ? region * size + number
                                   : index_in_region(pass.shape, pass.region, region, number)];
  };
  T total = operand(k);
  k += step;
  if (sizeof(T) <= 32 && pass.is_contiguous) {
    constexpr int batch = sizeof(T) <= 8 ? 8 : 2; // Loads in flight.
    for (; k < end; k += batch * step) {
      T next[batch];
#pragma unroll
      for (int j = 0; j < batch; ++j)
        next[j] = operand(k + j * step < end ? k + j * step : k);
#pragma unroll
      for (int j = 0; j < batch; ++j)
        if (k + j * step < end)
          combine(total, next[j]);
    }
  }
  for (; k < end; k += step)
    combine(total, operand(k));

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
