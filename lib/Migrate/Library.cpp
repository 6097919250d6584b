// How definitions are named, laid out and remembered.

#include "Migrate/Library.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::migrate {

using namespace ir;

namespace {

std::string parameterName(unsigned index) { return {char('a' + index)}; }

Topic topicOf(llvm::StringRef function) {
  return function.starts_with("operator") ? Topic::Operator
         : function.ltrim("xyzw").empty() ? Topic::Swizzle
                                          : Topic::Function;
}

} // namespace

std::string componentOf(const std::string &name, const Type &type, unsigned component) {
  return type.isVector() ? name + "." + "xyzw"[component] : name;
}

std::string lettersOf(std::span<const unsigned char> components) {
  std::string letters;
  for (const unsigned char component : components)
    letters += "xyzw"[component];
  return letters;
}

void Library::beginUnit(std::set<const Record *> defined) {
  definedRecords = std::move(defined);
  own.clear();
  ownKeys.clear();
  recordNames.clear();
}

std::string Library::unusedName(std::string wanted) const {
  while (takenNames.contains(wanted))
    wanted += '_';
  return wanted;
}

void Library::define(const std::string &key, bool isOwn, llvm::function_ref<std::string()> text,
                     Topic topic) {
  if (!(isOwn ? ownKeys : commonKeys).insert(key).second)
    return;
  Definition definition{key, text(), topic};
  (isOwn ? own : common).push_back(std::move(definition));
}

std::string Library::tagOf(const Type &type) {
  return type.record ? recordName(*type.record) : type.element().str();
}

std::string Library::function(const std::string &name, const Type &result,
                              std::span<const Type> parameters,
                              llvm::function_ref<std::string()> body, unsigned results) {
  const bool isUniform =
      std::ranges::all_of(parameters, [&](auto &type) { return type == parameters[0]; });
  std::string key;
  for (const char letter : name)
    key += isNamePart(letter) ? std::string{letter} : llvm::utohexstr(letter);
  for (const Type &parameter : isUniform && !parameters.empty() ? parameters.first(1) : parameters)
    key += "_" + tagOf(parameter);
  const std::string spelling = target.isCxx || parameters.empty() ? name : unusedName(key);

  define(
      key + std::to_string(parameters.size()), false,
      [&] {
        Strings declarations;
        for (auto [index, parameter] : enumerate(parameters)) {
          const bool isResult = index + results >= parameters.size();
          declarations.push_back(declare(parameter, (isResult ? target.isCxx ? "&" : "*" : "") +
                                                        parameterName(index)));
        }
        std::string statements = body();
        if (!contains(statements, ';'))
          statements = "return " + statements + ";";
        const std::string head =
            format("{} {} {}({}) {{", target.helper, type(result), spelling,
                   parameters.empty() && !target.isCxx ? "void" : join(declarations));
        const bool fits =
            !contains(statements, '\n') && head.size() + statements.size() + 3 <= lineLength;
        return format(fits ? "{} {} }}\n" : "{}\n  {}\n}}\n", head, statements);
      },
      topicOf(name));
  return target.supportScope + spelling;
}

std::string Library::componentwise(const std::string &name, const Type &result,
                                   std::span<const Type> parameters,
                                   llvm::function_ref<std::string(const Strings &)> scalar) {
  return function(name, result, parameters, [&] {
    Strings components;
    for (unsigned component = 0; component < result.width; ++component) {
      Strings operands;
      for (auto [index, parameter] : enumerate(parameters))
        operands.push_back(component < parameter.width || parameter.isScalar()
                               ? componentOf(parameterName(index), parameter, component)
                               : "0");
      components.push_back(scalar(operands));
    }
    if (result.isScalar())
      return components[0];
    const std::string head = makeVector(result) + "(", oneLine = join(components);
    const std::string indent(sizeof "  return" + head.size(), ' ');
    const bool fits = indent.size() + oneLine.size() + 2 <= lineLength;
    return head + (fits ? oneLine : join(components, ",\n" + indent)) + ")";
  });
}

} // namespace brookc::migrate
