// Recognises host declarations with stream declarators, and edits them into C++:
//
//   float a<H, W>, b;              brook::Stream<float> a{shape(H, W)}; float b;
//   void f(float s<>, T (*p)<>)    void f(brook::stream s, brook::stream *p)
//   iter float i<N> = iter(a, b);  brook::iter i{iterate<float>(shape(N), a, b)};
#pragma once

#include "Frontend/TokenFilter.h"
#include "Frontend/TokenView.h"

namespace brookc::frontend {

enum class DeclarationContext {
  Statement,
  Header, ///< In the parentheses of `if`, `for`, `switch` or `while`.
  Member,
  Parameter,
};

/// Does nothing unless the tokens at `begin` are such a declaration.
void filterStreamDeclaration(const TokenView &tokens, unsigned begin, DeclarationContext context,
                             BrookSyntax &syntax);

/// Whether the tokens at `at` are a vector type in two words, as `unsigned int4`.
bool isTwoWordVector(const TokenView &tokens, unsigned at);

} // namespace brookc::frontend
