// The vocabulary of the vectoriser's text, as members of a struct. cpu_lanes.h includes this once
// for each instruction set and number of lanes.
//
// The file BRK_INSTRUCTIONS gives Mask, and these: maskOf, bitsOf, any, less, less_equal, equal,
// not_equal, select, fma, sqrt, floor, ceil, trunc, rint, rotate, widen, narrow, loadWords,
// storeWords, gatherWords, scatterWords and finish.

#define BRK_LETTER(lane) 'x'
static constexpr char letters[] = {BRK_EACH_LANE(BRK_LETTER)};
enum : int { lanes = sizeof letters };

template <class Scalar> using Vector = typename VectorOf<Scalar, lanes>::Type;
/// Holds `size` bytes from memory in each lane.
template <int size> using Words = Vector<typename UnsignedOf<size>::Word>;
template <int size> using Stored = Vector<typename UnsignedOf<size>::Stored>;
typedef Vector<unsigned> Offsets;

/// The bytes of a vector in memory, of any type and alignment.
template <int size> struct __attribute__((may_alias)) Bytes {
  char bytes[size * lanes];
};

#include "cpu_scalars.inc"
#include BRK_INSTRUCTIONS

BRK_INLINE bool all(Mask mask) { return __builtin_expect(bitsOf(mask) == (1u << lanes) - 1, 1); }

// Values.

template <class Scalar> BRK_INLINE Vector<Scalar> splat(Scalar value) {
#define BRK_VALUE(lane) value
  return Vector<Scalar>{BRK_EACH_LANE(BRK_VALUE)};
}

template <class Scalar> BRK_INLINE Vector<Scalar> ramp(Scalar first, int stride) {
#define BRK_NUMBER(lane) lane
  return (Vector<Scalar>)(Offsets{BRK_EACH_LANE(BRK_NUMBER)} * (unsigned)stride + (unsigned)first);
}

template <class Reals> BRK_INLINE Reals fabs(Reals a) {
  return (Reals)((Words<sizeof a[0]>)a & ~(Words<sizeof a[0]>)-Reals());
}

template <class Reals> BRK_INLINE Reals copysign(Reals a, Reals b) {
  typedef Words<sizeof a[0]> Bits;
  return (Reals)((Bits)fabs(a) | ((Bits)b & (Bits)-Reals()));
}

template <class Reals> BRK_INLINE Reals call(void (*function)(Reals &), Reals a) {
  function(a);
  return a;
}

template <class Reals>
BRK_INLINE Reals call(void (*function)(Reals &, const Reals &), Reals a, Reals b) {
  function(a, b);
  return a;
}

/// No vector unit divides integers, but doubles give the exact quotient of 32-bit ones.
template <class Integers> BRK_INLINE Integers quotient(Integers a, Integers b) {
  if (sizeof a[0] == 8)
    return a / b;
  return __builtin_convertvector(__builtin_convertvector(a, Vector<double>) /
                                     __builtin_convertvector(b, Vector<double>),
                                 Integers);
}

template <class Values>
BRK_INLINE auto lastActive(Values values, Mask mask) -> decltype(+values[0]) {
  return values[31 - __builtin_clz(bitsOf(mask))];
}

// Memory that all lanes may touch.

template <int size> BRK_INLINE Words<size> loadAll(const char *from) {
  return size < 4 ? widen<size>(from) : read<Words<size>, size * lanes>(from);
}

template <int size> BRK_INLINE void storeAll(char *to, Words<size> words) {
  size < 4 ? narrow<size>(to, words) : write<size * lanes>(to, words);
}

template <int size> BRK_INLINE void blend(char *to, Mask mask, Words<size> words) {
  storeAll<size>(to, select(mask, words, loadAll<size>(to)));
}

// A record for each lane, side by side. Unless all are active, they pass through a buffer.

template <int count, int size> struct Records {
  Words<size> words[count];
};

template <int size> BRK_CALLED void copyActive(char *to, const char *from, unsigned active) {
  for (; active != 0; active &= active - 1)
    __builtin_memcpy(to + __builtin_ctz(active) * size, from + __builtin_ctz(active) * size, size);
}

template <int count, int size>
BRK_INLINE Records<count, size> loadRecords(const char *from, Mask mask) {
  char buffer[count * size * lanes];
  if (!all(mask)) {
    __builtin_memset(buffer, 0, sizeof buffer);
    copyActive<count * size>(buffer, from, bitsOf(mask));
    from = buffer;
  }
  Records<count, size> records;
#pragma GCC unroll 8
  for (int index = 0; index < count; ++index)
    records.words[index] = loadAll<size>(from + index * size * lanes);
  return records;
}

template <int count, int size>
BRK_INLINE void storeRecords(char *to, Mask mask, const Records<count, size> &records) {
  char buffer[count * size * lanes];
  char *const first = all(mask) ? to : buffer;
#pragma GCC unroll 8
  for (int index = 0; index < count; ++index)
    storeAll<size>(first + index * size * lanes, records.words[index]);
  if (!all(mask))
    copyActive<count * size>(to, buffer, bitsOf(mask));
}

template <int size> BRK_INLINE Words<size> load(const char *from, Mask mask) {
  return size < 4 ? loadRecords<1, size>(from, mask).words[0] : loadWords<size>(from, mask);
}

template <int size> BRK_INLINE void store(char *to, Mask mask, Words<size> words) {
  size < 4 ? storeRecords(to, mask, Records<1, size>{{words}}) : storeWords<size>(to, mask, words);
}

// Transposing. An Order gives `at(lane)`, the place among all the words that a lane is taken from.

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
#ifdef __clang__
  return __builtin_shufflevector(earlier, records.words[last], BRK_EACH_LANE(BRK_SOURCE));
#else
  return __builtin_shuffle(earlier, records.words[last], Words<size>{BRK_EACH_LANE(BRK_SOURCE)});
#endif
}

template <int number, int count, int size>
BRK_INLINE Words<size> field(const Records<count, size> &records) {
  return permute<FieldOrder<count, number>>(records, Number<count - 1>());
}

/// One of the vectors that hold the records whose fields these are.
template <int number, int count, int size>
BRK_INLINE Words<size> interleave(const Records<count, size> &fields) {
  return permute<RecordOrder<count, number>>(fields, Number<count - 1>());
}

// A place for each lane, at an offset that counts `unit` bytes.

template <int size, int unit>
BRK_CALLED Words<size> gatherEach(const char *from, Offsets offsets, unsigned active) {
  Words<size> words = {};
  for (; active != 0; active &= active - 1)
    words[__builtin_ctz(active)] = read<typename UnsignedOf<size>::Stored, size>(
        from + (long)offsets[__builtin_ctz(active)] * unit);
  return words;
}

template <int size, int unit>
BRK_CALLED void scatterEach(char *to, Offsets offsets, unsigned active, Words<size> words) {
  for (; active != 0; active &= active - 1)
    write<size>(to + (long)offsets[__builtin_ctz(active)] * unit, +words[__builtin_ctz(active)]);
}

template <int size, int unit>
BRK_INLINE Words<size> gather(const char *from, Offsets offsets, Mask mask) {
  return size < 4 ? gatherEach<size, unit>(from, offsets, bitsOf(mask))
                  : gatherWords<size, unit>(from, offsets, mask);
}

template <int size, int unit>
BRK_INLINE void scatter(char *to, Offsets offsets, Mask mask, Words<size> words) {
  size < 4 ? scatterEach<size, unit>(to, offsets, bitsOf(mask), words)
           : scatterWords<size, unit>(to, offsets, mask, words);
}

#undef BRK_EACH_LANE
