// What each kernel becomes as a device function: its names, the parameters that stand for what
// Brook gave it implicitly, and where the things that it takes by reference live.
#pragma once

#include "IR/Module.h"
#include "Migrate/Target.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <set>

namespace brookc::migrate {

enum class Home {
  Private,
  Shared,
  Constant,
  Element, ///< Inside an element of a gather or scatter.
  Stream,  ///< A gather or scatter, or some of its rows.
};

constexpr const char *elementSuffix = "_element", *entrySuffix = "_kernel";

struct Interface {
  std::string name;
  bool isCalled = false; ///< By another kernel.

  // The added parameters, in their order. An empty name is one that it does without.
  std::string instance;
  std::vector<std::pair<const ir::Variable *, std::string>> positions; ///< For `indexof`.
  std::vector<std::pair<const ir::Variable *, std::string>> pushes;    ///< For each vout.
  std::vector<const ir::Variable *> shared;
  std::string discarded;

  std::map<const ir::Variable *, std::string> variables;
  llvm::StringSet<> takenNames;

  /// `wanted`, or else a name like it that nothing in the function has.
  std::string reserveName(std::string wanted);
};

class Interfaces {
public:
  /// `hostNames` are the macros and the user's declarations at namespace scope.
  /// The device functions of `suffixed` leave the kernel's name to its launcher. With
  /// `hasWholeGroups`, no thread of a group ends before the kernel's body starts.
  Interfaces(ir::Module &module, const Target &target, const llvm::StringSet<> &hostNames,
             const std::set<const ir::Function *> &suffixed, bool hasWholeGroups);

  Interface &of(const ir::Function &function) { return interfaces.at(&function); }
  /// More than one if the callers of a helper differ.
  std::set<Home> homesOf(const ir::Variable &variable) const;
  /// The first extent of the arrays that a parameter is given. Zero if they differ.
  unsigned firstExtentOf(const ir::Variable &array) const;
  /// NVIDIA's OpenCL misplaces the 3-vectors of a table in constant memory, so each function that
  /// reads one has a copy.
  bool isCopiedLocally(const ir::Variable &global) const;
  bool isStream(const ir::Variable &variable) const {
    return homesOf(variable) == std::set{Home::Stream};
  }
  /// Whether a helper's array parameter is given both streams and other arrays.
  bool isGeneric(const ir::Variable &variable) const {
    return homesOf(variable).contains(Home::Stream) && !isStream(variable);
  }

private:
  void name(const ir::Function &function, const llvm::StringSet<> &hostNames);
  void addParameters(const ir::Function &function);
  void bindArguments(const ir::Function &caller);

  const Target &target;
  std::set<const ir::Variable *> unmoved; ///< Shared variables that a body still declares.
  std::map<const ir::Function *, Interface> interfaces;
  std::map<const ir::Variable *, std::set<Home>> homes;
  std::map<const ir::Variable *, std::set<unsigned>> firstExtents;
};

/// The input whose position a helper's `indexof` gives for this argument, or null for the
/// instance's.
const ir::Variable *positionedInput(const ir::Expr &argument);

} // namespace brookc::migrate
