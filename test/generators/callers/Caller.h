// A seeded caller that brookc never sees: a loop that repeats, and now and then breaks its habits.
#pragma once

#include "Kernels.h"

#include <array>
#include <functional>
#include <random>
#include <string>
#include <vector>

class Caller {
public:
  /// One that `isAlone` may print from a kernel.
  Caller(unsigned seed, bool isAlone);

  /// Gives a line for all that it has observed.
  std::string run();

private:
  using Field = brook::Stream<float>;
  using Action = std::function<void()>;
  using Value = std::function<Field()>;
  struct Choice {
    unsigned weight;
    std::function<Action()> make;
  };

  // These draw from `random`, and only the actions that they give touch streams.
  unsigned below(unsigned bound) { return random() % bound; }
  Field *anyField() { return &fields[below(fields.size())]; }
  Action choose(const std::vector<Choice> &choices);
  Value expression(unsigned depth);
  Action statement();
  Action hintedStatement();
  Action interruption();

  template <class T = float> brook::Stream<T> blank() const {
    return brook::Stream<T>(brook::abi::shape(height, width));
  }
  Field temporary();
  Field corner(const Field &of, int inset) const;
  float changing() const { return 0.25F + static_cast<float>(round % 7) / 8; }
  void refill(const Field &field);
  void observe(const brook::stream &stream);
  void observe(float value);

  std::minstd_rand random;
  const bool isAlone;
  int height, width;
  std::array<Field, 5> fields;
  Field small;
  std::array<float, 3> weights{0.5F, 0.25F, 0.75F};

  int round = 0;
  unsigned fillings = 0;
  bool keepsTemporaries = false;
  std::vector<Field> kept;
  std::string log;
};
