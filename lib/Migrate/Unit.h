// One translation unit while its kernels are edited: what they share, and what they may assume of
// the text that will stand around them.
#pragma once

#include "Migrate/HostDeclarations.h"
#include "Migrate/Interfaces.h"
#include "Migrate/Library.h"
#include "Migrate/StructLayouts.h"
#include "Transforms/LimitUnrolling.h"
#include "Transforms/Lower.h"

namespace brookc::migrate {

class Unit {
public:
  Unit(const frontend::Program &program, Library &library);

  const frontend::Program &program;
  Library &library;
  const bool isExport = library.isExport;
  const HostDeclarations declarations;
  const StructLayouts layouts{program};
  Interfaces interfaces;

  /// The kernels that have an entry, as libbrook would run them.
  ir::Module lowerings;
  std::vector<transforms::LoweredKernel> lowered;
  /// Their loops that ptxas may unroll wrongly. A helper's may have several copies.
  std::map<Location, std::vector<transforms::SuspectLoop>> suspectLoops;
  /// The counters to which NVVM may move the test of each loop.
  std::map<Location, std::vector<const ir::Variable *>> secondCounters;
  /// The integers that ptxas may compare wrongly. Editing one sets its flag.
  std::map<std::pair<Location, ir::Op>, bool> comparedClamps;

  /// Of the text that the device compiler reads.
  TokenEditor device;
  Notes deviceNotes;
  /// The host's declarations that are copied there, if the kernels leave the host code.
  std::vector<const HostDeclaration *> copied;
  /// The functions of the support code that kernels name without their namespace.
  std::set<std::string> imports;
  /// The structs that a kernel declares with a tag.
  std::set<const ir::Record *> localTags;

  /// Declares a shared variable as `name`, with the macros that the kernel wrote for it if it can.
  std::string declareShared(const ir::Variable &variable, const std::string &name,
                            bool withSpareRow = false) const;
  /// For each shared variable whose declaration is portable: its type, and then its extents.
  std::map<const ir::Variable *, std::vector<std::string>> sharedSpellings;
  /// The text of a type or a constant, if it means the same around the kernel as in it.
  std::optional<std::string> portableText(const frontend::KernelDeclaration &kernel,
                                          const kernel::SyntaxNode &node) const;
  /// Qualifies a kernel's device function, where its entry calls it.
  std::string bodyScope;

  bool leavesHostCode() const { return !library.target.isCxx || isExport; }
  /// Adds to `imports`, unless the program has its own use for the name, or an includer may.
  bool import(const std::string &name);
  /// Whether the device compiler knows a type or a constant as the kernel spells it.
  bool isVisible(const frontend::KernelDeclaration &kernel, const kernel::SyntaxNode &name) const;
  /// As opposed to an enumerator.
  bool isConstVariable(const frontend::KernelDeclaration &kernel,
                       const kernel::SyntaxNode &name) const;
  /// Whether a shared array has one more row, for writes that are out of range. In OpenCL they
  /// cannot go to a local variable, whose address is of another space.
  bool hasSpareRow(const ir::Variable &variable) const {
    return library.isExact && !library.target.isCxx && variable.role == ir::Role::Shared &&
           variable.type.isArray();
  }
  bool hasInactiveText(const frontend::KernelDeclaration &kernel) const;
  /// Whether another build may run other code for it, so that what its body shows may not hold: it
  /// or a helper has an #if, or uses a macro that has another definition or that the build may set.
  bool isConfigurable(const ir::Function &function) const;
  /// Whether it would show if an instance of `function`, or of a caller, ran on after a `discard`.
  bool mayActAfterDiscard(const ir::Function &function) const;

private:
  const frontend::ImportedName *importOf(const frontend::KernelDeclaration &kernel,
                                         const kernel::SyntaxNode &name) const;
  void lowerKernels();
  void findConfigurable();
  void findValuesToHide();
  void copyDeclarations();
  void placeConstantsOnDevice();
  void spellShared(const frontend::KernelDeclaration &kernel,
                   const kernel::SyntaxNode &declaration);

  std::set<const clang::Decl *> deviceConstants;
  std::set<const ir::Function *> configurable; ///< By their own text.
};

/// What tells a value from the function's others, whatever converts or swizzles it.
std::pair<Location, ir::Op> keyOfValue(const ir::Expr &value);

/// The directives inside a kernel's text.
std::span<const frontend::Directive> directivesIn(const frontend::Program &program, Tokens tokens);

} // namespace brookc::migrate
