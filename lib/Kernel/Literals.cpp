#include "Kernel/Literals.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"

namespace brookc::kernel {
namespace {

using ir::Scalar;
using llvm::StringRef;

bool isHexadecimal(StringRef text) { return text.starts_with_insensitive("0x"); }

/// `1f` counts, as it does in Cg.
bool isReal(StringRef text) {
  return text.find_first_of(isHexadecimal(text) ? ".pP" : ".eEfF") != StringRef::npos;
}

ir::Expr parseReal(const Token &token, StringRef text, Scalar scalar, Reporter reporter) {
  if (text.consume_back_insensitive("f"))
    scalar = Scalar::Float;
  else if (text.consume_back_insensitive("l"))
    scalar = Scalar::Double;

  llvm::APFloat value(scalar == Scalar::Float ? llvm::APFloat::IEEEsingle()
                                              : llvm::APFloat::IEEEdouble());
  const auto status =
      llvm::expectedToOptional(value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven));
  if (!status || !(llvm::isDigit(text.back()) || text.back() == '.'))
    reporter.fail(token.location, diag::err_bad_literal, "floating", quoted(token.text));
  if (value.isInfinity() || (value.isZero() && *status != llvm::APFloat::opOK))
    reporter.report(token.location, diag::warn_literal_range, token.text, ir::Type(scalar),
                    value.isZero() ? "zero" : "infinity");
  return ir::makeReal(value.convertToDouble(), scalar);
}

ir::Expr parseInteger(const Token &token, StringRef text, Reporter reporter) {
  bool isUnsigned = text.consume_back_insensitive("u");
  const bool isLong = text.consume_back_insensitive("ll") || text.consume_back_insensitive("l");
  isUnsigned = isUnsigned || text.consume_back_insensitive("u");

  const unsigned radix = text.consume_front_insensitive("0x")   ? 16
                         : text.consume_front_insensitive("0b") ? 2
                         : text.starts_with("0")                ? 8
                                                                : 10;
  const auto isDigit = [&](char c) { return llvm::hexDigitValue(c) < (radix == 8 ? 10 : radix); };
  if (text.empty() || !llvm::all_of(text, isDigit))
    reporter.fail(token.location, diag::err_bad_literal, "integer", quoted(token.text));

  const StringRef digits = radix == 8 ? text.substr(0, text.find_first_of("89")) : text;
  std::uint64_t value = 0;
  if (digits.getAsInteger(radix, value))
    reporter.fail(token.location, diag::err_integer_too_large, token.text);
  if (digits != text)
    reporter.report(token.location, diag::warn_bad_octal, token.text, value);

  if (isLong || !llvm::isUIntN(isUnsigned || radix != 10 ? 32 : 31, value))
    return ir::makeInteger(value,
                           isUnsigned || !llvm::isUInt<63>(value) ? Scalar::ULong : Scalar::Long);
  ir::Expr literal = ir::makeInteger(value, isUnsigned ? Scalar::UInt : Scalar::Int);
  if (literal.integer < 0)
    literal.text = token.text;
  return literal;
}

/// Takes up to `count` digits from the front of `text`.
std::optional<unsigned> takeDigits(StringRef &text, unsigned radix, std::size_t count) {
  const StringRef digits =
      text.take_front(count).take_while([&](char c) { return llvm::hexDigitValue(c) < radix; });
  text = text.drop_front(digits.size());
  unsigned value = 0;
  return digits.getAsInteger(radix, value) ? std::nullopt : std::optional(value);
}

/// Decodes the escape sequence that follows a backslash.
bool takeEscape(StringRef &text, std::string &bytes) {
  if (text.empty())
    return false;
  const std::size_t simple = StringRef("abefnrtv\\'\"?").find(text.front());
  if (simple != StringRef::npos) {
    bytes += "\a\b\033\f\n\r\t\v\\'\"?"[simple];
    text = text.drop_front();
    return true;
  }
  if (const std::size_t count = text.consume_front("u") ? 4 : text.consume_front("U") ? 8 : 0) {
    const std::optional<unsigned> point = takeDigits(text, 16, count);
    char encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char *end = encoded;
    if (!point || !llvm::ConvertCodePointToUTF8(*point, end))
      return false;
    bytes.append(encoded, end);
    return true;
  }
  const std::optional<unsigned> byte =
      text.consume_front("x") ? takeDigits(text, 16, text.size()) : takeDigits(text, 8, 3);
  if (byte)
    bytes += static_cast<char>(*byte);
  return byte && *byte <= 0xff;
}

std::optional<std::string> unquote(StringRef text, StringRef quote) {
  if (!text.consume_front(quote) || !text.consume_back(quote))
    return std::nullopt;
  std::string bytes;
  while (!text.empty()) {
    const char c = text.front();
    text = text.drop_front();
    if (c != '\\')
      bytes += c;
    else if (!takeEscape(text, bytes))
      return std::nullopt;
  }
  return bytes;
}

} // namespace

ir::Expr parseNumber(const Token &token, Scalar unsuffixed, Reporter reporter) {
  std::string text = token.text.str();
  std::erase(text, '\'');
  ir::Expr literal = isReal(text) ? parseReal(token, text, unsuffixed, reporter)
                                  : parseInteger(token, text, reporter);
  literal.location = token.location;
  return literal;
}

bool isWrappedLiteral(const ir::Expr &expr) {
  return expr.op == ir::Op::Literal && !expr.text.empty();
}

ir::Expr parseCharacter(const Token &token, Reporter reporter) {
  const std::optional<std::string> bytes = unquote(token.text, "'");
  if (!bytes || bytes->size() != 1)
    reporter.fail(token.location, diag::err_bad_literal, "character", token.text);
  ir::Expr literal = ir::makeInteger(bytes->front(), Scalar::Char);
  literal.location = token.location;
  return literal;
}

std::string parseString(const Token &token, Reporter reporter) {
  std::optional<std::string> bytes = unquote(token.text, "\"");
  if (!bytes)
    reporter.fail(token.location, diag::err_bad_literal, "string", token.text);
  return std::move(*bytes);
}

} // namespace brookc::kernel
