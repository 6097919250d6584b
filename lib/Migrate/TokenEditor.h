// Edits preprocessed tokens, and then works out which text to change. A token that came from a
// macro is edited in the macro's definition or argument if every use agrees, and otherwise that use
// is expanded.
#pragma once

#include "Frontend/SourceText.h"
#include "Migrate/Document.h"

namespace brookc::migrate {

/// A half-open range of a SourceText's tokens.
struct Tokens {
  unsigned begin = 0, end = 0;

  bool contains(unsigned token) const { return token >= begin && token < end; }
};

/// The file's path, without links.
std::string realPathOf(const clang::SourceManager &sources, clang::FileID file);

class TokenEditor {
public:
  explicit TokenEditor(const frontend::SourceText &text) : text(text), edits(text.tokens.size()) {}

  /// Respells tokens, and keeps the text that was put around them.
  void replace(Tokens range, std::string spelling);
  void replace(unsigned token, std::string spelling) {
    replace({token, token + 1}, std::move(spelling));
  }
  /// Takes tokens away, with their edits, and leaves the macros that they came from as they are.
  void remove(Tokens range, std::string substitute = "");
  /// Puts text around a whole operand. It goes outside a macro that the range covers.
  void wrap(Tokens range, const std::string &before, const std::string &after);
  /// The same, for text that only makes sense with edits inside the range.
  void bracket(Tokens range, const std::string &before, const std::string &after);
  /// Puts text next to one token, wherever that is spelled.
  void attach(unsigned token, const std::string &before, const std::string &after);
  /// Undoes the edits of a range.
  void restore(Tokens range);

  /// The edited tokens on one line, to be copied elsewhere.
  std::string copy(Tokens range);
  bool isFromMacro(unsigned token) const { return text.locationOf(token).isMacroID(); }

  /// Only the tokens for which `counts` holds have a say in how a macro is edited.
  FileEdits finish(llvm::function_ref<bool(unsigned)> counts, Notes &notes) const;

private:
  struct Edit {
    std::string before, after;
    std::optional<std::string> spelling;

    bool operator==(const Edit &) const = default;
  };
  struct State {
    Edit edit;
    std::string outerBefore, outerAfter; ///< Around the use of a macro.
    bool isRemoved = false;
    bool needsExpansion = false;
  };
  class Finisher;

  Tokens useOf(unsigned token) const;
  bool covers(Tokens range, unsigned token) const;
  std::string spell(Tokens range, bool breaksLines) const;

  const frontend::SourceText &text;
  std::vector<State> edits;
  mutable Tokens lastUse;
};

} // namespace brookc::migrate
