#include "Analysis/FusionTables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace brookc::analysis {
namespace {

using transforms::Fusion;

std::string spell(Fusion::Argument argument) {
  return "{" + std::to_string(argument.call) + ", " + std::to_string(argument.parameter) + "}";
}

} // namespace

std::string fusionTableName(llvm::StringRef unit, unsigned index) {
  return llvm::formatv("::brk_fusions_{0}::fusion{1}", unit, index);
}

std::string emitFusionTables(llvm::ArrayRef<Fusion> fusions, const Descriptors &descriptors,
                             llvm::StringRef unit) {
  if (fusions.empty())
    return {};
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "namespace brk_fusions_" << unit << " {\n";
  for (auto [index, fusion] : llvm::enumerate(fusions)) {
    out << "const ::brook::abi::KernelInfo *const calls" << index << "[] = {";
    llvm::interleaveComma(fusion.calls, out, [&](const ir::Function *kernel) {
      out << '&' << descriptors.at(kernel);
    });
    out << "};\nconst ::brook::abi::CallArgument arguments" << index << "[] = {";
    llvm::interleaveComma(llvm::map_range(fusion.arguments, spell), out);
    out << "};\nconst ::brook::abi::FusionLink links" << index << "[] = {";
    llvm::interleaveComma(fusion.links, out, [&](const Fusion::Link &link) {
      out << '{' << spell(link.producer) << ", " << spell(link.consumer) << '}';
    });
    // The calls may be under an #if that the C++ compiler skips.
    out << llvm::formatv("};\nconst ::brook::abi::Fusion fusion{0} __attribute__((unused)) = "
                         "{{&{1}, {2}, calls{0}, arguments{0}, {3}, links{0}};\n",
                         index, descriptors.at(fusion.fused), fusion.calls.size(),
                         fusion.links.size());
  }
  out << "}\n";
  return text;
}

} // namespace brookc::analysis
