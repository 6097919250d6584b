inline float inHeader(const brook::Stream<float> &a) {
  unsigned n = 4;
  brook::Stream<float> t(1, &n);
  float r;
  plus(a, 0.25f, t);
  sum(t, r);
  return r;
}
