#include "Rewrite/ImportChecks.h"

#include "Frontend/SourceText.h"
#include "Rewrite/HostText.h"
#include "Rewrite/KernelEntries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace clang;
using llvm::formatv;

namespace brookc::rewrite {
namespace {

/// Compilers recurse over a chain of `&&`.
constexpr std::size_t testsPerAssertion = 32;
/// Of the numbers in an object that have no initialiser, this many are tested.
constexpr unsigned mostImplicitZeros = 1024;

std::string qualifiedName(const NamedDecl &decl) {
  PrintingPolicy policy = decl.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  decl.printQualifiedName(out, policy);
  return name;
}

std::string advice(const Twine &assumption) {
  return rewrite::quoted(
      ("kernels were translated with " + assumption + "; give brookc the same -D flags").str());
}

std::string checkType(const std::string &spelling, const ir::Type &type, StringRef name) {
  std::string assumed = hostType(type.element());
  if (assumed.empty())
    return "";
  for (unsigned extent : type.extents)
    assumed += formatv("[{0}]", extent);
  return formatv("static_assert(::brook::abi::Alike<{0}, {1}>::value, {2});\n", spelling, assumed,
                 advice(name + " of type " + type.str()));
}

std::string spellNumber(const ir::Expr &value) {
  if (!value.type.isReal())
    return value.integer < 0 && value.type.isSigned()
               ? formatv("{0}LL - 1", value.integer + 1).str()
               : formatv("{0}ULL", static_cast<std::uint64_t>(value.integer)).str();
  if (std::isinf(value.real))
    return value.real < 0 ? "-__builtin_huge_val()" : "__builtin_huge_val()";
  return formatv("{0}", llvm::format("%.16e", value.real));
}

/// One condition for each number in an object.
struct ValueTests {
  std::vector<std::string> conditions;
  bool isFinite = true;
  unsigned implicitZeros = 0;

