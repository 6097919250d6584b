#include "Frontend/SourceFileSystem.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace brookc::frontend {
namespace {

class DecodedFile : public vfs::File {
public:
  DecodedFile(vfs::Status info, StringRef text) : info(std::move(info)), text(text) {}

  ErrorOr<vfs::Status> status() override { return info; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(text, info.getName());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status info;
  StringRef text;
};

std::string keyOf(const Twine &path) {
  SmallString<256> key(withSlashes(path.str()));
  if (!sys::fs::make_absolute(key))
    sys::path::remove_dots(key);
  return std::string(key);
}

} // namespace

std::string withSlashes(StringRef path) {
  std::string result;
  for (StringRef part : split(path, '/')) {
    const bool isWindows = part.contains('\\') && !sys::fs::exists(result + part);
    result +=
        (isWindows ? sys::path::convert_to_slash(part, sys::path::Style::windows) : part.str()) +
        "/";
  }
  result.pop_back();
  return result;
}

Expected<DecodedSource> readSource(StringRef path) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return errorCodeToError(buffer.getError());
  return decodeSource((*buffer)->getBuffer());
}

void SourceFileSystem::addFile(StringRef path, DecodedSource source) {
  std::string key = keyOf(path);
  ErrorOr<vfs::Status> onDisk = ProxyFileSystem::status(key);
  vfs::Status status(path, onDisk ? onDisk->getUniqueID() : vfs::getNextVirtualUniqueID(), {}, 0, 0,
                     source.text.size(), sys::fs::file_type::regular_file, sys::fs::all_read);
  entries[key] = {status, std::move(source)};
}

bool SourceFileSystem::needsInlining(StringRef path) const {
  auto found = entries.find(keyOf(path));
  return found != entries.end() && found->second.source.needsInlining;
}

std::string SourceFileSystem::failureOf(StringRef path) const {
  auto found = entries.find(keyOf(path));
  return found == entries.end() ? "" : found->second.failure;
}

ErrorOr<const SourceFileSystem::Entry *> SourceFileSystem::load(const Twine &path) {
  std::string key = keyOf(path);
  if (auto found = entries.find(key); found != entries.end())
    return &found->second;
  ErrorOr<vfs::Status> onDisk = ProxyFileSystem::status(key);
  if (!onDisk)
    return onDisk.getError();
  // Another name for a file that is known, perhaps with contents of our own.
  for (const auto &known : entries)
    if (known.second.status.equivalent(*onDisk))
      return &(entries[key] = known.second);

  Entry entry{*onDisk};
  if (!onDisk->isDirectory()) {
    if (Expected<DecodedSource> source = readSource(key))
      entry.source = std::move(*source);
    else
      entry.failure = toString(source.takeError());
    entry.status = vfs::Status::copyWithNewSize(*onDisk, entry.source.text.size());
  }
  return &(entries[key] = std::move(entry));
}

ErrorOr<vfs::Status> SourceFileSystem::status(const Twine &path) {
  ErrorOr<const Entry *> entry = load(path);
  if (!entry)
    return entry.getError();
  return vfs::Status::copyWithNewName((*entry)->status, path);
}

ErrorOr<std::unique_ptr<vfs::File>> SourceFileSystem::openFileForRead(const Twine &path) {
  ErrorOr<const Entry *> entry = load(path);
  if (!entry)
    return entry.getError();
  return std::make_unique<DecodedFile>(vfs::Status::copyWithNewName((*entry)->status, path),
                                       (*entry)->source.text);
}

} // namespace brookc::frontend
