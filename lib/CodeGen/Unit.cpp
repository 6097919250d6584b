#include "CodeGen/Unit.h"

#include "CodeGen/ReservedWords.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::codegen {
namespace {

Spellings spellingsFor(Target target, Audience audience) {
  const llvm::StringRef constant = target == Target::OpenCL ? "__constant " : "const ";
  if (audience == Audience::Runtime)
    return {"BRK_FUNCTION ", "BRK_OUTLINED ", "BRK_GLOBAL ",     "BRK_LOCAL ",
            constant,        "brk_index",     "BRK_BARRIER(brk)"};
  if (target == Target::OpenCL)
    return {"static ",
            "static ",
            "__global ",
            "__local ",
            constant,
            "long",
            "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"};
  return {"__device__ inline ", "__device__ inline ", "", "", constant,
          "long long",          "__syncthreads()"};
}

std::string firstFree(const std::string &name, llvm::function_ref<bool(llvm::StringRef)> isTaken) {
  std::string candidate = name;
  for (unsigned number = 2; isTaken(candidate); ++number)
    candidate = name + "_" + std::to_string(number);
  return candidate;
}

} // namespace

std::string quote(llvm::StringRef text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    if (byte == '\n')
      literal += "\\n";
    else if (byte == '"' || byte == '\\' || (byte == '?' && literal.back() == '?'))
      literal += {'\\', char(byte)};
    else if (llvm::isPrint(byte))
      literal += char(byte);
    else
      literal += {'\\', char('0' + byte / 64), char('0' + byte / 8 % 8), char('0' + byte % 8)};
  }
  return literal + "\"";
}

Unit::Unit(Target target, Audience audience)
    : target(target), audience(audience), spell(spellingsFor(target, audience)) {}

std::string Unit::define(std::string name, llvm::function_ref<std::string()> write) {
  if (defined.insert(name).second)
    append(write());
  return name;
}

std::string Unit::defineHelper(const std::string &name, llvm::StringRef result,
                               llvm::StringRef parameters, llvm::function_ref<std::string()> body) {
  const std::string head = format("{0}{1} {2}({3})", spell.inlined, result, name, parameters);
  define(head, [&] {
    const std::string text = body();
    const bool isShort = text.find('\n') == std::string::npos && head.size() + text.size() < 96;
    return head + (isShort ? " { " + text + " }\n" : " {\n  " + text + "\n}\n");
  });
  return name;
}

void Unit::append(const std::string &definition) {
  const bool isOneLine = llvm::count(definition, '\n') == 1;
  if (!isOneLine && !definitions.empty() && !definitions.ends_with("\n\n"))
    definitions += '\n';
  definitions += isOneLine ? definition : definition + '\n';
}

std::string Unit::safeName(llvm::StringRef name) const {
  std::string spelled;
  for (const unsigned char byte : name)
    spelled +=
        llvm::isAlnum(byte) || byte == '_' ? std::string(1, byte) : "_" + llvm::utohexstr(byte);
  // The prefix is also kept off the user's own names, so that two never become one.
  const bool mayCollide = !isExport() || isReservedWord(spelled) || spelled.starts_with("u_");
  return mayCollide ? "u_" + spelled : spelled;
}

std::string Unit::nameGlobal(llvm::StringRef name) {
  const std::string safe =
      isExport() && isLibraryFunction(name) ? "u_" + name.str() : safeName(name);
  std::string unique = firstFree(safe, [&](llvm::StringRef taken) {
    return globals.contains(taken) || locals.contains(taken);
  });
  globals.insert(unique);
  return unique;
}

std::string Unit::nameLocal(llvm::StringRef name,
                            llvm::function_ref<bool(llvm::StringRef)> isVisible) {
  std::string unique = firstFree(safeName(name), [&](llvm::StringRef taken) {
    return globals.contains(taken) || isVisible(taken);
  });
  locals.insert(unique);
  return unique;
}

} // namespace brookc::codegen