  /// A null `value` is all zeros.
  void add(const std::string &object, const ir::Type &type, const ir::Expr *value) {
    const std::size_t given = value ? value->operands.size() : 0;
    const auto part = [&](std::size_t index) { return index < given ? &(*value)[index] : nullptr; };
    if (type.isArray()) {
      for (std::size_t i = 0;
           i < type.extents[0] && (i < given || implicitZeros < mostImplicitZeros); ++i)
        add(formatv("{0}[{1}]", object, i), type.subscripted(1), part(i));
    } else if (type.record) {
      for (auto [index, field] : llvm::enumerate(type.record->fields))
        add(object + "." + field.name, field.type, part(index));
    } else if (type.isVector()) {
      for (unsigned i = 0; i < type.width; ++i)
        add(object + "." + "xyzw"[i], type.component(), part(i));
    } else {
      implicitZeros += !value;
      isFinite &= !value || std::isfinite(value->real);
      conditions.push_back(value && std::isnan(value->real)
                               ? formatv("::brook::abi::isNotANumber({0})", object).str()
                               : formatv("::brook::abi::sameValue({0}, {1})", object,
                                         value ? spellNumber(*value) : "0")
                                     .str());
    }
  }
};

bool overflows(const VarDecl &variable) {
  Expr::EvalResult result;
  return variable.getAnyInitializer()->EvaluateAsRValue(result, variable.getASTContext()) &&
         result.HasUndefinedBehavior;
}

/// A typedef or a `using` on the way to a name may lead the C++ compiler to another declaration.
std::string checkSpelling(const frontend::ImportedName &imported) {
  const std::string name = qualifiedName(*imported.decl);
  if (StringRef(imported.spelling).ltrim(':') == name || isa<TagDecl>(imported.decl))
    return "";
  const char *test = isa<VarDecl>(imported.decl) ? "::brook::abi::sameObject(&{0}, &::{1})"
                     : imported.value            ? "::brook::abi::sameValue({0}, ::{1})"
                                                 : "::brook::abi::Alike<{0}, ::{1}>::value";
  return formatv("static_assert({0}, {1});\n", formatv(test, imported.spelling, name).str(),
                 advice(imported.spelling + " as " + name));
}

/// Whether the two tokens may be in different branches of an #if.
bool endsBranchBetween(const frontend::SourceText &text, unsigned first, unsigned last) {
  const frontend::SourceText::Extent from = text.extentOf(first), to = text.extentOf(last);
  const auto &directives = text.files.find(to.file)->second.directives;
  auto next = llvm::partition_point(directives, [&](auto &d) { return d.begin < from.begin; });
  for (; next != directives.end() && next->begin < to.begin; ++next)
    if (next->name.starts_with("el") || next->name == "endif")
      return true;
  return from.file != to.file;
}

} // namespace

/// `object` is an expression of the type, for the sake of a struct that has no name.
std::string ImportChecks::checkRecords(const ir::Type &type, const std::string &object) {
  const ir::Record *record = type.record;
  if (!record || !checked.insert(record).second)
    return "";
  std::string members = object;
  for (std::size_t axis = 0; axis < type.extents.size(); ++axis)
    members += "[0]";
  members = record->hostName.empty() ? members + "."
                                     : "static_cast<" + record->hostName + " *>(nullptr)->";
  std::string checks = assertLayout(*record);
  for (const ir::Field &field : record->fields)
    checks += checkType("decltype(" + members + field.name + ")", field.type,
                        record->name + "." + field.name) +
              checkRecords(field.type, members + field.name);
  return checks;
}

std::string ImportChecks::checkName(const frontend::ImportedName &imported,
                                    const frontend::KernelDeclaration &kernel) {
  const std::string name = qualifiedName(*imported.decl), spelling = "::" + name;
  if (isa<TagDecl>(imported.decl))
    return checkRecords(imported.type, "");
  if (!imported.value)
    return checkType(spelling, imported.type, name) +
           checkRecords(imported.type, "(*static_cast<" + spelling + " *>(nullptr))");

  const ir::Expr &value =
      imported.value->variable ? *imported.value->variable->initializer : *imported.value;
  const ir::Type &type = value.type;
  const std::string message =
      advice(!type.isScalar()  ? "other values in " + name
             : type.isReal()   ? formatv("{0} as {1}", name, llvm::format("%.9g", value.real)).str()
             : type.isSigned() ? formatv("{0} as {1}", name, value.integer).str()
                               : formatv("{0} as {1}", name, std::uint64_t(value.integer)).str());
  ValueTests tests;
  tests.add(spelling, type, &value);
  const auto *variable = dyn_cast<VarDecl>(imported.decl);
  if (!variable)
    return formatv("static_assert({0}, {1});\n", tests.conditions.front(), message);

  std::string checks =
      checkType("decltype(" + spelling + ")", type, name) + checkRecords(type, spelling);
  const auto uniqueName = [&] {
    return formatv("brook_check_{0}_{1}_{2}", kernel.function->name, kernel.begin, nameCount++)
        .str();
  };
  // GCC may leave an overflow or a division by zero to run time.
  const bool mustFold = tests.isFinite && !overflows(*variable);
  for (ArrayRef<std::string> rest = tests.conditions; !rest.empty();) {
    const ArrayRef<std::string> some = rest.take_front(testsPerAssertion);
    rest = rest.drop_front(some.size());
    const std::string agrees = uniqueName();
    checks += formatv("const bool {0} = BROOK_FOLD({1});\nstatic_assert({2}{0}, {3});\n", agrees,
                      llvm::join(some, " && "),
                      mustFold ? "" : "!__builtin_constant_p(" + agrees + ") || ", message);
  }
  if (!program.text.sources.isBeforeInTranslationUnit(program.text.locationOf(kernel.begin),
                                                      variable->getAnyInitializer()->getBeginLoc()))
    return checks;
  const std::string isCompiled = StringRef(uniqueName()).upper();
  deferred += formatv("#ifdef {0}\n{1}#endif\n", isCompiled, checks);
  return "#define " + isCompiled + "\n";
}

std::string ImportChecks::before(const frontend::KernelDeclaration &kernel) {
  // The C++ compiler may skip the earlier kernel, and its tests with it.
  if (!previous || endsBranchBetween(program.text, previous->begin, kernel.begin))
    checked.clear();
  previous = &kernel;

  std::string checks;
  for (const frontend::ImportedName &imported : kernel.imports.names) {
    if (program.text.sources.isBeforeInTranslationUnit(
            imported.decl->getCanonicalDecl()->getLocation(),
            program.text.locationOf(kernel.begin)))
      checks += checkSpelling(imported);
    if (checked.insert(imported.decl).second)
      checks += checkName(imported, kernel);
  }
  for (const ir::Record *record : kernel.imports.newRecords)
    if (checked.insert(record).second)
      checks += assertLayout(*record);
  return checks;
}

} // namespace brookc::rewrite
