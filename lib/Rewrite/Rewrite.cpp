#include "Rewrite/Rewrite.h"

#include "Frontend/OwnVectors.h"
#include "IR/Printer.h"
#include "Rewrite/HostText.h"
#include "Rewrite/ImportChecks.h"
#include "Rewrite/Includes.h"
#include "Rewrite/KernelEntries.h"
#include "Rewrite/MacroChecks.h"
#include "Rewrite/MacroShield.h"
#include "Rewrite/SharedDeclarations.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using llvm::formatv;

namespace brookc::rewrite {
namespace {

using frontend::KernelDeclaration;
using frontend::Program;

constexpr StringRef allowOldC =
    R"(// Old host code narrows in braces, writes `register` and has `char *` point to literals.
// A constant may seem unused once the kernels are gone from the text.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wdeprecated-register"
#pragma clang diagnostic ignored "-Wregister"
#pragma clang diagnostic ignored "-Wreserved-user-defined-literal"
#pragma clang diagnostic ignored "-Wwritable-strings"
#else
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wregister"
#pragma GCC diagnostic ignored "-Wwrite-strings"
#endif
)";

constexpr StringRef enumSteps = R"(// Old host code steps through enums.
#ifndef BROOK_ENUM_STEPS
#define BROOK_ENUM_STEPS
template <class BrookEnum, char(*)[__is_enum(BrookEnum) ? 1 : -1] = nullptr>
BrookEnum &operator++(BrookEnum &brook_0) { return brook_0 = BrookEnum(brook_0 + 1); }
template <class BrookEnum, char(*)[__is_enum(BrookEnum) ? 1 : -1] = nullptr>
BrookEnum &operator--(BrookEnum &brook_0) { return brook_0 = BrookEnum(brook_0 - 1); }
template <class BrookEnum, char(*)[__is_enum(BrookEnum) ? 1 : -1] = nullptr>
BrookEnum operator++(BrookEnum &brook_0, int) { return BrookEnum(++brook_0 - 1); }
template <class BrookEnum, char(*)[__is_enum(BrookEnum) ? 1 : -1] = nullptr>
BrookEnum operator--(BrookEnum &brook_0, int) { return BrookEnum(--brook_0 + 1); }
#endif
)";

constexpr char includeChecks[] = "#include <brook/abi/agreement.h>\n";

std::string firstLine(const Program &program) {
  const SourceManager &sources = program.text.sources;
  const StringRef input = sources.getFileEntryRefForID(sources.getMainFileID())->getName();
  return formatv("{0} from {1}. Do not edit.\n", banner, quoted(llvm::sys::path::filename(input)));
}

void guardSharedDeclarations(const Program &program, const Options &options,
                             frontend::TokenEdits &edits) {
  const SharedDeclarations shared = findSharedDeclarations(program, options.exportsHostFunctions);
  for (const SharedDeclaration &declaration : shared.declarations) {
    if (program.text.tokens[declaration.end - 1].text != ";")
      continue;
    edits[declaration.begin].before.insert(
        0, formatv("\n#ifndef {0}\n#define {0}\n", declaration.guard));
    edits[declaration.end - 1].after += "\n#endif\n";
  }
  for (const SharedDeclaration &function : shared.functions)
    if (program.text.tokens[function.begin].text == "extern")
      edits[function.begin].after = " \"C\"";
    else
      edits[function.begin].before.insert(0, "extern \"C\" ");
}

