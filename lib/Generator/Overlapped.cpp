// A chain of stencils over overlapping tiles. Each thread keeps its cells of the tile in registers
// from call to call. Before a call gathers from a value, the group lays that out in shared memory.
//
// A cell past an edge of the stream is computed at the nearest position inside. So it holds what a
// clamped gather would have found there, and no gather from a tile needs a clamp.

#include "Generator/Skeletons.h"
#include "Transforms/Pipeline.h"
#include "Transforms/Stencil.h"

namespace brookc::generator {
namespace {

using namespace ir;
using schedule::Chain;

class Overlapped {
public:
  Overlapped(Frame &frame, std::span<const transforms::LoweredKernel> kernels, const Chain &chain,
             const transforms::Options &options)
      : frame(frame), b(frame.builder), kernels(kernels), chain(chain), options(options),
        overlap(chain.overlap.value()), pitch(overlap.tile()[0]),
        shape(b.let("shape", frame.arguments.shape())) {
    frame.mayBeResized = [](const Variable &) { return false; };
  }

  void build() {
    locate();
    for (auto [call, operands] : enumerate(chain.calls))
      for (auto [index, operand] : enumerate(operands))
        if (operand.given && (operand.reach || parameter(*operand.given).role == Role::Input))
          load(*operand.given);
    for (unsigned call = 0; call < kernels.size(); ++call)
      compute(call);
    for (auto [number, origin] : enumerate(chain.parameters))
      if (chain.isStore(number))
        store(parameter(number), results.at(origin));
  }

private:
  using CellBody = std::function<void(const Expr &cell, const Expr &x, const Expr &y)>;

  const Variable &parameter(unsigned number) const { return *frame.kernel.parameters[number]; }

  static Expr clamped(const Expr &coordinate, const Expr &extents, unsigned axis) {
    return builtin("__clamp_index", {coordinate, part(extents, axis)});
  }

  void locate() {
    const auto [width, height] = overlap.core();
    const Expr across = b.let("across", (part(shape, 0) + (width - 1)) / width);
    const Expr left = b.let("left", groupIndex() % across * width - overlap.halo);
    const Expr top = overlap.rank == 1
                         ? makeInteger(0)
                         : b.let("top", groupIndex() / across * height - overlap.halo);
    column = b.let("column", threadIndex() % overlap.columns());
    row = overlap.rank == 1 ? makeInteger(0)
                            : b.let("row", threadIndex() / overlap.columns() * overlap.run());
    firstX = b.let("first_x", left + column);
    firstY = b.let("first_y", top + row);
    origin = b.let("origin", overlap.padding() - top * pitch - left);
  }

  /// How far a thread's cell is from its first.
  Expr across(const Expr &cell) const { return cell * (overlap.rank == 1 ? overlap.columns() : 0); }
  Expr down(const Expr &cell) const { return cell * (overlap.rank == 1 ? 0 : 1); }

  void forEachCell(const std::function<void(const Expr &cell)> &body) {
    b.count("cell", makeInteger(0), overlap.run(), 1, body, Unroll::Whole);
  }

  /// With each cell's coordinates, clamped to `extents`. Where its rows need no clamp, a thread's
  /// cells are known to be neighbours, and share their gathers.
  void forEachCellWithin(const Expr &extents, const CellBody &body) {
    const auto cells = [&](bool clampsRows) {
      forEachCell([&](const Expr &cell) {
        const Expr y = firstY + down(cell);
        body(cell, b.let("x", clamped(firstX + across(cell), extents, 0)),
             b.let("y", clampsRows ? clamped(y, extents, 1) : y));
      });
    };
    b.when(
        overlap.rank == 1 ? truth(true) : firstY >= 0 && firstY + overlap.run() <= part(extents, 1),
        [&] { cells(false); }, [&] { cells(true); });
  }

  Expr declareCells(const Variable &stream) {
    Type type = stream.type.element().plain();
    type.extents = {overlap.run()};
    return b.declare({generated("cells_" + stream.name), type});
  }

  Expr elementOf(const Variable &stream, const Expr &x, const Expr &y) {
    return at(frame.arguments.buffer(stream),
              x + y * cast(Scalar::Int, part(frame.arguments.strides(stream), 0)));
  }

  void load(unsigned number) {
    if (loaded.contains(number))
      return;
    const Variable &stream = parameter(number);
    const Expr cells = loaded[number] = declareCells(stream);
    forEachCellWithin(stream.role == Role::Gather ? frame.arguments.extents(stream) : shape,
                      [&](const Expr &cell, const Expr &x, const Expr &y) {
                        b.assign(at(cells, cell), elementOf(stream, x, y));
                      });
  }

  /// What the argument holds when its call starts. Null for zeros.
  const Expr *cellsOf(const Chain::Operand &operand) const {
    return operand.producer ? &results.at(*operand.producer)
           : operand.given  ? &loaded.at(*operand.given)
                            : nullptr;
  }

