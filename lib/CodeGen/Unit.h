// One file's worth of kernel text for one target. Types and helpers are defined when they are first
// needed, each after those that it uses, so a unit holds nothing that its kernels do not call.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace brookc::codegen {

enum class Target { OpenCL, CUDA, Cpp };

/// Text for libbrook leans on the macros of its preludes. Exported text stands alone, and is for
/// people to read.
enum class Audience { Runtime, Person };

/// The words in which units differ. Each that can be empty ends in a space.
struct Spellings {
  llvm::StringRef inlined;
  llvm::StringRef outlined;
  llvm::StringRef global;
  llvm::StringRef local;
  llvm::StringRef constant;
  llvm::StringRef index;
  llvm::StringRef barrier;
};

template <class... Values> std::string format(const char *pattern, Values &&...values) {
  return llvm::formatv(pattern, std::forward<Values>(values)...).str();
}

/// `text` as a C string literal.
std::string quote(llvm::StringRef text);

class Unit {
public:
  Unit(Target target, Audience audience);

  const Target target;
  const Audience audience;
  const Spellings spell;

  bool isOpenCL() const { return target == Target::OpenCL; }
  bool isExport() const { return audience == Audience::Person; }

  /// Adds what `write` gives, unless `name` is defined already. Gives `name` back.
  std::string define(std::string name, llvm::function_ref<std::string()> write);
  /// Defines the helper `result name(parameters) { body }`.
  std::string defineHelper(const std::string &name, llvm::StringRef result,
                           llvm::StringRef parameters, llvm::function_ref<std::string()> body);
  void append(const std::string &definition);
  const std::string &text() const { return definitions; }

  /// The user's name, changed if it could be a word of the target or of the generated code.
  std::string safeName(llvm::StringRef name) const;
  /// A safe name for a function, type or constant, which nothing else has.
  std::string nameGlobal(llvm::StringRef name);
  /// A safe name that hides nothing at file scope, nor any name for which `isVisible` holds.
  std::string nameLocal(llvm::StringRef name, llvm::function_ref<bool(llvm::StringRef)> isVisible);

private:
  std::string definitions;
  llvm::StringSet<> defined;
  llvm::StringSet<> globals;
  llvm::StringSet<> locals;
};

} // namespace brookc::codegen
