// The loops that a device kernel puts around its element function. Each is in a file of its name.
#pragma once

#include "Generator/Elements.h"
#include "Schedule/Chain.h"

namespace brookc::generator {

/// What libbrook gives a skeleton besides the kernel's arguments.
struct Launch {
  Elements &elements;
  ArgumentBlock &block;
  Expr source, target; ///< Buffers of bytes, for what one pass leaves to the next.

  /// A word of the plan, as an index.
  Expr plan(unsigned word, std::string_view name) const {
    return elements.asIndex(block.plan(word, name));
  }
  /// Whether `count` places along `axis`, from `first` on, are in the planner's fast box.
  Expr isFast(unsigned axis, const Expr &first, unsigned count) const;

  // For the skeletons whose grid lies over the box that runs, or over its rows.
  Expr width() const { return plan(schedule::plan::Width, "width"); }
  Expr height() const;
  /// The first element of the group's plane.
  Place plane() const;
  /// Loads an element of a tile or a block. One that `isOwn` is stored, and no other is read,
  /// because another thread may be writing it.
  Element loadOverlapping(Place place, const Expr &isOwn) const;
};

/// Thread k takes element k in row-major order. For any map, and for kernels with a GroupSize.
void buildLinear(Elements &elements);

/// The grid lies over the box that runs, so no index is divided. For most maps.
void buildGrid(const Launch &launch);

/// A grid of blocks, whose threads work together through shared memory.
void buildBlock(const Launch &launch);

/// A few groups that loop over all elements, each with its own copy of the scatters that only
/// accumulate. For histograms.
void buildPrivatized(const Launch &launch);

/// Several stencils, over tiles that overlap. The frame's kernel has only the chain's parameters.
void buildOverlapped(Frame &frame, std::span<const transforms::LoweredKernel> kernels,
                     const schedule::Chain &chain, const transforms::Options &options);

/// One pass of a reduction.
void buildReduction(const Launch &launch);

/// The count, the scan or the write of a kernel that pushes.
void buildVout(const Launch &launch);

} // namespace brookc::generator
