// The steps of the vectoriser, in their order. Each is one function in a file of its own.
#pragma once

#include "Vectorizer/Ssa.h"
#include "Vectorizer/Vectorizer.h"

namespace brookc::vectorizer {

/// Inlines every call, unrolls the loops that ask for it, and splits vectors, structs and arrays
/// into scalars. Only an array with a computed subscript stays in memory.
Program scalarize(const Entry &entry);

void removeDeadNodes(Program &program);

/// Turns a long run of integer operations on vectors into a loop over their components. It leaves
/// dead nodes.
void rerollComponents(Program &program);

/// Finds the stride of each value, and the blocks in which lanes part.
void analyzeDivergence(Program &program);

/// Whether all that varies is computed alike for each field of records of one length, as in a sum
/// of float4 streams. It is then the same which lane a scalar falls in.
bool isComponentwise(const Program &program);

/// Prints the program, with a mask of the active lanes in place of the branches that they disagree
/// on.
std::string predicate(const Program &program);

} // namespace brookc::vectorizer
