#include "Frontend/OwnVectors.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace brookc::frontend {

std::set<std::string> findOwnVectors(const TokenView &tokens) {
  std::set<std::string> names;
  bool isTypedef = false;
  int angles = 0;
  for (unsigned at = 0; at < tokens.size();) {
    if (tokens[at] == ";") {
      isTypedef = false;
      angles = 0;
    }
    isTypedef |= tokens[at] == "typedef";
    angles += (tokens[at] == "<") - (tokens[at] == ">") - 2 * (tokens[at] == ">>");
    const bool isTag = tokens.is(at - 1, {"struct", "class", "union", "enum", ")"}) &&
                       tokens.is(at + 1, {"{", ":"});
    // `typedef struct float4 float4;` defines nothing.
    const bool isAlias = (isTypedef && angles == 0 && tokens[at - 1] != tokens[at] &&
                          tokens.is(at + 1, {";", ",", "[", "__attribute__"})) ||
                         (tokens[at - 1] == "using" && tokens[at + 1] == "=");
    if (isTag || isAlias)
      if (const std::optional<ir::Type> type = ir::Type::named(tokens[at]);
          type && type->isVector() && type->encoding == ir::Encoding::Plain)
        names.insert(tokens[at].str());
    const bool opensLinkage = tokens.isKind(at - 1, Token::String) && tokens[at - 2] == "extern";
    at = opensLinkage ? at + 1 : tokens.skip(at);
  }
  return names;
}

std::string displacedName(StringRef name) { return "brook_vector_" + name.str(); }

std::string displaceVectors(const BrookSyntax &syntax, const std::string &includes) {
  std::string before, after;
  for (const std::string &name : syntax.ownVectors) {
    before += llvm::formatv("#define {0} {1}\n", name, displacedName(name));
    after += llvm::formatv("#undef {0}\n", name);
  }
  return before + includes + after;
}

void qualifyOwnVectors(llvm::MutableArrayRef<Token> tokens, const BrookSyntax &syntax,
                       llvm::BumpPtrAllocator &allocator) {
  if (syntax.ownVectors.empty())
    return;
  const TokenView view(tokens);
  for (const KernelSpan &kernel : syntax.kernels) {
    for (unsigned at = kernel.signature; at < kernel.end; ++at) {
      if (!syntax.ownVectors.contains(view[at].str()) || at == kernel.name ||
          view.is(at - 1, {"struct", "enum", "signed", "unsigned", "::", "."}))
        continue;
      const std::string qualified = "::" + view[at].str();
      tokens[at].text = StringRef(qualified).copy(allocator);
    }
  }
}

} // namespace brookc::frontend
