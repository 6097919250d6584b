#include "Rewrite/KernelEntries.h"

#include "Frontend/TokenFilter.h"
#include "IR/Printer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <gnu/lib-names.h>

using llvm::formatv;
using llvm::StringRef;

namespace brookc::rewrite {

std::string hostType(const ir::Type &type) {
  if (type.record)
    return type.record->hostName;
  if (type.encoding != ir::Encoding::Plain)
    return "::brook::abi::" + type.str();
  if (type.isVector())
    return "::" + type.str();
  std::string name = type.str();
  return name.front() == 'u' ? "unsigned " + name.substr(1) : name;
}

namespace {

bool isSizedGather(const ir::Variable &parameter) {
  return parameter.role == ir::Role::Gather && !llvm::is_contained(parameter.type.extents, 0U);
}

std::string objectType(const ir::Function &kernel) {
  auto argumentType = [](const ir::Variable *parameter) -> std::string {
    switch (parameter->role) {
    case ir::Role::Constant:
      return "::brook::abi::ConstantArg<" + hostType(parameter->type) + ">";
    case ir::Role::Reduce:
      return "::brook::abi::ReduceArg<" + hostType(parameter->type) + ">";
    case ir::Role::Iterator:
      return "::brook::abi::IterArg";
    case ir::Role::Vout:
      return "::brook::abi::VoutArg";
    default:
      return isSizedGather(*parameter) ? "::brook::abi::ArrayArg" : "::brook::abi::StreamArg";
    }
  };
  return "const ::brook::abi::Kernel<" +
         llvm::join(llvm::map_range(kernel.parameters, argumentType), ", ") + ">";
}

/// The parameter types of one function.
using Overload = std::vector<std::string>;

enum class Constants { ByValue, ByReference };

/// Stanford's signatures, and beside them those that take host arrays for sized gathers.
std::vector<Overload> overloadsOf(const ir::Function &kernel,
                                  Constants constants = Constants::ByValue) {
  std::vector<Overload> overloads;
  for (bool takesArrays : {false, true}) {
    for (bool reducesToHost : {false, true}) {
      Overload overload;
      for (const ir::Variable *parameter : kernel.parameters) {
        if (parameter->role == ir::Role::Constant && constants == Constants::ByReference)
          overload.push_back("const " + hostType(parameter->type) + " &");
        else if (parameter->role == ir::Role::Constant)
          overload.push_back(hostType(parameter->type));
        else if (parameter->role == ir::Role::Iterator)
          overload.emplace_back("const ::brook::iter &");
        else if (parameter->role == ir::Role::Vout)
          overload.emplace_back("::brook::stream &");
        else if (parameter->role == ir::Role::Reduce && reducesToHost)
          overload.push_back(hostType(parameter->type) + " &");
        else if (isSizedGather(*parameter) && takesArrays)
          overload.emplace_back("const ::brook::abi::ArrayArg &");
        else
          overload.emplace_back("::brook::stream");
      }
      if (!llvm::is_contained(overloads, overload))
        overloads.push_back(std::move(overload));
    }
  }
  return overloads;
}

std::string defineFunction(StringRef name, const ir::Function &kernel, const Overload &overload) {
  std::vector<std::string> parameters, arguments;
  for (const std::string &type : overload) {
    arguments.push_back("brook_" + llvm::utostr(arguments.size()));
    parameters.push_back(type + (type.back() == '&' ? "" : " ") + arguments.back());
  }
  return formatv("void {0}({1}) {{ {2}::{3}({4}); }\n", name, llvm::join(parameters, ", "),
                 objectNamespace(kernel), kernel.name, llvm::join(arguments, ", "));
}

std::string writeObject(const frontend::KernelDeclaration &declaration, StringRef descriptor) {
  const ir::Function &kernel = *declaration.function;
  std::string text =
      formatv("typedef {0} brook_type;\nextern brook_type {1};\n", objectType(kernel), kernel.name);
  if (!descriptor.empty())
    text +=
        formatv("{0} brook_type {1}(&{2});\n",
                declaration.isInline && !isLocal(declaration) ? "extern __attribute__((__weak__))"
                                                              : "__attribute__((__unused__))",
                kernel.name, descriptor);
  if (kernel.isStatic)
    text = "namespace {\n" + text + "}\n";
  return "namespace " + objectNamespace(kernel) + " {\n" + text + "}\n";
}

/// The linker keeps one section of those with the same hash, so it reports only kernels that
/// differ.
std::string requireOneDefinition(const frontend::KernelDeclaration &kernel) {
  return formatv(
      R"(__asm__(".ifndef {0}_{1:x-}\n.pushsection .bss.{0},\"awG\",%nobits,{0}_{1:x-},comdat\n"
        ".globl {0}\n.hidden {0}\n{0}:\n{0}_{1:x-}:\n.zero 1\n.popsection\n.endif");
)",
      guardFor("INLINE_KERNEL_THAT_DIFFERS", *kernel.scope, kernel.function->name),
      llvm::xxh3_64bits(ir::print(ir::reachableFrom(*kernel.function))));
}

