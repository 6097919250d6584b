//@ brk::Launch
namespace brk {

inline void check_launch(const char *kernel) { check(cudaGetLastError(), kernel); }

inline bool is_addressable(const brook::stream &array, bool /*is_scatter*/) {
  return array.is_contiguous();
}

using Use = brook::stream::Use;

template <class T> T *address_of(const brook::stream &array, Use use = Use::Keep) {
  if (!array.buffer)
    return nullptr;
  return reinterpret_cast<T *>(array.memory(use).data + array.offset * array.element_size);
}

#ifdef __CUDACC__
// The sizes of elements are in Words. One that grows is padded with zeros.
template <class Word>
__global__ void resize_kernel(Word *to, Shape shape, int size, const Word *from, Shape from_shape,
                              int from_size) {
  const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= shape_count(shape))
    return;
  const size_t j = index_of(resized_position(position_of(i, shape), shape, from_shape), from_shape);
  for (int k = 0; k < size; ++k)
    to[i * size + k] = k < from_size ? from[j * from_size + k] : 0;
}

template <class T> void resize(const brook::stream &to, const brook::stream &from) {
  using Word =
      std::conditional_t<alignof(T) % 4 == 0 && sizeof(typename ScalarOf<T>::Type) % 4 == 0, int,
                         char>;
  resize_kernel<<<unsigned((to.count() + 255) / 256), 256>>>(
      address_of<Word>(to, Use::Overwrite), to.shape(), int(sizeof(T) / sizeof(Word)),
      address_of<Word>(from), from.shape(), int(from.element_size / sizeof(Word)));
}
#else
template <class T> void resize(const brook::stream &to, const brook::stream &from);
#endif

} // namespace brk
