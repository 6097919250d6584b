// Checks printf's arguments against its format, and rewrites the format so that each conversion
// takes one scalar: strings are copied in, and a vector's conversion is repeated between commas.

#include "Kernel/Checker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace brookc::kernel {

using namespace ir;
using llvm::StringRef;

namespace {

constexpr int widestField = 4095;

StringRef untilNull(StringRef text) { return text.split('\0').first; }

struct Conversion {
  StringRef spelling;
  std::string flags;
  std::optional<int> width, precision;
  unsigned components = 0; ///< From OpenCL's "%v4f". Zero takes any number.
  StringRef length;
  char letter = 0;

  bool isReal() const { return StringRef("aAeEfFgG").contains(letter); }
  bool isLong() const { return length.find_first_of("ljztq") == 0; }

  /// For an operand of this type.
  std::string str(Scalar scalar) const {
    std::string text = "%" + flags;
    if (width)
      text += std::to_string(*width);
    if (precision)
      text += "." + std::to_string(*precision);
    if (scalar == Scalar::Long || scalar == Scalar::ULong)
      text += "ll";
    else if (!isReal() && (length == "h" || length == "hh"))
      text += length;
    return text + letter;
  }
};

} // namespace

class Checker::FormatCheck {
public:
  FormatCheck(Checker &checker, llvm::MutableArrayRef<PrintArgument> arguments)
      : checker(checker), formatLocation(arguments.front().location),
        format(untilNull(arguments.front().text)), arguments(arguments.drop_front()) {}

  Expr run() {
    while (!format.empty()) {
      const StringRef plain = format.starts_with("%%") ? "%%" : format.split('%').first;
      result.text += plain;
      format = format.drop_front(plain.size());
      if (!plain.empty())
        continue;
      const Conversion conversion = readConversion();
      if (conversion.letter == 's')
        addString(conversion, take(conversion));
      else
        addValue(conversion, take(conversion));
    }
    if (!arguments.empty())
      checker.fail(arguments.front().location, diag::err_format_unused);
    return std::move(result);
  }

private:
  Conversion readConversion() {
    static const llvm::Regex syntax("^%([-+ #0]*)([0-9]+|[*])?([.]([0-9]*|[*]))?(v[234])?"
                                    "(hh|hl|h|ll|l|L|j|z|t|q)?(.?)");
    llvm::SmallVector<StringRef, 8> parts;
    syntax.match(format, &parts);
    format = format.drop_front(parts[0].size());
    Conversion conversion{.spelling = parts[0], .flags = parts[1].str(), .length = parts[6]};
    if (parts[7].empty() || !StringRef("diouxXaAeEfFgGcs").contains(parts[7]) ||
        (StringRef("cs").contains(parts[7]) && !conversion.length.empty()))
      checker.fail(formatLocation, diag::err_format_conversion, conversion.spelling);
    conversion.letter = parts[7].front();
    if (!parts[5].empty())
      conversion.components = parts[5].back() - '0';

    if (!parts[2].empty()) {
      const int width = readField(parts[2], conversion);
      if (width < 0)
        conversion.flags += '-';
      if (width)
        conversion.width = std::abs(width);
    }
    if (!parts[3].empty())
      if (const int precision = readField(parts[4], conversion); precision >= 0)
        conversion.precision = precision;
    return conversion;
  }

  int readField(StringRef digits, const Conversion &conversion) {
    if (digits == "*")
      return checker.requireConstant(take(conversion).value.value_or(Expr()),
                                     "the argument for '*'", -widestField, widestField);
    int value = 0;
    if (!digits.empty() && (digits.getAsInteger(10, value) || value > widestField))
      checker.fail(formatLocation, diag::err_format_conversion, conversion.spelling);
    return value;
  }

  PrintArgument &take(const Conversion &conversion) {
    if (arguments.empty())
      checker.fail(formatLocation, diag::err_format_missing, conversion.spelling);
    PrintArgument &argument = arguments.front();
    arguments = arguments.drop_front();
    return argument;
  }

  [[noreturn]] void mismatch(const Conversion &conversion, const PrintArgument &argument,
                             StringRef wanted) {
    checker.fail(argument.location, diag::err_format_type, conversion.spelling, wanted,
                 argument.value ? quoted(argument.value->type.str()) : "a string");
  }

  void addString(const Conversion &conversion, const PrintArgument &argument) {
    if (argument.value)
      mismatch(conversion, argument, "a string literal");
    StringRef text = untilNull(argument.text);
    if (conversion.precision)
      text = text.take_front(*conversion.precision);
    const std::string padding(std::max(conversion.width.value_or(0) - int(text.size()), 0), ' ');
    const bool isLeft = StringRef(conversion.flags).contains('-');
    for (char c : isLeft ? text.str() + padding : padding + text.str())
      result.text.append(c == '%' ? 2 : 1, c);
  }

  Scalar operandScalar(const Conversion &conversion, const PrintArgument &argument) {
    const StringRef wanted = conversion.isReal() ? "a float or a double" : "an integer";
    if (!argument.value || !argument.value->type.isNumeric())
      mismatch(conversion, argument, wanted);
    const Expr &value = *argument.value;
    if (conversion.isReal() != value.type.isReal() && !isTruth(value))
      mismatch(conversion, argument, wanted);
    if (conversion.isReal())
      return std::max(value.type.scalar, Scalar::Float);

    const bool isSigned = StringRef("dic").contains(conversion.letter);
    if (conversion.isLong())
      return isSigned ? Scalar::Long : Scalar::ULong;
    if (value.type.isInteger() && value.type.scalar >= Scalar::Long && !isTruth(value)) {
      const std::optional<Constant> constant = evaluate(value); // As from sizeof.
      if (!constant || constant->convertedTo(Scalar::Int).integer != constant->integer)
        mismatch(conversion, argument, "an integer of at most 32 bits");
    }
    return isSigned ? Scalar::Int : Scalar::UInt;
  }

  void addValue(const Conversion &conversion, PrintArgument &argument) {
    if (argument.value)
      argument.value = checker.loaded(std::move(*argument.value));
    const Scalar scalar = operandScalar(conversion, argument);
    const unsigned width = argument.value->type.width;
    if (conversion.components && conversion.components != width)
      mismatch(conversion, argument, counted(conversion.components, "component"));
    result.text += llvm::join(std::vector(width, conversion.str(scalar)), ",");
    result.operands.push_back(checker.coerce(std::move(*argument.value), Type(scalar, width)));
  }

  Checker &checker;
  Location formatLocation;
  StringRef format;
  llvm::MutableArrayRef<PrintArgument> arguments;
  Expr result{Op::Printf};
};

Expr Checker::print(std::vector<PrintArgument> arguments, Location location) {
  if (arguments.empty() || arguments.front().value)
    fail(location, diag::err_format_not_literal);
  Expr call = FormatCheck(*this, arguments).run();
  call.location = location;
  return call;
}

} // namespace brookc::kernel
