#include "Driver/Pipeline.h"

#include "Analysis/Analysis.h"
#include "Driver/Export.h"
#include "Driver/HostCompiler.h"
#include "Driver/OutputFiles.h"
#include "Emit/Debugging.h"
#include "Emit/Emit.h"
#include "Frontend/Invocation.h"
#include "Frontend/SourceFileSystem.h"
#include "Frontend/SourceText.h"
#include "Kernel/MaskedProducts.h"
#include "Rewrite/Rewrite.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace brookc::driver {
namespace {

using frontend::Program;

/// Differs between files that may meet in one translation unit, and not between runs.
std::string unitName(const Program &program, const Options &options) {
  std::string name = llvm::sys::path::stem(options.frontend.input).str();
  llvm::erase_if(name, [](char c) { return !llvm::isAlnum(c); });
  std::string spelling;
  for (const frontend::Token &token : program.text.tokens)
    spelling += token.text;
  return "u" + llvm::utohexstr(llvm::xxh3_64bits(spelling) >> 32, true, 8) + name;
}

void handleMaskedProducts(Program &program, const transforms::Options &options) {
  if (options.legacyMultiply)
    return;
  if (options.maskedMultiply)
    kernel::maskProducts(program.module);
  else
    kernel::warnOfMaskedInfinities(program.module, program.diagnostics);
}

analysis::Plan analyse(const Program &program, const Options &options) {
  return analysis::analyse(program, {options.earlyRelease, options.emit == Emit::Lifetimes},
                           options.transforms);
}

rewrite::Additions compileKernels(Program &program, const Options &options) {
  std::vector<ir::Function *> kernels;
  for (const frontend::KernelDeclaration &kernel : program.kernels)
    if (kernel.definesEntry())
      kernels.push_back(kernel.function);

  analysis::Plan plan = analyse(program, options);
  if (options.transforms.debug && options.lineDirectives)
    program.module.lines = emit::findLines(program.module, program.diagnostics);
  emit::EmittedKernels emitted = emit::emitKernels(
      program.module, kernels, unitName(program, options), options.transforms, program.diagnostics);
  rewrite::Additions additions;
  additions.insertions = std::move(plan.insertions);
  additions.declarations = std::move(emitted.text);
  for (auto [kernel, descriptor] : llvm::zip(kernels, emitted.descriptors))
    additions.descriptors[kernel] = descriptor;
  return additions;
}

std::string render(Program &program, const Options &options, rewrite::Options rewriting) {
  switch (options.emit) {
  case Emit::Source:
    return rewrite::writeSource(program, compileKernels(program, options), rewriting);
  case Emit::ObjectHeader:
  case Emit::FunctionHeader:
    rewriting.headerPath = rewriting.sourcePath;
    return rewrite::writeInterface(program,
                                   options.emit == Emit::ObjectHeader
                                       ? rewrite::HeaderStyle::Objects
                                       : rewrite::HeaderStyle::Functions,
                                   rewriting);
  case Emit::IR:
    return emit::exportIR(program.module);
  default:
    return analyse(program, options).charts;
  }
}

/// The user's files that were read, the input first.
std::vector<std::string> sourcesOf(const Program &program, const Options &options) {
  std::vector<std::string> paths;
  for (const auto &[id, file] : program.text.files) {
    const std::string path =
        frontend::withSlashes(program.text.sources.getFileEntryRefForID(id)->getName());
    if (llvm::sys::fs::exists(path) && !llvm::is_contained(paths, path) &&
        !llvm::sys::fs::equivalent(path, options.frontend.ownHeader))
      paths.push_back(path);
  }
  if (!options.frontend.forcedIncludes.empty())
    for (const std::string &path : frontend::forcedFilesIn(program.text.sources))
      if (llvm::sys::fs::exists(path))
        paths.push_back(path);
  return paths;
}

/// What brookc took for an error may be a habit of old C that it mends, or Clang's view alone.
void checkHostCode(const Program &program, const Options &options) {
  if (program.hostErrors.empty() && program.text.missingHeaders.empty())
    return;
  const TemporaryFolder folder;
  const std::string path = folder / "host.cpp";
  writeFiles({{path, rewrite::writeSource(program, {}, {options.frontend.macros, path})}}, {},
             program.diagnostics);
  std::vector<std::string> command = compileCommand(path, options.frontend);
  command.insert(command.end(), {"-fsyntax-only", "-w"});
  if (execute(command) != 0)
    program.diagnostics.report(0, diag::err_host_code);
}

void writeOutputs(Program &program, const Options &options) {
  const std::vector<std::string> sources = sourcesOf(program, options);
  const rewrite::Options rewriting{options.frontend.macros,
                                   options.output == "-" ? "" : options.output, options.header,
                                   options.lineDirectives, options.exportsHostFunctions};
  std::vector<OutputFile> files;
  std::string text, header;
  if (options.exports()) {
    emit::Export exported = exportKernels(program, options);
    text = std::move(exported.text);
    header = format("{}.\n{}", rewrite::banner.data(), exported.header);
  } else {
    text = render(program, options, rewriting);
    if (!options.header.empty())
      header = rewrite::writeHeader(program, rewrite::HeaderStyle::Objects, rewriting);
  }
  if (!options.header.empty())
    files.push_back({options.header, std::move(header), options.keepsUnchangedHeader});
  if (!options.emptyHeader.empty())
    files.push_back(
        {options.emptyHeader, (rewrite::banner + ". The kernels are in the .cpp file.\n").str()});
  if (!options.dependencyFile.empty())
    files.push_back(
        {options.dependencyFile, makeRule(options.dependencyTargets, options.output, sources,
                                          options.phonyDependencies, program.diagnostics)});
  // Last, so that the others are complete once make sees it.
  if (options.emit != Emit::Nothing)
    files.push_back({options.output, std::move(text)});
  if (!program.diagnostics.hasErrors())
    writeFiles(files, sources, program.diagnostics);
}

} // namespace

bool translate(const Options &given) {
  Options options = given;
  options.transforms.fuse = options.fuse;
  std::vector<std::string> spared;
  for (std::string *path : {&options.header, &options.emptyHeader})
    if (options.sparesForeignHeaders && isHandWritten(*path, rewrite::banner))
      spared.push_back(std::exchange(*path, ""));
  // A header of the user's must be read as it is, so that overwriting it is refused.
  if (!isHandWritten(options.header, rewrite::banner))
    options.frontend.ownHeader = options.header;
  options.frontend.recordsSyntax = options.exports();

  return frontend::parse(options.frontend, [&](Program &program) {
    for (const std::string &path : spared)
      program.diagnostics.report(0, diag::warn_foreign_header, {path});
    handleMaskedProducts(program, options.transforms);
    // brcc's C++ compiler gets flags that brcc does not.
    if (options.emit == Emit::Nothing && !options.frontend.lacksFlags)
      checkHostCode(program, options);
    writeOutputs(program, options);
  });
}

} // namespace brookc::driver