std::string nameAsFunctions(const frontend::KernelDeclaration &kernel) {
  std::string text;
  for (const Overload &overload : overloadsOf(*kernel.function))
    text += isLocal(kernel)
                ? "__attribute__((__unused__)) static " +
                      defineFunction(kernel.function->name, *kernel.function, overload)
                : "void " + kernel.function->name + "(" + llvm::join(overload, ", ") + ");\n";
  return text;
}

/// Another file may include a system header that brookc did not see, and an object cannot share
/// its name with a function.
bool isNamedInLibc(const frontend::KernelDeclaration &kernel) {
  return kernel.scope->isTranslationUnit() &&
         llvm::sys::DynamicLibrary::getPermanentLibrary(LIBC_SO).getAddressOfSymbol(
             kernel.function->name.c_str());
}

std::string writeName(const frontend::KernelDeclaration &kernel, Naming naming) {
  const std::string asObject = "using namespace " + objectNamespace(*kernel.function) + ";\n";
  std::string text = nameAsFunctions(kernel);
  const bool mayShareName = isNamedInLibc(kernel);
  if (!kernel.sharesName && !mayShareName && naming == Naming::Object)
    // Unlike a using-directive, this lets `::copy` mean the kernel after `using namespace std`.
    text = formatv("inline namespace brook_named_{1} {{ using {0}::{1}; }\n",
                   objectNamespace(*kernel.function), kernel.function->name);
  else if (!kernel.sharesName && naming == Naming::ByIncluder)
    text = (mayShareName ? "#if __INCLUDE_LEVEL__ > 0\n" : "#ifdef BROOK_KERNELS_ARE_FUNCTIONS\n") +
           text + "#else\n" + asObject + "#endif\n";
  return formatv("#ifndef {0}\n#define {0}\n{1}#endif\n",
                 guardFor("KERNEL", *kernel.scope, kernel.function->name), text);
}

} // namespace

StringRef chooseNaming() {
  return "// A file that includes this one sees kernels as functions, unless it uses Brook+'s "
         "headers.\n"
         "#undef BROOK_KERNELS_ARE_FUNCTIONS\n"
         "#if __INCLUDE_LEVEL__ > 0 && (defined(BROOK_BROOK_HPP) || !defined(BROOK_STREAM_H))\n"
         "#define BROOK_KERNELS_ARE_FUNCTIONS\n"
         "#endif\n";
}

bool isLocal(const frontend::KernelDeclaration &kernel) {
  const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(kernel.scope);
  return kernel.function->isStatic ||
         (space && (space->isAnonymousNamespace() || space->isInAnonymousNamespace()));
}

std::string objectNamespace(const ir::Function &kernel) { return "brook_kernel_" + kernel.name; }

std::string writeEntry(const frontend::KernelDeclaration &kernel, Naming naming,
                       StringRef descriptor, StringRef lineDirective) {
  std::string text = writeObject(kernel, descriptor) + writeName(kernel, naming);
  if (descriptor.empty() || isLocal(kernel))
    return text;
  if (kernel.isInline)
    text += requireOneDefinition(kernel);
  text += "struct brook_entry_" + kernel.function->name + " {\n";
  // BrookGPU 0.5 passed constants by reference, so prototypes that were written for it do.
  std::vector<Overload> overloads = overloadsOf(*kernel.function);
  for (Overload &overload : overloadsOf(*kernel.function, Constants::ByReference))
    if (!llvm::is_contained(overloads, overload))
      overloads.push_back(std::move(overload));
  for (const Overload &overload : overloads)
    text += lineDirective.str() + "  friend __attribute__((__used__)) " +
            defineFunction(kernel.function->name, *kernel.function, overload);
  return text + "};\n";
}

std::string writePointerTargets(const frontend::KernelDeclaration &kernel) {
  const ir::Function &function = *kernel.function;
  std::string text;
  for (const Overload &overload : overloadsOf(function))
    text += "__attribute__((__unused__)) static " +
            defineFunction(frontend::kernelFunctionName, function, overload);
  return formatv("#ifndef {0}\n#define {0}\nnamespace {1} {{\n{2}}\n#endif\n",
                 guardFor("POINTER", *kernel.scope, function.name), objectNamespace(function),
                 text);
}

std::string assertLayout(const ir::Record &record) {
  // A struct without a name is covered by the size of the member that has it.
  if (record.hostName.empty())
    return "";
  std::string text = formatv("static_assert(sizeof({0}) == {1}", record.hostName, record.size);
  for (const ir::Field &field : record.fields)
    text += formatv(" &&\n              __builtin_offsetof({0}, {1}) == {2} && "
                    "sizeof(static_cast<{0} *>(nullptr)->{1}) == {3}",
                    record.hostName, field.name, field.offset, field.type.size());
  return text + ",\n              \"kernels assume another layout of " + record.name +
         "; give brookc the same -D and -I flags\");\n";
}

std::string guardFor(StringRef kind, const clang::DeclContext &scope, StringRef name) {
  std::string path = name.str();
  for (const clang::DeclContext *outer = &scope; outer; outer = outer->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(outer))
      path.insert(0, llvm::utostr(space->getName().size()) + space->getName().str() + "_");
  return "BROOK_" + kind.str() + "_" + path;
}

} // namespace brookc::rewrite
