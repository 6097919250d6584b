// Edits host code for CUDA's vectors, which have no constructors, do not start as zero and do not
// convert to pointers.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/TokenEditor.h"

namespace brookc::migrate {

void useCudaVectors(const frontend::Program &program, TokenEditor &editor, Notes &notes);

} // namespace brookc::migrate
