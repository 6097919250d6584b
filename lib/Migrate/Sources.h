// The files of the project that is being migrated, and what each is called afterwards.
#pragma once

#include "Migrate/Document.h"
#include "Migrate/Migrate.h"

#include "llvm/ADT/StringSet.h"

#include <filesystem>
#include <set>

namespace brookc::migrate {

using Path = std::filesystem::path;

struct Source {
  enum Kind {
    Brook,
    Cxx, ///< Or C.
    Header,
    Data,     ///< It is copied as it is.
    Obsolete, ///< A file of the old build, which is left behind.
  };

  Kind kind = Data;
  Path path;      ///< Absolute, and without links.
  Path shownPath; ///< As the user would name it.
  std::string bytes, text;
  bool isIncluded = false;
  bool isWanted = false; ///< Something includes the header that Brook's compiler wrote for it.
  std::vector<const Source *> includes;
  /// The Brook file that each missing header was generated from, by its spelling here.
  std::map<std::string, const Source *> generatedHeaders;

  Path output; ///< Relative to the new project, as are the others.
  Path header; ///< Declares the launchers of a Brook file.
  Path deviceOutput;

  bool isCode() const { return kind <= Header; }
  bool isUnit() const { return kind <= Cxx && !isIncluded; }
  /// Itself, and all that it includes, however indirectly.
  std::vector<const Source *> withIncludes() const;
};

class Sources {
public:
  /// Finds the files in the inputs, and the headers that they include. Throws if one is unreadable.
  explicit Sources(const Options &options);

  std::map<Path, Source> files;
  Path root; ///< The folder that holds them all.
  std::vector<Path> includeDirs;
  /// The kernels that are given an execution domain.
  llvm::StringSet<> restrictedKernels;

  Source &add(const Path &path, const Path &shownPath);
  /// Takes `wanted`, or a name like it if that is in use.
  Path reserve(const Path &wanted);
  /// Redirects includes of Brook's headers and of renamed files, and the calls that set a domain.
  TextEdits editsFor(const Source &source) const;

private:
  struct Inclusion {
    unsigned begin = 0, end = 0; ///< Of the name, with its quotes.
    std::string name;
    bool isInMacro = false; ///< The name is the definition of a macro that an #include names.
  };

  void addFolder(const Path &folder, const Path &output);
  void followIncludes(Source &source);
  void chooseNames(const Target &target);
  static std::vector<Inclusion> inclusionsOf(const Source &source);
  std::optional<Path> resolve(const Source &includer, const std::string &name) const;
  const Source *generatorOf(const Source &includer, const std::string &name) const;

  std::set<Path> taken;
};

} // namespace brookc::migrate
