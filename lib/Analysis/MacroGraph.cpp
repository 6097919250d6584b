#include "Analysis/MacroGraph.h"

#include "Frontend/Preprocessing.h"

using namespace clang;

namespace brookc::analysis {

StringRef nameOf(const Token &token) {
  if (token.is(tok::raw_identifier))
    return frontend::rawName(token);
  return token.getIdentifierInfo() ? token.getIdentifierInfo()->getName() : "";
}

void MacroGraph::addDefinition(StringRef name, std::optional<ArrayRef<StringRef>> parameters,
                               ArrayRef<Token> body, bool isConditional) {
  Macro &macro = macros[name];
  macro.hasParameters |= parameters.has_value();
  for (auto [index, token] : llvm::enumerate(body)) {
    const StringRef word = nameOf(token);
    if (!word.empty() && !(parameters && llvm::is_contained(*parameters, word)))
      macro.names.push_back(word);
    // `, ## __VA_ARGS__` makes no name.
    if (token.is(tok::hashhash) && index > 0 && body[index - 1].isNot(tok::comma))
      macro.traits |= Pastes;
    isConditional |= word == "_Pragma";
  }
  if (isConditional)
    macro.traits |= Conditional;
}

void MacroGraph::propagateTraits() {
  std::vector<Macro *> pending;
  for (auto &entry : macros) {
    Macro &macro = entry.second;
    if ((macro.traits & Conditional) && (macro.hasParameters || !macro.names.empty()))
      macro.traits |= Varies;
    for (StringRef name : macro.names) {
      if (const auto inner = macros.find(name); inner != macros.end() && &inner->second != &macro)
        inner->second.users.push_back(&macro);
      else
        macro.traits |= traitsOfWord(name);
    }
    pending.push_back(&macro);
  }
  while (!pending.empty()) {
    const Macro &macro = *pending.back();
    pending.pop_back();
    for (Macro *user : macro.users) {
      if (macro.traits & ~user->traits)
        pending.push_back(user);
      user->traits |= macro.traits;
    }
  }
}

unsigned MacroGraph::traitsOfWord(StringRef word) const {
  if (llvm::is_contained({"goto", "break", "continue", "case", "default", "_Pragma"}, word))
    return Jumps;
  if (llvm::is_contained({"if", "else", "for", "while", "switch"}, word))
    return Controls;
  return word.empty() || identifiers.get(word).isKeyword(language) ? 0U : NamesCode;
}

unsigned MacroGraph::traitsOf(StringRef name) const {
  const auto macro = macros.find(name);
  return macro == macros.end() ? traitsOfWord(name) : macro->second.traits;
}

void MacroGraph::close(llvm::StringSet<> &names) const {
  SmallVector<StringRef> pending(names.keys());
  while (!pending.empty())
    if (const auto macro = macros.find(pending.pop_back_val()); macro != macros.end())
      for (StringRef name : macro->second.names)
        if (names.insert(name).second)
          pending.push_back(name);
}

llvm::StringSet<> MacroGraph::macrosWith(Trait trait) const {
  llvm::StringSet<> names;
  for (const auto &entry : macros)
    if (entry.second.traits & trait)
      names.insert(entry.first());
  return names;
}

} // namespace brookc::analysis
