// Where a kernel's objects live once they are split into scalars, and how their parts are reached.
#pragma once

#include "Vectorizer/Memory.h"

#include <set>

namespace brookc::vectorizer {

struct Place {
  enum Home {
    Slots,   ///< Each scalar is in a slot of the builder.
    Columns, ///< A structure of arrays: each scalar of the element type has an Array.
    Memory,  ///< It has the host's layout.
  };
  Home home;
  ir::Type type;
  unsigned first = 0;          ///< Its first slot or column.
  const void *owner = nullptr; ///< Identifies an object in slots.
  Node *index = nullptr;       ///< Its place in its columns.
  Pointer pointer;
  Nodes extents, strides; ///< Of a gather or scatter, x first. Strides are in bytes.
};

/// A value is the list of its scalars, in the order of declaration.
class Storage {
public:
  /// The owners of the objects that have a computed subscript. If one is added, what has been built
  /// is wrong, and must be built again.
  using Indexed = std::set<const void *>;

  Storage(Builder &builder, Indexed &indexed) : builder(builder), indexed(indexed) {}

  /// A new object that starts with `values`, and then zeros.
  Place allocate(const void *owner, const ir::Type &type, const Nodes &values,
                 bool isWritten = true);
  Place member(Place place, unsigned field);
  Place component(Place place, unsigned component);
  Place element(Place place, Node *subscript);

  Nodes read(const Place &place);
  void write(const Place &place, const Nodes &values);
  /// Gives the values that an object of this type would hold in a stream.
  Nodes roundAsStored(const ir::Type &type, Nodes values);

  Nodes zeros(const ir::Type &type);
  std::size_t countScalars(const ir::Type &type);
  /// The most scalars that an instance holds at once, at a guess.
  std::size_t frameScalars() const { return mostSlots + arrayScalars; }

private:
  using Visitor = std::function<void(const Place &scalar)>;
  void forEachScalar(const Place &place, const Visitor &visit);
  void addColumns(const ir::Type &type, std::int64_t length, std::vector<Node> &arrays);
  std::size_t countColumns(const ir::Type &type);
  Place inColumn(const Place &scalar);
  Node *loadFromColumn(const Place &scalar);

  Builder &builder;
  Indexed &indexed;
  Nodes columns;
  std::size_t mostSlots = 0, arrayScalars = 0;
};

} // namespace brookc::vectorizer
