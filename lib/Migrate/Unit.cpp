#include "Migrate/Unit.h"

#include "IR/Effects.h"
#include "Migrate/InactiveBranches.h"
#include "Support/Text.h"
#include "Transforms/HideClamps.h"
#include "Transforms/HideCounters.h"

using namespace clang;

namespace brookc::migrate {

using frontend::ImportedName;
using frontend::KernelDeclaration;

std::span<const frontend::Directive> directivesIn(const frontend::Program &program, Tokens tokens) {
  const auto first = program.text.extentOf(tokens.begin),
             last = program.text.extentOf(tokens.end - 1);
  const std::vector<frontend::Directive> &all =
      program.text.files.find(first.file)->second.directives;
  const auto after = [&](unsigned offset) {
    return std::ranges::lower_bound(all, offset, {}, &frontend::Directive::begin);
  };
  return {after(first.begin), after(std::max(first.begin, last.end))};
}

std::pair<Location, ir::Op> keyOfValue(const ir::Expr &value) {
  return isOneOf(value.op, {ir::Op::Convert, ir::Op::Swizzle}) && !value.operands.empty()
             ? keyOfValue(value[0])
             : std::pair(value.location, value.op);
}

/// A kernel that others call keeps its name, and overloads its launcher, unless host code would
/// then have to choose between the two.
static std::set<const ir::Function *> kernelsToRename(const frontend::Program &program) {
  std::set<const ir::Function *> kernels;
  for (const ir::Function &function : program.module.functions)
    if (function.hasHostEntry)
      kernels.insert(&function);
  for (const ir::Function &function : program.module.functions)
    ir::forEachExpr(function.body, [&](const ir::Expr &expr) { kernels.erase(expr.callee); });
  for (const DeclRefExpr *use : program.objectUses)
    if (const ir::Function *kernel = program.kernelOf(use->getDecl()))
      kernels.insert(kernel);
  return kernels;
}

/// As opposed to a kernel's own. One that only a host struct's member has is nameless.
static bool isHosts(const ir::Record &record, const ir::Module &module) {
  return !record.hostName.empty() || llvm::any_of(module.records, [&](const ir::Record &outer) {
    return llvm::any_of(outer.fields,
                        [&](const ir::Field &field) { return field.type.record == &record; }) &&
           isHosts(outer, module);
  });
}

Unit::Unit(const frontend::Program &program, Library &library)
    : program(program), library(library), declarations(program),
      interfaces(program.module, library.target, declarations.names,
                 leavesHostCode() ? std::set<const ir::Function *>() : kernelsToRename(program),
                 !isExport),
      device(program.text) {
  lowerKernels();
  findConfigurable();
  findValuesToHide();
  if (leavesHostCode())
    copyDeclarations();
  else
    placeConstantsOnDevice();

  std::set<const ir::Record *> defined;
  for (const ir::Record &record : program.module.records)
    if (!leavesHostCode() || !isHosts(record, program.module) ||
        llvm::any_of(copied, [&](const HostDeclaration *one) {
          return llvm::any_of(one->decls, [&](const NamedDecl *decl) {
            return isa<TypeDecl>(decl) && hostNameOf(record) == decl->getName();
          });
        }))
      defined.insert(&record);
  library.beginUnit(std::move(defined));

  for (const KernelDeclaration &kernel : program.kernels)
    kernel::forEachSyntaxNode(kernel.syntax, [&](const kernel::SyntaxNode &node) {
      if (node.kind == kernel::SyntaxNode::Declaration)
        spellShared(kernel, node);
    });
}

void Unit::lowerKernels() {
  std::vector<ir::Function *> kernels;
  for (const KernelDeclaration &kernel : program.kernels)
    if (kernel.definesEntry())
      kernels.push_back(kernel.function);
  lowered = transforms::lowerKernels(lowerings, kernels, {});
  for (ir::Function *function : ir::reachableFrom(transforms::rootsOf(lowered)))
    for (const transforms::SuspectLoop &suspect : transforms::findSuspectLoops(*function))
      suspectLoops[suspect.loop->location].push_back(suspect);
}

std::optional<std::string> Unit::portableText(const KernelDeclaration &kernel,
                                              const kernel::SyntaxNode &node) const {
  using Node = kernel::SyntaxNode;
  const frontend::SourceText &text = program.text;
  const Tokens tokens{unsigned(node.begin - text.tokens.data()),
                      unsigned(node.end - text.tokens.data())};
  bool isPortable = !isExport && text.expansionOf(tokens.begin).first == tokens.begin &&
                    text.expansionOf(tokens.end - 1).second == tokens.end &&
                    llvm::none_of(directivesIn(program, {kernel.begin, kernel.end}), [](auto &one) {
                      return one.name == "define" || one.name == "undef";
                    });
  if (node.kind == Node::Type) {
    const ir::Type &type = node.meaning.type;
    isPortable &=
        node.end == node.begin + 1 && type.isNumeric() && type == type.plain() &&
        (node.begin->text == type.str() || (importOf(kernel, node) && isVisible(kernel, node)));
  } else {
    kernel::forEachSyntaxNode(node[0], [&](const Node &part) {
      isPortable &= isOneOf(part.kind, {Node::Literal, Node::Parentheses, Node::Binary}) &&
                    part.meaning.type == ir::Scalar::Int;
    });
  }
  return isPortable ? std::optional(TokenEditor(text).copy(tokens)) : std::nullopt;
}

void Unit::spellShared(const KernelDeclaration &kernel, const kernel::SyntaxNode &declaration) {
  for (const kernel::SyntaxNode &node : declaration.children) {
    if (node.kind != kernel::SyntaxNode::Variable ||
        node.meaning.variable->role != ir::Role::Shared)
      continue;
    const ir::Type &type = node.meaning.variable->type;
    std::vector<std::string> parts{portableText(kernel, declaration[0]).value_or("")};
    for (const kernel::SyntaxNode &extent : node.children)
      if (const std::optional<std::string> written = portableText(kernel, extent))
        parts.push_back(*written);
    if (parts.size() == 1 + type.extents.size())
      sharedSpellings[node.meaning.variable] = std::move(parts);
  }
}

std::string Unit::declareShared(const ir::Variable &variable, const std::string &name,
                                bool withSpareRow) const {
  const std::vector<std::string> parts = lookup(sharedSpellings, &variable);
  std::string text = parts.empty() || parts[0].empty() ? library.type(variable.type) : parts[0];
  text += " " + name;
  for (auto [axis, extent] : enumerate(variable.type.extents))
    text += withSpareRow && axis == 0 ? format("[{}]", extent + 1)
            : parts.empty()           ? format("[{}]", extent)
                                      : "[" + parts[axis + 1] + "]";
  return text;
}

void Unit::copyDeclarations() {
  for (const KernelDeclaration &kernel : program.kernels)
    for (const ImportedName &name : kernel.imports.names)
      if (const HostDeclaration *found = declarations.find(*name.decl);
          found && declarations.isPortable(*found, library.target))
        copied.push_back(found);
  copied = declarations.closure(copied);

  for (const HostDeclaration *declaration : copied) {
    const Tokens tokens = declaration->tokens;
    const auto *variable = dyn_cast<VarDecl>(declaration->decls.back());
    // A C++ kernel can read a scalar constant of the host's.
    if (variable && (!library.target.isCxx || variable->getType()->isArrayType()))
      for (unsigned token = tokens.begin; token < tokens.end; ++token)
        if (program.text.tokens[token].text == "const")
          device.replace(token, library.target.dialect.table);
    // C++ needs no typedef to name a struct or an enum by its tag.
    const auto *tag = dyn_cast<TagDecl>(declaration->decls.front());
    if (library.target.isCxx || !tag || !tag->getIdentifier() ||
        !tag->isThisDeclarationADefinition())
      continue;
    const bool hasTypedef = llvm::any_of(copied, [&](const HostDeclaration *other) {
      return llvm::any_of(other->decls, [&](const NamedDecl *decl) {
        return isa<TypedefDecl>(decl) && decl->getName() == tag->getName();
      });
    });
    if (!hasTypedef)
      device.wrap(tokens, "",
                  format("\ntypedef {0} {1} {1};", tag->getKindName().str(), tag->getName().str()));
  }
}

/// A table that only kernels read moves to device memory. Any other gets a copy there.
void Unit::placeConstantsOnDevice() {
  const frontend::SourceText &text = program.text;
  for (const KernelDeclaration &kernel : program.kernels) {
    for (const ImportedName &name : kernel.imports.names) {
      const HostDeclaration *found = declarations.find(*name.decl);
      if (!found || !name.value || !name.value->variable || found->decls.size() > 1 ||
          text.extentOf(found->tokens.begin).file != text.sources.getMainFileID())
        continue;
      bool isUsedByHost = false;
      for (auto [index, token] : enumerate(text.tokens))
        isUsedByHost |= token.text == name.decl->getName() && !found->tokens.contains(index) &&
                        llvm::none_of(program.kernels, [&, at = index](auto &other) {
                          return Tokens{other.begin, other.end}.contains(at);
                        });
      if (!isUsedByHost && declarations.isPortable(*found, library.target) &&
          deviceConstants.insert(name.decl).second)
        device.wrap(found->tokens, "__device__ ", "");
    }
  }
}

bool Unit::import(const std::string &name) {
  // In an export's namespace, a function would hide CUDA's own overloads.
  if ((isExport && (library.isExact || !name.starts_with("operator"))) ||
      declarations.names.contains(name) ||
      llvm::any_of(program.module.functions, [&](auto &function) { return function.name == name; }))
    return false;
  imports.insert(name);
  return true;
}

const ImportedName *Unit::importOf(const KernelDeclaration &kernel,
                                   const kernel::SyntaxNode &name) const {
  const auto found = llvm::find_if(kernel.imports.names, [&](const ImportedName &one) {
    return one.decl->getName() == name.end[-1].text && one.value.has_value() == name.isExpression();
  });
  return found == kernel.imports.names.end() ? nullptr : &*found;
}

bool Unit::isVisible(const KernelDeclaration &kernel, const kernel::SyntaxNode &name) const {
  const ImportedName *imported = importOf(kernel, name);
  if (!imported)
    return !leavesHostCode() || !name.meaning.type.record ||
           name.meaning.type.record->hostName.empty() || name.begin->text != "::";
  if (leavesHostCode())
    return llvm::is_contained(copied, declarations.find(*imported->decl)) &&
           name.begin->text != "::";
  return !name.meaning.variable || deviceConstants.contains(imported->decl);
}

bool Unit::isConstVariable(const KernelDeclaration &kernel, const kernel::SyntaxNode &name) const {
  const ImportedName *imported = importOf(kernel, name);
  return imported && isa<VarDecl>(imported->decl);
}

bool Unit::hasInactiveText(const KernelDeclaration &kernel) const {
  return llvm::any_of(directivesIn(program, {kernel.begin, kernel.end}),
                      std::mem_fn(&frontend::Directive::skipsBranch));
}

void Unit::findValuesToHide() {
  std::vector<ir::Function *> functions;
  functions.reserve(program.module.functions.size());
  for (ir::Function &function : program.module.functions)
    functions.push_back(&function);
  for (const ir::Expr *value : transforms::findComparedClamps(functions))
    comparedClamps[keyOfValue(*value)] = false;
  for (const auto &[loop, variable] : transforms::findSecondCounters(functions))
    secondCounters[loop->location].push_back(variable);
}

void Unit::findConfigurable() {
  const std::set<std::string> macros = configurableMacros(program);
  for (const KernelDeclaration &kernel : program.kernels) {
    const Tokens tokens{kernel.begin, kernel.end};
    const auto isConditional = [](const frontend::Directive &one) {
      return one.name.starts_with("if") || one.name.starts_with("el");
    };
    if (llvm::any_of(directivesIn(program, tokens), isConditional) ||
        llvm::any_of(program.text.macroUses, [&](const frontend::MacroUse &use) {
          return tokens.contains(use.token) && macros.contains(use.name.str());
        }))
      configurable.insert(kernel.function);
  }
}

bool Unit::isConfigurable(const ir::Function &function) const {
  return configurable.contains(&function) || ir::containsExpr(function, [&](const ir::Expr &expr) {
           return configurable.contains(expr.callee);
         });
}

bool Unit::mayActAfterDiscard(const ir::Function &function) const {
  return llvm::any_of(program.module.functions, [&](ir::Function &root) {
    return llvm::is_contained(ir::reachableFrom(root), &function) &&
           (root.has(ir::Role::Scatter) ||
            ir::containsExpr(root,
                             [](const ir::Expr &expr) {
                               return isAtomic(expr.op) ||
                                      isOneOf(expr.op, {ir::Op::Printf, ir::Op::Assert,
                                                        ir::Op::Push, ir::Op::Barrier});
                             }) ||
            ir::containsStmt(root, ir::StmtKind::Loop) ||
            ir::containsStmt(root, ir::StmtKind::DoWhile));
  });
}

} // namespace brookc::migrate
