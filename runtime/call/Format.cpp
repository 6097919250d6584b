#include "call/Format.h"

#include "support/ForkSafety.h"

#include <bit>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace brook::rt {
namespace {

/// Puts this thread alone in the C locale for a while.
class CLocale {
public:
  CLocale() {
    previous = uselocale(madeOnce([] { return newlocale(LC_ALL_MASK, "C", nullptr); }));
  }
  CLocale(const CLocale &) = delete;
  CLocale &operator=(const CLocale &) = delete;
  ~CLocale() { uselocale(previous); }

private:
  locale_t previous;
};

template <class Value> void appendPrinted(std::string &text, const char *format, Value value) {
  char small[64];
  const int length = std::snprintf(small, sizeof small, format, value);
  if (length < int(sizeof small)) {
    text.append(small, std::max(length, 0));
    return;
  }
  const std::size_t start = text.size();
  text.resize(start + length);
  std::snprintf(&text[start], length + 1, format, value);
}

struct Value {
  char kind;
  std::uint64_t bits;

  double real() const {
    if (kind != 'f' && kind != 'd')
      return double(kind == 'i' ? std::int32_t(bits) : std::int64_t(bits));
    const double value =
        kind == 'f' ? std::bit_cast<float>(std::uint32_t(bits)) : std::bit_cast<double>(bits);
    // Devices disagree on the sign of a NaN.
    return std::isnan(value) ? std::fabs(value) : value;
  }

  /// How many high bits an integer conversion with that length modifier ignores.
  unsigned spareBits(std::string_view length) const {
    if (length == "hh")
      return 56;
    if (length == "h")
      return 48;
    return kind == 'i' || kind == 'u' ? 32 : 0;
  }
};

/// `start` is the conversion up to its length modifier.
void appendConverted(std::string &text, std::string start, std::string_view length, char letter,
                     const Value &value) {
  const unsigned spare = value.spareBits(length);
  if (std::strchr("aAeEfFgG", letter))
    appendPrinted(text, (start += letter).c_str(), value.real());
  else if (letter == 'c')
    appendPrinted(text, (start += letter).c_str(), int(value.bits));
  else if (std::strchr("ouxX", letter))
    appendPrinted(text, (start + "ll" + letter).c_str(),
                  static_cast<unsigned long long>(value.bits << spare >> spare));
  else
    appendPrinted(text, (start += "lld").c_str(),
                  static_cast<long long>(value.bits << spare) >> spare);
}

} // namespace

void appendFormatted(std::string &text, const char *format, const char *kinds,
                     std::span<const std::uint64_t> values) {
  const CLocale locale;
  std::size_t used = 0;
  const auto next = [&] {
    const Value value{kinds[used], values[used]};
    ++used;
    return value;
  };

  while (const char *percent = std::strchr(format, '%')) {
    text.append(format, percent);
    format = percent + 1;
    if (*format == '%') {
      text += *format++;
      continue;
    }
    std::string start = "%";
    for (; *format && std::strchr("-+ #0123456789.*", *format); ++format) {
      if (*format != '*' || used == values.size())
        start += *format;
      else if (const auto number = std::int32_t(next().bits); number < 0 && start.back() == '.')
        start.pop_back();
      else
        start += std::to_string(number);
    }
    const std::string_view length(format, std::strspn(format, "hlLjzt"));
    format += length.size();
    if (used == values.size() || !*format || !std::strchr("diouxXcaAeEfFgG", *format))
      text.append(percent, format);
    else
      appendConverted(text, std::move(start), length, *format++, next());
  }
  text += format;
}

std::string formatNumber(const char *format, long double value) {
  const CLocale locale;
  std::string text;
  appendPrinted(text, format, value);
  return text;
}

} // namespace brook::rt
