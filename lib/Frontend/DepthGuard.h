// Refuses text that nests so deeply that Clang, or a walk of its AST, would run out of stack.
#pragma once

#include "clang/Lex/Token.h"

#include <cstdint>
#include <thread>

namespace brookc::frontend {

class Reporter;

/// A token watcher for the preprocessor. It must be made on the thread that will parse.
class DepthGuard {
public:
  explicit DepthGuard(Reporter &reporter);

  /// Ends the process with an error if `token` is too deep.
  void operator()(const clang::Token &token);

private:
  Reporter &reporter;
  const std::thread::id thread = std::this_thread::get_id();
  const std::uintptr_t stackBase;
  unsigned expressionLength = 0;
};

} // namespace brookc::frontend
