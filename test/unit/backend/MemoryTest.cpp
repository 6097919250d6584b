#include "OnDevice.h"

#include <cstring>
#include <gmock/gmock.h>

namespace brook::rt::test {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes noise(std::size_t count, unsigned seed) {
  Bytes bytes(count);
  for (std::size_t i = 0; i < count; ++i)
    bytes.data()[i] = (seed = seed * 1664525 + 1013904223) >> 24;
  return bytes;
}

TEST(Memory, TransfersOfEverySizeArriveWhole) {
  Device &device = defaultDevice();
  for (const std::size_t size : {1, 4, 4097, 65536, 262144, 262145, 3000001, 40000003}) {
    const Bytes sent = noise(size, size);
    for (const bool wait : {true, false}) {
      const Buffer buffer = device.allocate(size + 3);
      device.backend().zero(buffer.memory(), size + 3);
      Bytes received(size);
      device.upload({buffer.memory(), 3}, sent.data(), boxOf(sent), wait);
      device.download(received.data(), {buffer.memory(), 3}, boxOf(sent), wait);
      if (!wait)
        device.backend().mark(Timing::Untimed)->wait();
      EXPECT_TRUE(received == sent) << size << (wait ? " bytes" : " bytes, not waiting");
    }
  }
}

TEST(Memory, AnUploadHasFinishedWithTheHostArray) {
  for (const std::size_t size : {100, 60000, 200000, 9000000}) {
    std::vector<Buffer> buffers;
    Bytes host(size);
    for (int round = 0; round < 8; ++round) {
      buffers.push_back(toDevice(host));
      std::memset(host.data(), round + 1, size);
    }
    for (int round = 0; round < 8; ++round)
      EXPECT_TRUE(toHost<unsigned char>(buffers[round], size) == Bytes(size, round)) << size;
  }
}

TEST(Memory, ZeroClearsExactlyWhatWasAsked) {
  for (const std::size_t size : {1, 16, 1000003}) {
    Bytes expected(size + 5, 9);
    const Buffer buffer = toDevice(expected);
    defaultDevice().backend().zero(buffer.memory(), size);
    std::memset(expected.data(), 0, size);
    EXPECT_TRUE(toHost<unsigned char>(buffer, size + 5) == expected) << size;
  }
}

/// A box inside a larger array.
struct Window {
  Box whole, begin, box;

  Region in(const Buffer &buffer) const {
    return {buffer.memory(),
            offsetOf(0, 0, 0),
            {whole[0], whole[0] * whole[1], whole[0] * whole[1] * whole[2]}};
  }

  std::size_t offsetOf(std::size_t y, std::size_t z, std::size_t w) const {
    return (((begin[3] + w) * whole[2] + begin[2] + z) * whole[1] + begin[1] + y) * whole[0] +
           begin[0];
  }

  void paste(Bytes &array, const Bytes &packed) const {
    const unsigned char *row = packed.data();
    for (std::size_t w = 0; w < box[3]; ++w)
      for (std::size_t z = 0; z < box[2]; ++z)
        for (std::size_t y = 0; y < box[1]; ++y, row += box[0])
          std::memcpy(&array[offsetOf(y, z, w)], row, box[0]);
  }
};

std::size_t volume(const Box &box) { return box[0] * box[1] * box[2] * box[3]; }

TEST(Memory, StridedBoxesTouchNothingAroundThem) {
  const Window windows[] = {
      {{13, 7, 1, 1}, {3, 2, 0, 0}, {5, 4, 1, 1}},
      {{13, 7, 5, 4}, {8, 3, 2, 1}, {5, 4, 3, 3}},            // In the last corner.
      {{13, 7, 5, 4}, {0, 0, 1, 1}, {13, 7, 2, 3}},           // Whole planes.
      {{13, 7, 5, 4}, {2, 3, 0, 0}, {4, 1, 5, 4}},            // Flat along y.
      {{12, 200000, 1, 1}, {4, 1, 0, 0}, {4, 199999, 1, 1}},  // A tall column.
      {{3001, 990, 3, 1}, {7, 5, 0, 0}, {2990, 980, 3, 1}},   // Many chunks.
      {{4300001, 3, 1, 1}, {1, 1, 0, 0}, {4299999, 2, 1, 1}}, // Rows longer than a chunk.
  };
  Device &device = defaultDevice();
  for (const Window &window : windows) {
    SCOPED_TRACE(&window - windows);
    const Bytes before = noise(volume(window.whole), 1);
    const Bytes packed = noise(volume(window.box), 2);
    Bytes after = before;
    window.paste(after, packed);

    for (const bool wait : {true, false}) {
      const Buffer uploaded = toDevice(before);
      device.upload(window.in(uploaded), packed.data(), window.box, wait);
      Bytes downloaded(packed.size());
      device.download(downloaded.data(), window.in(uploaded), window.box, wait);
      const Buffer copied = toDevice(before);
      device.backend().copy(window.in(copied), window.in(uploaded), window.box);

      EXPECT_TRUE(toHost<unsigned char>(uploaded, after.size()) == after);
      EXPECT_TRUE(toHost<unsigned char>(copied, after.size()) == after);
      EXPECT_TRUE(downloaded == packed);
    }
  }
}

TEST(Memory, RunningOutIsReportedAtOnceAndLosesNothing) {
  Device &device = defaultDevice();
  const Bytes kept = noise(1000, 3);
  const Buffer buffer = toDevice(kept);
  EXPECT_THAT([&] { device.allocate(SIZE_MAX - 1); },
              testing::ThrowsMessage<OutOfMemory>(testing::HasSubstr(device.info().name)));
  if (device.info().isGpu) {
    // The pool would allow this much, but the driver has some of it in use.
    const std::size_t eighth = device.info().memory / 8 - 4096;
    std::vector<Buffer> hoard;
    EXPECT_THROW(while (hoard.size() < 9) hoard.push_back(device.allocate(eighth)), OutOfMemory);
    for (const Buffer &granted : hoard)
      device.backend().zero(granted.memory(), eighth);
    hoard.clear();
    const Buffer fromThePoolsRemains = device.allocate(eighth * 2 - (1 << 20));
    device.backend().zero(fromThePoolsRemains.memory(), eighth);
  }
  EXPECT_TRUE(toHost<unsigned char>(buffer, kept.size()) == kept);
}

} // namespace
} // namespace brook::rt::test
