// Runs one pass of a reduction through a kernel's CPU loops. Operands are made a block at a time,
// in the first-level cache, and folded from there. Chunks have fixed lengths, so the grouping does
// not depend on the number of threads.
#include "core/Selection.h"
#include "launch/CpuChain.h"
#include "launch/CpuTasks.h"
#include "launch/Fibers.h"
#include "launch/Planners.h"
#include "launch/Reduction.h"

#include <algorithm>
#include <cstring>

namespace brook::rt {
namespace {

constexpr std::int64_t blockBytes = 2048;
constexpr std::int64_t chunkOperands = 1 << 14;
/// Fewer operands side by side than this are not worth vector instructions.
constexpr std::int64_t fewestLanes = 16;

/// The pass's operands, if they already lie packed in memory.
const std::byte *readyOperands(const Footprint &footprint, const Reduction &reduction) {
  if (reduction.source() || !footprint.has(abi::OperandIsInput) || !footprint.isFlat())
    return static_cast<const std::byte *>(reduction.source());
  const auto input =
      std::ranges::find(footprint.parameters(), abi::Role::Input, &abi::Parameter::role);
  const auto result =
      std::ranges::find(footprint.parameters(), abi::Role::Reduce, &abi::Parameter::role);
  if (input == footprint.parameters().end() || input->type != result->type)
    return nullptr;
  return static_cast<const std::byte *>(footprint.call.views[input->slot].memory) +
         footprint.view(input->slot).offset;
}

/// Folds ranges of a pass's operands on one thread.
class Folder {
public:
  Folder(const Footprint &footprint, const Reduction &reduction, const FoldShape &shape)
      : pipeline(footprint), size(reduction.operandSize()), blockLength(blockLengthFor(size)),
        total(shape.total()), ready(readyOperands(footprint, reduction)),
        block(walker.scratch(blockLength * size)), spare(walker.scratch(blockLength * size)) {}

  static std::int64_t blockLengthFor(std::int64_t size) {
    return std::max<std::int64_t>(1, blockBytes / size);
  }

  /// Folds each of `count` neighbouring runs, which are no longer than a block.
  void foldShortRuns(std::byte *into, std::int64_t first, std::int64_t count, std::int64_t run) {
    for (std::int64_t done = 0; done < count; done += blockLength / run) {
      const std::int64_t runs = std::min(count - done, blockLength / run);
      fold(into + done * size, fetch(first + done * run, runs * run), runs, run, run, 1);
    }
  }

  /// Folds `count` neighbours in any order: in lanes, which are then halved.
  void foldInLanes(std::byte *into, std::int64_t first, std::int64_t count) {
    std::int64_t lanes = std::min(count, blockLength);
    for (std::int64_t done = 0; done < count; done += lanes) {
      const std::int64_t length = std::min(lanes, count - done);
      prefetch(first + done + 2 * blockLength, length);
      absorb(spare, fetch(first + done, length), length, done == 0);
    }
    for (; lanes > fewestLanes; lanes -= lanes / 2)
      absorb(spare, spare + (lanes - lanes / 2) * size, lanes / 2, false);
    fold(into, spare, 1, lanes, 0, 1);
  }

  /// Folds `rows` rows of `width` operands, `stride` apart, into one row. It fits a block.
  void foldRows(std::byte *into, std::int64_t first, std::int64_t rows, std::int64_t width,
                std::int64_t stride) {
    const std::int64_t rowsInBlock = width == stride ? blockLength / width : 1;
    for (std::int64_t row = 0; row < rows; row += rowsInBlock) {
      const std::int64_t height = std::min(rowsInBlock, rows - row);
      const std::byte *operands = fetch(first + row * stride, height * width);
      if (width < fewestLanes) {
        fold(spare, operands, width, height, 1, width);
        absorb(into, spare, width, row == 0);
      } else {
        for (std::int64_t i = 0; i < height; ++i)
          absorb(into, operands + i * width * size, width, row + i == 0);
      }
    }
  }

private:
  const std::byte *fetch(std::int64_t first, std::int64_t count) {
    if (ready)
      return ready + first * size;
    walker.run.operands = block;
    pipeline.walk(first, count, size);
    return block;
  }

  /// The stores to the lanes keep the processor from reading far enough ahead by itself.
  void prefetch(std::int64_t first, std::int64_t count) const {
    if (ready && first + count <= total)
      for (std::int64_t byte = 0; byte < count * size; byte += 64)
        __builtin_prefetch(ready + first * size + byte, 0, 2);
  }

  void launch(const CpuLoop &loop, void *into, const void *from, int count) {
    walker.run.operands = into;
    walker.run.from = from;
    walker.run.count = count;
    loop.run(&walker.run);
  }

