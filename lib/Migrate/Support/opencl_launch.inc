//@ brk::Launch
namespace brk {

// The kernels of one .cl file, which are compiled when the first of them is needed.
class Program {
public:
  constexpr Program(const char *name, const char *source) : name(name), source(source) {}

  cl_program get() {
    std::call_once(once, [&] { build(); });
    return program;
  }

private:
  void build() {
    const Context &context = Context::get();
    cl_int status;
    program = clCreateProgramWithSource(context.context, 1, &source, nullptr, &status);
    check(status, "clCreateProgramWithSource");
    cl_device_fp_config floats = 0;
    clGetDeviceInfo(context.device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, nullptr);
    const bool can_round = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    const char *options = can_round ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
    if (clBuildProgram(program, 1, &context.device, options, nullptr, nullptr) == CL_SUCCESS)
      return;
    size_t size = 0;
    clGetProgramBuildInfo(program, context.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    clGetProgramBuildInfo(program, context.device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    fail(name, log.c_str());
  }

  const char *name, *source;
  cl_program program = nullptr;
  std::once_flag once;
};

// A cl_kernel holds its arguments, so each thread needs its own.
class Kernel {
public:
  Kernel(Program &program, const char *name) : name(name) {
    cl_int status;
    kernel = clCreateKernel(program.get(), name, &status);
    check(status, name);
    check(clGetKernelWorkGroupInfo(kernel, Context::get().device, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof largest_group, &largest_group, nullptr),
          name);
  }

  // Runs grid.count() work-items. If grid.group_size does not divide that, the last group
  // is smaller.
  template <class Grid, class... Arguments>
  void run(const Grid &grid, const Arguments &...arguments) {
    cl_uint index = 0;
    (check(clSetKernelArg(kernel, index++, sizeof arguments, std::addressof(arguments)), name),
     ...);
    const size_t count = grid.count(), group = grid.group_size;
    if (group == 0) {
      const size_t chosen = std::min<size_t>(256, largest_group);
      return enqueue(0, (count + chosen - 1) / chosen * chosen, chosen);
    }
    const size_t rest = count % group;
    enqueue(0, count - rest, group);
    enqueue(count - rest, rest, rest);
  }

private:
  void enqueue(size_t first, size_t count, size_t group) const {
    if (count)
      check(clEnqueueNDRangeKernel(Context::get().queue, kernel, 1, &first, &count, &group, 0,
                                   nullptr, nullptr),
            name);
  }

  const char *name;
  cl_kernel kernel;
  size_t largest_group = 0;
};

inline void check_launch(const char *kernel) { check(clFlush(Context::get().queue), kernel); }

// A cl_mem has no offset, and a scatter needs the spare element after the whole array.
inline bool is_addressable(const brook::stream &array, bool is_scatter) {
  return array.offset == 0 && (is_scatter ? array.extents == array.whole : array.is_contiguous());
}

using Use = brook::stream::Use;

template <class T> cl_mem address_of(const brook::stream &array, Use use = Use::Keep) {
  return array.buffer ? array.memory(use).data : nullptr;
}

// An element that grows is padded with zeros.
template <class T> void resize(const brook::stream &to, const brook::stream &from) {
  static Program program("resize", R"(
    __kernel void resize(__global char *to, int4 shape, int size,
                         __global const char *from, int4 from_shape, int from_size) {
      const long4 m = convert_long4(shape), n = convert_long4(from_shape);
      const long i = get_global_id(0);
      if (i >= m.x * m.y * m.z * m.w)
        return;
      const long4 at = i / (long4)(1, m.x, m.x * m.y, m.x * m.y * m.z) % m * n / m;
      const long j = ((at.w * n.z + at.z) * n.y + at.y) * n.x + at.x;
      for (int k = 0; k < size; ++k)
        to[i * size + k] = k < from_size ? from[j * from_size + k] : 0;
    })");
  static thread_local Kernel kernel(program, "resize");
  const struct {
    size_t items, group_size;
    size_t count() const { return items; }
  } grid{to.count(), 0};
  kernel.run(grid, address_of<T>(to, Use::Overwrite), to.shape(), int(sizeof(T)),
             address_of<T>(from), from.shape(), int(from.element_size));
}

} // namespace brk
