// One translation, from a source file to the files that it yields.
#pragma once

#include "Frontend/Frontend.h"
#include "Transforms/Options.h"

namespace brookc::driver {

enum class Emit {
  Source,         ///< The translated C++.
  ObjectHeader,   ///< Only declarations, in the style of Brook+.
  FunctionHeader, ///< Only declarations, in Stanford's style.
  IR,
  OpenCL,
  CUDA,
  Lifetimes,
  Nothing,
};

struct Options {
  frontend::Options frontend;
  transforms::Options transforms;
  Emit emit = Emit::Source;
  std::string output = "-";
  std::string header;
  bool keepsUnchangedHeader = true;
  /// Gets a comment and nothing else. Brook+ wrote such a file, and build rules may name it.
  std::string emptyHeader;
  /// Leaves alone a file at `header` or `emptyHeader` that no Brook compiler wrote.
  bool sparesForeignHeaders = false;

  std::string dependencyFile;
  std::vector<std::string> dependencyTargets; ///< By default, the output.
  bool phonyDependencies = false;

  bool fuse = true;
  bool earlyRelease = true;
  bool lineDirectives = true;
  bool exportsHostFunctions = false;
  bool plainOperators = false; ///< --plain-operators

  bool exports() const { return emit == Emit::OpenCL || emit == Emit::CUDA; }
};

/// Returns false after reporting an error. Every file is then as it was.
bool translate(const Options &options);

} // namespace brookc::driver
