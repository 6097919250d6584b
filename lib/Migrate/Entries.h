// The code that a kernel gains around its device function: the entry, which runs it for one
// element, and the host function that launches the entry.
#pragma once

#include "Emit/Launchers.h"
#include "Migrate/Unit.h"

namespace brookc::migrate {

/// What the entry and the launcher of one kernel agree on.
class Entry {
public:
  /// With `hasDomain`, host code sets an execution domain for the kernel.
  Entry(Unit &unit, const frontend::KernelDeclaration &kernel, bool hasDomain);

  // Entries.cpp
  std::string deviceCode();

  // Launchers.cpp
  /// Of the function that callers know by the kernel's name, which takes streams.
  std::string prototype();
  std::string launcher();

  // ExportedEntries.cpp
  emit::EntrySignature exportedSignature();

  /// Why the kernel cannot have an entry, or else empty.
  std::string obstacle() const;

private:
  struct Parameter {
    const ir::Variable &variable;
    std::string name;
    std::string extra; ///< The name of its shape, or of a vout's offsets, if the entry takes that.
    std::string spare; ///< Takes the stray writes to a scatter, in C++.
  };

  std::vector<std::string> declareParameters();
  std::string argumentFor(const Parameter &parameter);
  std::string locateThread(const std::string &instance);
  /// Whether its threads form tiles of rows and columns, which gives a position with no division.
  bool isTiled() const;
  bool usesPosition() const;
  /// Whether it assigns all of an output, and never reads what that held.
  bool overwrites(const ir::Variable &output) const;
  std::string map();
  std::string declareShared(const ir::Variable &variable);
  std::string reduction();
  std::string combine(const std::string &total, const std::string &next);
  std::string exportedType(const ir::Variable &parameter) const;
  /// The parameter, as the type that the kernel's text has for it.
  std::string valueOf(const Parameter &parameter) const;
  std::string iteratorValue(const Parameter &parameter, const std::string &instance);
  static std::string exportedReductionComment();
  std::string exportedReduction();
  std::string hostType(const ir::Variable &parameter) const;
  std::string hostSignature();
  std::string startLaunch();
  std::string bindStreams(std::map<const Parameter *, std::string> &pointers);
  std::string launchStatement(const std::string &passes, std::vector<std::string> arguments);
  /// The kernel's own name for the type, if that is a macro or a typedef, or else `usual`.
  std::string spelling(const ir::Variable &parameter, const std::string &usual) const;
  /// Indents it as the kernel is.
  std::string laidOut(const std::string &code) const;
  const Parameter &parameterWith(ir::Role role) const;
  std::string support(const char *name) const { return target.supportScope + std::string(name); }

  Unit &unit;
  const frontend::KernelDeclaration &kernel;
  const ir::Function &function;
  const Target &target;
  Library &library;
  Interface names; ///< A copy, in which the entry's own names are reserved.
  const bool hasDomain;
  std::vector<Parameter> parameters;
  std::string entryName, launch, shape, index, box, first, groupSize;
};

} // namespace brookc::migrate