/// Wraps `text` in the namespaces around `scope`.
std::string inScope(const DeclContext *scope, std::string text) {
  for (; scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      text = formatv("{0}namespace {1} {{\n{2}}\n", space->isInline() ? "inline " : "",
                     space->getName(), text);
  return text;
}

/// Lays `code` out with that `#pragma pack`, or none for zero, whatever an includer has left on.
std::string packed(unsigned packing, StringRef code) {
  return formatv("#pragma pack(push)\n#pragma pack({0})\n{1}#pragma pack(pop)\n",
                 packing ? std::to_string(packing) : "", code);
}

std::string writeShared(const frontend::SourceText &text, const SharedDeclaration &declaration) {
  std::string code = spell(text.tokens, text.syntax.edits, declaration.begin, declaration.end);
  code += code.back() == ';' ? "\n" : ";\n";
  return formatv("#ifndef {0}\n#define {0}\n{1}#endif\n", declaration.guard,
                 inScope(declaration.scope, packed(declaration.packing, code)));
}

/// The user's text, with each kernel replaced by its entry.
std::string writeHostText(const Program &program, Naming naming, const Additions &additions,
                          const Options &options) {
  const frontend::SourceText &text = program.text;
  frontend::TokenEdits edits = text.syntax.edits;
  for (auto [token, kernel] : program.objectTokens)
    edits[token].before += objectNamespace(*kernel) + "::";
  if (!options.headerPath.empty())
    guardSharedDeclarations(program, options, edits);
  ImportChecks importChecks(program);
  for (const KernelDeclaration &kernel : program.kernels) {
    checkMacros(program, kernel, edits);
    std::string code = importChecks.before(kernel);
    // Or else a breakpoint in the lines that follow would be in the kernel's host functions too.
    const auto line = program.module.lines.find(kernel.function->location);
    const std::string directive =
        line == program.module.lines.end() ? "" : ir::lineDirective(line->second) + "\n";
    if (kernel.function->hasHostEntry)
      code +=
          "extern \"C++\" {\n" +
          writeEntry(kernel, naming,
                     kernel.isDefinition ? additions.descriptors.lookup(kernel.function) : "",
                     directive) +
          (text.syntax.pointedKernels.contains(kernel.function->name) ? writePointerTargets(kernel)
                                                                      : "") +
          "}\n";
    edits[kernel.begin].before += code;
  }

  return editHostText(text, std::move(edits), additions.insertions, options) +
         shieldFromMacros(text, importChecks.atEnd());
}

std::string startHeader(const Program &program, HeaderStyle style) {
  return firstLine(program) + "#pragma once\n\n" +
         displaceVectors(program.text.syntax, style == HeaderStyle::Objects
                                                  ? "#include <brook/brook.h>\n"
                                                  : "#include <brook/brook.hpp>\n");
}

Naming namingOf(HeaderStyle style) {
  return style == HeaderStyle::Objects ? Naming::Object : Naming::Function;
}

} // namespace

std::string writeInterface(const Program &program, HeaderStyle style, const Options &options) {
  return startHeader(program, style) + includeChecks + declareFixedTypes(program.text.syntax) +
         writeHostText(program, namingOf(style), {}, options);
}

std::string writeSource(const Program &program, const Additions &additions,
                        const Options &options) {
  return firstLine(program) + chooseNaming().str() +
         frontend::withMacros(options.macros, displaceVectors(program.text.syntax,
                                                              "#include <brook/abi/host_api.h>\n") +
                                                  includeChecks +
                                                  packed(0, additions.declarations) + "\n" +
                                                  declareFixedTypes(program.text.syntax)) +
         allowOldC.str() + (program.text.syntax.stepsEnums ? enumSteps.str() : "") +
         writeHostText(program, Naming::ByIncluder, additions, options) +
         "#pragma GCC diagnostic pop\n";
}

std::string writeHeader(const Program &program, HeaderStyle style, const Options &options) {
  const frontend::SourceText &text = program.text;
  const SharedDeclarations shared = findSharedDeclarations(program, options.exportsHostFunctions);
  std::string code = startHeader(program, style);
  for (auto [includer, include] : shared.includes)
    code += moveInclude(text, includer, *include, options.headerPath)
                .value_or("#include " + include->header.str()) +
            "\n";
  code += declareFixedTypes(text.syntax) + "\n";
  for (const SharedDeclaration &declaration : shared.declarations)
    code += writeShared(text, declaration) + "\n";

  llvm::DenseSet<const ir::Function *> declared;
  for (const KernelDeclaration &kernel : program.kernels) {
    for (const ir::Record *record : kernel.imports.newRecords)
      code += assertLayout(*record);
    if (kernel.function->hasHostEntry && !isLocal(kernel) &&
        declared.insert(kernel.function).second)
      code += "extern \"C++\" {\n" +
              inScope(kernel.scope, writeEntry(kernel, namingOf(style), "")) + "}\n\n";
  }
  for (const SharedDeclaration &function : shared.functions)
    code += "extern \"C\" { " +
            spell(text.tokens, text.syntax.edits, function.begin, function.end) + "; }\n";
  return shieldFromMacros(text, code);
}

} // namespace brookc::rewrite
