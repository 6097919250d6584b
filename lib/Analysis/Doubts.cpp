#include "Analysis/Doubts.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace brookc::analysis {
namespace {

constexpr StringRef jumps[] = {"goto", "break", "continue", "case", "default", "_Pragma"};
constexpr StringRef heads[] = {"if", "else", "for", "while", "switch"};

/// File locations compare by their offsets, and those of one file are contiguous.
bool contains(SourceRange range, SourceLocation location) {
  return range.getBegin() <= location && location <= range.getEnd();
}

StringRef nameOf(const Token &token) {
  return token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
}

/// The tokens as written from `start` on, up to the first for which `ends` holds.
std::vector<Token> lexRaw(const ASTContext &ast, SourceLocation start,
                          llvm::function_ref<bool(const Token &)> ends) {
  const SourceManager &sources = ast.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(start);
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), ast.getLangOpts(), text.begin(),
              text.begin() + offset, text.end());
  std::vector<Token> tokens;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof) && (tokens.empty() || !ends(token));
       lexer.LexFromRawLexer(token))
    tokens.push_back(token);
  return tokens;
}

std::vector<Token> lexDirective(const ASTContext &ast, SourceLocation hash) {
  return lexRaw(ast, hash, [](const Token &token) { return token.isAtStartOfLine(); });
}

StringRef wordOf(ArrayRef<Token> line, unsigned index) {
  return index < line.size() ? nameOf(line[index]) : "";
}

/// The index of the parenthesis that closes `tokens[open]`, or of the last token.
std::size_t closingParenthesis(ArrayRef<Token> tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += tokens[i].is(tok::l_paren) - tokens[i].is(tok::r_paren);
    if (depth == 0)
      return i;
  }
  return tokens.size() - 1;
}

bool leavesOrIsTarget(const Stmt &stmt) {
  const auto *call = dyn_cast<CallExpr>(&stmt);
  return isa<ReturnStmt, CXXThrowExpr, LabelStmt>(stmt) ||
         (call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn());
}

} // namespace

bool Doubts::accompanies(SourceLocation inner, SourceLocation outer) const {
  return llvm::all_of(optionalText, [&](SourceRange range) {
    return !contains(range, sources.getExpansionLoc(inner)) ||
           contains(range, sources.getExpansionLoc(outer));
  });
}

bool Doubts::hasDirectiveBetween(SourceLocation first, SourceLocation last) const {
  const auto next = llvm::lower_bound(directives, sources.getExpansionLoc(first));
  return next != directives.end() && *next < sources.getExpansionLoc(last);
}

bool Doubts::followsPragma(SourceLocation location) const {
  return afterPragmas.contains(sources.getExpansionLoc(location));
}

/// Compares a body's tokens, as written, with its AST.
class DoubtFinder::BodyScan {
public:
  BodyScan(const DoubtFinder &finder, const Stmt &body, SourceRange range, Doubts &doubts)
      : finder(finder), body(body), doubts(doubts),
        tokens(lexRaw(finder.program.ast, range.getBegin(),
                      [&](const Token &token) { return range.getEnd() < token.getLocation(); })) {}

  void run() {
    for (std::size_t i = 0; i < tokens.size(); ++i)
      i = tokens[i].is(tok::hash) && tokens[i].isAtStartOfLine() ? readDirective(i) : readToken(i);
    if (!arms.empty())
      distrustFlow();
    readAST(body);
    for (const Token *token : identifiers)
      if (!understood.contains(token->getLocation()))
        doubts.hiddenNames.insert(nameOf(*token));
  }

private:
  struct Arm {
    SourceLocation start;
    int depth;
  };

  void distrustFlow() { doubts.obstacle = "has control flow that depends on the preprocessor"; }

