// The edge of the public API, where held-back calls are run and exceptions become error state.
#pragma once

#include "window/Thread.h"

namespace brook::rt {

enum class Blame {
  Flag, ///< The stream's contents are as good as they were.
  Fail, ///< They are not what the program thinks they are.
};

/// Runs `operation`, and says whether it succeeded. A failure is reported, and recorded on the
/// stream with `code` unless it has one of its own.
template <class Operation>
bool attempt(const Subject &subject, const Handle &stream, BRerror code, Blame blame,
             Operation operation) {
  flushHeldCalls(stream);
  try {
    operation();
    return true;
  } catch (const std::exception &) {
    const Incident incident = reportException(subject, code);
    if (blame == Blame::Fail && !stream.isEmpty())
      stream.storage().fail(incident);
    else
      stream.storage().flag(incident);
    return false;
  }
}

/// Gives what `make` does, or else reports its failure and gives an invalid stream.
template <class Make> stream declare(const Subject &subject, Make make) {
  threadHasStreams = true;
  try {
    return make();
  } catch (const std::exception &) {
    return Handle::createInvalid(reportException(subject, BR_ERROR_DECLARATION));
  }
}

/// A handle to all of the stream that `view` is part of.
inline stream wholeStream(const Handle &view) { return Handle::create(view.sharedStorage()); }

} // namespace brook::rt
