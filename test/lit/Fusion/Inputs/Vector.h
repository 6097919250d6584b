// A vector class, as callers that brookc never sees have.
#include "kernels.h"

#include <cstdio>

struct Vector {
  explicit Vector(unsigned length) : length(length), s(1, &length) {}
  Vector(unsigned length, int value) : Vector(length) { fill(value, s); }

  int at(int i) const {
    int value = -1;
    s.domain(i, i + 1).write(&value);
    return value;
  }

  unsigned length;
  brook::Stream<int> s;
};

inline Vector operator+(const Vector &a, const Vector &b) {
  Vector r(a.length);
  add(a.s, b.s, r.s);
  return r;
}

inline Vector operator*(int k, const Vector &a) {
  Vector r(a.length);
  scale(k, a.s, r.s);
  return r;
}
