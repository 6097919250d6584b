// The part of cpu_lanes.inc for a place for each lane, at an offset that counts `unit` bytes.

/// Gives idle lanes the offset of an active one, so that all may read.
BRK_INLINE Offsets activeOffsets(Offsets offsets, Mask mask) {
  return all(mask) ? offsets : select(mask, offsets, splat(lastActive(offsets, mask)));
}

template <int size, int unit> BRK_INLINE Words<size> readEach(const char *from, Offsets offsets) {
#define BRK_READ(lane)                                                                             \
  read<typename UnsignedOf<size>::Stored, size>(from + (long)offsets[lane] * unit)
  return Words<size>{BRK_EACH_LANE(BRK_READ)};
}

template <int size, int unit> BRK_CALLED Words<size> gatherEach(const char *from, Offsets offsets) {
  return readEach<size, unit>(from, offsets);
}

template <int size, int unit>
BRK_CALLED void scatterEach(char *to, Offsets offsets, unsigned active, Words<size> words) {
  for (; active != 0; active &= active - 1)
    write<size>(to + (long)offsets[__builtin_ctz(active)] * unit, +words[__builtin_ctz(active)]);
}

template <int size, int unit>
BRK_INLINE Words<size> gather(const char *from, Offsets offsets, Mask mask) {
  return size < 4 ? gatherEach<size, unit>(from, activeOffsets(offsets, mask))
                  : gatherWords<size, unit>(from, offsets, mask);
}

template <int size, int unit>
BRK_INLINE void scatter(char *to, Offsets offsets, Mask mask, Words<size> words) {
  size < 4 ? scatterEach<size, unit>(to, offsets, bitsOf(mask), words)
           : scatterWords<size, unit>(to, offsets, mask, words);
}

// Records. Each lane reads a Chunk of its own at once.

template <int bytes> BRK_INLINE Chunk readChunk(const char *from) {
  typedef unsigned long long Half;
  if (bytes == 16)
    return read<Chunk, 16>(from);
  return Chunk{read<Half, 8>(from), bytes == 12 ? read<unsigned, 4>(from + 8) : 0};
}

/// A vector whose first chunk this is.
template <int size> BRK_INLINE Words<size> start(Chunk chunk, Number<16>) {
  return (Words<size>)chunk;
}
template <int size, int bytes> BRK_INLINE Words<size> start(Chunk chunk, Number<bytes>) {
  return insert<0>(Words<size>(), chunk);
}

/// The chunks of every lane that is `row` past a multiple of the words in a chunk.
template <int bytes, int size, int unit>
BRK_INLINE Words<size> readRow(const char *from, Offsets offsets, int row, Number<1>) {
  const Chunk chunk = readChunk<bytes>(from + (long)offsets[row] * unit);
  return start<size>(chunk, Number<size * lanes>());
}

template <int bytes, int size, int unit, int chunks>
BRK_INLINE Words<size> readRow(const char *from, Offsets offsets, int row, Number<chunks>) {
  return insert<chunks - 1>(
      readRow<bytes, size, unit>(from, offsets, row, Number<chunks - 1>()),
      readChunk<bytes>(from + (long)offsets[(chunks - 1) * 16 / size + row] * unit));
}

template <int count, int size, int unit, int chunks>
BRK_INLINE Records<count, size> gatherFields(const char *from, Offsets offsets, Number<chunks>) {
  Records<16 / size, size> rows;
#pragma GCC unroll 4
  for (int row = 0; row < 16 / size; ++row)
    rows.words[row] = readRow<count * size, size, unit>(from, offsets, row, Number<chunks>());
  rows = transposeChunks(rows);
  Records<count, size> fields;
#pragma GCC unroll 4
  for (int number = 0; number < count; ++number)
    fields.words[number] = rows.words[number];
  return fields;
}

/// NEON's vectors of two words are shorter than a chunk.
template <int count, int size, int unit>
BRK_INLINE Records<count, size> gatherFields(const char *from, Offsets offsets, Number<0>) {
  Records<count, size> fields;
#pragma GCC unroll 4
  for (int number = 0; number < count; ++number)
    fields.words[number] = readEach<size, unit>(from + number * size, offsets);
  return fields;
}

/// A vector for each of `count` neighbouring fields, which take 8, 12 or 16 bytes in all.
template <int count, int size, int unit>
BRK_INLINE Records<count, size> gatherFields(const char *from, Offsets offsets, Mask mask) {
  return gatherFields<count, size, unit>(from, activeOffsets(offsets, mask),
                                         Number<size * lanes / 16>());
}
