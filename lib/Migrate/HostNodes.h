// Walks the host code's syntax tree, and relates its nodes to tokens and to Brook's vectors.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/TokenEditor.h"

namespace brookc::migrate {

using NodeVisitor = llvm::function_ref<void(const clang::Stmt &)>;

/// Visits the statements and expressions of one declaration, inner ones first.
void forEachNodeOf(const clang::Decl &decl, NodeVisitor visit);
/// The same for all of the user's.
void forEachUserNode(const frontend::Program &program, NodeVisitor visit);
/// Visits what the user's templates were instantiated to, and their members.
void forEachInstantiation(const frontend::Program &program,
                          llvm::function_ref<void(const clang::Decl &)> visit);

/// The vector that `type` is, or is an array of, if it is one of Brook's.
std::optional<ir::Type> vectorOf(const frontend::Program &program, clang::QualType type);

std::optional<Tokens> tokensOf(const frontend::Program &program, clang::SourceRange range);
/// Adds a note at a place in the user's text.
void noteAt(const frontend::Program &program, clang::SourceLocation place, Note note, Notes &notes);

} // namespace brookc::migrate
