//@ position_of
// The position of element number i. Dividing 32 bits is several times as fast as dividing 64.
template <class Index> __device__ int4 divide_index(Index i, Shape shape) {
  const Index row = i / shape.x, slice = row / shape.y;
  return make_int4(i % shape.x, row % shape.y, slice % shape.z, slice / shape.z);
}
__device__ inline int4 position_of(size_t i, Shape shape) {
  return i >> 32 ? divide_index(i, shape) : divide_index(unsigned(i), shape);
}

//@ position_in_tiles
// The position of this thread in a launch of Launch::tiles(). The grid's y and z count rows.
__device__ inline int4 position_in_tiles(Shape shape) {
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

//@ brk::subscript
// A subscript as an int. A float rounds down, unless it falls just short of a whole number.
template <class T> __device__ int subscript(T i) {
  if constexpr (std::is_same_v<T, float>)
    return __float2int_rd(i + 1.0f / 512);
  else if constexpr (std::is_same_v<T, double>)
    return __double2int_rd(i + 1.0 / 512);
  else if constexpr (std::is_same_v<decltype(+i), int>)
    return i;
  else if constexpr (std::is_unsigned_v<T>)
    return i > INT_MAX ? INT_MAX : int(i);
  else
    return i > INT_MAX ? INT_MAX : i < 0 ? -1 : int(i);
}

//@ brk::Axis
// Number N of a vector's components or of a shape's extents.
template <int N> struct Axis {
  template <class V> __device__ static auto of(const V &v) {
    if constexpr (N == 0)
      return v.x;
    else if constexpr (N == 1)
      return v.y;
    else if constexpr (N == 2)
      return v.z;
    else
      return v.w;
  }
  // The number of elements from one position on this axis to the next.
  __device__ static size_t stride(Shape shape) {
    return size_t(N > 0 ? shape.x : 1) * (N > 1 ? shape.y : 1) * (N > 2 ? shape.z : 1);
  }
};

//@ brk::Gather
// A read-only array, as in g[y][x] or g[float2(x, y)]. Subscripts are clamped to its edges.
template <class T, int Rank> struct Gather {
  const T *data;
  Shape shape;

  template <class Index> __device__ decltype(auto) operator[](Index index) const {
    using Slowest = Axis<Rank - 1>;
    if constexpr (std::is_class_v<Index> && Rank == 1) {
      return (*this)[index.x];
    } else if constexpr (std::is_class_v<Index>) {
      return (*this)[Slowest::of(index)][index];
    } else {
      const int i = ::max(0, ::min(subscript(index), Slowest::of(shape) - 1));
      if constexpr (Rank == 1)
        return data[i];
      else
        return Gather<T, Rank - 1>{data + i * Slowest::stride(shape), shape};
    }
  }
};

//@ brk::Scatter
// Takes the writes that are out of range.
template <class T> __device__ T &discarded_element() {
  alignas(T) static char bytes[sizeof(T)];
  return *reinterpret_cast<T *>(bytes);
}

// An array to write anywhere in. Read it through clamped().
template <class T, int Rank> struct Scatter {
  T *data;
  Shape shape;
  bool is_inside = true;

  __device__ Gather<T, Rank> clamped() const { return {data, shape}; }

  template <class Index> __device__ decltype(auto) operator[](Index index) const {
    using Slowest = Axis<Rank - 1>;
    if constexpr (std::is_class_v<Index> && Rank == 1) {
      return (*this)[index.x];
    } else if constexpr (std::is_class_v<Index>) {
      return (*this)[Slowest::of(index)][index];
    } else {
      const int wanted = subscript(index), i = ::max(0, ::min(wanted, Slowest::of(shape) - 1));
      if constexpr (Rank == 1)
        return is_inside && i == wanted ? data[i] : discarded_element<T>();
      else
        return Scatter<T, Rank - 1>{data + i * Slowest::stride(shape), shape,
                                    is_inside && i == wanted};
    }
  }
};

//@ brk::Pushes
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
// Every thread of the block calls this, and then __syncthreads().
__device__ inline void zero_shared(void *memory, size_t size) {
  for (size_t i = threadIdx.x; i < size; i += blockDim.x)
    static_cast<char *>(memory)[i] = 0;
}

//@ index_in_block
// The index of element k of block number n, where blocks tile `shape`.
__device__ inline size_t index_in_block(Shape shape, Shape block, size_t n, size_t k) {
  const Shape blocks{shape.x / block.x, shape.y / block.y, shape.z / block.z, shape.w / block.w};
  const int4 outer = position_of(n, blocks), inner = position_of(k, block);
  return index_of(make_int4(outer.x * block.x + inner.x, outer.y * block.y + inner.y,
                            outer.z * block.z + inner.z, outer.w * block.w + inner.w),
                  shape);
}

//@ brk::reduce
// Each thread folds its share of the operands, and then the threads' results are folded as a tree.
// Needs sizeof(T) bytes of dynamic shared memory for each thread.
template <class T, class Combine>
__device__ void reduce(const T *from, T *to, Pass pass, Combine combine) {
  extern __shared__ __align__(16) char reduction_memory[];
  T *partial = reinterpret_cast<T *>(reduction_memory);
  const size_t size = shape_count(pass.block), block = blockIdx.x / pass.groups;
  const size_t workers = pass.groups * blockDim.x;
  const size_t worker = blockIdx.x % pass.groups * blockDim.x + threadIdx.x;
  // Neighbouring threads read neighbouring operands, unless their order matters.
  const size_t first = pass.is_ordered ? size * worker / workers : worker;
  const size_t end = pass.is_ordered ? size * (worker + 1) / workers : size;
  const size_t step = pass.is_ordered ? 1 : workers;
  const auto fold = [&](auto operand) {
    T total = operand(first);
#pragma unroll 4
    for (size_t k = first + step; k < end; k += step)
      combine(total, operand(k));
    return total;
  };
  T total =
      pass.is_contiguous
          ? fold([&](size_t k) { return from[block * size + k]; })
          : fold([&](size_t k) { return from[index_in_block(pass.shape, pass.block, block, k)]; });

  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    if ((threadIdx.x & (2 * stride - 1)) == stride)
      partial[threadIdx.x] = total;
    __syncthreads();
    if ((threadIdx.x & (2 * stride - 1)) == 0)
      combine(total, partial[threadIdx.x + stride]);
  }
  if (threadIdx.x == 0)
    to[blockIdx.x] = total;
}
