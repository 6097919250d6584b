//@ largest_of
// With no output, a kernel runs over the largest of its inputs.
inline Extents largest_of(std::initializer_list<Extents> inputs) {
  Extents largest;
  for (const Extents &input : inputs) {
    largest.rank = std::max(largest.rank, input.rank);
    for (int axis = 0; axis < 4; ++axis)
      largest.sizes[axis] = std::max(largest.sizes[axis], input.sizes[axis]);
  }
  return largest;
}

//@
// One call of a kernel, which takes packed arrays of the launch's shape. Bind the streams that it
// writes and then those that it reads, and launch it between begin() and end(). A stream that fits
// is used where it is, and any other through a copy.
class Launch {
public:
  Launch(const char *kernel_name, const Extents &sizes) : kernel(kernel_name), extents(sizes) {}

//@ @execDomain
  // Applies the limit that execDomain() may have put on the first stream that is written.
  void limit_threads(const brook::stream &first, bool is_scatter, const brook::stream &input = {}) {
    limit = first.thread_limit;
    const Extents line{1, {limit, 1, 1, 1}};
    if (limit && is_scatter)
      cover(line.sizes, input);
    else if (limit && input.buffer && input.extents == line)
      extents = line;
    else
      limit = int(std::min<size_t>(limit, first.count()));
  }

//@ restrict_to
  // Takes the box that the caller has set. Threads outside it do nothing.
  void restrict_to(Domain &next, bool is_scatter, const brook::stream &input = {}) {
    const Domain given = next;
    next = {};
    int *first = &positions.begin.x, *last = &positions.end.x;
    for (int axis = 0; axis < 4; ++axis) {
      const int offset = (&given.offset.x)[axis], size = (&given.size.x)[axis];
      const bool is_given = axis < extents.rank || (is_scatter && size > 0);
      first[axis] = is_given ? offset : 0;
      last[axis] = is_given && given.has_size ? offset + size : extents.sizes[axis];
    }
    if (is_scatter && given.has_size)
      cover(last, input);
  }
  Box box() const { return positions; }

//@ @output
  // The kernel must assign every element, since a new stream is not zeroed for it.
  template <class T> POINTER output(const brook::Stream<T> &given) {
//@ @output+@execDomain
    if (limit)
      return in_out(given);
//@ @output
    return bind_written(given, true);
  }
  // An output that the kernel may read, or leave as it was.
  template <class T> POINTER in_out(const brook::Stream<T> &given) {
    return bind_written(given, false);
  }

//@ @scatter
  template <class T> POINTER scatter(const brook::Stream<T> &given) {
    add_written(given, sizeof(T));
    scattered.push_back(given.buffer.get());
//@ @scatter+@views+@cuda
    if (!given.is_contiguous())
      return stage(given, given.extents).template data<T>();
//@ @scatter+@views+@opencl
    // A stray write goes to the spare element after the whole array.
    if (!(given.extents == given.whole))
      return stage(given, given.extents).template data<T>();
//@ @scatter
    return given.template data<T>();
  }

//@ @input
  // Position i of m reads element i * n / m of an input of n, on each axis.
  template <class T> CONST_POINTER input(const brook::Stream<T> &given) {
    if (is_empty(given))
      return nullptr;
//@ @input+@views @input+@scatter
    if (needs_copy(given, true))
      return input<T>(keep(given.packed_copy()));
//@ @input
    const Extents sizes = aligned(given.extents);
    if (sizes == extents && given.element_size == sizeof(T))
      return given.template data<T>();
    brook::stream source = given;
    source.extents = sizes;
    const brook::stream resized = keep({extents, sizeof(T)});
    resize_stream(resized, source);
    return resized.data<T>();
  }

//@ shape_of
  Shape shape_of(const brook::stream &source) const { return aligned(source.extents).shape(); }

//@ @gather
  // The kernel sees the elements from before the call, even if it writes the same stream.
  template <class T> CONST_POINTER gather(const brook::Stream<T> &given) {
    if (is_empty(given))
      return nullptr;
    if (needs_copy(given, false))
      return gather<T>(keep(given.packed_copy()));
    if (given.element_size == sizeof(T))
      return given.template data<T>();
    const brook::stream widened = keep(brook::stream(given.extents, sizeof(T)));
    resize_stream(widened, given);
    return widened.data<T>();
  }

//@
  // False if a stream is empty, so that there is nothing to run.
  bool begin() {
    if (has_empty_stream)
      return false;
//@ @output
    for (const brook::stream *target : written)
      target->memory(true); // Those that need their zeros have them by now.
//@
    return true;
  }

