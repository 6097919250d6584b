#include "call/CrossCheck.h"

#include "launch/Footprint.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;

/// Results that are all zero or unchanged prove little, and programs warm up on empty streams.
/// After this many the program is trusted, but only until the process ends.
constexpr unsigned mostVacuousChecks = 4;

/// The verdicts, as the disk cache has them.
constexpr std::string_view agrees = "agrees", differs = "differs";

bool isOutput(const Parameter &parameter) {
  return parameter.role == Role::Output || parameter.role == Role::Scatter;
}

/// Which NaN an operation gives is up to the compiler.
bool areSame(std::span<const std::byte> a, std::span<const std::byte> b, const Type &type) {
  if (std::ranges::equal(a, b))
    return true;
  if (a.size() != b.size())
    return false;
  for (std::size_t at = 0; at < a.size(); at += type.size)
    for (const abi::Field &field : type.scalars) {
      const long double first = loadScalar(field.scalar, &a[at + field.offset]);
      const long double second = loadScalar(field.scalar, &b[at + field.offset]);
      if (first != second && !(std::isnan(first) && std::isnan(second)))
        return false;
    }
  return true;
}

/// The part of an Output's view that the call writes.
View boxOf(View view, const BoundCall &call, unsigned elementSize) {
  view.offset += offsetOf(view, call.begin) * elementSize;
  for (unsigned axis = 0; axis < maxRank; ++axis)
    view.extent[axis] = call.end[axis] - call.begin[axis];
  return view;
}

} // namespace

void CrossCheck::run(const std::function<void()> &launch) {
  if (signature.needsOutputsSaved && signature.needsOutputsSaved.exchange(false))
    outputsBefore = readOutputs();
  binding.bound.check = this;
  if (call.kernel.flags & abi::DependsOnOrder) // Two runs need not agree.
    binding.bound.isPlain = true;
  std::vector<Contents> optimized;
  try {
    launch();
    if (onTrial.empty())
      return;
    optimized = readResults();
  } catch (const std::exception &failure) {
    if (onTrial.empty())
      throw;
    repeatPlainly(launch);
    return abandon(failure);
  }
  const bool isVacuous = provesLittle(optimized);
  repeatPlainly(launch);
  try {
    judge(optimized, readResults(), isVacuous);
  } catch (const std::exception &failure) {
    if (!binding.bound.device->backend().gate.isOpen())
      throw;
    abandon(failure);
  }
}

/// To fail the call instead would have fused calls run again, on streams that they have changed.
void CrossCheck::abandon(const std::exception &failure) const {
  for (const auto &[variant, key] : onTrial)
    Variants::drop(*variant, call.kernel.name,
                   concat("the check of a variant failed: ", failure.what()));
}

void CrossCheck::repeatPlainly(const std::function<void()> &launch) {
  if (const auto saved = std::exchange(outputsBefore, std::nullopt))
    for (const Contents &output : *saved)
      upload(*binding.bound.device, output.view, output.bytes.data(), output.type->size);
  binding.bound.isPlain = true;
  launch();
}

bool CrossCheck::admits(Variants::Variant &variant, const Program &program) {
  if (onTrial.contains(&variant))
    return true;
  std::string key = "verdict on " + program.sourceHash;
  const std::optional<std::string> verdict = binding.bound.device->recall(key);
  if (verdict == agrees)
    return variant.isTrusted = true;
  if (verdict == differs) {
    reject(variant);
    return false;
  }

  if (!outputsBefore && hasLaunched && hasOutputs()) {
    signature.needsOutputsSaved = true; // It is too late to repeat this call, so try the next.
    return false;
  }
  onTrial.emplace(&variant, std::move(key));
  if (!outputsBefore)
    outputsBefore = readOutputs();
  if (!hasLaunched)
    poisonOutputs();
  return true;
}

/// A repeated call finds the right results in place, which would hide a lost store.
void CrossCheck::poisonOutputs() {
  for (Contents &output : outputsBefore.value()) {
    if (!output.isOverwritten)
      continue;
    std::vector<std::byte> inverse = output.bytes;
    for (std::byte &byte : inverse)
      byte = ~byte;
    upload(*binding.bound.device, output.view, inverse.data(), output.type->size);
    output.isPoisoned = true;
  }
}

bool CrossCheck::provesLittle(std::span<const Contents> results) const {
  const std::vector<Contents> &before = outputsBefore.value();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::vector<std::byte> &bytes = results[i].bytes;
    const bool isUnchanged = i < before.size() && !before[i].isPoisoned && bytes == before[i].bytes;
    if (!isUnchanged && std::ranges::count(bytes, std::byte{}) != std::ssize(bytes))
      return false;
  }
  return true;
}

void CrossCheck::judge(std::span<const Contents> optimized, std::span<const Contents> plain,
                       bool isVacuous) {
  const bool agree = std::ranges::equal(optimized, plain, [](const Contents &a, const Contents &b) {
    return areSame(a.bytes, b.bytes, *a.type);
  });
  for (const auto &[variant, key] : onTrial) {
    if (variant->isDropped) // Its launch failed, so the results are not its own.
      continue;
    if (!agree || !isVacuous)
      binding.bound.device->remember(key, agree ? agrees : differs);
    if (!agree)
      reject(*variant);
    else if (!isVacuous || ++variant->vacuousChecks == mostVacuousChecks)
      variant->isTrusted = true;
  }
}

void CrossCheck::reject(Variants::Variant &variant) const {
  variant.drop();
  const DeviceInfo &device = binding.bound.device->info();
  warn(call.subject(),
       concat("an optimised program gave other results than the plain one on ", device.name,
              " (driver ", device.driver, "), so the plain one is used",
              call.find(Role::Scatter) ? "; do two instances write to one element?" : ""));
}

CrossCheck::Contents CrossCheck::read(const Parameter &parameter, const View &view) const {
  const Type *type = signature.types[call.indexOf(parameter)];
  return {type, view, downloaded(*binding.bound.device, view, type->size)};
}

bool CrossCheck::hasOutputs() const { return std::ranges::any_of(call.parameters(), isOutput); }

std::vector<CrossCheck::Contents> CrossCheck::readOutputs() const {
  std::vector<Contents> outputs;
  const std::span<const View> views = binding.bound.views;
  for (const Parameter &parameter : call.parameters()) {
    if (parameter.role == Role::Scatter) {
      outputs.push_back(read(parameter, views[parameter.slot]));
    } else if (parameter.role == Role::Output) {
      const View &view = views[parameter.slot];
      outputs.push_back(read(parameter, boxOf(view, binding.bound, parameter.type->size)));
      outputs.back().isOverwritten =
          !parameter.keepsOldValue && std::ranges::count(views, view.memory, &View::memory) == 1;
    }
  }
  return outputs;
}

std::vector<CrossCheck::Contents> CrossCheck::readResults() const {
  std::vector<Contents> results = readOutputs();
  if (const Parameter *reduced = call.find(Role::Reduce))
    results.push_back(read(*reduced, binding.target));
  for (const VoutResults::Result &vout : vouts.provided()) {
    if (vout.count > maxExtent)
      throw Failure(concat(vout.count, " pushes are too many to compare"));
    results.push_back(read(*vout.parameter, vout.pushes()));
  }
  return results;
}

} // namespace brook::rt
