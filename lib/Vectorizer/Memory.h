// Loads and stores of objects that have the host's layout. Where it can, it moves whole words and
// packs or unpacks them in registers, because vector units cannot gather or scatter less.
#pragma once

#include "Vectorizer/Builder.h"

namespace brookc::vectorizer {

/// An address that is being put together.
struct Pointer {
  Nodes operands;          ///< Those of an Address.
  std::int64_t offset = 0; ///< Bytes into the record that the last subscript leads to.
  bool isReadOnly = false;

  /// Moves on by `subscript` times `stride`, a long of bytes.
  void advance(Builder &builder, Node *subscript, Node *stride);
};

/// A scalar of an object in memory.
struct StoredScalar {
  ir::Type type;
  std::int64_t offset; ///< From the start of the object.
  Node *value;
};

Node *load(Builder &builder, const Pointer &pointer, const ir::Type &scalar);

/// Stores an object of `size` bytes, with zeros for its padding.
void store(Builder &builder, const Pointer &pointer, std::int64_t size,
           std::span<const StoredScalar> scalars);

/// The value that a scalar has after it has been stored and loaded.
Node *roundAsStored(Builder &builder, Node *value, const ir::Type &scalar);

} // namespace brookc::vectorizer