  /// An arm must hold whole statements, and stand where a statement can be left out.
  void readConditional(StringRef word, SourceLocation location) {
    const bool opens = word.starts_with("if");
    if (!previous->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::colon) || parentheses != 0 ||
        (!opens && (arms.empty() || arms.back().depth != depth)))
      distrustFlow();
    if (!opens && !arms.empty())
      doubts.optionalText.emplace_back(arms.pop_back_val().start, location);
    if (word != "endif")
      arms.push_back({location, depth});
  }

  /// Each `read` function returns the index of the last token that it used.
  std::size_t readDirective(std::size_t hash) {
    std::size_t end = hash + 1;
    while (end < tokens.size() && !tokens[end].isAtStartOfLine())
      ++end;
    const ArrayRef<Token> line = ArrayRef(tokens).slice(hash, end - hash);
    const StringRef word = wordOf(line, 1);
    doubts.directives.push_back(line[0].getLocation());
    if (word.starts_with("if") || word.starts_with("el") || word == "endif")
      readConditional(word, line[0].getLocation());
    else if (word.starts_with("include") || word == "import")
      doubts.obstacle = "has an #include";
    else if (word == "pragma" && llvm::is_contained({"omp", "acc"}, wordOf(line, 2)))
      doubts.obstacle = "has a parallel #pragma";
    isAfterPragma |= word == "pragma";
    isAfterDirective = true;
    return end - 1;
  }

  void readMacroUse(const Macro &macro, std::size_t first) {
    const bool hasArguments = first + 1 < tokens.size() && tokens[first + 1].is(tok::l_paren);
    const std::size_t last = hasArguments ? closingParenthesis(tokens, first + 1) : first;
    doubts.optionalText.emplace_back(tokens[first].getLocation(), tokens[last].getLocation());
    llvm::StringSet<> names = macro.names;
    for (const Token &token : ArrayRef(tokens).slice(first, last - first + 1)) {
      names.insert(nameOf(token));
      if (const auto inner = finder.macros.find(nameOf(token)); inner != finder.macros.end())
        names.insert(inner->second.names.keys().begin(), inner->second.names.keys().end());
    }
    const auto hasAny = [&](ArrayRef<StringRef> words) {
      return llvm::any_of(words, [&](StringRef word) { return names.contains(word); });
    };
    const bool endsStatement = last + 1 < tokens.size() && tokens[last + 1].is(tok::semi);
    if (hasAny(jumps) || (hasAny(heads) && !endsStatement))
      distrustFlow();
    doubts.hiddenNames.insert(names.keys().begin(), names.keys().end());
  }

  std::size_t readToken(std::size_t index) {
    const Token &token = tokens[index];
    const StringRef name = nameOf(token);
    depth += token.is(tok::l_brace) - token.is(tok::r_brace);
    parentheses += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (!arms.empty() && (depth < arms.back().depth || llvm::is_contained(jumps, name)))
      distrustFlow();
    if (name == "_Pragma" || (isAfterDirective && name == "else"))
      distrustFlow();
    if (name.ends_with("setjmp"))
      doubts.obstacle = "calls setjmp";
    if (const auto macro = finder.macros.find(name);
        macro != finder.macros.end() && macro->second.mayDiffer())
      readMacroUse(macro->second, index);
    if (!name.empty() && !previous->isOneOf(tok::period, tok::arrow))
      identifiers.push_back(&token);
    if (isAfterPragma)
      doubts.afterPragmas.insert(token.getLocation());
    isAfterPragma = isAfterDirective = false;
    previous = &token;
    return index;
  }

  void readAST(const Stmt &stmt) {
    const auto understand = [&](SourceLocation location) {
      understood.insert(finder.sources.getSpellingLoc(location));
    };
    if (const auto *reference = dyn_cast<DeclRefExpr>(&stmt))
      understand(reference->getLocation());
    if (const auto *declarations = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declarations->decls())
        understand(decl->getLocation());
    if (isa<RecoveryExpr>(stmt))
      doubts.obstacle = "has an error in its host code";
    if (leavesOrIsTarget(stmt) && !doubts.accompanies(stmt.getBeginLoc(), body.getBeginLoc()) &&
        !finder.sources.isInSystemMacro(stmt.getBeginLoc()))
      distrustFlow();
    for (const Stmt *child : stmt.children())
      if (child)
        readAST(*child);
  }

  const DoubtFinder &finder;
  const Stmt &body;
  Doubts &doubts;
  const std::vector<Token> tokens;

  const Token *previous = tokens.data();
  bool isAfterDirective = false, isAfterPragma = false;
  int depth = 0, parentheses = 0;
  SmallVector<Arm> arms;
  std::vector<const Token *> identifiers;
  llvm::DenseSet<SourceLocation> understood;
};

