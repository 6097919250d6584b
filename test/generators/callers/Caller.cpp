#include "Caller.h"

#include <brook/FixedDataType.h>
#include <brook/native.h>

#include <bit>
#include <map>
#include <thread>

using brook::abi::shape;

Caller::Caller(unsigned seed, bool isAlone) : random(seed + 1), isAlone(isAlone) {
  random.discard(3);
  // By default the CPU fuses only what would not stay in its cache.
  const bool isLarge = below(3) == 0;
  height = 2 * (isLarge ? 90 + below(20) : 1 + below(12));
  width = 2 * (isLarge ? 100 + below(40) : 2 + below(40));
  for (Field &field : fields)
    if (field = blank(); below(4) != 0)
      refill(field);
  refill(small = Field(shape(height / 2, width / 2)));
}

Caller::Field Caller::temporary() {
  return keepsTemporaries ? kept.emplace_back(blank()) : blank();
}

Caller::Field Caller::corner(const Field &of, int inset) const {
  return of.domain(int2(inset, inset), int2(width - 1 + inset, height - 1 + inset));
}

void Caller::refill(const Field &field) {
  std::minstd_rand values(++fillings);
  std::vector<float> host(height * width);
  for (float &value : host)
    value = static_cast<float>(values() % 1024) / 1024;
  field.read(host.data());
}

void Caller::observe(const brook::stream &stream) {
  std::string bytes(sizeof(float) * height * width, '\0');
  stream.write(bytes.data());
  log += std::to_string(std::hash<std::string>()(bytes));
  log += " " + std::to_string(stream.error()) + " ";
  log += stream.errorLog() + std::string("\n");
}

void Caller::observe(float value) { log += std::to_string(std::bit_cast<unsigned>(value)) + "\n"; }

Caller::Action Caller::choose(const std::vector<Choice> &choices) {
  unsigned total = 0;
  for (const Choice &choice : choices)
    total += choice.weight;
  auto chosen = choices.begin();
  for (unsigned left = below(total); left >= chosen->weight; ++chosen)
    left -= chosen->weight;
  return chosen->make();
}

/// As the operators of a vector class would compute it.
Caller::Value Caller::expression(unsigned depth) {
  if (depth == 0)
    return [field = anyField()] { return *field; };
  const Value left = expression(depth - 1), right = expression(below(depth));
  return [=, this, operation = below(17), other = anyField()] {
    const Field a = left(), r = temporary();
    switch (operation) {
    case 0:
      wave(a, r);
      break;
    case 1:
      where(a, r);
      break;
    case 2:
      gate(a, 0.5F, r);
      break;
    case 3:
      split(a, r, temporary());
      break;
    case 4:
      weigh(a, weights.data(), r);
      break;
    case 5: {
      const auto samples = blank<Sample>();
      pack(a, samples);
      unpack(samples, r);
      break;
    }
    case 6:
      diffuse(a, right(), r);
      break;
    case 7:
      slope(a, temporary(), r);
      break;
    case 8:
    case 9:
      product(a, right(), r);
      break;
    case 10: {
      const Field known = temporary(), bent = temporary();
      literal(known);
      bend(known, bent);
      mix(1, a, bent, r);
      break;
    }
    case 11: {
      const auto wide = blank<float3>(), smeared = blank<float3>();
      widen(a, wide);
      smear(wide, smeared);
      narrow(smeared, r);
      break;
    }
    case 12:
      multiply(*other, fields[0], std::min({height, width, 24}), a, r);
      break;
    case 13:
      decay(a, r);
      break;
    default:
      mix(changing(), a, right(), r);
    }
    return r;
  };
}

