// What the skeletons are made of: finding an element in each stream, and loading, computing and
// storing one element or a run of them, as the schedule says.
#pragma once

#include "Generator/Frame.h"
#include "Generator/Packets.h"

namespace brookc::generator {

/// An element of the box that runs, counted from the box's start.
struct Place {
  std::array<Expr, 4> along; ///< x has the type of an index, since a dense box is one long row.
  Expr index;                ///< In row-major order. Only `Elements::locate` sets it.
  std::optional<Expr> whole; ///< `along` as an int4, where a variable holds that.
};

struct Element : Instance {
  Place place;
};

/// An optimised element function, and for a tiled schedule the same over a tile.
struct Body {
  ir::Function *element = nullptr;
  ir::Function *tile = nullptr;
};

class Elements {
public:
  Elements(Frame &frame, const schedule::Schedule &schedule);

  Frame &frame;
  ir::Builder &builder;
  const schedule::Schedule &schedule;
  Packets packets;
  Body anywhere, interior;

  /// The threads of a group, along x.
  Expr groupSize() const;
  Expr asIndex(ir::Operand value) const { return cast(frame.index, std::move(value)); }
  /// Of the box that runs, as an int4.
  Expr boxExtents() const { return extents; }
  Place locate(const Expr &index);
  Expr positionOf(const Place &place);
  /// `place`, moved without leaving its row or plane.
  static Place moved(Place place, const ir::Operand &across, const ir::Operand &down = 0);

  /// The kernel's parameters of a role, in order.
  std::vector<const ir::Variable *> parameters(ir::Role role) const;
  schedule::Access accessOf(const ir::Variable &parameter) const;
  Expr offsetOf(const ir::Variable &parameter, const Place &place);

  /// Unless it `exists`, the element's streams are not read, and it gets zeros.
  Element load(const Place &place, const Expr &exists = ir::truth(true));
  std::vector<Element> loadRun(const Place &first);
  /// Also sets the operand of a reduction.
  void compute(Element &element, const Body &body);
  void computeTile(std::span<Element> tile, const Body &body);
  void store(const Element &element);
  /// Staged outputs are left to the caller.
  void storeRun(std::span<const Element> run);
  /// Loads, computes and stores.
  Element runOne(const Place &place);

private:
  Element start(const Place &place);
  Place next(const Place &place);
  void bind(Element &element, const ir::Variable &parameter, const std::function<Expr()> &value);

  ArgumentLayout layout;
  Expr extents;
  bool needsCoordinates;
};

} // namespace brookc::generator
