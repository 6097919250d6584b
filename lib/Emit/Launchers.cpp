#include "Emit/Launchers.h"

#include "Emit/ReservedWords.h"
#include "Generator/Generator.h"
#include "Support/Text.h"

namespace brookc::emit {

const char *const openCLLaunchSupport =
    R"(// Any value that has the host's layout of a vector or a struct.
template <size_t Size> struct brk_value {
  template <class T> brk_value(const T &value) {
    static_assert(sizeof value == Size, "the argument has another size than the parameter");
    std::memcpy(bytes, std::addressof(value), Size);
  }
  char bytes[Size];
};

// Queues `count` work-items of an entry, in groups of `group` unless that is 0.
template <class... Arguments>
cl_int brk_run(cl_program program, const char *entry, cl_command_queue queue, size_t count,
               size_t group, const Arguments &...arguments) {
  cl_int status;
  const cl_kernel kernel = clCreateKernel(program, entry, &status);
  if (status != CL_SUCCESS)
    return status;
  cl_uint index = 0;
  for (const auto &argument : {std::pair<size_t, const void *>(sizeof arguments, &arguments)...})
    status = status ? status : clSetKernelArg(kernel, index++, argument.first, argument.second);
  // The driver chooses the groups of other kernels, among the divisors of the count.
  const size_t step = group ? group : 256, items = (count + step - 1) / step * step;
  if (status == CL_SUCCESS)
    status = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, group ? &group : nullptr, 0,
                                    nullptr, nullptr);
  clReleaseKernel(kernel);
  return status;
}

inline cl_mem brk_allocate(cl_command_queue queue, size_t size, cl_int *status) {
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
  return clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, status);
}

// Turns `count` counts into offsets, and puts their total after them. It waits for the queue.
inline cl_int brk_sum_counts(cl_command_queue queue, cl_mem offsets, size_t count) {
  std::vector<cl_long> sums(count + 1);
  if (cl_int status = clEnqueueReadBuffer(queue, offsets, CL_TRUE, 0, count * sizeof sums[0],
                                          &sums[1], 0, nullptr, nullptr))
    return status;
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  return clEnqueueWriteBuffer(queue, offsets, CL_TRUE, 0, sums.size() * sizeof sums[0], &sums[0], 0,
                              nullptr, nullptr);
}
)";

namespace {

using namespace ir;

const char *const reductionComment =
    "// Each extent of the result's shape must divide the input's.\n";
const char *const voutComment =
    "// Each array of offsets has one more entry than `shape` has elements. The last is set\n"
    "// to the number of values pushed.\n";

const char *const reductionBody =
    R"(  if (!brk_divides(brk_target, {shape}))
    return {invalid};
  brk_shape brk_block{{{shape}.x / brk_target.x, {shape}.y / brk_target.y,
                      {shape}.z / brk_target.z, {shape}.w / brk_target.w}};
  const long long brk_results = brk_count(brk_target);
  for (decltype({result}) brk_partial = nullptr; brk_partial != {result};) {{
    const int brk_runs = int((brk_count(brk_block) - 1) / {length} + 1);
    auto brk_to = {result};
{pass}    {input} = brk_partial = brk_to;
    {shape} = {{brk_runs, (int)brk_results}};
    brk_block = {{brk_runs}};
  }}
)";

const char *const cudaPass =
    R"(    if (brk_runs > 1 && cudaMallocAsync(&brk_to, brk_results * brk_runs * sizeof *brk_to, brk_queue))
      brk_to = {0}; // Out of memory, which ends the loop.
    else
      {1};
    if (brk_partial)
      cudaFreeAsync(brk_partial, brk_queue);
)";

const char *const openCLPass = R"(    if (brk_runs > 1)
      brk_to = brk_allocate(brk_queue, brk_results * brk_runs * {0}, &brk_status);
    if (brk_status == CL_SUCCESS)
      brk_status = {1};
    if (brk_partial)
      clReleaseMemObject(brk_partial);
    if (brk_status != CL_SUCCESS && brk_runs > 1 && brk_to)
      clReleaseMemObject(brk_to);
    if (brk_status != CL_SUCCESS)
      break;
)";

/// The names of an entry's parameters, by what they stand for.
class Names {
public:
  explicit Names(const EntrySignature &signature, std::vector<std::string> given)
      : all(std::move(given)) {
    for (const Variable *parameter : signature.parameters) {
      roles.push_back(parameter->role);
      if (parameter->isStreamArray() || parameter->role == Role::Vout)
        roles.push_back(Role::Local);
      if (parameter->role == Role::Vout)
        offsets.push_back(all[roles.size() - 1]);
    }
    shape = all[roles.size()];
    count = format("brk_count({})", shape);
  }

  std::vector<std::string> all, offsets;
  std::string shape, count;

  const std::string &of(Role role) const {
    return all[std::ranges::find(roles, role) - roles.begin()];
  }

  /// All of them, but `replacement` for those of the role `replaced`.
  std::string passed(Role replaced, const std::string &replacement) const {
    std::vector<std::string> names = all;
    for (auto [name, role] : zip(names, roles))
      if (role == replaced)
        name = replacement;
    return join(names);
  }

