// Runs Clang's preprocessor over the whole input, and records what it did with the user's files.
#pragma once

#include "Frontend/Program.h"
#include "Frontend/SourceText.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"

namespace brookc::frontend {

class Reporter;

constexpr unsigned maxExpandedTokens = 20'000'000;
constexpr unsigned maxExpansions = 5'000'000;

struct Preprocessed {
  /// Everything up to the end-of-file token: system headers and pragmas too.
  std::vector<clang::Token> stream;
  /// For each of the SourceText's tokens, its index in `stream`.
  std::vector<unsigned> positions;

  std::vector<clang::SourceRange> skipped;
  /// Where the names of the macros that were expanded are spelled.
  llvm::DenseSet<clang::SourceLocation> expandedMacros;
  struct Inclusion {
    clang::OptionalFileEntryRef file;
    clang::FileID entered;
    bool isSystem = false;
  };
  /// By the location of the '#'.
  llvm::DenseMap<clang::SourceLocation, Inclusion> inclusions;
};

/// Fills the tokens of `text`, its macros and missing headers, and lists its files.
Preprocessed preprocess(clang::Preprocessor &preprocessor, Reporter &reporter, SourceText &text);

/// Lexes the user's files again, with nothing skipped or expanded. Completes the files of `text`,
/// and returns the names that never reached the token stream.
std::vector<HiddenName> scanRawText(const Preprocessed &preprocessed, SourceText &text);

/// The name of a raw identifier. A backslash at the end of a line may come before it, or inside it.
llvm::StringRef rawName(const clang::Token &identifier);

/// The tokens on one line, with a space wherever they had any.
std::string spellTokens(const clang::Preprocessor &preprocessor,
                        llvm::ArrayRef<clang::Token> tokens);

Token::Kind kindOf(const clang::Token &token);

} // namespace brookc::frontend
