#include "Migrate/InactiveBranches.h"

#include "Migrate/Words.h"
#include "Support/Text.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace brookc::migrate {
namespace {

using frontend::Directive;

bool isNeverTaken(StringRef source, const Directive &directive) {
  const std::vector<StringRef> tokens = rawTokensOf(source.slice(directive.begin, directive.end));
  return tokens.size() == 3 && tokens[2] == "0";
}

/// Whether the preprocessor obeyed this #define, in any inclusion of its file.
bool wasDefined(const frontend::Program &program, StringRef name, clang::FileID file,
                const Directive &directive) {
  const clang::SourceManager &sources = program.text.sources;
  const clang::MacroDirective *history = program.preprocessor.getLocalMacroDirectiveHistory(
      program.preprocessor.getIdentifierInfo(name));
  for (; history; history = history->getPrevious()) {
    const auto [id, offset] = sources.getDecomposedLoc(history->getLocation());
    if (sources.getFileEntryForID(id) == sources.getFileEntryForID(file) &&
        offset >= directive.begin && offset < directive.end)
      return true;
  }
  return false;
}

/// 'i' for an int and 'f' for a float that Brook and the targets read alike, or else 0.
char kindOfNumber(StringRef text) {
  static const llvm::Regex integer("^[(]?-?(0|[1-9][0-9]{0,8})[)]?$");
  static const llvm::Regex real("^[(]?-?[0-9]*[.][0-9]*(e-?[0-9]+)?f[)]?$");
  return integer.match(text) ? 'i' : real.match(text) ? 'f' : 0;
}

/// Whether the name at `at` is being declared, to judge by its neighbours.
bool isDeclared(llvm::ArrayRef<StringRef> tokens, std::size_t at) {
  if (at == 0 || at + 1 == tokens.size())
    return false;
  const StringRef before = tokens[at - 1], after = tokens[at + 1];
  if (before == "{" || before == ",")
    return after == "=";
  return (before == "}" || (isNamePart(before[0]) && before != "return" && before != "else")) &&
         llvm::is_contained({";", "=", "[", "{"}, after);
}

/// The types and constants of the host's that kernels depend on.
std::vector<const HostDeclaration *> importedDeclarations(const Unit &unit) {
  std::vector<const HostDeclaration *> imported;
  for (const frontend::KernelDeclaration &kernel : unit.program.kernels)
    for (const frontend::ImportedName &name : kernel.imports.names)
      if (const HostDeclaration *found = unit.declarations.find(*name.decl))
        imported.push_back(found);
  return unit.declarations.closure(imported);
}

Note otherDefinition(StringRef name, clang::SourceLocation place) {
  return {Note::InactiveBranch,
          format("the kernels were migrated with another definition of '{}'", name.str()),
          place.getRawEncoding()};
}

/// The skipped branches that declare one of `imported` anew, or are a part of its text.
void noteInactiveDeclarations(const frontend::SourceText &text,
                              llvm::ArrayRef<const HostDeclaration *> imported, Notes &notes) {
  for (const auto &[id, file] : text.files) {
    const StringRef source = text.sources.getBufferData(id);
    for (auto [directive, next] : llvm::zip(file.directives, dropFirst(file.directives))) {
      if (!directive.skipsBranch || isNeverTaken(source, directive))
        continue;
      const std::vector<StringRef> tokens = rawTokensOf(source.slice(directive.end, next.begin));
      for (const HostDeclaration *declaration : imported) {
        const auto first = text.extentOf(declaration->tokens.begin),
                   last = text.extentOf(declaration->tokens.end - 1);
        const bool isInside =
            first.file == id && first.begin < directive.begin && directive.begin < last.end;
        for (const clang::NamedDecl *decl : llvm::reverse(declaration->decls)) {
          if (llvm::none_of(llvm::seq(tokens.size()), [&](std::size_t at) {
                return isInside || (tokens[at] == decl->getName() && isDeclared(tokens, at));
              }))
            continue;
          notes.push_back(otherDefinition(
              decl->getName(), text.sources.getComposedLoc(id, tokens[0].data() - source.data())));
          break;
        }
      }
    }
  }
}

class BranchEditor {
public:
  BranchEditor(Unit &unit, const ir::Function &function, StringRef source)
      : unit(unit), interface(unit.interfaces.of(function)), source(source) {}

