#include "Frontend/Preprocessing.h"

#include "Frontend/DepthGuard.h"
#include "Frontend/Reporter.h"

#include "clang/Lex/MacroArgs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/StringSaver.h"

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
  Recorder(Preprocessor &preprocessor, Reporter &reporter, Preprocessed &result, SourceText &text)
      : preprocessor(preprocessor), reporter(reporter), result(result), text(text),
        strings(preprocessor.getPreprocessorAllocator()) {}

  /// Whether a token that the preprocessor has just given comes from the user's text.
  bool isFromUser(const clang::Token &token) const {
    return token.getLocation().isFileID() ? isUsers(text.sources, token.getLocation())
                                          : isInUsersMacro;
  }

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
    ++epoch;
    if (isUsers(text.sources, range.getBegin()))
      result.skipped.push_back(range);
  }

  void MacroExpands(const clang::Token &name, const MacroDefinition &definition, SourceRange,
                    const MacroArgs *arguments) override {
    if (name.getLocation().isFileID()) {
      outerMacro = name.getLocation();
      isInUsersMacro = isUsers(text.sources, outerMacro);
      recorded.clear();
    }
    if (!isInUsersMacro)
      return;
    if (++expansionCount > maxExpansions)
      reporter.giveUp(outerMacro.getRawEncoding(), diag::err_too_many_expansions,
                      {llvm::utostr(maxExpansions)});
    const MacroInfo &macro = *definition.getMacroInfo();
    // Names in the bodies of macros are of no interest, so only an argument's needs the look-up.
    if (name.getLocation().isFileID() || text.sources.isMacroArgExpansion(name.getLocation()))
      result.expandedMacros.insert(text.sources.getSpellingLoc(name.getLocation()));
    if (macro.isBuiltinMacro() || preprocessor.isParsingIfOrElifDirective())
      return;
    const StringRef list = arguments ? strings.save(spellArguments(macro, *arguments)) : "";
    if (recorded.insert({&macro, list.data()}).second)
      text.macroUses.push_back({name.getIdentifierInfo()->getName(), list, &macro, outerMacro,
                                static_cast<unsigned>(text.tokens.size()), epoch});
  }

  void MacroDefined(const clang::Token &name, const MacroDirective *directive) override {
    noteChange(name);
    if (!isUsers(text.sources, name.getLocation()))
      return;
    const MacroInfo &macro = *directive->getMacroInfo();
    text.macroNames.insert(name.getIdentifierInfo()->getName());
    if (branchDepth > 0 && macro.isObjectLike() && macro.getNumTokens() == 1 &&
        macro.tokens()[0].is(tok::numeric_constant))
      text.numericMacros[macro.tokens()[0].getLocation()] = name.getIdentifierInfo()->getName();
  }

  void MacroUndefined(const clang::Token &name, const MacroDefinition &,
                      const MacroDirective *) override {
    noteChange(name);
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
  std::string spellArguments(const MacroInfo &macro, const MacroArgs &arguments) const {
    SmallVector<std::string> parts;
    for (unsigned index = 0; index < macro.getNumParams(); ++index) {
      const clang::Token *first = arguments.getUnexpArgument(index);
      parts.push_back(spellTokens(preprocessor, {first, MacroArgs::getArgLength(first)}));
    }
    return "(" + llvm::join(parts, ", ") + ")";
  }

  /// A use that gave no token has no place of its own before the directive that changes its macro.
  void noteChange(const clang::Token &name) {
    ++epoch;
    std::vector<MacroUse> &uses = text.macroUses;
    const auto pending = llvm::partition_point(
        uses, [&](const MacroUse &use) { return use.token < text.tokens.size(); });
    const StringRef changed = name.getIdentifierInfo()->getName();
    uses.erase(std::remove_if(pending, uses.end(), [&](auto &use) { return use.name == changed; }),
               uses.end());
  }

  Preprocessor &preprocessor;
  Reporter &reporter;
  Preprocessed &result;
  SourceText &text;
  SourceLocation lastHash;
  unsigned branchDepth = 0, epoch = 0, expansionCount = 0;
  SourceLocation outerMacro; ///< The latest that is named in a file.
  bool isInUsersMacro = false;
  llvm::UniqueStringSaver strings;
  llvm::DenseSet<std::pair<const MacroInfo *, const char *>> recorded; ///< Since `outerMacro`.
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
    const unsigned lineStart = sources.getFileOffset(
        sources.translateLineCol(file, sources.getLineNumber(file, begin), 1));
    const StringRef before = buffer.slice(lineStart, begin).trim();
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

std::string spellTokens(const Preprocessor &preprocessor, ArrayRef<clang::Token> tokens) {
  std::string text;
  for (const clang::Token &token : tokens) {
    if (!text.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine()))
      text += ' ';
    text += preprocessor.getSpelling(token);
  }
  return text;
}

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
  auto callbacks = std::make_unique<Recorder>(preprocessor, reporter, result, text);
  const Recorder &recorder = *callbacks;
  preprocessor.addPPCallbacks(std::move(callbacks));
  preprocessor.addCommentHandler(&comments);
  // Nested arguments can grow without bound before the first token of an expansion comes out.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher(
      [&, count = 0U, checkDepth = DepthGuard(reporter)](const clang::Token &token) mutable {
        checkDepth(token);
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
    } else if (recorder.isFromUser(token)) {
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