  /// A tile that none of `taken` is. The calls take turns at the same few.
  Expr tileFor(Type type, const std::map<unsigned, Expr> &taken) {
    type.extents = {overlap.cellsInTile()};
    for (const Expr &tile : tiles)
      if (tile.type == type && std::ranges::none_of(taken, [&](const auto &entry) {
            return entry.second.variable == tile.variable;
          }))
        return tile;
    return tiles.emplace_back(b.declare({generated("tile"), type, Role::Shared}));
  }

  /// Gives the tile for each of the call's gathers that has one.
  std::map<unsigned, Expr> layOut(unsigned call) {
    const bool mayBeInUse = !tiles.empty();
    std::map<unsigned, Expr> taken;
    for (auto [index, operand] : enumerate(chain.calls[call])) {
      if (!operand.reach)
        continue;
      if (taken.empty() && mayBeInUse)
        b.evaluate(sharedBarrier());
      const Expr &cells = *cellsOf(operand);
      const Expr tile = taken[index] = tileFor(cells.type.element(), taken);
      forEachCell([&](const Expr &cell) {
        b.assign(at(tile, (row + down(cell)) * pitch + column + across(cell) + overlap.padding()),
                 at(cells, cell));
      });
    }
    if (!taken.empty())
      b.evaluate(sharedBarrier());
    return taken;
  }

  /// The call's element function, whose constants, iterators and other gathers are the launch's.
  /// Its streamed parameters are numbered after those.
  Function &elementFor(unsigned call, const std::map<unsigned, Expr> &own) {
    std::map<unsigned, Type> types;
    for (const auto &[index, tile] : own)
      types[index] = tile.type;
    Function *element =
        &transforms::gatherFromTiles(b.module, *kernels[call].element, types, pitch, options);
    runStage(transforms::Stage::Finishing, {&element, 1}, {b.module, options});
    for (Variable *one : element->parameters) {
      if (one->role == Role::Array)
        frame.sharedArrays[one] = own.at(one->argument.value());
      else if (isOneOf(one->role, {Role::Input, Role::Output}))
        *one->argument += chain.parameters.size();
      else if (one->argument)
        one->argument = chain[{call, *one->argument}].given;
    }
    return *element;
  }

  void compute(unsigned call) {
    Function &element = elementFor(call, layOut(call));
    const std::vector<Variable *> &parameters = kernels[call].parameters;
    for (auto [index, one] : enumerate(parameters))
      if (one->role == Role::Output)
        results[{call, index}] = declareCells(*one);

    forEachCellWithin(shape, [&](const Expr &cell, const Expr &x, const Expr &y) {
      Instance instance{.position = vectorOf({x, y, makeInteger(0), makeInteger(0)}),
                        .origin = origin};
      const auto valueOf = [&](unsigned index) -> Expr & {
        return instance.values[chain.parameters.size() + index];
      };
      for (auto [index, one] : enumerate(parameters)) {
        if (!isOneOf(one->role, {Role::Input, Role::Output}))
          continue;
        const Expr *cells = cellsOf(chain[{call, index}]);
        valueOf(index) =
            b.variable(one->name, cells ? at(*cells, cell) : Expr{Op::Zero, one->type.plain()});
      }
      frame.call(element, instance);
      for (auto [index, one] : enumerate(parameters))
        if (one->role == Role::Output)
          b.assign(at(results.at({call, index}), cell), valueOf(index));
    });
  }

  void store(const Variable &stream, const Expr &cells) {
    forEachCell([&](const Expr &cell) {
      const Expr x = firstX + across(cell), y = firstY + down(cell);
      const auto isInCore = [&](const Expr &place, unsigned axis) {
        return place >= overlap.halo && place < overlap.tile()[axis] - overlap.halo;
      };
      Expr isOwn = isInCore(column + across(cell), 0) && x < part(shape, 0);
      if (overlap.rank == 2)
        isOwn = isOwn && isInCore(row + cell, 1) && y < part(shape, 1);
      b.when(isOwn, [&] { b.assign(elementOf(stream, x, y), at(cells, cell)); });
    });
  }

  Frame &frame;
  Builder &b;
  const std::span<const transforms::LoweredKernel> kernels;
  const Chain &chain;
  const transforms::Options &options;
  const schedule::Overlap overlap;
  const unsigned pitch;
  const Expr shape;

  Expr column, row;    ///< Of the thread's first cell, in the tile,
  Expr firstX, firstY; ///< and in the stream.
  Expr origin;
  std::map<unsigned, Expr> loaded; ///< Cells, by the launch's parameter.
  std::map<Chain::Argument, Expr> results;
  std::vector<Expr> tiles;
};

} // namespace

void buildOverlapped(Frame &frame, std::span<const transforms::LoweredKernel> kernels,
                     const Chain &chain, const transforms::Options &options) {
  Overlapped(frame, kernels, chain, options).build();
}

} // namespace brookc::generator
