#include "Frontend/Reporter.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace brookc::frontend {
namespace {

/// A -W flag, taken apart.
struct WarningFlag {
  bool isOn = true;
  bool isAboutErrors = false;
  StringRef group; ///< Empty for all.

  explicit WarningFlag(StringRef flag) : group(flag.drop_front(2)) {
    isOn = !group.consume_front("no-");
    isAboutErrors = group == "error" || group.consume_front("error=");
    if (group == "error" || group == "all" || group == "extra" || group == "everything")
      group = "";
  }
  bool covers(StringRef name) const { return group.empty() || group == name; }
};

/// Whether -Rpattern or -Rno-pattern covers a group. As in Clang, what follows `=` is a regular
/// expression.
bool coversRemark(StringRef flag, StringRef group) {
  flag = flag.drop_front(2);
  flag.consume_front("no-");
  auto [family, pattern] = flag.split('=');
  return family == group.split('=').first &&
         (pattern.empty() || llvm::Regex(pattern).match(group.split('=').second));
}

std::string substitute(StringRef text, llvm::ArrayRef<std::string> arguments) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool isArgument = text[at] == '%' && at + 1 < text.size() &&
                            static_cast<size_t>(text[at + 1] - '0') < arguments.size();
    if (isArgument)
      result += arguments[text[++at] - '0'];
    else
      result += text[at];
  }
  return result;
}

} // namespace

bool isKnownDiagnosticFlag(const std::string &flag) {
  return llvm::any_of(diag::descriptions(), [&](const diag::Description &description) {
    if (StringRef(flag).starts_with("-R"))
      return description.severity == diag::Severity::Remark &&
             coversRemark(flag, description.group);
    return description.severity == diag::Severity::Warning &&
           WarningFlag(flag).covers(description.group);
  });
}

Reporter::Reporter(const DiagnosticOptions &options) : options(options) {
  llvm::errs().enable_colors(options.color);
}

Reporter::~Reporter() = default;

void Reporter::attach(const clang::SourceManager &manager, const clang::LangOptions &language) {
  auto *style = new clang::DiagnosticOptions; // The renderer counts references to it.
  style->ShowColors = options.color;
  style->ShowPresumedLoc = true;
  sources = &manager;
  renderer = std::make_unique<clang::TextDiagnostic>(llvm::errs(), language, style);
}

Reporter::Level Reporter::levelOf(const diag::Description &description) const {
  switch (description.severity) {
  case diag::Severity::Error:
    return Level::Error;
  case diag::Severity::Note:
    return mutesNotes ? Level::Ignored : Level::Note;
  case diag::Severity::Remark: {
    bool isOn = false;
    for (StringRef flag : options.flags)
      if (flag.starts_with("-R") && coversRemark(flag, description.group))
        isOn = !flag.starts_with("-Rno-");
    return isOn ? Level::Remark : Level::Ignored;
  }
  case diag::Severity::Warning: {
    bool isOn = true, allAreErrors = false;
    std::optional<bool> isError;
    for (StringRef text : options.flags) {
      const WarningFlag flag(text);
      if (!text.starts_with("-W") || !flag.covers(description.group))
        continue;
      if (!flag.isAboutErrors) {
        isOn = flag.isOn;
      } else if (flag.group.empty()) {
        allAreErrors = flag.isOn;
      } else {
        isError = flag.isOn;
        isOn |= flag.isOn;
      }
    }
    if (!isOn || options.muteWarnings)
      return Level::Ignored;
    return isError.value_or(allAreErrors) ? Level::Error : Level::Warning;
  }
  }
  llvm_unreachable("unknown severity");
}

void Reporter::report(Location location, diag::ID id, llvm::ArrayRef<std::string> arguments) {
  const diag::Description &description = diag::descriptions()[id];
  const Level level = levelOf(description);
  std::string message = substitute(description.text, arguments);
  if (description.severity != diag::Severity::Note)
    mutesNotes =
        level == Level::Ignored || !printed.insert(llvm::utostr(location) + message).second;
  if (mutesNotes)
    return;

  if (level == Level::Error && ++errorCount > options.errorLimit && options.errorLimit > 0)
    giveUp(0, diag::err_too_many_errors, {llvm::utostr(options.errorLimit)});
  if (description.severity == diag::Severity::Remark)
    message += (" [-R" + description.group + "]").str();
  else if (description.severity == diag::Severity::Warning)
    message += ((level == Level::Error ? " [-Werror,-W" : " [-W") + description.group + "]").str();
  print(location, level, message);
}

void Reporter::giveUp(Location location, diag::ID id, llvm::ArrayRef<std::string> arguments) {
  print(location, Level::Error, substitute(diag::descriptions()[id].text, arguments));
  std::_Exit(1);
}

void Reporter::print(Location location, Level level, StringRef message) {
  llvm::raw_ostream &out = llvm::errs();
  out.SetBuffered();
  if (location != 0 && renderer) {
    clang::FullSourceLoc where(clang::SourceLocation::getFromRawEncoding(location), *sources);
    renderer->emitDiagnostic(where, level, message, {}, {});
  } else {
    out << "brookc: ";
    clang::TextDiagnostic::printDiagnosticLevel(out, level, options.color);
    out << message << '\n';
  }
  out.SetUnbuffered();
}

SourceLine Reporter::lineOf(Location location) const {
  if (!sources)
    return {};
  clang::PresumedLoc where =
      sources->getPresumedLoc(clang::SourceLocation::getFromRawEncoding(location));
  return where.isValid() ? SourceLine{where.getFilename(), where.getLine()} : SourceLine{};
}

void Reporter::HandleDiagnostic(Level level, const clang::Diagnostic &info) {
  if (level < Level::Error)
    return;
  llvm::SmallString<128> message;
  info.FormatDiagnostic(message);
  ClangError error{info.getID(), info.getLocation(), std::string(message)};
  for (unsigned index = 0; index < info.getNumArgs(); ++index)
    if (info.getArgKind(index) == clang::DiagnosticsEngine::ak_qualtype)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Clang stores it.
      error.types.push_back(reinterpret_cast<void *>(info.getRawArg(index)));
  if (info.getNumRanges() > 0)
    error.range = info.getRange(0).getAsRange();
  clangErrors.push_back(std::move(error));
}

} // namespace brookc::frontend