  /// None, unless every token means to the target what it does in Brook.
  std::optional<TextEdits> edit(StringRef code) {
    static const llvm::Regex harmless(
        "^(if|else|while|do|break|continue|return|[1-9][0-9]{0,8}|0|[0-9]*[.][0-9]*(e-?[0-9]+)?f|"
        "[-+*/]=?|[=(){};,])$");
    TextEdits edits;
    unsigned assignments = 0;
    for (const StringRef token : rawTokensOf(code)) {
      assignments = token == ";" ? 0 : assignments + token.ends_with("=");
      const std::optional<std::string> spelling =
          harmless.match(token) ? token.str() : spell(token);
      if (!spelling || assignments > 1 || unit.library.isExact)
        return std::nullopt;
      const unsigned offset = token.data() - source.data();
      if (*spelling != token)
        edits.push_back({offset, unsigned(offset + token.size()), *spelling});
    }
    return edits;
  }

private:
  std::optional<std::string> spell(StringRef name) const {
    std::optional<std::string> spelling;
    for (const auto &[variable, renamed] : interface.variables) {
      if (variable->name != name)
        continue;
      if (!variable->type.isScalar() || variable->role == ir::Role::Shared || spelling)
        return std::nullopt;
      const bool isPointer = !unit.library.target.isCxx &&
                             isOneOf(variable->role, {ir::Role::Output, ir::Role::Reduce});
      spelling = isPointer ? "(*" + renamed + ")" : renamed;
    }
    for (const ir::Function &callee : unit.program.module.functions) {
      const Interface &other = unit.interfaces.of(callee);
      const auto isScalar = [](const ir::Variable *one) {
        return one->type.isScalar() && !one->isByReference();
      };
      if (callee.name == name && callee.result.isScalar() &&
          llvm::all_of(callee.parameters, isScalar) && other.instance.empty() &&
          other.positions.empty() && other.shared.empty() && other.discarded.empty())
        spelling = other.name;
    }
    return spelling;
  }

  Unit &unit;
  const Interface &interface;
  StringRef source;
};

} // namespace

void editInactiveBranches(Unit &unit, const frontend::KernelDeclaration &kernel, FileEdits &edits) {
  const frontend::SourceText &text = unit.program.text;
  const clang::FileID file = text.extentOf(kernel.begin).file;
  const StringRef source = text.sources.getBufferData(file);
  const std::span<const Directive> directives =
      directivesIn(unit.program, {kernel.begin, kernel.end});
  bool isDead = false;
  for (std::size_t index = 0; index + 1 < directives.size(); ++index) {
    const Directive &directive = directives[index];
    const StringRef code = source.slice(directive.end, directives[index + 1].begin);
    const std::vector<StringRef> tokens = rawTokensOf(code);
    const auto locationOf = [&](StringRef token) {
      return text.sources.getComposedLoc(file, token.data() - source.data());
    };
    if (directive.name.starts_with("if") || directive.name.starts_with("el"))
      isDead = isNeverTaken(source, directive);
    const bool isActive = llvm::any_of(llvm::seq(kernel.begin, kernel.end), [&](unsigned token) {
      const unsigned offset = text.extentOf(token).begin;
      return offset > directive.end && offset < directives[index + 1].begin;
    });
    if (tokens.empty() || isActive || isDead || !unit.hasInactiveText(kernel))
      continue;
    if (const auto own = BranchEditor(unit, *kernel.function, source).edit(code))
      llvm::append_range(edits[realPathOf(text.sources, file)], *own);
    else
      unit.deviceNotes.push_back({Note::InactiveBranch,
                                  "this branch was not compiled, so it is still Brook",
                                  locationOf(tokens.front()).getRawEncoding()});
  }
}

