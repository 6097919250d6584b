//@
namespace brks {

//@ brks::Domain
// Restricts a kernel's next launch to a box of positions, x first.
struct Domain {
  uint4 offset{}, size{};
  bool has_size = false;

  void domainOffset(uint4 given) { offset = given; }
  void domainSize(uint4 given) {
    size = given;
    has_size = true;
  }
};

//@ brks::Table
// A gather with fixed extents. Callers pass a stream, or a host array, which each call uploads.
template <class T, int... Sizes> struct Table : brook::Stream<T> {
  Table(const brook::stream &given) : brook::Stream<T>(given) {}
  template <class Row> Table(const Row *array) : brook::Stream<T>(dimensions(Sizes...)) {
    using Element = std::remove_all_extents_t<Row>;
    static_assert(std::is_same_v<Element, T> || std::is_void_v<Element> ||
                      std::is_same_v<Element, typename ScalarOf<T>::Type>,
                  "the array has another element type than the kernel's table");
    this->read(array);
  }
};

//@ brks::ReductionTarget
// Where a reduction's result goes: a host variable, or a stream with an element for each region.
template <class T> struct ReductionTarget {
  void *variable = nullptr;
  brook::Stream<T> stream;

  // The variable may be of any type with T's bytes, such as the program's own vector.
  template <class U,
            class = std::enable_if_t<
                sizeof(U) == sizeof(T) && !std::is_convertible_v<U &, const brook::stream &> &&
                (std::is_same_v<U, T> || std::is_integral_v<U> == std::is_integral_v<T>)>>
  ReductionTarget(U &target) : variable(&target) {}
  ReductionTarget(const brook::stream &target) : stream(target) {}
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
template <class T> void fold(void (*op)(const brook::Stream<T> &, ReductionTarget<T>), T &total, T next) {
  const T operands[] = {total, next};
  const brook::Stream<T> pair(dimensions(2));
  pair.read(operands);
  op(pair, total);
}

//@
} // namespace brks

//@ streamGatherOp
// to[p] = from[q], and then from[q] = op(from[q], from[q]).
template <class T>
void streamGatherOp(const brook::stream &to, const brook::stream &index, const brook::stream &from,
                    void (*op)(const brook::Stream<T> &, brks::ReductionTarget<T>)) {
  brks::visit_indexed<T>(to, index, from, [&](T &p, T &q) { brks::fold(op, q, p = q); });
}

//@ streamScatterOp
// Folds from[q] into to[p].
template <class T>
void streamScatterOp(const brook::stream &to, const brook::stream &index, const brook::stream &from,
                     void (*op)(const brook::Stream<T> &, brks::ReductionTarget<T>)) {
  brks::visit_indexed<T>(to, index, from, [&](T &p, T &q) { brks::fold(op, p, q); });
}
