// The vocabulary of the vectoriser's text, as members of a struct. cpu_lanes.h includes this once
// for each instruction set and number of lanes.
//
// The file BRK_INSTRUCTIONS gives Mask, and these: maskOf, bitsOf, any, less, less_equal, equal,
// not_equal, select, fma, sqrt, floor, ceil, trunc, rint, rotate, widen, narrow, loadWords,
// storeWords, gatherWords, scatterWords, insert and finish.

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
// An asm's operand does not instantiate its type. GCC would not know how much memory it touches,
// and would crash under -masm=intel.
static_assert(sizeof(Bytes<1>) + sizeof(Bytes<2>) + sizeof(Bytes<4>) + sizeof(Bytes<8>) ==
                  15 * lanes,
              "");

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

template <class Reals>
BRK_INLINE Reals call(void (*function)(Reals &, unsigned), Reals a, Mask mask) {
  function(a, bitsOf(mask));
  return a;
}

template <class Reals>
BRK_INLINE Reals call(void (*function)(Reals &, const Reals &, unsigned), Reals a, Reals b,
                      Mask mask) {
  function(a, b, bitsOf(mask));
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

#include "cpu_transpose.inc"

#include "cpu_scattered.inc"

#undef BRK_EACH_LANE
