// One translation unit. In CUDA each kernel stays where it is, and gains an entry and a launcher.
// In OpenCL it moves to a file of its own, and only the launcher stays.

#include "IR/Printer.h"
#include "Migrate/Entries.h"
#include "Migrate/HostEditor.h"
#include "Migrate/HostVectors.h"
#include "Migrate/InactiveBranches.h"
#include "Migrate/Kernels.h"
#include "Migrate/Migration.h"
#include "Migrate/SupportCode.h"
#include "Support/Text.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace brookc::migrate {
namespace {

using frontend::KernelDeclaration;

std::string textOf(const std::vector<Definition> &definitions) {
  std::string text;
  for (const Definition &definition : definitions)
    text += definition.text + "\n";
  return text;
}

class UnitMigrator {
public:
  UnitMigrator(const frontend::Program &program, Source &source, Migration &migration)
      : program(program), text(program.text), source(source), migration(migration),
        target(migration.library.target), unit(program, migration.library) {}

  void run() {
    const bool hasKernels =
        llvm::any_of(program.kernels, std::mem_fn(&KernelDeclaration::isDefinition));
    if (hasKernels && source.kind == Source::Cxx &&
        (target.isCxx || source.path.extension() == ".c"))
      source.output =
          migration.sources.reserve(Path(source.output).replace_extension(target.hostExtension));
    noteMaskedProducts(program, unit.deviceNotes);
    noteFasterSchedules(unit.lowered, unit.deviceNotes);
    noteInactiveBrook(program, hostNotes);
    noteDifferingInlineKernels();
    noteChangedConditions(program, target, target.isCxx ? hostNotes : unit.deviceNotes);
    noteTakenNames(program, target, hasKernels || source.kind == Source::Brook, hostNotes);
    noteMissingApi(program, migration.options.frontend.runtimeIncludeDir, offeredNames(target),
                   hostNotes);
    if (source.isWanted || (source.kind == Source::Brook && !definesMain() && hasKernels))
      writeHeader();
    if (target.isCxx)
      editInPlace();
    else
      split(hasKernels);
    insertPreface();
    for (const Notes *notes : {&hostNotes, &unit.deviceNotes})
      for (const Note &note : *notes)
        if (note.kind == Note::LeftToAPerson)
          program.diagnostics.report(note.location, diag::warn_not_migrated, {note.text});
  }

private:
  bool definesMain() const {
    return llvm::any_of(program.functions, std::mem_fn(&FunctionDecl::isMain));
  }
  bool hasDomain(const KernelDeclaration &kernel) const {
    return migration.sources.restrictedKernels.contains(kernel.function->name);
  }
  Entry entryOf(const KernelDeclaration &kernel) { return {unit, kernel, hasDomain(kernel)}; }
  TextEdits &editsOf(FileID file, FileEdits &edits) const {
    return edits[realPathOf(text.sources, file)];
  }
  bool needsDeviceCode(const KernelDeclaration &kernel) {
    return kernel.isDefinition || unit.interfaces.of(*kernel.function).isCalled;
  }

  void noteDifferingInlineKernels() {
    for (const KernelDeclaration &kernel : program.kernels) {
      ir::Function &function = *kernel.function;
      if (!kernel.isInline || !kernel.definesExternalEntry())
        continue;
      const std::string meaning = ir::print(reachableFrom(function));
      if (migration.inlineKernels.try_emplace(function.name, meaning).first->second != meaning)
        hostNotes.push_back({Note::LeftToAPerson,
                             format("the inline kernel '{}' differs between files", function.name),
                             function.location});
    }
  }

  void editHostCode(TokenEditor &editor, Notes &notes) const {
    editHostSyntax(program, editor, target.isCxx || source.kind == Source::Brook);
    if (!target.isCxx)
      return;
    useCudaVectors(program, editor, notes);
    unit.layouts.edit(editor);
    unit.layouts.noteHostCode(notes);
  }

  /// Leaves `substitute` in a kernel's place, or else takes its comments away too.
  void replaceKernel(const KernelDeclaration &kernel, std::string substitute, TokenEditor &editor,
                     FileEdits &edits) const {
    const Tokens tokens{kernel.begin, kernel.end};
    if (editor.isFromMacro(kernel.end - 1))
      return editor.remove(tokens, std::move(substitute));
    auto [file, begin, end] = extentWithComments(text, tokens);
    const StringRef buffer = text.sources.getBufferData(file);
    if (!substitute.empty() || begin == 0)
      begin = text.extentOf(kernel.begin).begin;
    // Its directives stay if they reach beyond it.
    std::string directives;
    int depth = 0;
    bool reach = false;
    for (const frontend::Directive &directive : directivesIn(program, tokens)) {
      depth += directive.name.starts_with("if") - (directive.name == "endif");
      reach |= depth < 0 || directive.name == "define" || directive.name == "undef";
      if (directive.name != "include")
        directives += "\n" + buffer.slice(directive.begin, directive.end).str();
    }
    if (substitute.empty() && buffer.substr(end).starts_with("\n\n"))
      ++end;
    editsOf(file, edits).push_back({begin, end, substitute + (reach || depth ? directives : "")});
  }

