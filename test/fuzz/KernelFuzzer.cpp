// Feeds arbitrary text to the kernel parser. It must not crash, must give each message its
// arguments, and must build well-typed IR from whatever it does not refuse.

#include "IR/Verifier.h"
#include "Kernel/Kernel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace {

using namespace brookc;
using kernel::HostName;
using kernel::Token;
using llvm::StringRef;

void require(bool holds, const llvm::Twine &broken) {
  if (!holds)
    llvm::report_fatal_error(broken);
}

std::size_t lengthOfNumber(StringRef text) {
  std::size_t length = 1;
  while (length < text.size() &&
         (llvm::isAlnum(text[length]) || text[length] == '.' ||
          (StringRef("+-").contains(text[length]) && StringRef("eEpP").contains(text[length - 1]))))
    ++length;
  return length;
}

Token firstToken(StringRef text) {
  const char first = text.front();
  if (llvm::isDigit(first) || (first == '.' && text.size() > 1 && llvm::isDigit(text[1])))
    return {Token::Number, text.take_front(lengthOfNumber(text))};
  if (llvm::isAlpha(first) || first == '_')
    return {Token::Identifier,
            text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })};
  if (const std::size_t close = text.find(first, 1);
      (first == '"' || first == '\'') && close != StringRef::npos)
    return {first == '"' ? Token::String : Token::Character, text.take_front(close + 1)};
  for (StringRef mark : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
                         "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "::"})
    if (text.starts_with(mark))
      return {Token::Punctuator, text.take_front(mark.size())};
  return {llvm::isPrint(first) ? Token::Punctuator : Token::Unknown, text.take_front()};
}

/// A location is an offset in the text, from 1.
std::vector<Token> lex(StringRef source) {
  std::vector<Token> tokens;
  StringRef comment;
  for (StringRef text = source.ltrim(); !text.empty(); text = text.ltrim()) {
    if (text.starts_with("//")) {
      std::tie(comment, text) = text.split('\n');
      continue;
    }
    Token &token = tokens.emplace_back(firstToken(text));
    token.location = text.data() - source.data() + 1;
    token.comment = std::exchange(comment, {});
    text = text.drop_front(token.text.size());
  }
  return tokens;
}

/// The tokens up to the first ';' or '}' outside braces.
std::size_t lengthOfKernel(llvm::ArrayRef<Token> tokens) {
  int braces = 0;
  for (const Token &token : tokens) {
    braces += (token.text == "{") - (token.text == "}");
    if (braces <= 0 && (token.text == ";" || token.text == "}"))
      return &token - tokens.data() + 1;
  }
  return tokens.size();
}

class CheckedDiagnostics final : public Diagnostics {
public:
  void report(Location, diag::ID id, llvm::ArrayRef<std::string> arguments) override {
    const diag::Description &description = diag::descriptions()[id];
    require(!description.text.contains("%" + std::to_string(arguments.size())),
            description.name + " lacks an argument");
    hasError |= description.severity == diag::Severity::Error;
  }
  bool hasErrors() const override { return hasError; }
  SourceLine lineOf(Location location) const override { return {"input", location / 16}; }

private:
  bool hasError = false;
};

/// Declares one name of each kind.
class SmallHost final : public kernel::HostScope {
public:
  SmallHost() {
    ir::Type row = ir::Scalar::Int;
    row.extents = {3};
    pair.fields = {{"a", ir::Type(ir::Scalar::Float, 2), 0}, {"b", row, 8}};
    table.type = row;
    table.initializer = ir::makeExpr(ir::Op::Aggregate, row, ir::makeInteger(1));
  }

  HostName lookup(StringRef name) override {
    if (name == "Pair")
      return {.kind = HostName::Type, .type = ir::Type(&pair)};
    if (name == "table")
      return {.kind = HostName::Constant, .value = ir::makeReference(table)};
    if (name == "N")
      return {.kind = HostName::Constant, .value = ir::makeInteger(4)};
    if (name == "main")
      return {.kind = HostName::Unusable, .reason = "a host function"};
    return {};
  }
  HostName lookupTag(StringRef name) override { return name == "Pair" ? lookup(name) : HostName(); }

private:
  ir::Record pair{.name = "Pair", .hostName = "Pair", .size = 20, .alignment = 4};
  ir::Variable table{.name = "table", .role = ir::Role::Global, .isConst = true};
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::vector<Token> tokens = lex(llvm::toStringRef(llvm::ArrayRef(data, size)));
  SmallHost host;
  ir::Module module;
  CheckedDiagnostics diagnostics;
  for (llvm::ArrayRef<Token> rest = tokens; !rest.empty();) {
    const std::size_t length = lengthOfKernel(rest);
    const ir::Function *function =
        kernel::parseKernel(rest.take_front(length), host, module, diagnostics);
    require(function || diagnostics.hasErrors(), "a kernel was dropped without an error");
    rest = rest.drop_front(length);
  }
  kernel::finishKernels(module, diagnostics);
  for (const ir::Function &function : module.functions) {
    const std::string broken = ir::verify(function);
    require(broken.empty(), function.name + ": " + broken);
  }
  return 0;
}