  void fold(void *into, const void *from, int count, int length, int across, int along) {
    walker.run.length = length;
    walker.run.across = across;
    walker.run.along = along;
    launch(walker.loops.fold, into, from, count);
  }

  void absorb(void *into, const void *from, int count, bool isFirst) {
    if (isFirst)
      std::memcpy(into, from, count * size);
    else
      launch(walker.loops.combine, into, from, count);
  }

  CpuPipeline pipeline;
  CpuWalker &walker = pipeline.walker;
  const std::int64_t size, blockLength, total;
  const std::byte *const ready;
  std::byte *const block, *const spare;
};

void foldRuns(const Footprint &footprint, Reduction &reduction) {
  const FoldShape shape = reduction.shape();
  const std::int64_t size = reduction.operandSize();
  const std::int64_t length = std::min(shape.run, chunkOperands);
  const std::int64_t chunks = ceilDiv(shape.run, length);
  auto *results = static_cast<std::byte *>(reduction.leave(chunks, shape.rows));
  const bool inLanes = footprint.has(abi::Commutative) && length >= 8 * fewestLanes;

  const std::int64_t units = shape.total() / shape.run * chunks;
  forEachRange(footprint, units, length, [&](std::int64_t begin, std::int64_t end) {
    Folder folder(footprint, reduction, shape);
    if (!inLanes && shape.run <= Folder::blockLengthFor(size))
      return folder.foldShortRuns(results + begin * size, begin * length, end - begin, length);
    for (std::int64_t unit = begin; unit < end; ++unit) {
      const std::int64_t skipped = unit % chunks * length;
      const std::int64_t first = unit / chunks * shape.run + skipped;
      const std::int64_t count = std::min(length, shape.run - skipped);
      if (inLanes)
        folder.foldInLanes(results + unit * size, first, count);
      else
        folder.foldRows(results + unit * size, first, count, 1, 1);
    }
  });
}

void foldColumns(const Footprint &footprint, Reduction &reduction) {
  const FoldShape shape = reduction.shape();
  const std::int64_t size = reduction.operandSize();
  const std::int64_t width = std::min(shape.columns, Folder::blockLengthFor(size));
  const std::int64_t strips = ceilDiv(shape.columns, width);
  const std::int64_t height =
      std::min(shape.rows, std::max<std::int64_t>(64, chunkOperands / width));
  const std::int64_t chunks = ceilDiv(shape.rows, height);
  auto *results = static_cast<std::byte *>(reduction.leave(1, chunks));

  const std::int64_t units = shape.stretches * chunks * strips;
  forEachRange(footprint, units, width * height, [&](std::int64_t begin, std::int64_t end) {
    Folder folder(footprint, reduction, shape);
    for (std::int64_t unit = begin; unit < end; ++unit) {
      const std::int64_t column = unit % strips * width, resultRow = unit / strips;
      const std::int64_t skipped = resultRow % chunks * height;
      const std::int64_t row = resultRow / chunks * shape.rows + skipped;
      folder.foldRows(results + (resultRow * shape.columns + column) * size,
                      row * shape.columns + column, std::min(height, shape.rows - skipped),
                      std::min(width, shape.columns - column), shape.columns);
    }
  });
}

} // namespace

void foldOnCpu(const Footprint &footprint, Reduction &reduction) {
  (reduction.shape().run > 1 ? foldRuns : foldColumns)(footprint, reduction);
}

void combineOnHost(const abi::KernelInfo &kernel, void *accumulator, const void *operand) {
  const std::size_t size = kernel.parameters[0].type->size;
  std::array<std::byte, 1024> room;
  std::pmr::monotonic_buffer_resource arena(room.data(), room.size());
  const auto zeros = [&](std::size_t bytes) {
    return std::memset(arena.allocate(bytes), 0, bytes);
  };

  // The host's values may be less aligned than the kernel expects.
  abi::CpuRun run{};
  run.operands = std::memcpy(arena.allocate(size), accumulator, size);
  run.from = std::memcpy(arena.allocate(size), operand, size);
  run.count = 1;
  run.arguments = zeros(kernel.argumentSize);
  run.data = static_cast<char **>(zeros(kernel.slotCount * sizeof(char *)));
  const auto combine = [&] { kernel.cpu->combine.on[abi::CpuBaseline](&run); };
  const auto task = [&](std::int64_t) {
    callWithStack(kernel.privateSize + size, std::cref(combine));
  };
  forEachTask(cpuDevice(), 1, std::cref(task));
  std::memcpy(accumulator, run.operands, size);
}

} // namespace brook::rt