  // Checks the launch, and does not wait for it.
  void end() {
//@ @cuda
    check(cudaGetLastError(), kernel);
//@ @opencl
    check(clFlush(Context::get().queue), kernel);
//@ stage
    for (const auto &[target, copy] : staged)
      target.copy_from(copy);
//@
  }

  Shape shape() const {
//@ @execDomain
    if (limit)
      return {limit};
//@
    return extents.shape();
  }
  size_t count() const { return shape_count(shape()); }

//@ @flat
  // One thread for each element.
  static constexpr unsigned block_size = 256;
  unsigned grid_size() const { return unsigned((count() + block_size - 1) / block_size); }

//@ position_in_grid
  // One thread for each element, in tiles, for a kernel that needs its position. A block of 256
  // threads is 32 x 8, or wider if there are fewer rows, or narrower if the rows are shorter.
  dim3 block_2d() const {
    unsigned width = 32;
    while (width < 256 && 256 / width >= 2 * rows())
      width *= 2;
    while (width / 2 >= unsigned(shape().x))
      width /= 2;
    return dim3(width, 256 / width);
  }
  dim3 grid_2d() const {
    const dim3 block = block_2d();
    const size_t down = (rows() - 1) / block.y + 1;
    const size_t layers = (down - 1) / 65535 + 1; // The limit of a grid's y.
    return dim3((shape().x - 1) / block.x + 1, unsigned((down - 1) / layers + 1), unsigned(layers));
  }
  size_t rows() const { return count() / shape().x; }

//@ @groups
  // Splits the elements into whole blocks and a smaller last one. No thread is spare, so all of
  // them reach each barrier.
  struct Part {
    size_t first;
    unsigned grid_size, block_size;
  };
  std::vector<Part> in_groups_of(unsigned size) const {
    const size_t rest = count() % size;
    std::vector<Part> parts;
    if (count() >= size)
      parts.push_back({0, unsigned(count() / size), size});
    if (rest)
      parts.push_back({count() - rest, 1, unsigned(rest)});
    return parts;
  }

//@
  const char *const kernel;
  Extents extents;

private:
  bool is_empty(const brook::stream &bound) {
    bound.check_handle(kernel);
    return has_empty_stream |= bound.count() == 0;
  }

//@ @input @gather
  brook::stream keep(const brook::stream &temporary) { return temporaries.emplace_back(temporary); }

//@ add_written
  void add_written(const brook::stream &target, size_t element_size) {
    if (!is_empty(target) && target.element_size != element_size)
      fail(kernel, "an output has the wrong element type");
    for (const brook::stream *other : written)
      if (other->overlaps(target))
        fail(kernel, "two outputs share elements");
    written.push_back(&target);
  }

//@ bind_written
  template <class T> POINTER bind_written(const brook::Stream<T> &given, bool overwrites) {
    add_written(given, sizeof(T));
    if (has_empty_stream)
      return nullptr;
//@ bind_written+@views
    if (!given.is_addressable() || !(given.extents == extents))
      return stage(given, extents).template data<T>();
//@ bind_written+@boxes+!@views
    if (!(given.extents == extents))
      return stage(given, extents).template data<T>();
//@ bind_written+!@boxes
    if (!(given.extents == extents))
      fail(kernel, "an output has another shape than the launch");
//@ bind_written
    // One that is overwritten needs its zeros only if it turns out to be an input too.
    if (!overwrites)
      given.memory();
    return given.template address<T>();
  }

//@ stage
  // Gives a packed copy for the kernel to write, which end() copies back.
  brook::stream stage(const brook::stream &target, const Extents &sizes) {
    const brook::stream copy(sizes, target.element_size);
    copy.copy_from(target);
    return staged.emplace_back(target, copy).second;
  }

//@ needs_copy
  // A thread reads its inputs before it writes, so an input may be exactly an output.
  bool needs_copy(const brook::stream &source, bool is_input) const {
//@ needs_copy+@views
    if (!source.is_addressable())
      return true;
//@ needs_copy+@scatter
    if (std::count(scattered.begin(), scattered.end(), source.buffer.get()))
      return true;
//@ needs_copy
    for (const brook::stream *target : written) {
//@ needs_copy+@views
      if (target->buffer == source.buffer && target->offset != source.offset)
        return true;
//@ needs_copy
      if (target->buffer == source.buffer && !(is_input && source.extents == extents))
        return true;
    }
    return false;
  }

//@ @input
  // Shapes of two ranks pair up if they differ only by extents of 1.
  Extents aligned(Extents source) const {
    const int shift = extents.rank - source.rank;
    const int *longer = shift > 0 ? extents.sizes : source.sizes;
    const auto are_ones = [](const int *first, const int *last) {
      return std::count(first, last, 1) == last - first;
    };
    if (are_ones(longer + std::min(extents.rank, source.rank), longer + 4) ||
        shape_count(source.shape()) == 1)
      return source;
    if (!are_ones(longer, longer + std::abs(shift)))
      fail(kernel, "an input has another rank than the output");
    std::rotate(source.sizes, source.sizes + (4 - shift) % 4, source.sizes + 4);
    return source;
  }

//@ restrict_to @execDomain
  // With only scatters, the threads reach up to `last`. An input that does too is not resized.
  void cover(const int *last, const brook::stream &first_input) {
    const int *sizes = first_input.extents.sizes;
    if (first_input.buffer && std::equal(sizes, sizes + 4, last, std::greater_equal<int>()))
      extents = first_input.extents;
    else
      std::copy_n(last, 4, extents.sizes);
  }

//@
  bool has_empty_stream = false;
//@ add_written needs_copy
  std::vector<const brook::stream *> written;
//@ @scatter
  std::vector<const Array *> scattered;
//@ @input @gather
  std::vector<brook::stream> temporaries;
//@ stage
  std::vector<std::pair<brook::stream, brook::stream>> staged;
//@ @execDomain
  int limit = 0; // Of the number of threads, if not zero.
//@ restrict_to
  Box positions{};
//@
};

