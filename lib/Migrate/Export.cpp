#include "Migrate/Export.h"

#include "Migrate/Entries.h"
#include "Migrate/Kernels.h"
#include "Migrate/SupportCode.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

namespace brookc::migrate {
namespace {

using frontend::KernelDeclaration;

/// Whether a C++ struct of these members has the host's layout, and needs no conversion.
bool isLaidOutPlainly(const ir::Type &type) {
  if (!type.record)
    return type.encoding == ir::Encoding::Plain;
  std::uint64_t end = 0;
  unsigned alignment = 1;
  for (const ir::Field &field : type.record->fields) {
    if (!isLaidOutPlainly(field.type) || field.offset != alignUp(end, field.type.alignment()))
      return false;
    end = field.offset + field.type.size();
    alignment = std::max(alignment, field.type.alignment());
  }
  return type.record->size == alignUp(end, alignment);
}

class Exporter {
public:
  Exporter(const frontend::Program &program, const Target &target, const std::string &fileName,
           bool keepsRules)
      : program(program), target(target), library(target, keepsRules, true), unit(program, library),
        parts{.space = emit::namespaceFor(fileName)} {
    unit.bodyScope = target.isCxx ? parts.space + "::" : "";
    library.takenNames = program.text.macroNames;
    for (const frontend::Token &token : program.text.tokens)
      library.takenNames.insert(token.text);
  }

  std::variant<emit::ExportParts, Note> run() {
    if (target.isCxx) {
      unit.layouts.edit(unit.device);
      findInterfaceTypes();
    }
    for (const HostDeclaration *declaration : unit.copied)
      if (!contains(interfaceDeclarations, declaration))
        bodies.push_back(pieceOf(*declaration, !target.isCxx));
    for (const KernelDeclaration &kernel : program.kernels)
      addKernel(kernel);
    std::vector<Excerpt::Piece> all = types;
    llvm::append_range(all, bodies);
    finishExcerpt(unit, all, edits);

    for (const Note &note : unit.deviceNotes)
      if (note.kind == Note::LeftToAPerson || (note.kind == Note::PlainOperator && library.isExact))
        return note;
    return assemble();
  }

private:
  /// Those that the launchers take, which the header needs too.
  void findInterfaceTypes() {
    std::set<const ir::Record *> records;
    for (const KernelDeclaration &kernel : program.kernels) {
      if (!kernel.definesEntry())
        continue;
      for (const ir::Variable *parameter : kernel.function->parameters) {
        if (!isLaidOutPlainly(parameter->type))
          unit.deviceNotes.push_back(
              {Note::LeftToAPerson,
               format("'{}' has a fixed-point type, or a layout that an attribute changes",
                      parameter->name),
               parameter->location});
        addRecord(parameter->type, records);
      }
    }
    interfaceDeclarations = unit.declarations.closure(interfaceDeclarations);
    for (const HostDeclaration *declaration : interfaceDeclarations)
      types.push_back(pieceOf(*declaration, true));
  }

  void addRecord(const ir::Type &type, std::set<const ir::Record *> &known) {
    if (!type.record || !known.insert(type.record).second)
      return;
    for (const ir::Field &field : type.record->fields) {
      addRecord(field.type, known);
      // Programs written for release 0.1 may name a member's type so.
      if (const std::string vector = field.type.element().str(); field.type.width % 2 == 0)
        madeTypes += emit::guarded("brk_stored_" + vector,
                                   format("using brk_stored_{0} = brks::Unaligned<{0}>;", vector));
    }
    const std::string name = library.type(type);
    for (const HostDeclaration *declaration : unit.copied)
      if (llvm::any_of(declaration->decls, [&](auto *decl) { return decl->getName() == name; }))
        interfaceDeclarations.push_back(declaration);
    for (const Definition &definition : library.takeOwn())
      madeTypes += emit::guarded(definition.key, definition.text);
    madeTypes +=
        format("using brk_stored_{0} = {1};\n"
               "static_assert(sizeof({1}) == {2}, \"it must have the host's layout\");\n\n",
               type.record->name, name, type.record->size);
  }

  /// Lets another export repeat the piece, unless its text is tangled with other text.
  void guard(Excerpt::Piece &piece, const std::string &name) const {
    const Tokens tokens = piece.tokens;
    if (!directivesIn(program, tokens).empty() || unit.device.isFromMacro(tokens.end - 1))
      return;
    piece.before +=
        emit::openGuard(name, frontend::spell(program.text.tokens, {}, tokens.begin, tokens.end));
    piece.after += "#endif\n";
  }

  Excerpt::Piece pieceOf(const HostDeclaration &declaration, bool isShared) const {
    Excerpt::Piece piece{declaration.tokens};
    if (isShared)
      guard(piece, declaration.decls.back()->getNameAsString());
    return piece;
  }

  void addKernel(const KernelDeclaration &kernel) {
    const KernelAdditions additions = editKernel(unit, kernel, false, edits);
    Excerpt::Piece &piece = bodies.emplace_back(Excerpt::Piece{{kernel.begin, kernel.end}});
    for (const Definition &definition : additions.before)
      piece.before +=
          target.isCxx ? definition.text + "\n" : emit::guarded(definition.key, definition.text);
    if (!target.isCxx && kernel.isDefinition && !kernel.function->hasHostEntry)
      guard(piece, kernel.function->name);
    if (additions.entry.empty())
      return;
    parts.entries.push_back({Entry(unit, kernel, false).exportedSignature(), additions.entry});
  }

  std::string cut(const std::vector<Excerpt::Piece> &pieces) const {
    return pieces.empty() ? "" : cutOut(program, {pieces, Excerpt::Headers::Isolated}, edits).text;
  }

  emit::ExportParts assemble() {
    const llvm::StringRef source =
        program.text.sources.getBufferData(program.text.sources.getMainFileID());
    parts.notice = source.take_front(endOfOpeningComments(source));
    parts.types = cut(types) + (types.empty() ? "" : "\n") + madeTypes;
    for (const std::string &name : unit.imports)
      parts.bodies += format("using brks::{};\n", name);
    parts.bodies += (unit.imports.empty() ? "" : "\n") + cut(bodies);

    llvm::StringSet<> interfaceWords, words;
    addIdentifiers(parts.types, interfaceWords);
    addIdentifiers(parts.bodies, words);
    for (const auto &[signature, text] : parts.entries) {
      addIdentifiers(join(signature.declarations), interfaceWords);
      addIdentifiers(text, words);
    }
    const ExportedSupport support = exportedSupport(library, interfaceWords, words);
    parts.types.insert(0, support.types);
    parts.support = support.functions;
    return parts;
  }

  const frontend::Program &program;
  const Target &target;
  Library library;
  Unit unit;
  emit::ExportParts parts;
  FileEdits edits;
  std::vector<const HostDeclaration *> interfaceDeclarations;
  std::vector<Excerpt::Piece> types, bodies;
  std::string madeTypes;
};

} // namespace

std::variant<emit::ExportParts, Note> exportKernels(const frontend::Program &program,
                                                    const Target &target,
                                                    const std::string &fileName, bool keepsRules) {
  return Exporter(program, target, fileName, keepsRules).run();
}

} // namespace brookc::migrate
