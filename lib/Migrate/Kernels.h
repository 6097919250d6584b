// The steps that both targets share, whether the kernels stay among the host code or leave it.
#pragma once

#include "Migrate/Excerpt.h"
#include "Migrate/Unit.h"

namespace brookc::migrate {

/// What goes around a kernel in the device's text.
struct KernelAdditions {
  std::vector<Definition> before;
  std::string entry;
};

/// Edits a kernel's definition or prototype. Edits of text that has no tokens go to `edits`.
KernelAdditions editKernel(Unit &unit, const frontend::KernelDeclaration &kernel, bool hasDomain,
                           FileEdits &edits);

/// Adds the editor's edits and the notes to `edits`.
void finishEdits(const frontend::Program &program, const TokenEditor &editor,
                 llvm::function_ref<bool(unsigned)> counts, Notes notes, FileEdits &edits);

/// Finishes the device's edits, for a text that holds only `pieces`.
void finishExcerpt(Unit &unit, llvm::ArrayRef<Excerpt::Piece> pieces, FileEdits &edits);

} // namespace brookc::migrate
