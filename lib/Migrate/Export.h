// --emit=cuda and --emit=opencl: the kernels of one file, edited as a migration edits them.
#pragma once

#include "Emit/ExportedFile.h"
#include "Frontend/Program.h"
#include "Migrate/Notes.h"
#include "Migrate/Target.h"

#include <variant>

namespace brookc::migrate {

/// Gives the text, or else the first construct that no edit can give its meaning. With
/// `keepsRules`, results are Brook's, and no operator or function can meet one of the includer's.
std::variant<emit::ExportParts, Note> exportKernels(const frontend::Program &program,
                                                    const Target &target,
                                                    const std::string &fileName, bool keepsRules);

} // namespace brookc::migrate