Caller::Action Caller::statement() {
  Field *a = anyField(), *b = anyField(), *r = anyField();
  const Value value = expression(1 + below(3));
  const auto just = [](const Action &action) { return [action] { return action; }; };
  const auto reduce = [this](auto &reduction, const Field &field) {
    float result = -1;
    reduction(field, result);
    observe(result);
  };
  return choose({
      {8, just([=] { *r = value(); })},
      {4, just([=, this] { mix(changing(), *a, *b, *r); })},
      {3, just([=] { accumulate(value(), *r); })},
      {2, just([=] { gate(*a, 0.25F, *r); })},
      {1, just([=, this] { fill(changing(), *r); })},
      {2, just([=] { split(*a, *b, *r); })},
      {2, just([=, this] { where(small, *r); })},
      {1, just([=, this] {
         ramp(brook::iter(brook::__BRTFLOAT2, height, width, -1, 0, 0, 3, changing()), *a, *r);
       })},
      {1, just([=, this] {
         const auto rounded = blank<fixed>();
         toFixed(*a, rounded);
         fromFixed(rounded, *r);
       })},
      {4, just([=, steps = 1 + below(9)] {
         for (unsigned step = 0; step < steps; ++step) {
           diffuse(*a, *b, *r);
           streamSwap(*a, *r);
         }
       })},
      {1, just([=] { lookUp(*a, value(), *r); })},
      {2, just([=, this, from = int(below(2)), to = int(below(2))] {
         wave(corner(*a, from), corner(*r, to));
         accumulate(corner(*r, from), corner(*b, to));
       })},
      {1, just([=, this] {
         const Field dropped = blank();
         dropped.assign(*a);
         accumulate(corner(*b, 0), corner(dropped, 1));
         wave(corner(dropped, 1), corner(*r, 0));
       })},
      {1, just([=] { spare(*a, *r); })},
      {1, just([=] { shift(*a, *r); })},
      {3, just([=] { reduce(sum, value()); })},
      {2, just([=] {
         product(*a, *b, *r);
         reduce(sum, *r);
       })},
      {1, just([=] { reduce(last, value()); })},
      {2, just([=, this] { largest(value(), small); })},
      {2, just([=, this, isRows = below(2) == 0] {
         const Field totals(isRows ? shape(height, 1) : shape(1, width));
         sum(value(), totals);
         mix(0.5F, totals, *a, *r);
       })},
      {3, [this] { return hintedStatement(); }},
  });
}

/// With the hints that brookc would add.
Caller::Action Caller::hintedStatement() {
  Field *a = anyField(), *r = anyField();
  if (below(2) == 0)
    return [=, this] {
      Field between = blank();
      brook::abi::expectCalls({{"wave", 2}, {"accumulate", 0}});
      wave(*a, between);
      accumulate(between, *r);
      brook::abi::release(between);
    };
  return [=, this] {
    Field reused = blank();
    product(*a, *a, reused);
    accumulate(reused, *r);
    brook::abi::discard(reused);
    wave(*r, reused);
    gate(reused, 0.75F, *a);
  };
}

Caller::Action Caller::interruption() {
  Field *a = anyField(), *r = anyField();
  const auto just = [](const Action &action) { return [action] { return action; }; };
  return choose({
      {4, just([=, this] { observe(*a); })},
      {3, just([this] { keepsTemporaries = !keepsTemporaries; })},
      {2, just([=, this] { refill(*a); })},
      {2, just([=, this] { refill(corner(*a, 1)); })},
      {2, just([this] { weights[round % 3] = changing() / 2; })},
      {2, just([=] { streamSwap(*a, *r); })},
      {1, just([=] { *r = *a; })},
      {1, just([=] { r->assign(*a); })},
      {1, just([=, this] { *r = blank(); })},
      {1, just([=, this] { wave(blank<int>(), *r); })},
      {1, just([=, this] { wave(Field(shape(2, height, width)), *r); })},
      {1, just([=] { wave(a->domain(int2(1, 1), int2(1, 1)), *r); })},
      {1, just([] { mix.domainSize(uint4(3, 1, 1, 1)); })},
      {1, just([=, this] { isAlone ? announce(*a, *r) : wave(*a, *r); })},
      {1, just([=] { brook::native(*a); })},
      {1, just([=, this] {
         std::vector<float> host(height * width, changing());
         const Field borrowing = blank();
         borrowing.read(host.data(), "async");
         accumulate(borrowing, *r);
       })},
      {1, just([=] {
         while (!a->isSync())
           std::this_thread::yield();
       })},
      {1, just([] { std::this_thread::sleep_for(std::chrono::milliseconds(3)); })},
      {2, just([=] { std::thread([=] { accumulate(*a, *r); }).join(); })},
      {1, just([=, this] { std::thread([=, this] { observe(*a); }).join(); })},
      {3, [this] { return statement(); }},
  });
}

std::string Caller::run() {
  std::vector<Action> body(1 + below(4));
  for (Action &action : body)
    action = statement();
  const int rounds = below(4) == 0 ? 30 : 8;
  std::multimap<std::size_t, Action> interruptions;
  for (unsigned count = below(6); count > 0; --count) {
    const std::size_t before = 2 * body.size() + below((rounds - 2) * body.size());
    interruptions.emplace(before, interruption());
  }

  std::size_t step = 0;
  for (round = 0; round < rounds; ++round) {
    for (const Action &action : body) {
      for (auto [next, end] = interruptions.equal_range(step++); next != end; ++next)
        next->second();
      action();
    }
  }
  mix(1, fields[0], fields[1], fields[0]); // Uses up an execution domain.
  for (const Field &field : fields)
    observe(field);
  observe(small);
  for (const Field &field : kept)
    observe(field);
  return log;
}