  std::string reduction(const std::string &pass, const char *invalid) const {
    return format(reductionBody, fmt::arg("shape", shape), fmt::arg("result", of(Role::Reduce)),
                  fmt::arg("length", generator::exportedRunLength), fmt::arg("pass", pass),
                  fmt::arg("invalid", invalid), fmt::arg("input", of(Role::Input)));
  }

private:
  std::vector<Role> roles;
};

const char *commentOn(const EntrySignature &signature) {
  return signature.has(Role::Reduce) ? reductionComment
         : signature.has(Role::Vout) ? voutComment
                                     : "";
}

std::string openCLHostType(const Variable &parameter) {
  const Type &type = parameter.type;
  if (parameter.role == Role::Iterator)
    return "brk_stored_iterator";
  if (parameter.role != Role::Constant)
    return "cl_mem";
  if (type.isScalar() && type.encoding == Encoding::Plain)
    return type == Scalar::Bool ? "cl_uchar" : "cl_" + type.str();
  return format("brk_value<{}>", type.size());
}

} // namespace

CudaLauncher cudaLauncher(const EntrySignature &signature) {
  const Names names(signature, signature.names);
  const auto launch = [&](const std::string &threads, const std::string &arguments) {
    return format("{0}<<<({1} - 1) / {2} + 1, {2}, 0, brk_queue>>>({3})", signature.entry, threads,
                  signature.groupSize ? signature.groupSize : schedule::largestGroup, arguments);
  };
  const bool reduces = signature.has(Role::Reduce);
  std::string body;
  if (!names.offsets.empty())
    body = "  " + launch(names.count, names.passed(Role::Vout, "nullptr")) + ";\n";
  for (const std::string &offsets : names.offsets)
    body += format(
        "  thrust::exclusive_scan(thrust::cuda::par.on(brk_queue), {0}, {0} + {1} + 1, {0});\n",
        offsets, names.count);
  body += reduces ? names.reduction(format(cudaPass, names.of(Role::Reduce),
                                           launch("brk_results * brk_runs",
                                                  names.passed(Role::Reduce, "brk_to"))),
                                    "cudaErrorInvalidValue")
                  : "  " + launch(names.count, join(names.all)) + ";\n";

  const auto head = [&](bool hasDefaults) {
    std::vector<std::string> declarations = signature.declarations;
    if (reduces)
      declarations.back() = hasDefaults ? "brk_shape brk_target = {}" : "brk_shape brk_target";
    return format("cudaError_t launch_{}({}, cudaStream_t brk_queue{})", signature.kernel,
                  join(declarations), hasDefaults ? " = 0" : "");
  };
  return {commentOn(signature) + head(true) + ";\n",
          format("{} {{\n  if ({} == 0)\n    return cudaSuccess;\n"
                 "{}  return cudaGetLastError();\n}}\n",
                 head(false), names.count, body)};
}

std::string openCLLauncher(const EntrySignature &signature) {
  std::vector<std::string> own = signature.names, declarations;
  for (std::string &name : own)
    if (isReservedWord(name) && !name.starts_with("brk_"))
      name.insert(0, "u_");
  const Names names(signature, own);
  const auto declare = [&](const std::string &type) {
    declarations.push_back(type + " " + own[declarations.size()]);
  };
  std::uint64_t resultSize = 0;
  for (const Variable *parameter : signature.parameters) {
    declare(openCLHostType(*parameter));
    if (parameter->isStreamArray() || parameter->role == Role::Vout)
      declare(parameter->isStreamArray() ? "brk_shape" : "cl_mem");
    if (parameter->role == Role::Reduce)
      resultSize = parameter->type.size();
  }
  declare("brk_shape");

  const auto launch = [&](const std::string &items, const std::string &arguments) {
    return format("brk_run(brk_program, \"{}\", brk_queue, {}, {}, {})", signature.entry, items,
                  signature.groupSize, arguments);
  };
  std::string body = "  cl_int brk_status = CL_SUCCESS;\n";
  const auto step = [&](const std::string &call) {
    body += "  if (brk_status == CL_SUCCESS)\n    brk_status = " + call + ";\n";
  };
  if (!names.offsets.empty())
    step(launch(names.count, names.passed(Role::Vout, "cl_mem()")));
  for (const std::string &offsets : names.offsets)
    step(format("brk_sum_counts(brk_queue, {}, {})", offsets, names.count));
  if (resultSize) {
    declarations.emplace_back("brk_shape brk_target = {}");
    body += names.reduction(
        format(openCLPass, resultSize,
               launch("brk_results * brk_runs", names.passed(Role::Reduce, "brk_to"))),
        "CL_INVALID_VALUE");
  } else {
    step(launch(names.count, join(own)));
  }
  return format("{}inline cl_int launch_{}(cl_program brk_program, cl_command_queue brk_queue, {}) "
                "{{\n  if ({} == 0)\n    return CL_SUCCESS;\n{}  return brk_status;\n}}\n",
                commentOn(signature), signature.kernel, join(declarations), names.count, body);
}

} // namespace brookc::emit
