// The IR's text form: one statement to a line, with every type and conversion shown. Reader.h reads
// it back. Comments are left out. Where two things share a name, or a name is a word
// of the text form, a number follows it, as in `sum#2`.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// `functions` in the order given, after the structs and constants that they use. A `#line`
/// precedes each function and statement whose location is in `lines`.
std::string print(std::span<Function *const> functions, const LineTable &lines = {});

/// It has no closing parenthesis, and so cannot end a raw string that it stands in.
std::string lineDirective(const SourceLine &line);

std::string_view nameOf(Role role);
std::string_view nameOf(FaultKind fault);

/// The shortest digits that read back as a finite real literal, with a point or an exponent.
std::string digitsOf(const Expr &literal);

} // namespace brookc::ir
