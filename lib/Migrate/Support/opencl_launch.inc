//@
// The kernels of one .cl file, which are compiled when the first of them is needed.
class Program {
public:
  constexpr Program(const char *file, const char *text) : name(file), source(text) {}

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
  // A CPU keeps the local arrays of a whole group on one stack, so large ones need small groups.
  Kernel(Program &program, const char *entry, size_t group = 256) : name(entry), wanted_group(group) {
    cl_int status;
    kernel = clCreateKernel(program.get(), name, &status);
    check(status, name);
    check(clGetKernelWorkGroupInfo(kernel, Context::get().device, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof largest_group, &largest_group, nullptr),
          name);
  }

  // Runs `count` work-items in groups of `group`, of which the last may be smaller. With a `group`
  // of 0 it chooses a size, and rounds the count up.
  template <class... Arguments> void run(size_t count, size_t group, const Arguments &...arguments) {
    cl_uint index = 0;
    (check(clSetKernelArg(kernel, index++, sizeof arguments, std::addressof(arguments)), name),
     ...);
    if (group == 0) {
      const size_t chosen = std::min(wanted_group, largest_group);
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
  size_t wanted_group, largest_group = 0;
};

//@ resize_stream
// An element that grows is padded with zeros.
inline void resize_stream(const brook::stream &to, const brook::stream &from) {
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
  kernel.run(to.count(), 0, to.data<char>(true), to.shape(), int(to.element_size), from.data<char>(),
             from.shape(), int(from.element_size));
}
