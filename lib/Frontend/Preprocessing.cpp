#include "Frontend/Preprocessing.h"

#include "Frontend/Reporter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace clang;

namespace brookc::frontend {
namespace {

bool isUsers(const SourceManager &sources, SourceLocation location) {
  location = sources.getExpansionLoc(location);
  return !sources.isInSystemHeader(location) &&
         sources.getFileEntryRefForID(sources.getFileID(location));
}

class Recorder : public PPCallbacks {
public:
  Recorder(Preprocessed &result, SourceText &text) : result(result), text(text) {}

  bool FileNotFound(StringRef name) override {
    text.missingHeaders.push_back(name.str());
    return true;
  }

  void InclusionDirective(SourceLocation hash, const clang::Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef file, StringRef, StringRef,
                          const Module *, bool, SrcMgr::CharacteristicKind kind) override {
    lastHash = hash;
    if (isUsers(text.sources, hash))
      result.inclusions[hash] = {file, {}, file && SrcMgr::isSystem(kind)};
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID, SourceLocation) override {
    if (reason != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(kind) ||
        !text.sources.getFileEntryRefForID(file))
      return;
    text.files[file] = {};
    if (file != text.sources.getMainFileID())
      result.inclusions[lastHash].entered = file;
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (isUsers(text.sources, range.getBegin()))
      result.skipped.push_back(range);
  }

  void MacroExpands(const clang::Token &name, const MacroDefinition &definition, SourceRange,
                    const MacroArgs *) override {
    if (!isUsers(text.sources, name.getLocation()))
      return;
    result.expandedMacros.insert(text.sources.getSpellingLoc(name.getLocation()));
    const MacroInfo &macro = *definition.getMacroInfo();
    if (auto found = numericMacros.find(&macro); found != numericMacros.end()) {
      text.numericMacros.push_back(found->second);
      text.numericMacros.back().token = text.tokens.size();
    }
  }

  void MacroDefined(const clang::Token &name, const MacroDirective *directive) override {
    const MacroInfo &macro = *directive->getMacroInfo();
    if (isUsers(text.sources, name.getLocation()))
      text.macroNames.insert(name.getIdentifierInfo()->getName());
    if (branchDepth == 0 || macro.isFunctionLike() || macro.getNumTokens() != 1 ||
        !isUsers(text.sources, name.getLocation()))
      return;
    if (const clang::Token &value = macro.tokens()[0]; value.is(tok::numeric_constant))
      numericMacros[&macro] = {name.getIdentifierInfo()->getName(),
                               {value.getLiteralData(), value.getLength()},
                               0,
                               static_cast<unsigned>(text.tokens.size()),
                               value.getLocation()};
  }

  void If(SourceLocation, SourceRange, ConditionValueKind) override { ++branchDepth; }
  void Ifdef(SourceLocation, const clang::Token &, const MacroDefinition &) override {
    ++branchDepth;
  }
  void Ifndef(SourceLocation, const clang::Token &, const MacroDefinition &) override {
    ++branchDepth;
  }
  void Endif(SourceLocation, SourceLocation) override { --branchDepth; }

private:
  Preprocessed &result;
  SourceText &text;
  SourceLocation lastHash;
  unsigned branchDepth = 0;
  llvm::DenseMap<const MacroInfo *, NumericMacro> numericMacros;
};

/// Gathers the comments between two tokens.
class CommentCollector : public CommentHandler {
public:
  explicit CommentCollector(std::vector<Token> &tokens) : tokens(tokens) {}

