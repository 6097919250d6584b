// One file's worth of kernel text in one dialect. Types and helpers are defined when they are first
// needed, each after those that it uses, so a unit holds nothing that its kernels do not call.
#pragma once

#include "CodeGen/Dialect.h"
#include "Support/Text.h"

#include <array>
#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace brookc::codegen {

class Unit {
public:
  using Writer = std::function<std::string()>;

  explicit Unit(const Dialect &dialect) : dialect(dialect) {}

  const Dialect &dialect;

  /// Adds what `write` gives, unless `name` is defined already. Gives `name` back.
  std::string define(std::string name, const Writer &write);
  /// Defines the helper `result name(parameters) { body }`.
  std::string defineHelper(const std::string &name, std::string_view result,
                           std::string_view parameters, const Writer &body);
  void append(const std::string &definition);
  const std::string &text() const { return definitions; }

  /// The name, changed if it could be a word of the target or of the generated code.
  std::string safeName(std::string_view name) const;
  /// A safe name for a function, type or constant, which nothing else has.
  std::string nameGlobal(std::string_view name);
  /// A safe name that hides nothing at file scope, nor any that is `visible`.
  std::string nameLocal(std::string_view name, const std::unordered_set<std::string> &visible);

private:
  using Names = std::unordered_set<std::string>;
  std::string firstFree(const std::string &name, const Names &alsoTaken);

  std::unordered_map<std::string, unsigned> lastNumbers;
  std::string definitions;
  std::unordered_set<std::string> defined, globals, locals;
};

} // namespace brookc::codegen
