#include "IR/Scanner.h"

#include "Support/InternalError.h"
#include "Support/Text.h"

#include <algorithm>

namespace brookc::ir {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// Brook's names may have `$` and UTF-8 in them. The rest are the printer's marks.
bool isInName(char letter) {
  return isNamePart(letter) || static_cast<unsigned char>(letter) >= 0x80 ||
         std::string_view("$%@#").find(letter) != std::string_view::npos;
}

} // namespace

void Scanner::fail(const std::string &message) const {
  throw InternalError(format("line {} of the IR: {}", line, message));
}

std::string_view Scanner::advance(std::size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

void Scanner::skipSpaces() { advance(rest.find_first_not_of(" \t\r")); }

void Scanner::skipBlankLines() {
  for (; atLineEnd() && !atEnd(); ++line) {
    advance(rest.find('\n'));
    advance(1);
  }
}

bool Scanner::sees(std::string_view text) {
  skipSpaces();
  return rest.starts_with(text);
}

bool Scanner::seesNumber() {
  const std::size_t first = sees("-");
  return first < rest.size() && isDigit(rest[first]);
}

bool Scanner::seesReal() const {
  const std::size_t end = rest.find_first_not_of("-0123456789");
  return end != std::string_view::npos && (rest[end] == '.' || rest[end] == 'e');
}

bool Scanner::take(std::string_view text) { return sees(text) && !advance(text.size()).empty(); }

bool Scanner::takeWord(std::string_view word) {
  return sees(word) && (rest.size() == word.size() || !isInName(rest[word.size()])) && take(word);
}

void Scanner::expect(std::string_view text) {
  if (!take(text))
    fail(format("expected '{}'", text));
}

std::string_view Scanner::name() {
  skipSpaces();
  const std::string_view found = advance(std::ranges::find_if_not(rest, isInName) - rest.begin());
  if (found.empty())
    fail("expected a name");
  return found;
}

std::string_view Scanner::token() {
  skipSpaces();
  return advance(rest.find_first_of(" \n"));
}

std::string Scanner::string() {
  expect("\"");
  std::string text;
  while (!takeAdjacent('"')) {
    const bool isEscaped = takeAdjacent('\\');
    if (atEnd() || seesAdjacent('\n'))
      fail("a string does not end");
    if (isEscaped && isDigit(rest.front())) {
      const std::string_view octal = advance(3);
      unsigned byte = 0;
      std::from_chars(octal.data(), octal.data() + octal.size(), byte, 8);
      text += static_cast<char>(byte);
    } else {
      const char letter = advance(1).front();
      text += isEscaped && letter == 'n' ? '\n' : letter;
    }
  }
  return text;
}

} // namespace brookc::ir
