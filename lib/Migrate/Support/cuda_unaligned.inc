//@ brks::Unaligned
// Unaligned<float4> is for a member of a struct that float4's alignment would move. It has the same
// components and converts both ways, but no float4 & or float4 * can refer to it.
namespace layout { // So that such an operand does not bring in the operators of brks.

template <class V, size_t Width = sizeof(V) / sizeof(V::x)> struct Vector;

template <class V> struct Vector<V, 2> {
  using T = decltype(V::x);
  T x, y;

  Vector() = default;
  __host__ __device__ constexpr Vector(T a, T b = 0) : x(a), y(b) {}
  __host__ __device__ constexpr Vector(V v) : x(v.x), y(v.y) {}
  __host__ __device__ constexpr operator V() const { return {x, y}; }
};

template <class V> struct Vector<V, 4> {
  using T = decltype(V::x);
  T x, y, z, w;

  Vector() = default;
  __host__ __device__ constexpr Vector(T a, T b = 0, T c = 0, T d = 0) : x(a), y(b), z(c), w(d) {}
  __host__ __device__ constexpr Vector(V v) : x(v.x), y(v.y), z(v.z), w(v.w) {}
  __host__ __device__ constexpr operator V() const { return {x, y, z, w}; }
};

template <class V> struct Of { using Type = Vector<V>; };
template <class V> struct Of<const V> { using Type = const Vector<V>; };
template <class V, size_t N> struct Of<V[N]> { using Type = typename Of<V>::Type[N]; };

} // namespace layout

template <class V> using Unaligned = typename layout::Of<V>::Type;

