#include "Migrate/Migration.h"
#include "Migrate/SupportCode.h"
#include "Migrate/Words.h"
#include "Rewrite/Rewrite.h"
#include "Support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <fstream>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace brookc::migrate {
namespace {

void writeScratchFile(const Path &path, const std::string &text) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text))
    throw Error(format("cannot write '{}'", path.string()));
}

/// Callers are parsed with the headers that brookc would have written, which go in `scratch`.
bool migrateUnits(Migration &migration, const Path &scratch) {
  Sources &sources = migration.sources;
  frontend::Options parsing = migration.options.frontend;
  parsing.recordsSyntax = true;
  // The deep folder lets a name start with "../".
  const Path generated = scratch / "a/b/c/d";
  fs::create_directories(generated);
  parsing.includeDirs = {generated};
  llvm::append_range(parsing.includeDirs, sources.includeDirs);
  // Two files may mean different headers by one name, so each unit gets its own.
  std::map<const Source *, std::string> headers;
  for (const Source &source : sources.files | std::views::values)
    if (source.isIncluded)
      headers[&source] = "#include \"" + source.path.string() + "\"\n";
  const auto provideHeaders = [&](const Source &unit) {
    for (const Source *includer : unit.withIncludes())
      for (const auto &[name, generator] : includer->generatedHeaders)
        if (const Path path = (generated / name).lexically_normal();
            headers.contains(generator) && path.native().starts_with(scratch.native()))
          writeScratchFile(path, headers[generator]);
  };

  bool succeeded = true;
  for (const Source::Kind kind : {Source::Brook, Source::Cxx}) {
    for (Source &source : sources.files | std::views::values) {
      if (source.kind != kind || !source.isUnit())
        continue;
      parsing.input = source.shownPath;
      provideHeaders(source);
      succeeded &= frontend::parse(parsing, [&](frontend::Program &program) {
        migrateUnit(program, source, migration);
        if (source.isWanted)
          headers[&source] =
              "#pragma GCC system_header\n" +
              rewrite::writeHeader(
                  program, rewrite::HeaderStyle::Objects,
                  {.headerPath = generated / source.header.filename(), .lineDirectives = false});
      });
    }
    if (!succeeded)
      break;
  }
  return succeeded;
}

/// The edited text, with the line endings that the file had.
std::string bytesOf(const Document &document, const Source &source) {
  // In UTF-16 a zero byte stands between the two.
  if (!StringRef(source.bytes).contains("\r\n") && !StringRef(source.bytes).contains({"\r\0\n", 3}))
    return document.text;
  std::string bytes;
  for (const char letter : document.text)
    bytes += letter == '\n' ? "\r\n" : std::string{letter};
  return bytes;
}

} // namespace

std::optional<Project> migrate(const Options &options) {
  Migration migration(options);
  for (const Source &source : migration.sources.files | std::views::values)
    addIdentifiers(source.text, migration.library.takenNames);
  if (migration.library.takenNames.contains("execDomain"))
    migration.library.features.insert("execDomain");
  llvm::SmallString<128> scratch;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("brookc", scratch))
    throw Error("cannot make a temporary folder: " + error.message());
  const auto removeScratch =
      llvm::make_scope_exit([&] { std::ignore = llvm::sys::fs::remove_directories(scratch); });
  if (!migrateUnits(migration, scratch.c_str()))
    return std::nullopt;

  Project project;
  llvm::StringSet<> hostWords, deviceWords;
  bool opensNamespace = false;
  for (const Source &source : migration.sources.files | std::views::values) {
    project.sources.push_back(source.path);
    if (source.kind == Source::Data)
      project.files.push_back({source.output, source.bytes});
    if (!source.isCode())
      continue;
    for (const Path &added : {source.header, source.deviceOutput}) {
      if (const auto found = migration.written.find(added); found != migration.written.end()) {
        project.files.push_back({added, bytesOf(found->second, source)});
        addIdentifiers(found->second.text, added == source.header ? hostWords : deviceWords);
      }
    }
    TextEdits edits = lookup(migration.edits, source.path);
    llvm::append_range(edits, migration.sources.editsFor(source));
    Document &document = migration.written[source.output];
    document.append(source.text, std::move(edits));
    project.files.push_back({source.output, bytesOf(document, source)});
    addIdentifiers(document.text, hostWords);
    opensNamespace |=
        llvm::Regex("using[[:space:]]+namespace[[:space:]:]+brook").match(source.text);
    // Brook+'s main header let a program leave out `brook::`.
    if (StringRef(source.text).contains_insensitive("brook/brook.h"))
      hostWords.insert("unqualified_Stream");
  }

  // After `using namespace brook`, any word may be one of its names.
  if (opensNamespace)
    for (const std::string &word :
         std::vector<std::string>(hostWords.keys().begin(), hostWords.keys().end()))
      hostWords.insert("brook::" + word);
  project.files.push_back({supportHeaderName, supportHeader(migration.library, hostWords)});
  if (!deviceWords.empty())
    project.files.push_back({deviceSupportName, deviceSupport(migration.library, deviceWords)});
  project.files.push_back({"CMakeLists.txt", writeBuildFile(migration, hostWords)});
  project.files.push_back({"MIGRATION.md", writeReport(migration, hostWords)});
  return project;
}

} // namespace brookc::migrate
