// Turns a failure into an error code and a message, and prints it on stderr the first time that
// it happens to a kernel or an operation.
#pragma once

#include "brook/ErrorCodes.h"
#include "brook/abi/export.h"
#include "core/Backend.h"
#include "stream/Text.h"

#include <source_location>

namespace brook::rt {

/// The kernel or operation that a message is about.
struct Subject {
  const char *name;
  abi::Location where{};
  bool isKernel = false;
};

/// A Failure that has an error code.
struct Error : Failure {
  Error(BRerror code, const std::string &text,
        std::source_location raised = std::source_location::current())
      : Failure(text), code(code), raised(raised) {}

  BRerror code;
  std::source_location raised; ///< Tells one kind of error from another.
  /// Where the trouble began, if this only follows from a stream that had already failed.
  std::shared_ptr<const std::string> origin;
};

/// What a stream remembers of an error.
struct Incident {
  BRerror code = BR_NO_ERROR;
  std::string message;
  std::shared_ptr<const std::string> origin;
};

/// Prints the error, unless one of its kind has been printed for this subject.
Incident report(const Subject &subject, const Error &error);

/// The same for the exception that is being handled. `code` serves if that has none.
Incident reportException(const Subject &subject, BRerror code);

/// Also printed once for each subject and kind. No stream records it.
void warn(const Subject &subject, const std::string &text,
          std::source_location raised = std::source_location::current());

} // namespace brook::rt
