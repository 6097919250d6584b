// How a device kernel lays its work over threads, as plain data. libbrook's planners choose a
// Schedule for each launch, and the generator builds the kernel from it. No schedule changes a bit
// of any result.
#pragma once

#include "brook/abi/guards.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace brookc::schedule {

/// The loops around the element function. Each has a file of its name in lib/Generator.
enum class Skeleton : std::uint8_t { Linear, Grid, Block, Privatized, Reduction, Vout };

/// How a thread reaches its elements of one stream.
enum class Access : std::uint8_t {
  Singly,
  Aligned,   ///< As a packet, in words of up to 16 bytes.
  Shifted,   ///< As a packet of small elements that starts inside a word. Only for loads.
  Staged,    ///< Through shared memory, so that a group stores whole lines. Only for stores.
  Resized,   ///< An input of another shape than the launch.
  Broadcast, ///< An input of one element.
};

/// Where a fact of the kernel's guards is known to hold.
enum class Validity : std::uint8_t { Nowhere, Interior, Everywhere };

/// Whether the threads of a team share out the rounds of their element's loops.
enum class Spreading : std::uint8_t {
  None,       ///< The group stages gathers instead, and a team only has more loads in flight.
  InLockstep, ///< Those that all elements run alike. The whole group meets at barriers.
  PerTeam,    ///< Any. A team meets alone, so it is the whole group or a part of a warp.
};

enum class VoutPass : std::uint8_t { Count, Scan, Write };

/// What the threads of a group could do for each other. The figures are for a round of the kernel's
/// dearest common loop.
struct Cooperation {
  /// Bytes gathered that a whole column of elements has in common, a whole row, or all of them.
  unsigned columnBytes = 0, rowBytes = 0, commonBytes = 0;
  /// Bytes gathered that lie far from the neighbouring element's, and next to the next round's.
  unsigned stridedBytes = 0;
  unsigned cost = 0;          ///< Instructions.
  unsigned subscriptCost = 0; ///< Those that staging does away with.
  unsigned orderedCost = 0;   ///< Those that must wait for the round before.
  unsigned termBytes = 0; ///< What the others hand to them. Zero if the rounds cannot be spread.
  bool isGuarded = false; ///< Some elements skip the loop.
  /// A loop that is as dear, and that elements may not run alike, can be spread.
  bool hasPrivateLoop = false;

  /// Gathers near the position, in a round or outside loops, whose footprints overlap.
  unsigned windowGathers = 0;
  unsigned windowBytes = 0; ///< Of shared memory that all staged gathers take, for an element.
  bool swapsAxes = false;   ///< A gather outside loops runs along y in memory.

  unsigned widestGather = 1; ///< Bytes in an element.
  unsigned carriedBytes = 4; ///< By each element, from round to round.
  bool canTile = false;      ///< One thread can take several elements.
};

/// Instructions that an element runs once in each round of some counted loops.
struct NestCost {
  std::vector<int> nest; ///< The steps that count their rounds.
  unsigned instructions;
};

/// What the analysis of a kernel tells the planners.
struct Traits {
  std::vector<brook::abi::RangeStep> steps;
  std::vector<brook::abi::Fact> facts;
  /// The facts start with those that count loops, go on with others that are likely, and end with
  /// those that decide boundary tests.
  std::size_t loopFacts = 0, likelyFacts = 0;
  /// The largest that is worth having: columns, a group's width apart, and neighbouring rows.
  std::array<unsigned, 2> tile{1, 1};
  /// The steps that count the rounds of the deepest nest of loops around a gather, outermost first.
  /// If no loop gathers, the step for the first innermost one.
  std::vector<int> nest;
  std::vector<NestCost> costs; ///< Of all its code.
  bool canUnroll = false;
  std::optional<Cooperation> cooperation; ///< If the Block skeleton can run it.
  /// If the tile is of rows that x is taken apart into with `/` and `%`: the step for their length.
  std::optional<int> rowLength;
  /// What keeps it from integer subscripts or from tiles. Completes "it ...".
  std::string obstacle;
  unsigned countedLoops = 0;
  unsigned wholeSubscripts = 0, otherSubscripts = 0; ///< Of gathers and scatters.
};

/// A gather's or scatter's extents, then its strides along y, z and w.
using ViewShape = std::array<std::int64_t, 7>;

/// Values that a kernel is compiled for, because they repeat.
struct Specialization {
  /// For each step of the guards, its value if it reads a constant or an extent.
  std::vector<std::optional<std::int32_t>> steps;
  std::vector<std::optional<ViewShape>> views; ///< For each slot.

  bool operator==(const Specialization &) const = default;
};

struct Schedule {
  Skeleton skeleton = Skeleton::Linear;
  /// One element a thread, for any shape, view and size, in groups of up to `largestGroup`. What
  /// the other fields would fix, a plain kernel reads from its arguments.
  bool isPlain = false;

