#include "Kernel/Names.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {
namespace {

/// Tags share the table with other names, under keys that no name can equal.
std::string tagKey(llvm::StringRef name) { return "struct " + name.str(); }

} // namespace

void Names::declare(llvm::StringRef key, llvm::StringRef name, HostName meaning) {
  const Location location = meaning.location;
  const auto [entry, isNew] = scopes.back().try_emplace(key, std::move(meaning));
  if (isNew)
    return;
  reporter.report(location, diag::err_redefinition, name);
  reporter.noteDeclared(name, entry->second.location);
  throw Refused();
}

void Names::declareVariable(ir::Variable &variable) {
  declare(variable.name, variable.name,
          {.kind = HostName::Constant,
           .value = ir::makeReference(variable),
           .location = variable.location});
}

void Names::declareEnumerator(llvm::StringRef name, ir::Expr literal) {
  const Location location = literal.location;
  declare(name, name,
          {.kind = HostName::Constant, .value = std::move(literal), .location = location});
}

void Names::declareType(const Token &name, const ir::Type &type) {
  declare(name.text, name.text, {.kind = HostName::Type, .type = type, .location = name.location});
}

void Names::declareTag(const Token &name, const ir::Type &type) {
  declare(tagKey(name.text), name.text,
          {.kind = HostName::Type, .type = type, .location = name.location});
}

const HostName *Names::findLocal(llvm::StringRef key) const {
  for (const auto &scope : llvm::reverse(scopes))
    if (const auto found = scope.find(key); found != scope.end())
      return &found->second;
  return nullptr;
}

HostName Names::lookup(llvm::StringRef name) const {
  if (const HostName *local = findLocal(name))
    return *local;
  if (const HostName *tag = findLocal(tagKey(name)))
    return *tag;
  const std::optional<ir::Type> type = ir::Type::named(name);
  if (!type)
    return host.lookup(name);
  // Brook+ programs are free to give `fixed` a meaning of their own.
  if (type->encoding != ir::Encoding::Plain)
    if (HostName own = host.lookup(name); own.kind == HostName::Constant || own.type.isNumeric())
      return own;
  return {.kind = HostName::Type, .type = *type};
}

HostName Names::lookupTag(llvm::StringRef name) const {
  if (const HostName *local = findLocal(tagKey(name)))
    return *local;
  if (const std::optional<ir::Type> type = ir::Type::named(name); type && type->isVector())
    return {.kind = HostName::Type, .type = *type};
  return host.lookupTag(name);
}

void Names::declareKernel(ir::Function &kernel) {
  HostScope::Overloads &overloads = host.kernels[kernel.name];
  overloads.space = host.currentNamespace();
  overloads.functions.push_back(&kernel);
}

std::vector<std::string> Names::localNames(HostName::Kind kind) const {
  std::vector<std::string> names;
  for (const auto &scope : scopes)
    for (const auto &entry : scope)
      if (entry.second.kind == kind)
        names.push_back(entry.first().str());
  llvm::sort(names);
  return names;
}

std::string Names::suggestValue(llvm::StringRef typo) const {
  return suggestion(typo, localNames(HostName::Constant));
}

std::string Names::suggestType(llvm::StringRef typo) const {
  std::vector<std::string> candidates = localNames(HostName::Type);
  for (int scalar = int(ir::Scalar::Char); scalar <= int(ir::Scalar::Double); ++scalar)
    for (unsigned width = 1; width <= 4; ++width)
      candidates.push_back(ir::Type(ir::Scalar(scalar), width).str());
  for (const ir::Record &record : module.records)
    candidates.push_back(record.name);
  return suggestion(typo, candidates);
}

std::string Names::suggestFunction(llvm::StringRef typo) const {
  std::vector<std::string> candidates = {
      "indexof", "instance", "instanceInGroup", "syncGroup", "printf", "assert", "push"};
  for (const ir::Function &function : module.functions)
    candidates.push_back(function.name);
  for (const ir::Builtin &builtin : ir::builtins())
    candidates.emplace_back(builtin.name);
  const std::string nearest = suggestion(typo, candidates);
  return nearest.empty() ? suggestType(typo) : nearest;
}

} // namespace brookc::kernel
