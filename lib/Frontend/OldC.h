// Edits for the habits of old C code that the compilers of its day let pass, and today's refuse.
// What a pragma can allow, such as `register`, needs no edit.
#pragma once

#include "Frontend/TokenFilter.h"
#include "Frontend/TokenView.h"

namespace brookc::frontend {

/// Cuts an octal number short at its first bad digit.
void filterOctal(const TokenView &tokens, unsigned at, BrookSyntax &syntax);

/// Whether `restrict` stands anywhere that C's qualifier cannot.
bool usesRestrictAsName(const TokenView &tokens);

/// Gives a keyword of C99 or C11, such as `restrict` or `_Static_assert`, its C++ spelling.
void filterCKeyword(const TokenView &tokens, unsigned at, bool isRestrictAName,
                    BrookSyntax &syntax);

/// Rewrites a declaration that starts at `begin`: an implied `int`, `auto int`, `void main`, and
/// parameters that are declared after their list.
void filterOldDeclaration(const TokenView &tokens, unsigned begin, bool isAtFileScope,
                          BrookSyntax &syntax);

} // namespace brookc::frontend