  bool HandleComment(Preprocessor &preprocessor, SourceRange range) override {
    const SourceManager &sources = preprocessor.getSourceManager();
    if (sources.isInSystemHeader(range.getBegin()))
      return false;
    auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const StringRef buffer = sources.getBufferData(file);
    const unsigned end = sources.getFileOffset(range.getEnd());
    const StringRef comment = buffer.slice(begin, end), rest = buffer.drop_front(end);
    const StringRef line = buffer.take_front(begin);
    const StringRef before = line.drop_front(line.rfind('\n') + 1).trim();
    if (before.starts_with("#"))
      return false;

    // Between declarations, a comment that stands apart is about the file, not the next kernel.
    const StringRef gap = rest.take_while(llvm::isSpace);
    if (braceDepth <= 0 && (gap.count('\n') > 1 || rest.ltrim().starts_with("#"))) {
      pending.clear();
      return false;
    }
    if (!pending.empty())
      pending += '\n';
    pending += llvm::json::isUTF8(comment) ? comment.str() : llvm::json::fixUTF8(comment);

    // A comment that follows a statement on its line is about that statement.
    if (braceDepth > 0 && (before.ends_with(";") || before.ends_with("{")) && !tokens.empty()) {
      StringRef &earlier = tokens.back().comment;
      const std::string joined = earlier.empty() ? pending : earlier.str() + '\n' + pending;
      earlier = StringRef(joined).copy(preprocessor.getPreprocessorAllocator());
      pending.clear();
    }
    return false;
  }

  std::string takeBefore(const clang::Token &token) {
    braceDepth += token.is(tok::l_brace) - token.is(tok::r_brace);
    return std::exchange(pending, {});
  }

private:
  std::vector<Token> &tokens;
  std::string pending;
  int braceDepth = 0;
};

/// How many identifiers Clang puts after a pragma's annotation.
unsigned operandsOf(const clang::Token &annotation) {
  if (annotation.isOneOf(tok::annot_pragma_weakalias, tok::annot_pragma_redefine_extname))
    return 2;
  return annotation.isOneOf(tok::annot_pragma_unused, tok::annot_pragma_weak) ? 1 : 0;
}

} // namespace

Token::Kind kindOf(const clang::Token &token) {
  if (token.is(tok::raw_identifier) || token.getIdentifierInfo())
    return Token::Identifier;
  if (token.is(tok::numeric_constant))
    return Token::Number;
  if (tok::isStringLiteral(token.getKind()))
    return Token::String;
  if (token.isLiteral())
    return Token::Character;
  return token.is(tok::unknown) ? Token::Unknown : Token::Punctuator;
}

Preprocessed preprocess(Preprocessor &preprocessor, Reporter &reporter, SourceText &text) {
  Preprocessed result;
  CommentCollector comments(text.tokens);
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(result, text));
  preprocessor.addCommentHandler(&comments);
  // Nested arguments can grow without bound before the first token of an expansion comes out.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([&, count = 0U](const clang::Token &token) mutable {
    if (++count > maxExpandedTokens)
      reporter.giveUp(text.sources.getExpansionLoc(token.getLocation()).getRawEncoding(),
                      diag::err_expansion_too_large, {llvm::utostr(maxExpandedTokens)});
  });
  preprocessor.EnterMainSourceFile();

  auto keep = [&](StringRef string) {
    return string.copy(preprocessor.getPreprocessorAllocator());
  };
  llvm::SmallString<64> buffer;
  unsigned pragmaOperands = 0;
  for (;;) {
    clang::Token &token = result.stream.emplace_back();
    preprocessor.Lex(token);
    if (token.is(tok::eof))
      break;
    if (token.isAnnotation()) {
      pragmaOperands = operandsOf(token);
    } else if (pragmaOperands > 0) {
      --pragmaOperands;
    } else if (isUsers(text.sources, token.getLocation())) {
      const Token::Kind kind = kindOf(token);
      // Digraphs get their usual spelling.
      const StringRef spelling = kind == Token::Punctuator
                                     ? tok::getPunctuatorSpelling(token.getKind())
                                     : keep(preprocessor.getSpelling(token, buffer));
      result.positions.push_back(result.stream.size() - 1);
      text.tokens.push_back(
          {kind, spelling, token.getLocation().getRawEncoding(), keep(comments.takeBefore(token))});
    }
  }
  preprocessor.setTokenWatcher(nullptr);
  preprocessor.removeCommentHandler(&comments);
  return result;
}

} // namespace brookc::frontend
