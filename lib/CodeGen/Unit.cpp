#include "CodeGen/Unit.h"

#include "IR/Module.h"

namespace brookc::codegen {
namespace {

/// With each byte that C does not allow in a name spelled in hexadecimal.
std::string asIdentifier(std::string_view name) {
  std::string spelled;
  for (const char letter : name.substr(ir::isGenerated(name)))
    spelled += isNamePart(letter) ? std::string(1, letter)
                                  : format("_{:X}", static_cast<unsigned char>(letter));
  return spelled;
}

} // namespace

std::string Unit::define(std::string name, const Writer &write) {
  if (defined.insert(name).second)
    append(write());
  return name;
}

std::string Unit::defineHelper(const std::string &name, std::string_view result,
                               std::string_view parameters, const Writer &body) {
  const std::string head = format("{}{} {}({})", dialect.helper ? dialect.helper : dialect.inlined,
                                  result, name, parameters);
  define(head, [&] {
    const std::string text = body();
    const bool isShort = text.find('\n') == std::string::npos && head.size() + text.size() < 96;
    return head + (isShort ? " { " + text + " }\n" : " {\n  " + text + "\n}\n");
  });
  return name;
}

void Unit::append(const std::string &definition) {
  const bool isOneLine = std::ranges::count(definition, '\n') == 1;
  if (!isOneLine && !definitions.empty() && !definitions.ends_with("\n\n"))
    definitions += '\n';
  definitions += isOneLine ? definition : definition + '\n';
}

std::string Unit::safeName(std::string_view name) const {
  const std::string spelled = asIdentifier(name);
  if (ir::isGenerated(name))
    return dialect.generatedPrefix + spelled;
  // The prefix is also kept off the user's own names, so that two never become one.
  const bool mayCollide =
      !dialect.isReservedLocally || dialect.isReservedLocally(spelled) || spelled.starts_with("u_");
  return mayCollide ? "u_" + spelled : spelled;
}

/// A search goes on from the last number while that is still taken, so that it takes linear time.
std::string Unit::firstFree(const std::string &name, const Names &alsoTaken) {
  const auto numbered = [&](unsigned number) {
    return number < 2 ? name : format("{}_{}", name, number);
  };
  const auto isTaken = [&](unsigned number) {
    return globals.contains(numbered(number)) || alsoTaken.contains(numbered(number));
  };
  unsigned &number = lastNumbers[name];
  if (number == 0 || !isTaken(1) || !isTaken(number))
    number = 1;
  while (isTaken(number))
    ++number;
  return numbered(number);
}

std::string Unit::nameGlobal(std::string_view name) {
  const bool isReserved = dialect.isReservedGlobally && dialect.isReservedGlobally(name);
  const std::string safe = ir::isGenerated(name) ? "brk_" + asIdentifier(name)
                           : isReserved          ? "u_" + asIdentifier(name)
                                                 : safeName(name);
  return *globals.insert(firstFree(safe, locals)).first;
}

std::string Unit::nameLocal(std::string_view name, const Names &visible) {
  return *locals.insert(firstFree(safeName(name), visible)).first;
}

} // namespace brookc::codegen