  void editInPlace() {
    editHostCode(unit.device, hostNotes);
    for (const KernelDeclaration &kernel : program.kernels) {
      const Tokens tokens{kernel.begin, kernel.end};
      const bool isEntry = kernel.function->hasHostEntry;
      if (!needsDeviceCode(kernel) && isEntry) {
        replaceKernel(kernel, entryOf(kernel).prototype(), unit.device, migration.edits);
        continue;
      }
      const KernelAdditions additions =
          editKernel(unit, kernel, hasDomain(kernel), migration.edits);
      const auto [file, begin, end] = extentWithComments(text, tokens);
      std::string after;
      if (isEntry)
        after = kernel.isDefinition ? "\n\n" + additions.entry + "\n" + entryOf(kernel).launcher()
                                    : "\n" + entryOf(kernel).prototype();
      if (text.expansionOf(kernel.end - 1).second != kernel.end)
        unit.device.attach(kernel.end - 1, "", after + "\n");
      else if (!after.empty())
        editsOf(file, migration.edits)
            .push_back(
                {end, end,
                 after +
                     (text.sources.getBufferData(file).substr(end).starts_with("\n") ? "" : "\n")});
      if (!additions.before.empty())
        editsOf(file, migration.edits).push_back({begin, begin, textOf(additions.before)});
    }
    Notes notes = hostNotes;
    llvm::append_range(notes, unit.deviceNotes);
    const std::set<std::string> fixed = noteInactiveDefinitions(unit, /*reachKernels=*/true, notes);
    for (const FileID file : llvm::make_first_range(text.files))
      for (const std::string &name : testedMacros(text.sources.getBufferData(file)))
        if (fixed.contains(name))
          unsettable.insert(name);
    finishEdits(program, unit.device, [](unsigned) { return true; }, notes, migration.edits);
  }

  void split(bool hasKernels) {
    TokenEditor host(text);
    editHostCode(host, hostNotes);
    Excerpt excerpt{.preface = format("#include \"{}\"\n", deviceSupportName)};
    FileEdits deviceEdits;
    for (const HostDeclaration *declaration : unit.copied)
      excerpt.pieces.push_back({declaration->tokens});
    for (const KernelDeclaration &kernel : program.kernels) {
      if (needsDeviceCode(kernel)) {
        const KernelAdditions additions = editKernel(unit, kernel, hasDomain(kernel), deviceEdits);
        excerpt.pieces.push_back({{kernel.begin, kernel.end},
                                  textOf(additions.before),
                                  additions.entry.empty() ? "" : "\n" + additions.entry + "\n"});
      }
      replaceKernel(kernel,
                    !kernel.function->hasHostEntry ? ""
                    : kernel.isDefinition          ? entryOf(kernel).launcher()
                                                   : entryOf(kernel).prototype(),
                    host, migration.edits);
    }
    const auto isHosts = [&](unsigned token) {
      return llvm::none_of(program.kernels, [&](const KernelDeclaration &kernel) {
        return Tokens{kernel.begin, kernel.end}.contains(token) &&
               !host.isFromMacro(kernel.end - 1);
      });
    };
    noteInactiveDefinitions(unit, /*reachKernels=*/false, hostNotes);
    finishEdits(program, host, isHosts, hostNotes, migration.edits);
    if (!hasKernels)
      return;
    noteInactiveDefinitions(unit, /*reachKernels=*/true, unit.deviceNotes);
    finishExcerpt(unit, excerpt.pieces, deviceEdits);
    source.deviceOutput = migration.sources.reserve(Path(source.output).replace_extension(".cl"));
    migration.written[source.deviceOutput] = cutOut(program, excerpt, deviceEdits);
    unsettable = testedMacros(migration.written[source.deviceOutput].text);
  }