//@ brks::Reduction
// Whether a reduction may swap its operands, as a sum can.
enum class Order { Any, RowMajor };

// Plans the launches of a reduction: one that leaves a partial result for each group of threads,
// and if a region had several groups, another to fold those.
template <class T> class Reduction {
public:
  Reduction(const Launch &launch, CONST_POINTER input, const ReductionTarget<T> &result, Order order)
      : from(input), kernel(launch.kernel), target(result) {
    if (!target.variable)
      target.stream.check_handle(kernel);
    const Extents &all = launch.extents;
    Extents regions = target.variable ? Extents() : target.stream.extents, region = all;
    const auto divides = [&] {
      return std::equal(all.sizes, all.sizes + 4, regions.sizes,
                        [](int a, int b) { return b && a % b == 0; });
    };
    if (!divides() && regions.rank < all.rank) // <H, W> to <H> folds the rows.
      std::rotate(regions.sizes, regions.sizes + 4 - (all.rank - regions.rank), regions.sizes + 4);
    if (!divides())
      fail(kernel, "the result's extents do not divide the input's");
    bool is_contiguous = true, is_cut = false;
    for (int axis = 0; axis < 4; ++axis) {
      region.sizes[axis] /= regions.sizes[axis];
      is_contiguous &= !is_cut || region.sizes[axis] == 1;
      is_cut |= regions.sizes[axis] > 1;
    }
    results = shape_count(regions.shape());
    pass = {all.shape(), region.shape(), /*groups=*/0, is_contiguous, order == Order::RowMajor};
  }

  // Sets up the next launch. After the last one, it delivers the result and returns false.
  bool next_pass() {
    if (partials.buffer && pass.groups <= 1) {
      deliver();
      return false;
    }
    if (partials.buffer) {
      operands = partials;
      from = operands.data<T>();
      pass.shape = operands.shape(); // A row of partial results for each region.
      pass.region = {pass.shape.x};
      pass.is_contiguous = true;
    }
    // Every thread needs an operand, and a group's results must fit in 8 KiB of shared memory.
    const size_t size = shape_count(pass.region);
    block_size = 256;
    while (block_size > 1 && (block_size > size || block_size * sizeof(T) > 8192))
      block_size /= 2;
    // A first pass gives each thread 8 operands or more, in at most 2048 groups.
    const size_t wanted = operands.buffer ? 1 : std::min(size / block_size / 8, 2048 / results);
    pass.groups = int(std::max<size_t>(wanted, 1));
    grid_size = unsigned(results * pass.groups);
    partials = brook::stream({2, {pass.groups, int(results), 1, 1}}, sizeof(T));
    to = partials.data<T>(true);
    if (results >= 2048 && pass.region.x < 32) { // Many narrow regions.
      pass.groups = 0;
      block_size = sizeof(T) <= 64 ? 128 : block_size;
      grid_size = unsigned((results - 1) / block_size + 1);
    }
    return true;
  }

//@ brks::Reduction+@cuda
  size_t shared_bytes() const { return block_size * sizeof(T); }

//@ brks::Reduction
  CONST_POINTER from;
  POINTER to = nullptr;
  ReductionPass pass;
  unsigned grid_size = 0, block_size = 0;

private:
  void deliver() {
    if (target.variable)
      return partials.write(target.variable);
    if (target.stream.element_size != sizeof(T))
      fail(kernel, "the result has the wrong element type");
    partials.extents = target.stream.extents;
//@ brks::Reduction+@views
    partials.whole = target.stream.extents;
//@ brks::Reduction
    target.stream.copy_from(partials);
  }

  const char *kernel;
  const ReductionTarget<T> &target;
  brook::stream operands, partials;
  size_t results;
};

