#include "Migrate/Kernels.h"

#include "Migrate/Entries.h"
#include "Migrate/InactiveBranches.h"
#include "Migrate/KernelEditor.h"

namespace brookc::migrate {

KernelAdditions editKernel(Unit &unit, const frontend::KernelDeclaration &kernel, bool hasDomain,
                           FileEdits &edits) {
  KernelEditor(unit, kernel, edits).run();
  editInactiveBranches(unit, kernel, edits);
  KernelAdditions additions;
  if (kernel.definesEntry()) {
    Entry entry(unit, kernel, hasDomain);
    if (const std::string obstacle = entry.obstacle(); !obstacle.empty())
      unit.deviceNotes.push_back({Note::LeftToAPerson, obstacle, kernel.function->location});
    additions.entry = entry.deviceCode();
  }
  additions.before = unit.library.takeOwn();
  return additions;
}

void finishEdits(const frontend::Program &program, const TokenEditor &editor,
                 llvm::function_ref<bool(unsigned)> counts, Notes notes, FileEdits &edits) {
  for (const auto &[path, own] : editor.finish(counts, notes))
    llvm::append_range(edits[path], own);
  const clang::SourceManager &sources = program.text.sources;
  for (const Note &note : notes) {
    const auto [file, offset] =
        sources.getDecomposedExpansionLoc(clang::SourceLocation::getFromRawEncoding(note.location));
    addNote(edits[realPathOf(sources, file)], sources.getBufferData(file), offset, note);
  }
}

void finishExcerpt(Unit &unit, llvm::ArrayRef<Excerpt::Piece> pieces, FileEdits &edits) {
  std::vector<bool> isKept(unit.program.text.tokens.size());
  for (const Excerpt::Piece &piece : pieces)
    std::fill(isKept.begin() + piece.tokens.begin, isKept.begin() + piece.tokens.end, true);
  finishEdits(
      unit.program, unit.device, [&](unsigned token) { return bool(isKept[token]); },
      unit.deviceNotes, edits);
}

} // namespace brookc::migrate
