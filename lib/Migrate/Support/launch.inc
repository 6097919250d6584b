//@ brk::Launch
// Launching. A kernel takes packed arrays of one shape, and this makes streams look like that.

namespace brk {

//@ brk::Domain
// Restricts a kernel's next launch to a box of positions, x first.
struct Domain {
  uint4 offset{}, size{};
  bool has_size = false;

  void domainOffset(uint4 given) { offset = given; }
  void domainSize(uint4 given) { size = given, has_size = true; }
};

//@ brk::Table
// A gather with fixed extents, for which callers may pass a stream or a host array.
template <class T, int... Sizes> struct Table : brook::Stream<T> {
  Table(const brook::stream &given) : brook::Stream<T>(given) {}
  Table(const void *array) : brook::Stream<T>(brook::shape(Sizes...)) { this->read(array); }
};

//@ brk::Launch
// One call of a kernel. Name its streams, give the kernel input(), output() and the like, and then
// call complete(). A stream that is packed, has the right shape and overlaps no output is used where
// it is. Any other is copied.
class Launch {
public:
  explicit Launch(const char *kernel) : kernel(kernel) {}

  // The first stream that is written gives the launch its shape. Without one, the inputs do.
  template <class... Streams> void writes(const Streams &...streams) {
    (add(streams, outputs), ...);
  }
//@ scatters_to
  template <class... Streams> void scatters_to(const Streams &...streams) {
    (add(streams, scatters), ...);
  }
//@ brk::Launch
  template <class... Streams> void reads(const Streams &...streams) { (add_input(streams), ...); }
//@ gathers_from
  template <class... Streams> void gathers_from(const Streams &...streams) {
    (add_read(streams), ...);
  }
//@ restrict_to
  void restrict_to(Domain &next) {
    const Domain domain = next;
    next = {};
    int *begin = &positions.begin.x, *end = &positions.end.x;
    for (int axis = 0; axis < 4; ++axis) {
      const int offset = (&domain.offset.x)[axis], size = (&domain.size.x)[axis];
      const bool is_given = axis < extents.rank || (outputs.empty() && size > 0);
      begin[axis] = is_given ? offset : 0;
      end[axis] = is_given && domain.has_size ? offset + size : extents.sizes[axis];
    }
    if (outputs.empty())
      cover(end);
  }
  Box box() const { return positions; }
//@ brk::Launch

  bool is_empty() const { return has_empty_stream; }
  Shape shape() const {
//@ execDomain
    if (limit)
      return {limit};
//@ brk::Launch
    return extents.shape();
  }
  size_t count() const { return shape_count(shape()); }
  unsigned threads() const { return group_size ? group_size : 256; }
  unsigned blocks() const { return unsigned((count() + threads() - 1) / threads()); }
  unsigned group_size = 0; // If the kernel depends on it.
//@ position_in_tiles

  // For a kernel that needs its position: blocks of 256 threads, on up to 8 rows if they are wide.
  dim3 tile() const {
    unsigned width = 256;
    while (width > 1 && (width / 2 >= unsigned(shape().x) || (width > 32 && 512 / width <= rows())))
      width /= 2;
    return dim3(width, 256 / width);
  }
  dim3 tiles() const {
    const dim3 each = tile();
    const size_t down = (rows() - 1) / each.y + 1, layers = (down - 1) / 65535 + 1;
    return dim3((shape().x - 1) / each.x + 1, unsigned((down - 1) / layers + 1), unsigned(layers));
  }
  size_t rows() const { return size_t(shape().y) * shape().z * shape().w; }
//@ brk::Launch

