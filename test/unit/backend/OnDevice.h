// Small kernels and transfers for the tests that every back end must pass. BRT_RUNTIME picks it.
#pragma once

#include "core/Selection.h"

namespace brook::rt::test {

template <typename T> Box boxOf(const std::vector<T> &values) {
  return {values.size() * sizeof(T), 1, 1, 1};
}

template <typename T> Buffer toDevice(const std::vector<T> &values) {
  Buffer buffer = defaultDevice().allocate(values.size() * sizeof(T));
  defaultDevice().upload({buffer.memory()}, values.data(), boxOf(values), true);
  return buffer;
}

template <typename T> std::vector<T> toHost(const Buffer &buffer, std::size_t count) {
  std::vector<T> values(count);
  defaultDevice().download(values.data(), {buffer.memory()}, boxOf(values), true);
  return values;
}

/// `source` defines "run" for both GPU APIs, and `onCpu` does the same for a group of one.
inline std::unique_ptr<Program> buildKernel(const std::string &source, CpuProgram::Entry onCpu) {
  Device &device = defaultDevice();
  if (device.info().api == Api::Cpu) {
    auto program = std::make_unique<CpuProgram>();
    program->entry = onCpu;
    return program;
  }
  const char *prelude = device.info().api == Api::Cuda
                            ? "#define KERNEL extern \"C\" __global__ void\n"
                              "#define GLOBAL\n"
                              "#define GROUP blockIdx.x\n"
                            : "#pragma OPENCL FP_CONTRACT OFF\n"
                              "#define KERNEL __kernel void\n"
                              "#define GLOBAL __global\n"
                              "#define GROUP get_group_id(0)\n";
  return device.build("test", prelude + source, "run");
}

/// Adds a constant to each int.
inline std::unique_ptr<Program> buildAdder() {
  return buildKernel("KERNEL run(GLOBAL int *values, int amount) { values[GROUP] += amount; }",
                     [](const void *amount, void *const *buffers, std::size_t i) {
                       static_cast<int *>(buffers[0])[i] += *static_cast<const int *>(amount);
                     });
}

inline void launch(Program &program, std::size_t groups, const std::vector<Memory> &buffers,
                   std::span<const std::byte> arguments = {}) {
  defaultDevice().backend().launch(
      program, {.groups = {groups, 1, 1}, .buffers = buffers, .arguments = arguments});
}

inline void add(Program &adder, const Buffer &values, std::size_t count, int amount) {
  launch(adder, count, {values.memory()}, std::as_bytes(std::span(&amount, 1)));
}

} // namespace brook::rt::test
