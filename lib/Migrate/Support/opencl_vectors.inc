//@ BRK_VECTORS

// The host's vectors, which are packed. Missing components are zero.
#define BRK_VECTOR_MEMBERS(Name, T)                                                                \
  operator T *() { return &x; }                                                                    \
  operator const T *() const { return &x; }
#define BRK_VECTORS(Name, T)                                                                       \
  struct Name##2 {                                                                                 \
    T x, y;                                                                                        \
    constexpr Name##2(T a = 0) : x(a), y() {}                                                      \
    template <class X, class Y> constexpr Name##2(X a, Y b) : x(a), y(b) {}                        \
    BRK_VECTOR_MEMBERS(Name, T)                                                                    \
  };                                                                                               \
  struct Name##3 {                                                                                 \
    T x, y, z;                                                                                     \
    constexpr Name##3(T a = 0) : x(a), y(), z() {}                                                 \
    template <class X, class Y, class Z = T>                                                       \
    constexpr Name##3(X a, Y b, Z c = 0) : x(a), y(b), z(c) {}                                     \
    BRK_VECTOR_MEMBERS(Name, T)                                                                    \
  };                                                                                               \
  struct Name##4 {                                                                                 \
    T x, y, z, w;                                                                                  \
    constexpr Name##4(T a = 0) : x(a), y(), z(), w() {}                                            \
    template <class X, class Y, class Z = T, class W = T>                                          \
    constexpr Name##4(X a, Y b, Z c = 0, W d = 0) : x(a), y(b), z(c), w(d) {}                      \
    BRK_VECTOR_MEMBERS(Name, T)                                                                    \
  };
//@ char2 char3 char4
BRK_VECTORS(char, signed char)
//@ uchar2 uchar3 uchar4
BRK_VECTORS(uchar, unsigned char)
//@ short2 short3 short4
BRK_VECTORS(short, short)
//@ ushort2 ushort3 ushort4
BRK_VECTORS(ushort, unsigned short)
//@ int2 int3 int4
BRK_VECTORS(int, int)
//@ uint2 uint3 uint4
BRK_VECTORS(uint, unsigned)
//@ long2 long3 long4
BRK_VECTORS(long, long)
//@ ulong2 ulong3 ulong4
BRK_VECTORS(ulong, unsigned long)
//@ float2 float3 float4
BRK_VECTORS(float, float)
//@ double2 double3 double4
BRK_VECTORS(double, double)
//@