  // Position i of m reads element i * n / m of an input of n, on each axis.
  template <class T> auto input(const brook::Stream<T> &given) {
    brook::stream source = given;
    if (!is_addressable(source, false) || is_written(source, true))
      source = source.packed_copy();
    source.extents = aligned(source.extents);
    if (!(source.extents == extents) || source.element_size != sizeof(T)) {
      const brook::stream resized(extents, sizeof(T));
      resize<T>(resized, source);
      source = resized;
    }
    return keep<T>(source);
  }
//@ shape_of
  Shape shape_of(const brook::stream &input) const { return aligned(input.extents).shape(); }
//@ gathers_from
  template <class T> auto gather(const brook::Stream<T> &given) {
    brook::stream source = given;
    if (!is_addressable(source, false) || is_written(source, false))
      source = source.packed_copy();
    if (source.element_size == sizeof(T))
      return keep<T>(source);
    const brook::stream widened(source.extents, sizeof(T));
    resize<T>(widened, source);
    return keep<T>(widened);
  }
//@ brk::Launch
  // The kernel must write every element.
  template <class T> auto output(const brook::Stream<T> &given) {
    return bind_written<T>(given, extents, false, count() == shape_count(extents.shape()));
  }
//@ in_out
  // The kernel may read an element, or leave it as it was.
  template <class T> auto in_out(const brook::Stream<T> &given) {
    return bind_written<T>(given, extents, false, false);
  }
//@ scatters_to
  template <class T> auto scatter(const brook::Stream<T> &given) {
    return bind_written<T>(given, given.extents, true, false);
  }
//@ brk::Launch

  // Copies back the outputs that were not written in place.
  void complete() {
    check_launch(kernel);
    for (const auto &[view, copy] : staged)
      view.copy_from(copy);
  }

  const char *const kernel;
  Extents extents;

private:
  void add(const brook::stream &written, std::vector<brook::stream> &list) {
    has_empty_stream |= written.count() == 0;
    if (outputs.empty() && scatters.empty()) {
      extents = written.extents;
//@ execDomain
      limit = written.thread_limit;
      if (limit && &list == &scatters)
        extents = {1, {limit, 1, 1, 1}};
//@ brk::Launch
    }
    list.push_back(written);
  }

  // It gets its zeros now, before it can be taken for an output that needs none.
  void add_read(const brook::stream &read) {
    if (read.count() == 0)
      has_empty_stream = true;
    else
      read.memory();
  }

  void add_input(const brook::stream &input) {
    add_read(input);
    if (outputs.empty() && scatters.empty()) {
      extents.rank = std::max(extents.rank, input.extents.rank);
      for (int axis = 0; axis < 4; ++axis)
        extents.sizes[axis] = std::max(extents.sizes[axis], input.extents.sizes[axis]);
    }
//@ restrict_to execDomain
    if (!first_input.buffer)
      first_input = input;
//@ execDomain
    if (limit && first_input.extents == Extents{1, {limit, 1, 1, 1}})
      extents = first_input.extents;
    else if (limit && outputs.empty())
      cover(Extents{1, {limit, 1, 1, 1}}.sizes);
//@ brk::Launch
  }
//@ restrict_to execDomain

  // With only scatters, the threads reach up to `end`. An input that does too is not resized.
  void cover(const int *end) {
    const int *sizes = first_input.extents.sizes;
    if (first_input.buffer &&
        std::equal(sizes, sizes + 4, end, [](int a, int b) { return a >= b; }))
      extents = first_input.extents;
    else
      std::copy_n(end, 4, extents.sizes);
  }
  brook::stream first_input;
//@ brk::Launch

  // Shapes of two ranks pair up if they differ only by extents of 1.
  Extents aligned(Extents input) const {
    const int shift = extents.rank - input.rank;
    const int *longer = shift > 0 ? extents.sizes : input.sizes;
    const auto are_ones = [](const int *first, const int *last) {
      return std::count(first, last, 1) == last - first;
    };
    if (are_ones(longer + std::min(extents.rank, input.rank), longer + 4) ||
        shape_count(input.shape()) == 1)
      return input;
    if (!are_ones(longer, longer + std::abs(shift)))
      fail(kernel, "an input has another rank than the output");
    std::rotate(input.sizes, input.sizes + (4 - shift) % 4, input.sizes + 4);
    return input;
  }

  // Each thread reads its inputs before it writes, so an input may be exactly an output.
  bool is_written(const brook::stream &read, bool is_elementwise) const {
    const auto overlaps = [&](const brook::stream &written) {
      return written.buffer == read.buffer;
    };
    const auto conflicts = [&](const brook::stream &written) {
      return overlaps(written) &&
             !(is_elementwise && written.offset == read.offset && read.extents == extents);
    };
    return std::any_of(outputs.begin(), outputs.end(), conflicts) ||
           std::any_of(scatters.begin(), scatters.end(), overlaps);
  }

