// Feeds arbitrary bytes to the source decoder and the token filter. Neither may crash, and all that
// the filter returns must point at tokens, in order, with no edit inside a kernel.

#include "Frontend/SourceDecoding.h"
#include "Frontend/TokenFilter.h"

#include "clang/Lex/Lexer.h"

namespace {

using namespace brookc;
using frontend::Token;

void require(bool holds, const char *broken) {
  if (!holds)
    llvm::report_fatal_error(broken);
}

Token::Kind kindOf(const clang::Token &token) {
  if (token.is(clang::tok::raw_identifier))
    return Token::Identifier;
  if (token.is(clang::tok::numeric_constant))
    return Token::Number;
  return token.isLiteral() ? Token::String : Token::Punctuator;
}

std::vector<Token> lex(const std::string &text) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.LineComment = true;
    return options;
  }();
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::vector<Token> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
    tokens.push_back(
        {kindOf(token), {lexer.getBufferLocation() - token.getLength(), token.getLength()}});
  return tokens;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::optional<frontend::DecodedSource> source = llvm::expectedToStdOptional(
      frontend::decodeSource({reinterpret_cast<const char *>(data), size}));
  if (!source)
    return 0;
  const std::vector<Token> tokens = lex(source->text);
  const frontend::BrookSyntax syntax = frontend::filterTokens(tokens);

  unsigned previous = 0;
  for (const frontend::KernelSpan &kernel : syntax.kernels) {
    require(previous <= kernel.begin && kernel.begin <= kernel.signature &&
                kernel.signature < kernel.name && kernel.name < kernel.end &&
                kernel.end <= tokens.size(),
            "a kernel's tokens are out of order");
    require(syntax.edits.lower_bound(kernel.begin) == syntax.edits.lower_bound(kernel.end),
            "an edit is inside a kernel");
    previous = kernel.end;
  }
  require(syntax.edits.lower_bound(tokens.size()) == syntax.edits.end(), "an edit has no token");
  for (const frontend::StreamSpan &stream : syntax.streams)
    require(stream.elementType < stream.name && stream.name < tokens.size(),
            "a stream has no name");
  for (unsigned construct : syntax.constructs)
    require(construct < tokens.size(), "a construct has no token");
  for (const frontend::Complaint &complaint : syntax.complaints)
    require(complaint.token < tokens.size(), "a message has no token");
  frontend::spell(tokens, syntax.edits, 0, tokens.size());
  return 0;
}
