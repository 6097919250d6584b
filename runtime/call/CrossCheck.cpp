#include "call/CrossCheck.h"

#include <algorithm>
#include <cmath>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;

/// Results that are all zero prove little, and programs warm up on empty streams. After this many
/// the program is trusted, but only until the process ends.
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

} // namespace

void CrossCheck::run(const std::function<void()> &launch) {
  if (signature.needsOutputsSaved && signature.needsOutputsSaved.exchange(false))
    outputsBefore = readOutputs();
  binding.bound.check = this;
  launch();
  if (onTrial.empty())
    return;

  const std::vector<Contents> optimized = readResults();
  for (const Contents &output : *outputsBefore)
    upload(*binding.bound.device, output.view, output.bytes.data(), output.type->size);
  outputsBefore.reset();
  binding.bound.isPlain = true;
  launch();
  judge(optimized, readResults());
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
  if (!outputsBefore)
    outputsBefore = readOutputs();
  onTrial.emplace(&variant, std::move(key));
  return true;
}

void CrossCheck::judge(std::span<const Contents> optimized, std::span<const Contents> plain) {
  const bool agree = std::ranges::equal(optimized, plain, [](const Contents &a, const Contents &b) {
    return areSame(a.bytes, b.bytes, *a.type);
  });
  const bool isVacuous =
      agree && std::ranges::all_of(plain, [](const Contents &result) {
        return std::ranges::count(result.bytes, std::byte{}) == std::ssize(result.bytes);
      });
  for (const auto &[variant, key] : onTrial) {
    if (!isVacuous)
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
  for (const Parameter &parameter : call.parameters())
    if (isOutput(parameter))
      outputs.push_back(read(parameter, binding.bound.views[parameter.slot]));
  return outputs;
}

std::vector<CrossCheck::Contents> CrossCheck::readResults() const {
  std::vector<Contents> results = readOutputs();
  if (const Parameter *reduced = call.find(Role::Reduce))
    results.push_back(read(*reduced, binding.target));
  for (const VoutResults::Result &vout : vouts.provided()) {
    if (vout.count > maxExtent)
      throw Error(BR_ERROR_NOT_SUPPORTED,
                  concat("cannot check ", vout.count,
                         " pushes on an untested driver; set BRT_OPTIMIZE=off"));
    results.push_back(read(*vout.parameter, vout.pushes()));
  }
  return results;
}

} // namespace brook::rt
