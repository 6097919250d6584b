// Exported OpenCL kernels run from a plain OpenCL program.
// REQUIRES: opencl
// RUN: brookc --emit=opencl %S/Inputs/kernels.br -o %t.cl
// RUN: %cxx %s -lOpenCL -o %t
// RUN: %t %t.cl | diff - %S/Inputs/expected.txt

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "Inputs/data.h"

#include <fstream>
#include <numeric>

struct Shape { int x = 1, y = 1, z = 1, w = 1; };

template <class Host> static cl::Buffer upload(Host &host) {
  return cl::Buffer(CL_MEM_COPY_HOST_PTR, sizeof host, &host);
}

template <class Host> static void download(Host &host, const cl::Buffer &buffer) {
  cl::enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof host, &host);
}

template <class... Arguments>
static void run(cl::Program &program, const char *name, int items, int group, Arguments... arguments) {
  cl::KernelFunctor<Arguments...>(program, name)(cl::EnqueueArgs(items, group), arguments...);
}

int main(int, char **argv) {
  prepare();
  std::ifstream file(argv[1]);
  cl::Program program(std::string(std::istreambuf_iterator<char>(file), {}), true);

  const cl::Buffer all = upload(bodies), summed = upload(sums);
  struct { float x, y, z; } step = {1, -3, 0.5f};
  run(program, "advance_kernel", 4, 4, all, step, all, Shape{2});
  download(bodies, all);
  run(program, "neighbours_kernel", 8, 4, upload(image), Shape{3, 2}, summed, Shape{3, 2});
  download(sums, summed);

  cl::Buffer operands = upload(maps);
  for (int each = Maps / 2, runs; each > 1; each = runs) {
    runs = (each + 63) / 64;
    const cl::Buffer results(CL_MEM_READ_WRITE, 2 * runs * sizeof maps[0]);
    run(program, "compose_kernel", 2 * runs, 1, operands, results, Shape{2 * each}, Shape{each});
    operands = results;
  }
  download(composed, operands);

  cl_long offsets[9] = {};
  const cl::Buffer from = upload(numbers), to = upload(mirrored), pushed = upload(repeated);
  run(program, "mirror_kernel", 8, 4, from, Shape{8}, to, Shape{8}, Shape{8});
  download(mirrored, to);
  const cl::Buffer counts = upload(offsets);
  run(program, "repeat_kernel", 8, 4, from, cl::Buffer(), counts, Shape{8});
  download(offsets, counts);
  std::exclusive_scan(offsets, offsets + 9, offsets, cl_long(0));
  run(program, "repeat_kernel", 8, 4, from, pushed, upload(offsets), Shape{8});
  download(repeated, pushed);
  show(offsets[8]);
}
