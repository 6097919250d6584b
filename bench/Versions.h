// A computation that is written several times over: in Brook, as a line-by-line port, and tuned.
// Cases.h lists the sizes. No Brook header is needed here, so peers serve any build of Brook.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace bench {

struct Size {
  int n, steps;
};

using Action = std::function<void()>;
using Result = std::variant<std::vector<float>, std::vector<double>, std::vector<unsigned>>;

/// Whether no value differs from the expected one by more than `tolerance` times the largest.
bool agree(const Result &result, const Result &expected, double tolerance);

struct Version {
  std::string name; ///< "port", a tuned peer's technique, or a Brook kernel's spelling.
  Action reset;     ///< Loads the inputs that `run` changes, and spoils its outputs.
  Action run;
  std::function<Result()> result;
};

/// Warms the versions up together. Then times each, and checks its result against the port's, which
/// is the first version that a case measures.
void measureVersions(const std::vector<Version> &versions);

enum class Role { Brook, Cuda, OpenMp };

/// A static Side registers the function that measures a computation's versions in one role.
struct Side {
  Side(const char *computation, Role role, void (*measureAll)(Size));
};

/// Throws if no such side is linked in.
void runSide(const std::string &computation, Role role, Size size);

/// Pseudo-random numbers in [low, high), which are kept until forgetNoise.
const std::vector<float> &noise(std::size_t count, unsigned seed, float low = 0, float high = 1);
void forgetNoise();

template <class T> std::vector<T> noiseAs(std::size_t count, unsigned seed, float low, float high) {
  const auto &values = noise(count, seed, low, high);
  return {values.begin(), values.end()};
}

/// Four floats for each: a place in a box of side 5, and a radius from 0.1 to 0.35.
inline std::vector<float> screenedAtoms(std::size_t count) {
  std::vector<float> atoms = noise(4 * count, 1, 0, 5);
  for (std::size_t radius = 3; radius < atoms.size(); radius += 4)
    atoms[radius] = 0.1F + atoms[radius] / 20;
  return atoms;
}

} // namespace bench
