// Exported OpenCL kernels run from a plain OpenCL program, by their entries or their header's launchers.
// REQUIRES: opencl
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for name in kernels groups; do brookc --emit=opencl %S/Inputs/$name.br --header $name.h || exit; done > all.cl
// RUN: %cxx -I. %s -lOpenCL -o host
// RUN: ./host all.cl entries | diff - %S/Inputs/expected.txt
// RUN: ./host all.cl launchers | diff - %S/Inputs/expected.txt

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "Inputs/data.h"
#include "groups.h"
#include "kernels.h"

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

static void runEntries(cl::Program &program) {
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

static void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw cl::Error(status);
}

static void runLaunchers(cl_program program) {
  using namespace brook_kernels;
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  cl_long offsets[9] = {};
  const cl::Buffer all = upload(bodies), summed = upload(sums), halves = upload(composed);
  const cl::Buffer from = upload(numbers), to = upload(mirrored), pushed = upload(repeated), starts = upload(offsets);
  const float step[] = {1, -3, 0.5f};
  check(launch_advance(program, queue(), all(), step, all(), {2}));
  check(launch_neighbours(program, queue(), upload(image)(), {3, 2}, summed(), {3, 2}));
  check(launch_compose(program, queue(), upload(maps)(), halves(), {Maps}, {2}));
  check(launch_mirror(program, queue(), from(), {8}, to(), {8}, {8}));
  check(launch_repeat(program, queue(), from(), pushed(), starts(), {8}));
  download(bodies, all), download(sums, summed), download(composed, halves);
  download(mirrored, to), download(repeated, pushed), download(offsets, starts);
  show(offsets[8]);
}

int main(int, char **argv) {
  prepare();
  std::ifstream file(argv[1]);
  cl::Program program(std::string(std::istreambuf_iterator<char>(file), {}), true);
  argv[2] == std::string("entries") ? runEntries(program) : runLaunchers(program());
}
