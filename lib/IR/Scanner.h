// The words, numbers and strings of the IR's text. A method skips spaces first, but never a line's
// end, unless its name says otherwise.
#pragma once

#include <charconv>
#include <string>
#include <string_view>

namespace brookc::ir {

class Scanner {
public:
  explicit Scanner(std::string_view text) : rest(text) {}

  /// Throws an InternalError that names the line.
  [[noreturn]] void fail(const std::string &message) const;

  void skipBlankLines();
  bool atEnd() const { return rest.empty(); }
  bool atLineEnd() { return sees("\n") || sees("//") || atEnd(); }

  bool sees(std::string_view text);
  bool seesAdjacent(char letter) const { return rest.starts_with(letter); }
  bool seesNumber();
  /// Whether the number that comes next has a point or an exponent.
  bool seesReal() const;

  bool take(std::string_view text);
  bool takeAdjacent(char letter) { return seesAdjacent(letter) && take({&letter, 1}); }
  /// Not if it is only the start of a name.
  bool takeWord(std::string_view word);
  void expect(std::string_view text);

  std::string_view name();
  /// All up to the next space.
  std::string_view token();
  std::string string();

  template <class Number> Number number() {
    skipSpaces();
    Number value{};
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc())
      fail("expected a number");
    advance(end - rest.data());
    return value;
  }

private:
  void skipSpaces();
  std::string_view advance(std::size_t count);

  std::string_view rest;
  unsigned line = 1;
};

} // namespace brookc::ir
