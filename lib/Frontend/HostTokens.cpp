#include "Frontend/HostTokens.h"

#include "Frontend/OwnVectors.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace brookc::frontend {
namespace {

class HostTokenWriter {
public:
  HostTokenWriter(Preprocessor &preprocessor, SourceText &text)
      : preprocessor(preprocessor), text(text) {}

  std::vector<clang::Token> run(const Preprocessed &preprocessed);

private:
  void addText(StringRef source, unsigned origin);
  void addEdited(const clang::Token &token, unsigned index);
  void addSystemToken(clang::Token token);
  void addPlaceholder(const KernelSpan &kernel);

  Preprocessor &preprocessor;
  SourceText &text;
  std::vector<clang::Token> tokens;
  llvm::DenseMap<unsigned, unsigned> kernelCounts; ///< By KernelSpan::space.
};

/// Each new token gets a location of its own, as if a macro at the token `origin` had made it.
void HostTokenWriter::addText(StringRef source, unsigned origin) {
  if (source.empty())
    return;
  SourceManager &sources = preprocessor.getSourceManager();
  clang::Token token;
  token.startToken();
  token.setKind(tok::string_literal);
  preprocessor.CreateString(source, token);
  const char *begin = token.getLiteralData();
  const SourceLocation use = text.locationOf(origin);
  Lexer lexer(token.getLocation(), preprocessor.getLangOpts(), begin, begin, begin + source.size());
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    token.setLocation(sources.createExpansionLoc(token.getLocation(), use, use, token.getLength()));
    text.origins[token.getLocation()] = {origin, false, false};
    tokens.push_back(token);
  }
}

void HostTokenWriter::addEdited(const clang::Token &token, unsigned index) {
  static const TokenEdit noEdit;
  const auto found = text.syntax.edits.find(index);
  const TokenEdit &edit = found == text.syntax.edits.end() ? noEdit : found->second;
  const size_t first = tokens.size();
  text.origins[token.getLocation()] = {index, false, false};
  addText(edit.before, index);
  if (edit.replacement)
    addText(*edit.replacement, index);
  else
    tokens.push_back(token);
  addText(edit.after, index);
  if (tokens.size() > first) {
    text.origins[tokens[first].getLocation()].isFirst = true;
    text.origins[tokens.back().getLocation()].isLast = true;
  }
}

void HostTokenWriter::addSystemToken(clang::Token token) {
  if (!text.syntax.ownVectors.empty() && token.is(tok::identifier))
    if (const StringRef name = token.getIdentifierInfo()->getName();
        text.syntax.ownVectors.contains(name.str()))
      token.setIdentifierInfo(preprocessor.getIdentifierInfo(displacedName(name)));
  tokens.push_back(token);
}

void HostTokenWriter::addPlaceholder(const KernelSpan &kernel) {
  // A kernel with a result belongs to the device, and leaves its name to the host.
  const StringRef name = text.tokens[kernel.name].text;
  const std::string space = (placeholderPrefix + Twine(kernel.space)).str();
  std::string source =
      llvm::formatv("extern \"C++\" {{ namespace {0} {{ extern const ::__brook_kernel {1}{2}; } }",
                    space, kernel.returnsVoid ? "" : "__device_only_", name);
  // Each of Clang's look-ups visits every using-directive, so there must be few. One is not enough,
  // since the recovery from a host error may swallow it.
  if (llvm::isPowerOf2_32(++kernelCounts[kernel.space]))
    source += " using namespace " + space + ";";
  addText(source, kernel.name);
}

std::vector<clang::Token> HostTokenWriter::run(const Preprocessed &preprocessed) {
  const ArrayRef<clang::Token> stream = preprocessed.stream;
  const ArrayRef<unsigned> positions = preprocessed.positions;
  tokens.reserve(stream.size());
  auto kernel = text.syntax.kernels.begin();
  unsigned index = 0; // Of the user's next token.
  for (unsigned position = 0; position < stream.size(); ++position) {
    if (index == 0 && !positions.empty() && position == positions[0])
      addText(declareFixedTypes(text.syntax), 0);
    if (index == positions.size() || positions[index] != position) {
      addSystemToken(stream[position]);
    } else if (kernel != text.syntax.kernels.end() && kernel->begin == index) {
      addPlaceholder(*kernel);
      index = kernel++->end;
      position = positions[index - 1];
    } else {
      addEdited(stream[position], index++);
    }
  }
  return std::move(tokens);
}

} // namespace

std::vector<clang::Token> makeHostTokens(Preprocessor &preprocessor,
                                         const Preprocessed &preprocessed, SourceText &text) {
  return HostTokenWriter(preprocessor, text).run(preprocessed);
}

} // namespace brookc::frontend
