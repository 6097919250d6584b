#include "Frontend/Reporter.h"

#include "Frontend/SourceText.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace brookc::frontend {
namespace {

/// A -W or -R flag, cut before the name of its group, which may be empty.
std::pair<StringRef, StringRef> splitFlag(StringRef flag) {
  StringRef group = flag.drop_front(2);
  group.consume_front("no-");
  if (flag.starts_with("-W") && !group.consume_front("error=") && group == "error")
    group = "";
  // Release 0.1 had the group no-host-entry.
  return {flag.drop_back(group.size()), group == "no-host-entry" ? "host-entry" : group};
}

/// As in Clang, what follows a remark's `=` is a regular expression.
bool applies(StringRef flag, const diag::Description &description) {
  const StringRef group = splitFlag(flag).second;
  if (flag.starts_with("-W"))
    return description.severity == diag::Severity::Warning &&
           llvm::is_contained({description.group, StringRef(), StringRef("all"), StringRef("extra"),
                               StringRef("everything")},
                              group);
  const auto [family, pattern] = group.split('=');
  const auto [ownFamily, pass] = description.group.split('=');
  return description.severity == diag::Severity::Remark && family == ownFamily &&
         (pattern.empty() || llvm::Regex(pattern).match(pass));
}

/// Clang cannot be given new groups. So its engine gets the flags that apply to a diagnostic,
/// renamed to the group of one of its own, and decides for that one.
clang::DiagnosticsEngine::Level levelUnderFlags(const diag::Description &description,
                                                const DiagnosticOptions &options) {
  const bool isWarning = description.severity == diag::Severity::Warning;
  const unsigned standIn =
      isWarning ? clang::diag::pp_hash_warning : clang::diag::remark_pp_search_path_usage;
  const StringRef standInGroup = clang::DiagnosticIDs::getWarningOptionForDiag(standIn);

  const auto renamed = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  renamed->IgnoreWarnings = options.muteWarnings;
  for (const StringRef flag : options.flags)
    if (const auto [prefix, group] = splitFlag(flag); applies(flag, description))
      (isWarning ? renamed->Warnings : renamed->Remarks)
          .push_back((prefix.drop_front(2) + (group.empty() ? "" : standInGroup)).str());
  clang::DiagnosticsEngine engine(new clang::DiagnosticIDs, renamed);
  clang::ProcessWarningOptions(engine, *renamed, /*ReportDiags=*/false);
  return engine.getDiagnosticLevel(standIn, {});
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
  return llvm::any_of(diag::descriptions(), std::bind_front(applies, flag));
}

Reporter::Reporter(const DiagnosticOptions &options) : options(options) {
  llvm::errs().enable_colors(options.color);
}

Reporter::~Reporter() = default;

void Reporter::attach(const clang::SourceManager &manager, const clang::LangOptions &dialect) {
  auto *style = new clang::DiagnosticOptions; // The renderer counts references to it.
  style->ShowColors = options.color;
  style->ShowPresumedLoc = true;
  sources = &manager;
  language = &dialect;
  renderer = std::make_unique<clang::TextDiagnostic>(llvm::errs(), dialect, style);
}

Reporter::Level Reporter::levelOf(const diag::Description &description) {
  if (description.severity == diag::Severity::Error)
    return Level::Error;
  if (description.severity == diag::Severity::Note)
    return mutesNotes ? Level::Ignored : Level::Note;
  if (description.group.empty())
    return Level::Remark;
  const auto [level, isNew] = groupLevels.try_emplace(description.group);
  if (isNew)
    level->second = levelUnderFlags(description, options);
  return level->second;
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
  if (description.severity == diag::Severity::Remark && !description.group.empty())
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
  return presumedLine(*sources, *language, clang::SourceLocation::getFromRawEncoding(location));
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
