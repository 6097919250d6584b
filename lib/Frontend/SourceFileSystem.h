// The disk as Clang sees it: every file decoded, and Windows' backslashes taken as separators.
#pragma once

#include "Frontend/SourceDecoding.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace brookc::frontend {

/// Turns each backslash into a slash, except within the name of a file or folder that exists.
std::string withSlashes(llvm::StringRef path);

class SourceFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  SourceFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  /// Gives `path` contents that need not be on disk.
  void addFile(llvm::StringRef path, DecodedSource source);

  bool needsInlining(llvm::StringRef path) const;
  /// Why `path` exists but could not be read, or else empty.
  std::string failureOf(llvm::StringRef path) const;

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(load(path)); }
  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

private:
  struct Entry {
    llvm::vfs::Status status;
    DecodedSource source;
    std::string failure;
  };

  llvm::ErrorOr<const Entry *> load(const llvm::Twine &path);

  llvm::StringMap<Entry> entries; ///< By absolute path.
};

/// Reads and decodes a file, or standard input for "-".
llvm::Expected<DecodedSource> readSource(llvm::StringRef path);

} // namespace brookc::frontend
