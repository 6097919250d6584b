// The part of cpu_lanes.inc that takes records apart into their fields, and puts them together.

#ifdef __clang__
#define BRK_SHUFFLE(a, b, source) __builtin_shufflevector(a, b, BRK_EACH_LANE(source))
#else
#define BRK_SHUFFLE(a, b, source) __builtin_shuffle(a, b, Words<size>{BRK_EACH_LANE(source)})
#endif

// An Order gives `at(lane)`, the place among all the words that a lane is taken from.

template <int count, int number> struct FieldOrder {
  static constexpr int at(int lane) { return lane * count + number; }
};

template <int count, int number> struct RecordOrder {
  static constexpr int at(int lane) {
    return (number * lanes + lane) % count * lanes + (number * lanes + lane) / count;
  }
};

template <class Order, int count, int size>
BRK_INLINE Words<size> permute(const Records<count, size> &records, Number<0>) {
  return records.words[0];
}

/// Takes the lanes that come from vector number `last`, after those from the ones before it.
template <class Order, int count, int size, int last>
BRK_INLINE Words<size> permute(const Records<count, size> &records, Number<last>) {
#define BRK_SOURCE(lane)                                                                           \
  (Order::at(lane) / lanes == last ? lanes + Order::at(lane) % lanes                               \
   : last == 1                     ? Order::at(lane) % lanes                                       \
                                   : lane)
  const Words<size> earlier = permute<Order>(records, Number<last - 1>());
  return BRK_SHUFFLE(earlier, records.words[last], BRK_SOURCE);
}

/// In each chunk, alternates the words from one half of `a` and of `b`.
template <int half, int size> BRK_INLINE Words<size> zip(Words<size> a, Words<size> b) {
  constexpr int words = 16 / size;
#define BRK_ZIPPED(lane)                                                                           \
  (lane % 2 * lanes + lane / words * words + (half * words + lane % words) / 2)
  return BRK_SHUFFLE(a, b, BRK_ZIPPED);
}

template <int size> BRK_INLINE Records<4, size> zipRows(const Records<4, size> &rows) {
  return {{zip<0, size>(rows.words[0], rows.words[2]), zip<1, size>(rows.words[0], rows.words[2]),
           zip<0, size>(rows.words[1], rows.words[3]), zip<1, size>(rows.words[1], rows.words[3])}};
}

// Transposes each square of words that the rows' chunks make.
template <int size> BRK_INLINE Records<4, size> transposeChunks(const Records<4, size> &rows) {
  return zipRows(zipRows(rows));
}
template <int size> BRK_INLINE Records<2, size> transposeChunks(const Records<2, size> &rows) {
  return {{zip<0, size>(rows.words[0], rows.words[1]), zip<1, size>(rows.words[0], rows.words[1])}};
}

/// One half of `a`, and then the same half of `b`.
template <int half, int size> BRK_INLINE Words<size> halves(Words<size> a, Words<size> b) {
#define BRK_HALF(lane) (lane + (half + lane / (lanes / 2)) * (lanes / 2))
  return BRK_SHUFFLE(a, b, BRK_HALF);
}

/// AVX2 is slow to permute two vectors freely, so records of four words go by way of chunks.
template <int count, int size> using ByChunks = Number<count == 4 && size == 4 && lanes == 8>;

template <int number, int count, int size>
BRK_INLINE Words<size> field(const Records<count, size> &records, Number<false>) {
  return permute<FieldOrder<count, number>>(records, Number<count - 1>());
}

template <int number> BRK_INLINE Words<4> field(const Records<4, 4> &records, Number<true>) {
  const Words<4> *const pairs = records.words;
  return transposeChunks(
             Records<4, 4>{{halves<0, 4>(pairs[0], pairs[2]), halves<1, 4>(pairs[0], pairs[2]),
                            halves<0, 4>(pairs[1], pairs[3]), halves<1, 4>(pairs[1], pairs[3])}})
      .words[number];
}

template <int number, int count, int size>
BRK_INLINE Words<size> field(const Records<count, size> &records) {
  return field<number>(records, ByChunks<count, size>());
}

template <int number, int count, int size>
BRK_INLINE Words<size> interleave(const Records<count, size> &fields, Number<false>) {
  return permute<RecordOrder<count, number>>(fields, Number<count - 1>());
}

template <int number> BRK_INLINE Words<4> interleave(const Records<4, 4> &fields, Number<true>) {
  const Records<4, 4> rows = transposeChunks(fields);
  return halves<number / 2, 4>(rows.words[number % 2 * 2], rows.words[number % 2 * 2 + 1]);
}

/// One of the vectors that hold the records whose fields these are.
template <int number, int count, int size>
BRK_INLINE Words<size> interleave(const Records<count, size> &fields) {
  return interleave<number>(fields, ByChunks<count, size>());
}