DoubtFinder::DoubtFinder(const frontend::Program &program)
    : program(program), sources(program.ast.getSourceManager()) {
  readDirectives();
  closeMacros();
}

void DoubtFinder::readDirectives() {
  std::vector<SourceLocation> hashes = program.directives;
  llvm::sort(hashes);
  SmallVector<SourceLocation> open; // An include guard has no location here.
  const auto isUnderIf = [&] {
    return llvm::any_of(open, [](SourceLocation start) { return start.isValid(); });
  };
  for (auto [index, hash] : llvm::enumerate(hashes)) {
    const std::vector<Token> line = lexDirective(program.ast, hash);
    const StringRef word = wordOf(line, 1);
    if (word == "ifndef" && index + 1 < hashes.size() && !sources.isInMainFile(hash) &&
        open.empty()) {
      const std::vector<Token> next = lexDirective(program.ast, hashes[index + 1]);
      const bool isGuard =
          next.size() == 3 && wordOf(next, 1) == "define" && wordOf(next, 2) == wordOf(line, 2);
      open.push_back(isGuard ? SourceLocation() : hash);
    } else if (word.starts_with("if")) {
      open.push_back(hash);
    } else if (word == "endif" && !open.empty()) {
      if (const SourceLocation start = open.pop_back_val(); start.isValid())
        conditionalText.emplace_back(start, hash);
    } else if ((word == "define" || word == "undef") && line.size() > 2) {
      addDefinition(ArrayRef(line).drop_front(2), isUnderIf());
    }
  }
}

void DoubtFinder::addDefinition(ArrayRef<Token> line, bool isConditional) {
  Macro &macro = macros[nameOf(line[0])];
  const bool hasParameters =
      line.size() > 1 && line[1].is(tok::l_paren) && !line[1].hasLeadingSpace();
  const ArrayRef<Token> head = line.take_front(hasParameters ? closingParenthesis(line, 1) + 1 : 1);
  for (const Token &token : line.drop_front(head.size()))
    if (token.is(tok::raw_identifier) &&
        llvm::none_of(head, [&](const Token &other) { return nameOf(other) == nameOf(token); }))
      macro.names.insert(nameOf(token));
  macro.isConditional |= isConditional || macro.names.contains("_Pragma");
  macro.isConstant &= !hasParameters && macro.names.empty();
}

void DoubtFinder::closeMacros() {
  for (auto &entry : macros) {
    Macro &macro = entry.second;
    SmallVector<StringRef> pending(macro.names.keys());
    while (!pending.empty()) {
      const auto inner = macros.find(pending.pop_back_val());
      if (inner == macros.end() || &inner->second == &macro)
        continue;
      macro.isConditional |= inner->second.mayDiffer();
      for (StringRef name : inner->second.names.keys())
        if (macro.names.insert(name).second)
          pending.push_back(name);
    }
  }
}

Doubts DoubtFinder::inspect(const FunctionDecl &function) const {
  const Stmt &body = *function.getBody();
  const SourceRange range = sources.getExpansionRange(body.getSourceRange()).getAsRange();
  Doubts doubts(sources);
  if (!sources.isWrittenInSameFile(range.getBegin(), range.getEnd())) {
    doubts.obstacle = "spans several files";
    return doubts;
  }
  BodyScan(*this, body, range, doubts).run();
  for (const frontend::HiddenName &hidden : program.hiddenNames)
    if (contains(range, hidden.location))
      doubts.hiddenNames.insert(hidden.name);
  const SourceRange whole(sources.getExpansionLoc(function.getBeginLoc()), range.getEnd());
  if (llvm::any_of(program.hostErrors,
                   [&](SourceLocation error) { return contains(whole, error); }))
    doubts.obstacle = "has an error in its host code";
  return doubts;
}

bool DoubtFinder::isConditional(SourceLocation location) const {
  return llvm::any_of(conditionalText, [&](SourceRange range) {
    return contains(range, sources.getExpansionLoc(location));
  });
}

bool DoubtFinder::mayHide(StringRef name) const {
  return llvm::any_of(program.hiddenNames,
                      [&](const frontend::HiddenName &hidden) { return hidden.name == name; });
}

} // namespace brookc::analysis
