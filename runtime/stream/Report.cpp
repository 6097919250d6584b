#include "stream/Report.h"

#include "core/Shutdown.h"
#include "support/Shared.h"

#include <cstdio>
#include <set>

namespace brook::rt {
namespace {

std::string place(const Subject &subject) {
  return subject.where.file ? concat(subject.where.file, ":", subject.where.line, ": ") : "";
}

std::string title(const Subject &subject) {
  return subject.isKernel ? concat("kernel '", subject.name, "'") : subject.name;
}

void printOnce(const Subject &subject, const char *severity, const std::string &text,
               const std::source_location &raised) {
  const std::string heading = concat(place(subject), severity, ": ", title(subject), ": ");
  struct Printed : std::set<std::string> {};
  if (Shared<Printed>()->insert(concat(heading, raised.file_name(), raised.line())).second)
    std::fprintf(stderr, "brook: %s%s\n", heading.c_str(), text.c_str());
}

} // namespace

Incident report(const Subject &subject, const Error &error) {
  waitOutExit(); // A thread that exit cuts short has not failed.
  std::string text = error.what();
  if (error.origin)
    text += concat(" (", *error.origin, ")");
  printOnce(subject, "error", text, error.raised);

  std::string message = concat(place(subject), title(subject), ": ", text);
  auto origin = error.origin ? error.origin : std::make_shared<const std::string>(message);
  return {error.code, std::move(message), std::move(origin)};
}

Incident reportException(const Subject &subject, BRerror code) {
  try {
    throw;
  } catch (const Error &error) {
    return report(subject, error);
  } catch (const Unsupported &failure) {
    return report(subject, Error(BR_ERROR_NOT_SUPPORTED, failure.what()));
  } catch (const OutOfMemory &failure) {
    return report(subject, Error(code, failure.what()));
  } catch (const std::bad_alloc &) {
    return report(subject, Error(code, "out of host memory"));
  } catch (const std::exception &failure) {
    return report(subject, Error(code, failure.what()));
  }
}

void warn(const Subject &subject, const std::string &text, std::source_location raised) {
  printOnce(subject, "warning", text, raised);
}

} // namespace brook::rt
