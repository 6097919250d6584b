// What the translation units of one project add up to.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/Library.h"
#include "Migrate/Sources.h"
#include "Transforms/Lower.h"

namespace brookc::migrate {

/// A translation unit as the linker sees it, by unqualified names.
struct Object {
  const Source *source = nullptr;
  llvm::StringSet<> defined, mentioned;
  std::set<std::string> signatures; ///< Of its definitions, which no other object may repeat.
  bool hasInitializers = false;     ///< It runs code before `main`.
};

struct Migration {
  explicit Migration(const Options &options)
      : options(options), sources(options), library(*options.target, options.isExact) {}

  const Options &options;
  Sources sources;
  Library library;
  FileEdits edits;                  ///< Of the sources.
  std::map<Path, Document> written; ///< By their path in the new project.
  std::vector<Object> objects;
  std::map<std::string, std::string> inlineKernels; ///< The IR of each, by name.
};

/// MigrateUnit.cpp
void migrateUnit(const frontend::Program &program, Source &source, Migration &migration);

/// BuildFile.cpp. `words` are the identifiers of the new host code.
Object describeObject(const frontend::Program &program, const Source &source);
bool dependsOnAsserts(const Migration &migration, const llvm::StringSet<> &words);
std::string writeBuildFile(const Migration &migration, const llvm::StringSet<> &words);

/// Report.cpp
void noteMaskedProducts(const frontend::Program &program, Notes &notes);
void noteFasterSchedules(std::span<const transforms::LoweredKernel> kernels, Notes &notes);
std::string writeReport(const Migration &migration, const llvm::StringSet<> &words);

} // namespace brookc::migrate
