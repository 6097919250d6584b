// Turns the spelling of a number, a character or a string into its value.
#pragma once

#include "Kernel/Kernel.h"
#include "Kernel/Reporter.h"

namespace brookc::kernel {

/// `unsuffixed` is the type of 1.0.
///
/// A hexadecimal or octal literal of 32 bits is an int, as in Brook+. If that makes it negative,
/// `text` keeps its spelling, so that a conversion to a wider type can give the value written.
ir::Expr parseNumber(const Token &token, ir::Scalar unsuffixed, Reporter reporter);

/// Whether `expr` is a literal, such as 0xffffffff, that looks positive and is a negative int.
bool isWrappedLiteral(const ir::Expr &expr);

ir::Expr parseCharacter(const Token &token, Reporter reporter);

/// The bytes of a string, without its quotes and escapes.
std::string parseString(const Token &token, Reporter reporter);

} // namespace brookc::kernel
