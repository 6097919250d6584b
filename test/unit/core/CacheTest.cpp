#include "FakeGpu.h"
#include "core/ProgramBuilder.h"
#include "support/Files.h"

#include <cstdlib>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace brook::rt::test {
namespace {

using namespace testing;

class CacheTest : public Test {
protected:
  ~CacheTest() override { fs::remove_all(folder); }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  void build(const std::string &source, const fs::path &sourceFolder = {}) {
    EXPECT_NE(ProgramBuilder(gpu, cache, sourceFolder).build("first+second", source, "run"),
              nullptr);
  }

  const fs::path folder = TempDir() + "brook-cache-test-" + std::to_string(getpid());
  const DiskCache cache{folder, 3500};
  FakeGpu gpu;
};

TEST_F(CacheTest, AnyDamageIsAMiss) {
  const std::string value("bin\0ary", 7);
  cache.store("key", value);
  ASSERT_THAT(files(), SizeIs(1));
  const fs::path path = files()[0];
  const std::string whole = *readFile(path);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    replaceFile(path, whole.substr(0, i));
    EXPECT_EQ(cache.find("key"), std::nullopt) << "cut at " << i;
    std::string changed = whole;
    changed[i] ^= 1;
    replaceFile(path, changed);
    EXPECT_EQ(cache.find("key"), std::nullopt) << "changed at " << i;
  }
  cache.store("key", value);
  EXPECT_EQ(cache.find("key"), value);
}

TEST_F(CacheTest, EvictsWhatWasUsedLongestAgoAndNothingOfOthers) {
  replaceFile(folder / "thesis.kernel", std::string(9000, 'x'));
  const auto age = [&] {
    for (const fs::path &file : files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  };
  for (const char *key : {"a", "b", "c"}) {
    cache.store(key, std::string(1000, 'x'));
    age();
  }
  EXPECT_TRUE(cache.find("a"));
  cache.store("d", std::string(1000, 'x'));
  EXPECT_FALSE(cache.find("b"));
  EXPECT_TRUE(cache.find("a") && cache.find("c") && cache.find("d"));
  EXPECT_TRUE(fs::exists(folder / "thesis.kernel"));
}

TEST_F(CacheTest, ProcessesThatShareItNeverSeeHalfAnEntry) {
  const DiskCache roomy(folder, 1 << 20);
  roomy.store("key", std::string(20000, 'z'));
  for (char letter = 'a'; letter < 'e'; ++letter) {
    if (fork() != 0)
      continue;
    for (int round = 0; round < 50; ++round) {
      roomy.store("key", std::string(20000, letter));
      const std::string found = roomy.find("key").value_or("?");
      if (found != std::string(20000, found[0]))
        _exit(1);
    }
    _exit(0);
  }
  for (int status = 0; wait(&status) > 0;)
    EXPECT_EQ(status, 0);
  EXPECT_THAT(files(), SizeIs(1));
}

TEST_F(CacheTest, AFolderThatCannotBeWrittenOnlyCostsTime) {
  replaceFile(folder / "file", "");
  const DiskCache blocked(folder / "file" / "cache", 1000);
  blocked.store("key", "value");
  EXPECT_EQ(blocked.find("key"), std::nullopt);
}

TEST_F(CacheTest, IsKeyedOnSourceOptionsDeviceAndDriver) {
  std::string source = "source";
  int expected = 0;
  for (std::string *part :
       {&source, &gpu.description.compiler, &gpu.description.name, &gpu.description.driver}) {
    build(source);
    *part += "'";
    expected = gpu.compilations + 1;
    build(source);
    build(source);
    EXPECT_EQ(gpu.compilations, expected) << *part;
  }
  EXPECT_EQ(expected, 5);
}

TEST_F(CacheTest, ABinaryThatTheDriverRefusesIsReplaced) {
  build("source");
  gpu.binaryFormat = "v2:";
  build("source");
  build("source");
  EXPECT_EQ(gpu.compilations, 2);
}

TEST_F(CacheTest, SourcesAreSavedOnAHitToo) {
  build("source");
  build("source", folder / "saved");
  EXPECT_EQ(gpu.compilations, 1);
  const fs::path saved = *fs::directory_iterator(folder / "saved");
  EXPECT_THAT(saved.filename().string(), MatchesRegex("first_second-[0-9a-f]{16}\\.cl"));
  EXPECT_EQ(readFile(saved), "source");
}

TEST_F(CacheTest, AFailedBuildIsExplainedAndItsSourceKept) {
  fs::create_directories(folder);
  setenv("TMPDIR", folder.c_str(), 1);
  gpu.compilerLog = "line 3: no\n";
  EXPECT_THAT(
      [&] { build("source"); },
      ThrowsMessage<Failure>(AllOf(HasSubstr("Fake GPU (opencl, driver 1.2.3)"),
                                   HasSubstr("saved in " + folder.string() + "/brook-first"),
                                   EndsWith("the build log:\nline 3: no"))));
  ASSERT_THAT(files(), SizeIs(1));
  EXPECT_EQ(readFile(files()[0]), "source");

  setenv("TMPDIR", (folder / "absent").c_str(), 1);
  gpu.compilerLog = std::string("\n\0", 2);
  EXPECT_THAT([&] { build("source"); },
              ThrowsMessage<Failure>(
                  AllOf(HasSubstr("not saved: cannot write"), EndsWith("the build log is empty"))));
  unsetenv("TMPDIR");
}

} // namespace
} // namespace brook::rt::test
