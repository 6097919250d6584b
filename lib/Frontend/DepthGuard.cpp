#include "Frontend/DepthGuard.h"

#include "Frontend/Reporter.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace brookc::frontend {
namespace {

/// The parser recurses for brackets, prefix operators and `else if`. This is twice the
/// stack that Clang gives itself. The later walks need the rest.
constexpr std::uintptr_t maxParserStack = stackBytes / 32;
/// It builds `a + b + c` in a loop, but the tree is as deep as the chain is long.
constexpr unsigned maxExpressionTokens = 500'000;

std::uintptr_t stackPosition() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

} // namespace

DepthGuard::DepthGuard(Reporter &reporter) : reporter(reporter), stackBase(stackPosition()) {}

void DepthGuard::operator()(const clang::Token &token) {
  const Location location = token.getLocation().getRawEncoding();
  // Clang moves a deep declarator to another thread.
  if (std::this_thread::get_id() == thread && stackBase - stackPosition() > maxParserStack)
    reporter.giveUp(location, diag::err_host_nesting, {});
  if (token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace, tok::eod))
    expressionLength = 0;
  else if (!token.isLiteral() && ++expressionLength > maxExpressionTokens)
    reporter.giveUp(location, diag::err_host_expression_length,
                    {llvm::utostr(maxExpressionTokens)});
}

} // namespace brookc::frontend
