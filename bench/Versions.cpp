#include "Versions.h"

#include "Random.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <tuple>

namespace bench {
namespace {

auto &sides() {
  static std::map<std::pair<std::string, Role>, void (*)(Size)> all;
  return all;
}

std::map<std::tuple<std::size_t, unsigned, float, float>, std::vector<float>> noises;

} // namespace

bool agree(const Result &result, const Result &expected, double tolerance) {
  const auto compare = [&](const auto &values) {
    const auto &wanted = std::get<std::decay_t<decltype(values)>>(expected);
    double largest = 0;
    for (const double value : wanted)
      largest = std::max(largest, std::fabs(value));
    return largest > 0 &&
           std::equal(values.begin(), values.end(), wanted.begin(), wanted.end(),
                      [&](double a, double b) { return std::fabs(a - b) <= tolerance * largest; });
  };
  return std::visit(compare, result);
}

Side::Side(const char *computation, Role role, void (*measureAll)(Size)) {
  sides()[{computation, role}] = measureAll;
}

void runSide(const std::string &computation, Role role, Size size) {
  const auto found = sides().find({computation, role});
  if (found == sides().end())
    throw std::runtime_error("'" + computation + "' has no version for this back end");
  found->second(size);
}

const std::vector<float> &noise(std::size_t count, unsigned seed, float low, float high) {
  std::vector<float> &values = noises[{count, seed, low, high}];
  if (values.empty()) {
    values.resize(count);
    for (std::size_t i = 0; i < count; ++i)
      values[i] = low + (high - low) * uniform(static_cast<long>(i), seed);
  }
  return values;
}

void forgetNoise() { noises.clear(); }

} // namespace bench