std::set<std::string> noteInactiveDefinitions(const Unit &unit, bool reachKernels, Notes &notes) {
  const frontend::Program &program = unit.program;
  const std::vector<const HostDeclaration *> imported = importedDeclarations(unit);
  noteInactiveDeclarations(program.text, imported, notes);
  llvm::StringMap<char> used; // With the kind of number that it may stand for in any branch.
  for (const frontend::MacroUse &use : program.text.macroUses) {
    const bool isImported =
        llvm::any_of(imported, [&](auto *one) { return one->tokens.contains(use.token); });
    if (!isImported &&
        llvm::none_of(program.kernels, [&](const frontend::KernelDeclaration &kernel) {
          return Tokens{kernel.begin, kernel.end}.contains(use.token);
        }))
      continue;
    std::string body;
    for (const clang::Token &token : use.definition->tokens())
      body += program.preprocessor.getSpelling(token);
    const bool isRelied = !reachKernels || isImported || unit.library.isExact ||
                          llvm::any_of(unit.deviceNotes, [&](const Note &note) {
                            return note.kind == Note::ExpandedMacro && note.text == use.name;
                          });
    char &kind = used.try_emplace(use.name, kindOfNumber(body)).first->second;
    kind = isRelied ? 0 : kind;
  }
  for (const auto &[id, file] : program.text.files) {
    const StringRef source = program.text.sources.getBufferData(id);
    for (const Directive &directive : file.directives) {
      const std::vector<StringRef> tokens =
          rawTokensOf(source.slice(directive.begin, directive.end));
      if (directive.name != "define" || tokens.size() < 3 || !used.contains(tokens[2]) ||
          wasDefined(program, tokens[2], id, directive))
        continue;
      const char kind = used[tokens[2]];
      if (!kind || kind != kindOfNumber(llvm::join(llvm::drop_begin(tokens, 3), "")))
        notes.push_back(
            otherDefinition(tokens[2], program.text.sources.getComposedLoc(id, directive.begin)));
    }
  }
  std::set<std::string> fixed;
  for (const auto &[name, kind] : used)
    if (!kind)
      fixed.insert(name.str());
  return fixed;
}

std::set<std::string> testedMacros(StringRef source) {
  std::set<std::string> names;
  const std::vector<StringRef> tokens = rawTokensOf(source);
  const auto endsLine = [&](std::size_t at) {
    if (at + 1 >= tokens.size())
      return true;
    const StringRef gap(tokens[at].end(), tokens[at + 1].begin() - tokens[at].end());
    return gap.count('\n') > gap.count("\\\n");
  };
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at - 1] != "#" || !llvm::is_contained({"if", "ifdef", "ifndef", "elif"}, tokens[at]))
      continue;
    const bool isGuard = tokens[at] == "ifndef" && at + 4 < tokens.size() &&
                         tokens[at + 3] == "define" && tokens[at + 4] == tokens[at + 1] &&
                         endsLine(at + 4);
    for (; !isGuard && !endsLine(at); ++at)
      if (const StringRef word = tokens[at + 1]; llvm::isAlpha(word[0]) && word != "defined")
        names.insert(word.str());
  }
  return names;
}

std::set<std::string> configurableMacros(const frontend::Program &program) {
  std::set<std::string> names;
  for (const auto &[id, file] : program.text.files) {
    const StringRef source = program.text.sources.getBufferData(id);
    names.merge(testedMacros(source));
    for (const Directive &directive : file.directives)
      if (const auto tokens = rawTokensOf(source.slice(directive.begin, directive.end));
          directive.name == "define" && tokens.size() > 2 &&
          !wasDefined(program, tokens[2], id, directive))
        names.insert(tokens[2].str());
  }
  return names;
}

void noteChangedConditions(const frontend::Program &program, const Target &target, Notes &notes) {
  for (const auto &[id, file] : program.text.files) {
    const StringRef source = program.text.sources.getBufferData(id);
    for (const Directive &directive : file.directives)
      for (const StringRef word : rawTokensOf(source.slice(directive.begin, directive.end)))
        if ((directive.name.starts_with("if") || directive.name.starts_with("elif")) &&
            target.ownMacros.match(word))
          notes.push_back(
              {Note::Difference,
               format("`{}` may now be defined, so another branch may be taken.", word.str()),
               program.text.sources.getComposedLoc(id, directive.begin).getRawEncoding()});
  }
}

void noteInactiveBrook(const frontend::Program &program, Notes &notes) {
  for (const auto &[id, file] : program.text.files) {
    const StringRef source = program.text.sources.getBufferData(id);
    const Directive *noted = nullptr;
    for (const unsigned offset : file.untranslated) {
      const Directive *opening =
          &*std::prev(std::ranges::lower_bound(file.directives, offset, {}, &Directive::begin));
      if (std::exchange(noted, opening) != opening && !isNeverTaken(source, *opening))
        notes.push_back({Note::InactiveBranch, "this branch was not compiled, so it is still Brook",
                         program.text.sources.getComposedLoc(id, offset).getRawEncoding()});
    }
  }
}

} // namespace brookc::migrate
