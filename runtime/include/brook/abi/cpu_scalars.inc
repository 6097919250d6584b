// The part of cpu_lanes.inc that a text with no vectors needs.

template <class Value, int size> BRK_INLINE Value read(const void *from) {
  Value value = Value();
  __builtin_memcpy(&value, from, size);
  return value;
}

template <int size, class Value> BRK_INLINE void write(void *to, Value value) {
  __builtin_memcpy(to, &value, size);
}

template <class Bits, class Real> BRK_INLINE Bits bitcast(Real real) {
  return read<Bits, sizeof real>(&real);
}

template <int bits> BRK_INLINE unsigned rotate(unsigned a) { return a << bits | a >> (32 - bits); }

template <class Value> BRK_INLINE Value min(Value a, Value b) { return a < b ? a : b; }
template <class Value> BRK_INLINE Value max(Value a, Value b) { return a > b ? a : b; }