  unsigned groupX = 1, groupY = 1; ///< Threads in a group.
  unsigned run = 1;                ///< Neighbouring elements that a thread moves at once.
  bool isWide = false;             ///< Offsets need 64 bits.
  bool argumentsInBuffer = false;  ///< The argument block is too large to pass by value.
  bool isDense = false;       ///< An element's row-major index is its offset, unless it is resized.
  bool isUnrolled = false;    ///< Loops gather several rounds ahead, and have the registers for it.
  std::vector<Access> access; ///< For each slot.
  std::vector<Validity> facts; ///< Empty if none is to be assumed.
  Specialization specialization;

  // Grid and Block.
  unsigned rank = 1;             ///< 1, 2 or 4.
  unsigned across = 1, down = 1; ///< A thread's runs: a group's width apart, in neighbouring rows.
  unsigned anchor = 0;           ///< The slot whose packets the runs are aligned with.
  bool isTiled = false;          ///< A thread's elements share their loops and gathers.
  bool hasRows =
      false; ///< The grid of tiles lies over the rows that Traits::rowLength cuts x into.

  // Block.
  unsigned team = 1; ///< Threads along x that run one element.
  Spreading spreading = Spreading::None;
  unsigned aheadBytes = 0;  ///< Of later rounds, that a thread holds in registers.
  unsigned sharedBytes = 0; ///< The most that the group may take.

  // Privatized. A thread takes `across` elements in each round.
  std::vector<unsigned> privatized; ///< The scatters that a group has copies of, by argument.
  unsigned bins = 0;                ///< Elements that each copy has room for.

  // Reduction.
  unsigned batch = 0; ///< Runs that are loaded at a time, or with 0, one operand.
  unsigned turns = 1; ///< Results that one thread makes.
  bool hasTeams = false;
  bool isFromPartials = false; ///< The operands are the results of the pass before.
  bool hasAlignedPartials = false;
  bool runsAdjoin = false;

  VoutPass pass = VoutPass::Count;

  bool operator==(const Schedule &) const = default;

  bool hasInterior() const;
  bool cooperates() const {
    return skeleton == Skeleton::Block || skeleton == Skeleton::Privatized;
  }
  unsigned threads() const { return groupX * groupY; }
  /// Of a grid or a block: a thread's elements, and the columns and rows that its group covers.
  unsigned elements() const { return run * across * down; }
  std::array<unsigned, 2> block() const { return {groupX / team * run * across, groupY * down}; }
};

constexpr unsigned largestGroup = 256;
/// Threads that a GPU runs as one.
constexpr unsigned warpSize = 32;
/// Bytes of shared memory that staged gathers may take, and leave a compute unit room for enough
/// groups that some run while others wait at a barrier.
constexpr unsigned mostStagedBytes = 44 << 10;
/// Rounds. A loop whose count the launch fixes is worth unrolling further than one that may be
/// long.
constexpr std::int64_t longestSpecializedLoop = 33;

/// Opens the comment with which OpenCL source says how many groups need fit in a compute unit.
constexpr std::string_view residentGroupsMark = "/* resident groups: ";

/// Bytes of arguments that every device of an API takes by value.
constexpr std::size_t leastOpenCLArguments = 1024, leastCudaArguments = 4096;

/// Whether an entry's buffers and its argument block are more than `limit` bytes.
bool needsArgumentBuffer(unsigned slots, std::size_t blockSize, std::size_t limit);

/// What profilers show.
std::string entryName(std::string_view kernel);

/// The most threads of a group that may fold operands of this size together in shared memory.
unsigned largestTeam(std::size_t operandSize);

/// Words of shared memory for an element that is staged. An odd number spreads over the banks.
constexpr unsigned stagePitch(std::size_t size) { return size / 4 | 1; }

/// A few words for people, as in "tiles of 4 x 8, integer loops and subscripts".
std::string describe(const Schedule &schedule);

/// What each skeleton finds in brk_launch::plan. Places count from the start of the box that runs.
namespace plan {

/// Block has the Width and the Rows.
enum Grid {
  Width,                   ///< Elements in a row.
  Skew,                    ///< How far the first row starts into a packet.
  FastBegin,               ///< Four words: where whole runs and the interior start,
  FastEnd = FastBegin + 4, ///< and four for where they stop.
  Rows = FastEnd + 4,      ///< How many x is cut into.
};

enum Linear {
  Count,  ///< Elements in the box.
  Rounds, ///< For a vout: how many runs each thread takes,
  Groups, ///< how many groups there are, which Privatized has too,
  Pass,   ///< and the VoutPass.
};

/// Generator/Reduction.cpp explains these. The interior is where Grid has it.
enum Reduction {
  Total,
  Span,
  Columns = FastEnd + 4,
  Chunks,
  ChunkStride,
  LaneBits,
  LaneStride,
  Steps,
  StepStride,
  Run,
  FromPartials,
};

} // namespace plan
} // namespace brookc::schedule
