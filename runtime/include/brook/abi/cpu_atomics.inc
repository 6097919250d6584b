// The atomics of kernels, on int, unsigned and float. As on a GPU, they order nothing else.

#define BRK_FETCH(name, builtin)                                                                   \
  template <class Word> BRK_FUNCTION Word name(Word *word, decltype(Word()) value) {               \
    return builtin(word, value, __ATOMIC_RELAXED);                                                 \
  }
BRK_FETCH(brk_atomic_add, __atomic_fetch_add)
BRK_FETCH(brk_atomic_and, __atomic_fetch_and)
BRK_FETCH(brk_atomic_or, __atomic_fetch_or)
BRK_FETCH(brk_atomic_xor, __atomic_fetch_xor)
BRK_FETCH(brk_atomic_exchange, __atomic_exchange_n)
#undef BRK_FETCH

template <class Word>
BRK_FUNCTION Word brk_atomic_compare_exchange(Word *word, decltype(Word()) expected,
                                              decltype(Word()) value) {
  __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

#define BRK_UPDATE(name, Word, isNeeded, result)                                                   \
  BRK_FUNCTION Word name(Word *word, Word value) {                                                 \
    Word old, updated;                                                                             \
    __atomic_load(word, &old, __ATOMIC_RELAXED);                                                   \
    do                                                                                             \
      updated = result;                                                                            \
    while (isNeeded &&                                                                             \
           !__atomic_compare_exchange(word, &old, &updated, true, __ATOMIC_RELAXED,                \
                                      __ATOMIC_RELAXED));                                          \
    return old;                                                                                    \
  }
BRK_UPDATE(brk_atomic_add, float, true, old + value)
BRK_UPDATE(brk_atomic_min, int, value < old, value)
BRK_UPDATE(brk_atomic_min, unsigned, value < old, value)
BRK_UPDATE(brk_atomic_max, int, value > old, value)
BRK_UPDATE(brk_atomic_max, unsigned, value > old, value)
#undef BRK_UPDATE