  /// Declares the launchers, and the types that the kernels share with their callers.
  void writeHeader() {
    TokenEditor editor(text);
    Notes repeated;
    editHostCode(editor, repeated);
    Excerpt excerpt{.headers = Excerpt::Headers::Included,
                    .preface = format("#pragma once\n\n#include \"{}\"\n", supportHeaderName)};
    FileEdits edits;
    std::vector<const HostDeclaration *> types;
    const auto addPiece = [&](Tokens tokens, const DeclContext *scope) {
      excerpt.pieces.push_back({tokens});
      for (const Tokens brace : enclosingBraces(program, scope))
        excerpt.pieces.push_back({brace});
    };
    for (const KernelDeclaration &kernel : program.kernels) {
      for (const frontend::ImportedName &name : kernel.imports.names)
        if (const HostDeclaration *found = unit.declarations.find(*name.decl); found && !name.value)
          types.push_back(found);
      if (!kernel.definesExternalEntry())
        continue;
      replaceKernel(kernel, entryOf(kernel).prototype(), editor, edits);
      addPiece({kernel.begin, kernel.end}, kernel.scope);
      // Callers must not include a file that defines kernels.
      for (FileID file = text.extentOf(kernel.begin).file; file != text.sources.getMainFileID();
           file = text.sources.getFileID(text.sources.getIncludeLoc(file)))
        excerpt.inlinedFiles.insert(file);
    }
    types = unit.declarations.closure(types);
    for (const HostDeclaration *type : types)
      addPiece(type->tokens, type->decls.front()->getLexicalDeclContext());
    finishEdits(program, editor, [](unsigned) { return true; }, {}, edits);
    llvm::append_range(edits[source.path], migration.sources.editsFor(source));
    migration.written[source.header] = cutOut(program, excerpt, edits);
    // Or else the types would be defined twice, or an include guard would hide the kernels.
    includesOwnHeader = types.empty() && excerpt.inlinedFiles.empty();
  }

  /// By the command line, the compiler or a system header, as it will be again.
  bool isDefinedFromOutside(const std::string &name) const {
    const MacroInfo *macro =
        program.preprocessor.getMacroInfo(program.preprocessor.getIdentifierInfo(name));
    return (macro && text.sources.isInSystemHeader(macro->getDefinitionLoc())) ||
           llvm::is_contained({"linux", "unix"}, StringRef(name)) ||
           llvm::any_of(migration.options.frontend.macros,
                        [&](auto &given) { return given.name == name; });
  }

  /// The #errors that stop the host's build where the kernels would not follow it.
  std::string guards() const {
    std::string lines;
    for (const std::string &name : unsettable)
      if (!isDefinedFromOutside(name))
        lines += format(
            "#ifdef {0}\n#error \"Not migrated: {1}; migrate again with -D{0}\"\n#endif\n", name,
            target.isCxx ? "the kernels rely on this file's own " + name
                         : "the .cl file does not see the build's " + name);
    if (!source.deviceOutput.empty() &&
        contains(unit.deviceNotes | std::views::transform(&Note::kind), Note::LeftToAPerson))
      lines +=
          "#error \"Not migrated: delete this once the .cl file's own #errors are dealt with\"\n";
    return lines.empty() ? "" : lines + "\n";
  }

  void insertPreface() {
    std::string preface;
    if (source.kind == Source::Brook || !source.deviceOutput.empty() || !unit.imports.empty() ||
        !text.syntax.fixedTypes.empty())
      preface = format("#include \"{}\"\n",
                       includesOwnHeader ? source.header.filename().string() : supportHeaderName);
    if (!source.deviceOutput.empty())
      preface += format("\n// The build turns {0} into a string.\nstatic brks::Program "
                        "brks_program(\"{0}\",\n#include \"{1}.inc\"\n);\n",
                        source.deviceOutput.filename().string(), source.deviceOutput.string());
    std::string usings;
    for (const char *name : {"dim3", "warpSize"})
      if (target.isCxx && unit.declarations.names.contains(name) && !text.macroNames.contains(name))
        usings += format("#define {0} own_{0} // CUDA has one too.\n", name);
    for (const std::string &name : unit.imports)
      usings += format("using brks::{};\n", name);
    for (const std::string &name : text.syntax.fixedTypes)
      usings += format("using brook::{};\n", name);
    if (!usings.empty() && !preface.empty())
      preface += "\n" + usings;
    preface.insert(0, guards());
    if (preface.empty())
      return;
    const unsigned place = endOfOpeningComments(source.text);
    const bool precedesBlank = StringRef(source.text).substr(place).ltrim(" \t").starts_with("\n");
    TextEdits &edits = migration.edits[source.path];
    edits.insert(edits.begin(),
                 {place, place,
                  (place && !source.text.substr(0, place).ends_with("\n\n") ? "\n" : "") + preface +
                      (precedesBlank ? "" : "\n")});
  }

  const frontend::Program &program;
  const frontend::SourceText &text;
  Source &source;
  Migration &migration;
  const Target &target;
  Unit unit;
  Notes hostNotes;
  std::set<std::string> unsettable; ///< The macros that the build must not define.
  bool includesOwnHeader = false;
};

} // namespace

void migrateUnit(const frontend::Program &program, Source &source, Migration &migration) {
  // The front end has read a C file as C++, and its edits are for that language.
  if (source.path.extension() != ".c" || !program.kernels.empty())
    UnitMigrator(program, source, migration).run();
  migration.objects.push_back(describeObject(program, source));
}

} // namespace brookc::migrate
