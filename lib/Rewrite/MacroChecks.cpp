#include "Rewrite/MacroChecks.h"

#include "Frontend/Preprocessing.h"
#include "Rewrite/HostText.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using llvm::formatv;

namespace brookc::rewrite {
namespace {

using frontend::KernelDeclaration;
using frontend::MacroUse;
using frontend::Program;

bool namesAny(ArrayRef<clang::Token> tokens, llvm::function_ref<bool(StringRef)> test) {
  return llvm::any_of(tokens, [&](const clang::Token &token) {
    return token.getIdentifierInfo() && test(token.getIdentifierInfo()->getName());
  });
}

bool isBalanced(ArrayRef<clang::Token> tokens) {
  int depth = 0;
  for (const clang::Token &token : tokens) {
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (depth < 0)
      return false;
  }
  return depth == 0;
}

/// A number, perhaps with a sign and parentheses.
bool isLiteral(StringRef body) {
  static const llvm::Regex pattern("^[-+( ]*((0[0-7]*|[1-9][0-9]{0,17}|0x[0-9a-f]{1,16})u?l{0,2}|"
                                   "([0-9]+\\.[0-9]*|\\.[0-9]+)(e[-+]?[0-9]+)?f?)[ )]*$",
                                   llvm::Regex::IgnoreCase);
  return pattern.match(body);
}

/// A library's macro that rests on reserved names, as `FLT_MAX` does, states a fact of the machine
/// in each compiler's own words.
bool belongsToCompiler(const Program &program, const MacroUse &use) {
  const auto isReserved = [](StringRef name) { return name.starts_with("_"); };
  return !program.text.macroNames.contains(use.name) &&
         (use.name == "assert" || isReserved(use.name) ||
          namesAny(use.definition->tokens(), isReserved) ||
          program.text.sources.isWrittenInBuiltinFile(use.definition->getDefinitionLoc()));
}

ArrayRef<MacroUse> usesIn(const frontend::SourceText &text, const KernelDeclaration &kernel) {
  const unsigned first = text.expansionOf(kernel.begin).first;
  const SourceLocation start = text.sources.getExpansionLoc(text.locationOf(first));
  // Macros that expand to nothing may come just before the kernel.
  const auto begin = llvm::partition_point(text.macroUses, [&](const MacroUse &use) {
    return use.token < first ||
           (use.token == first && text.sources.isBeforeInTranslationUnit(use.location, start));
  });
  return ArrayRef(text.macroUses)
      .drop_front(begin - text.macroUses.begin())
      .take_while([&](const MacroUse &use) { return use.token < kernel.end; });
}

/// Leaves out the uses that cannot be expanded twice as a macro's argument with one result.
std::vector<const MacroUse *> repeatableUses(ArrayRef<MacroUse> uses) {
  llvm::StringSet<> unrepeatable{"__COUNTER__", "_Pragma"};
  const auto isUnrepeatable = [&](StringRef name) { return unrepeatable.contains(name); };
  std::vector<const MacroUse *> result;
  // A macro is expanded before those that it names.
  for (const MacroUse &use : llvm::reverse(uses)) {
    if (!isBalanced(use.definition->tokens()) ||
        namesAny(use.definition->tokens(), isUnrepeatable) ||
        llvm::any_of(unrepeatable.keys(),
                     [&](StringRef name) { return use.arguments.contains(name); }))
      unrepeatable.insert(use.name);
    else
      result.push_back(&use);
  }
  std::reverse(result.begin(), result.end());
  return result;
}

std::string spellParameters(const MacroInfo &macro) {
  if (macro.isObjectLike())
    return "";
  auto names =
      llvm::to_vector(llvm::map_range(macro.params(), std::mem_fn(&IdentifierInfo::getName)));
  if (macro.isC99Varargs())
    names.back() = "";
  return "(" + llvm::join(names, ", ") + (macro.isVariadic() ? "...)" : ")");
}

/// A literal must have the same type and value. Any other macro must give the same tokens under the
/// C++ compiler's definition as under brookc's, both expanded on one line for the sake of __LINE__.
std::string checkMacro(const Program &program, const KernelDeclaration &kernel, const MacroUse &use,
                       ArrayRef<StringRef> argumentLists) {
  const MacroInfo &macro = *use.definition;
  const std::string head = use.name.str() + spellParameters(macro);
  const std::string body = frontend::spellTokens(program.preprocessor, macro.tokens());
  const std::string message = rewrite::quoted(
      formatv("kernel {0} was translated with {1} as {2}; give brookc the same -D flags",
              kernel.function->name, head, body.empty() ? "nothing" : body)
          .str());
  if (macro.isObjectLike() && isLiteral(body))
    return formatv("static_assert(::brook::abi::sameLiteral(({0}), 0 * {0}, "
                   "::brook::abi::FirstOperand()->*{0}, {1}), {2});\n",
                   use.name, body, message);
  std::string invocations;
  for (StringRef arguments : argumentLists)
    invocations += (invocations.empty() ? "" : "; ") + use.name.str() + arguments.str();
  return formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {1} {2}\n"
                 "static_assert(__builtin_strcmp(BROOK_SPELL({3}), "
                 "_Pragma(\"pop_macro(\\\"{0}\\\")\") BROOK_SPELL({3})) == 0, {4});\n",
                 use.name, head, body, invocations, message);
}

/// Names that were no macros to brookc, and that a skipped #define or a -D flag could make one.
std::string checkPlainNames(const Program &program, const KernelDeclaration &kernel) {
  const frontend::SourceText &text = program.text;
  llvm::SmallSetVector<StringRef, 4> names;
  for (const frontend::ImportedName &imported : kernel.imports.names)
    names.insert(imported.decl->getName());
  for (unsigned at = kernel.begin; at + 1 < kernel.end; ++at)
    if (const auto skipped = text.skippedMacros.find(text.tokens[at].text);
        skipped != text.skippedMacros.end() && (skipped->second || text.tokens[at + 1].text == "("))
      names.insert(text.tokens[at].text);
  std::string checks;
  for (StringRef name : names)
    if (!program.preprocessor.getIdentifierInfo(name)->hadMacroDefinition() &&
        !ir::Type::named(name).value_or(ir::Type()).isVector())
      checks += formatv("#ifdef {0}\n#error \"kernel {1} was translated without the macro {0}; "
                        "give brookc the same -D flags\"\n#endif\n",
                        name, kernel.function->name);
  return checks;
}

} // namespace

void checkMacros(const Program &program, const KernelDeclaration &kernel,
                 frontend::TokenEdits &edits) {
  edits[kernel.begin].before += "\n" + checkPlainNames(program, kernel);
  struct Uses {
    const MacroUse *first = nullptr;
    llvm::SetVector<StringRef> argumentLists;
  };
  llvm::MapVector<std::pair<const MacroInfo *, unsigned>, Uses> macros;
  for (const MacroUse *use : repeatableUses(usesIn(program.text, kernel))) {
    if (belongsToCompiler(program, *use))
      continue;
    Uses &uses = macros[{use->definition, use->epoch}];
    uses.first = uses.first ? uses.first : use;
    uses.argumentLists.insert(use->arguments);
  }
  for (const Uses &uses : llvm::make_second_range(macros)) {
    std::string &text = edits[std::max(uses.first->token, kernel.begin)].before;
    text += (text.empty() ? "\n" : "") +
            checkMacro(program, kernel, *uses.first, uses.argumentLists.getArrayRef());
  }
}

} // namespace brookc::rewrite
