// Solves Poisson's equation from plain C++, with the kernels of poisson.br:
//
//     brookc poisson.br -o poisson.cpp --header poisson.h
//     c++ -O2 conjugate-gradient.cpp poisson.cpp -lbrook
#include "poisson.h"

#include <brook/Stream.h>
#include <cstdio>
#include <vector>

namespace {

using Grid = brook::Stream<double>;

constexpr int size = 127;
constexpr unsigned shape[] = {size, size};

double dot(const Grid &x, const Grid &y) {
  const Grid products(2, shape);
  multiply(x, y, products);
  double total = 0;
  sum(products, total);
  return total;
}

/// Solves laplacian(x) = b for an x that starts at zero. Returns the number of iterations.
int solve(const Grid &b, const Grid &x) {
  const Grid residual(2, shape), direction(2, shape), image(2, shape);
  residual.assign(b);
  direction.assign(b);
  double norm = dot(residual, residual);

  int iterations = 0;
  for (const double goal = 1e-20 * norm; norm > goal; ++iterations) {
    laplacian(direction, size, image);
    const double step = norm / dot(direction, image);
    axpy(step, direction, x, x);
    axpy(-step, image, residual, residual);
    const double previous = norm;
    norm = dot(residual, residual);
    axpy(norm / previous, direction, residual, direction);
  }
  return iterations;
}

} // namespace

int main() {
  // A membrane on the unit square, under a uniform load.
  const double spacing = 1.0 / (size + 1);
  std::vector<double> values(size * size, spacing * spacing);
  const Grid load(2, shape), height(2, shape);
  load.read(values.data());

  const int iterations = solve(load, height);
  height.write(values.data());
  if (height.error())
    return 1;
  std::printf("height at the centre: %.5f, after %d iterations\n", values[values.size() / 2],
              iterations);
}