//@ brks::Vout
// An output of variable length. The kernel runs twice: to count its pushes, and to store them.
template <class T> class Vout {
public:
  explicit Vout(const Launch &launch) : extents(launch.extents), starts(extents) {}

  // Null in the first pass.
  POINTER data() const { return values.data<T>(); }
  auto offsets() const { return starts.data<long long>(); }
  brook::stream result() const { return values; }

  void end_pass() {
    if (values.buffer)
      return;
    std::vector<long long> counts(starts.count());
    starts.write(counts.data());
    long long total = 0;
    for (long long &count : counts) {
      total += count;
      count = total - count;
    }
    starts.read(counts.data());

    // From several axes the result is whole rows, and infinities fill the last.
    const long long width = extents.sizes[0];
    values = brook::Stream<T>(extents.rank == 1 ? dimensions(total)
                                                : dimensions((total + width - 1) / width, width));
    using Scalar = typename ScalarOf<T>::Type;
    const size_t spare = (values.count() - total) * sizeof(T) / sizeof(Scalar);
    const std::vector<Scalar> padding(spare, std::numeric_limits<Scalar>::infinity());
    if (spare)
      values.memory().upload(padding.data(), spare * sizeof(Scalar), total * sizeof(T));
  }

private:
  Extents extents;
  brook::Stream<long long> starts;
  brook::stream values;
};

//@
