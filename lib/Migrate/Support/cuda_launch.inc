//@ resize_stream
// An element is `size` Words. One that grows is padded with zeros.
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

template <class Word> void resize_words(const brook::stream &to, const brook::stream &from) {
  resize_kernel<<<unsigned((to.count() + 255) / 256), 256, 0, queue>>>(
      to.data<Word>(true), to.shape(), int(to.element_size / sizeof(Word)), from.data<Word>(),
      from.shape(), int(from.element_size / sizeof(Word)));
}

inline void resize_stream(const brook::stream &to, const brook::stream &from) {
  if (to.element_size % 4 == 0 && from.element_size % 4 == 0)
    resize_words<int>(to, from);
  else
    resize_words<char>(to, from);
  check(cudaGetLastError(), "resize_kernel");
}