  template <class T> auto keep(const brook::stream &array) {
    in_use.push_back(array);
    return address_of<T>(array);
  }

  template <class T>
  auto bind_written(const brook::stream &view, const Extents &wanted, bool is_scatter,
                    bool overwrites) {
    const Use use = overwrites ? Use::Overwrite : Use::Keep;
    if (view.element_size != sizeof(T))
      fail(kernel, "an output has the wrong element type");
    if (is_addressable(view, is_scatter) && view.extents == wanted)
      return address_of<T>(view, use);
    const brook::stream copy(wanted, sizeof(T));
    if (!overwrites)
      copy.copy_from(view);
    staged.emplace_back(view, copy);
    return address_of<T>(copy, use);
  }

  std::vector<brook::stream> outputs, scatters, in_use;
  std::vector<std::pair<brook::stream, brook::stream>> staged;
  bool has_empty_stream = false;
//@ execDomain
  int limit = 0; // Of the number of threads, if not zero.
//@ restrict_to
  Box positions{};
//@ brk::Launch
};

//@ brk::Reduction brk::Result
// Where a reduction's result goes: a host variable, or a stream with an element for each block.
template <class T> struct Result {
  void *variable = nullptr;
  brook::Stream<T> stream;

  template <class U,
            class = std::enable_if_t<
                sizeof(U) == sizeof(T) && !std::is_convertible_v<U &, const brook::stream &> &&
                (std::is_same_v<U, T> || std::is_integral_v<U> == std::is_integral_v<T>)>>
  Result(U &target) : variable(&target) {}
  Result(const brook::stream &target) : stream(target) {}
};

// Whether a reduction may swap its operands, as a sum can.
enum class Order { Any, RowMajor };

// Plans the launches of a reduction: one that leaves a partial result for each group of threads,
// and if a block had several groups, another to fold those.
template <class T> class Reduction {
public:
  Reduction(Launch &launch, const brook::Stream<T> &input, const Result<T> &result, Order order)
      : launch(launch), result(result), source(launch.input(input)) {
    const Extents &all = launch.extents;
    Extents target = result.variable ? Extents() : result.stream.extents, block = all;
    const auto divides = [&] {
      return std::equal(all.sizes, all.sizes + 4, target.sizes,
                        [](int a, int b) { return b && a % b == 0; });
    };
    if (!divides() && target.rank < all.rank) // <H, W> to <H> folds the rows.
      std::rotate(target.sizes, target.sizes + 4 - (all.rank - target.rank), target.sizes + 4);
    if (!divides())
      fail(launch.kernel, "the result's extents do not divide the input's");
    bool is_contiguous = true, is_cut = false;
    for (int axis = 0; axis < 4; ++axis) {
      block.sizes[axis] /= target.sizes[axis];
      is_contiguous &= !is_cut || block.sizes[axis] == 1;
      is_cut |= target.sizes[axis] > 1;
    }
    results = shape_count(target.shape());
    current = {all.shape(), block.shape(), 0, is_contiguous, order == Order::RowMajor};
  }

  // Sets up the next launch. After the last one, it delivers the result and returns false.
  bool next_pass() {
    if (current.groups == 1) {
      deliver();
      return false;
    }
    if (current.groups > 1) {
      operands = partials;
      source = address_of<T>(operands);
      current = {{current.groups, int(results)}, {current.groups}, 0, true, current.is_ordered};
    }
    // Every thread needs an operand, and a group's results must fit in shared memory.
    const size_t size = shape_count(current.block);
    for (group_size = 256; group_size > 1 && (group_size > size || group_size * sizeof(T) > 8192);)
      group_size /= 2;
    const size_t wanted = operands.buffer ? 1 : std::min(size / group_size / 8, 2048 / results);
    current.groups = int(std::max<size_t>(wanted, 1));
    partials = brook::stream({2, {current.groups, int(results), 1, 1}}, sizeof(T));
    return true;
  }

  auto from() const { return source; }
  auto to() const { return address_of<T>(partials, Use::Overwrite); }
  Pass pass() const { return current; }
  unsigned threads() const { return group_size; }
  unsigned blocks() const { return unsigned(results * current.groups); }
  size_t count() const { return size_t(blocks()) * threads(); }
  size_t shared_bytes() const { return group_size * sizeof(T); }
  unsigned group_size = 0;

private:
  void deliver() {
    if (result.variable)
      return partials.write(result.variable);
    if (result.stream.element_size != sizeof(T))
      fail(launch.kernel, "the result has the wrong element type");
    partials.extents = partials.whole = result.stream.extents;
    result.stream.copy_from(partials);
  }

  Launch &launch;
  const Result<T> &result;
  decltype(address_of<T>(brook::stream())) source;
  brook::stream operands, partials;
  size_t results;
  Pass current;
};

//@ brk::Vout
// An output of variable length. The kernel runs twice: to count its pushes, and to store them.
template <class T> class Vout {
public:
  explicit Vout(const Launch &launch) : extents(launch.extents), starts(extents) {}

  // Null in the first pass.
  auto data() const { return address_of<T>(values); }
  auto offsets() const { return address_of<long long>(starts); }
  brook::stream result() const { return values; }

  void end_pass() {
    if (values.buffer)
      return;
    std::vector<long long> counts(starts.count());
    starts.write(counts.data());
    long long total = 0;
    for (long long &count : counts)
      total += count, count = total - count;
    starts.read(counts.data());

    // From several axes the result is whole rows, and infinities fill the last.
    const long long width = extents.sizes[0];
    values = brook::Stream<T>(extents.rank == 1 ? brook::shape(total)
                                                : brook::shape((total + width - 1) / width, width));
    using Scalar = typename ScalarOf<T>::Type;
    const size_t spare = (values.count() - total) * sizeof(T) / sizeof(Scalar);
    const std::vector<Scalar> padding(spare, std::numeric_limits<Scalar>::infinity());
    if (spare)
      values.memory().upload(total * sizeof(T), padding.data(), spare * sizeof(Scalar));
  }

private:
  Extents extents;
  brook::Stream<long long> starts;
  brook::stream values;
};

//@ streamGatherOp streamScatterOp
// Calls visit(p, q) for each position p of `to` in turn, where q is index[p] in `from`, rounded.
// Both arrays are on the host meanwhile.
template <class T, class Visit>
void visit_indexed(const brook::stream &to, const brook::stream &index, const brook::stream &from,
                   Visit visit) {
  std::vector<T> target(to.count()), source(from.count());
  to.write(target.data());
  from.write(source.data());
  const std::vector<double> indices = scalars_of(index);
  for (size_t p = 0; p < target.size(); ++p) {
    size_t q = 0;
    for (int axis = from.extents.rank; axis-- > 0;) {
      const double rounded =
          std::trunc(indices.at(p * (index.element_size / index.scalar_size) + axis) + 0.5);
      if (!(rounded >= 0 && rounded < from.extents.sizes[axis]))
        fail("stream operator", "an index is outside the source");
      q = q * from.extents.sizes[axis] + size_t(rounded);
    }
    visit(target[p], source[q]);
  }
  from.read(source.data());
  to.read(target.data());
}

// Applies a reduction to two values, by a launch of its own.
template <class T> void fold(void (*op)(const brook::Stream<T> &, Result<T>), T &total, T next) {
  const T operands[] = {total, next};
  const brook::Stream<T> pair(brook::shape(2));
  pair.read(operands);
  op(pair, total);
}

//@ brk::Launch
} // namespace brk

//@ streamGatherOp
// to[p] = from[q], and then from[q] = op(from[q], from[q]).
template <class T>
void streamGatherOp(const brook::stream &to, const brook::stream &index, const brook::stream &from,
                    void (*op)(const brook::Stream<T> &, brk::Result<T>)) {
  brk::visit_indexed<T>(to, index, from, [&](T &p, T &q) { brk::fold(op, q, p = q); });
}

//@ streamScatterOp
// Folds from[q] into to[p].
template <class T>
void streamScatterOp(const brook::stream &to, const brook::stream &index, const brook::stream &from,
                     void (*op)(const brook::Stream<T> &, brk::Result<T>)) {
  brk::visit_indexed<T>(to, index, from, [&](T &p, T &q) { brk::fold(op, p, q); });
}
