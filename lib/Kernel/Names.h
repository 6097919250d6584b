// What a name means at one point of a kernel. The kernel's own declarations come first, then
// Brook's types, then what host code declares.
#pragma once

#include "Kernel/Kernel.h"
#include "Kernel/Reporter.h"

#include "llvm/ADT/StringMap.h"

namespace brookc::kernel {

class Names {
public:
  Names(HostScope &host, ir::Module &module, Reporter reporter)
      : host(host), module(module), reporter(reporter) {}

  /// Declarations last as long as the innermost Scope.
  class Scope {
  public:
    explicit Scope(Names &names) : names(names) { names.scopes.emplace_back(); }
    Scope(const Scope &) = delete;
    ~Scope() { names.scopes.pop_back(); }

  private:
    Names &names;
  };

  void declareVariable(ir::Variable &variable);
  void declareEnumerator(llvm::StringRef name, ir::Expr literal);
  void declareType(const Token &name, const ir::Type &type);
  void declareTag(const Token &name, const ir::Type &type);
  void declareKernel(ir::Function &kernel);

  /// A variable is a HostName::Constant whose value refers to it.
  HostName lookup(llvm::StringRef name) const;
  HostName lookupTag(llvm::StringRef name) const;
  /// Whether the kernel itself declares `name`, which hides any word of Brook's.
  bool isLocal(llvm::StringRef name) const { return findLocal(name) != nullptr; }
  /// Calls ignore namespaces, so overloads must share one.
  bool mayOverload(llvm::StringRef name) const {
    return host.kernels.lookup(name).space == host.currentNamespace();
  }
  bool isKernel(llvm::StringRef name) const { return host.kernels.contains(name); }
  std::vector<ir::Function *> overloadsOf(llvm::StringRef name) const {
    return host.kernels.lookup(name).functions;
  }

  /// Each of these completes a message with the nearest spelling, if one is near.
  std::string suggestValue(llvm::StringRef typo) const;
  std::string suggestType(llvm::StringRef typo) const;
  std::string suggestFunction(llvm::StringRef typo) const;

private:
  void declare(llvm::StringRef key, llvm::StringRef name, HostName meaning);
  const HostName *findLocal(llvm::StringRef key) const;
  std::vector<std::string> localNames(HostName::Kind kind) const;

  HostScope &host;
  ir::Module &module;
  Reporter reporter;
  std::vector<llvm::StringMap<HostName>> scopes;
};

} // namespace brookc::kernel
