// --emit=cuda and --emit=opencl: the kernels of one file, without its host code.

#include "Migrate/Entries.h"
#include "Migrate/HostEditor.h"
#include "Migrate/Kernels.h"
#include "Migrate/Migrate.h"
#include "Migrate/SupportCode.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

#include "clang/AST/Attr.h"

namespace brookc::migrate {
namespace {

const char *const openCLPreface =
    R"(// Brook kernels as OpenCL C 1.2. Build with -cl-fp32-correctly-rounded-divide-sqrt.
//
// Each kernel NAME has an entry NAME_kernel, to be run over one dimension with a work-item for each
// element of `shape`. Streams are packed, row-major arrays, and a brk_shape is four ints, x first.
// Inputs have the launch's shape, and a gather must not overlap an output.

)";

const char *const cudaPreface = R"(// Brook kernels as CUDA.
//
// Each kernel NAME has a host function launch_NAME. Streams are packed, row-major arrays in device
// memory, and a brk_shape lists extents x first: brk_shape{width, height}. Inputs have the launch's
// shape, and a gather must not overlap an output.

#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <type_traits>
)";

const char *const cudaScan = "#include <thrust/execution_policy.h>\n#include <thrust/scan.h>\n";

const char *const cudaShape = R"(using brk_shape = brk::Shape;
__host__ __device__ inline long long brk_count(brk_shape shape) { return brk::shape_count(shape); }
)";

class Exporter {
public:
  Exporter(const frontend::Program &program, const Target &target)
      : program(program), target(target), library(target, true), unit(program, library, true) {}

  std::optional<Export> run() {
    if (target.isCxx)
      keepStructLayouts(program, unit.device);
    for (const HostDeclaration *declaration : unit.copied) {
      const std::string name = declaration->decls.back()->getNameAsString();
      types.push_back({declaration->tokens, format("#ifndef BRK_HAS_{0}\n#define BRK_HAS_{0}\n", name), "#endif\n"});
    }
    std::vector<Excerpt::Piece> pieces = types;
    for (const frontend::KernelDeclaration &kernel : program.kernels)
      pieces.push_back(exportKernel(kernel));
    finishExcerpt(unit, pieces, edits);
    for (const Note &note : unit.deviceNotes) {
      if (note.kind != Note::LeftToAPerson)
        continue;
      program.diagnostics.report(note.location, diag::warn_export_reprinted, {note.text});
      return std::nullopt;
    }
    return Export{assemble(pieces, "", false), target.isCxx ? assemble(types, declarations, true) : ""};
  }

private:
  Excerpt::Piece exportKernel(const frontend::KernelDeclaration &kernel) {
    const KernelAdditions additions = editKernel(unit, kernel, false, edits);
    Excerpt::Piece piece{{kernel.begin, kernel.end}};
    for (const Definition &definition : additions.before)
      piece.before += guarded(definition);
    if (target.isCxx)
      for (const ir::Record *record : kernel.imports.newRecords)
        piece.before += aliasStoredType(*record, kernel);
    declarations += piece.before;
    if (kernel.scope->isNamespace())
      unit.deviceNotes.push_back({Note::LeftToAPerson, "a kernel is in a namespace", kernel.function->location});
    if (additions.entry.empty())
      return piece;
    piece.after = "\n" + additions.entry + "\n";
    if (target.isCxx) {
      Entry entry(unit, kernel, false);
      const std::string key = "launch_" + kernel.function->name;
      declarations += guarded({key, entry.exportedPrototype(true) + ";\n"});
      piece.after += guarded({key, entry.exportedPrototype(true) + ";\n"}) + entry.exportedLauncher() + "\n";
    }
    return piece;
  }

  /// Release 0.1 had a second type for a struct in a stream.
  std::string aliasStoredType(const ir::Record &record, const frontend::KernelDeclaration &kernel) {
    const std::string name = library.type(ir::Type(&record));
    std::string text;
    for (const Definition &definition : library.takeOwn())
      text += guarded(definition);
    const bool isCopied = llvm::any_of(unit.copied, [&](auto *one) { return one->decls.back()->getName() == name || one->decls.front()->getName() == name; });
    if (!isCopied)
      unit.deviceNotes.push_back({Note::LeftToAPerson, format("the struct '{}' is not plain C", record.name), kernel.function->location});
    return text + format("using brk_stored_{} = {};\n\n", record.name, name);
  }

  std::string assemble(const std::vector<Excerpt::Piece> &pieces, const std::string &tail, bool isHeader) {
    Excerpt excerpt{pieces, Excerpt::Headers::Flattened};
    llvm::StringSet<> words{"brk::Shape"};
    addIdentifiers(cutOut(program, excerpt, edits).text + tail, words);
    const Library none(target, true);
    excerpt.preface = target.isCxx ? cudaPreface + std::string(words.contains("thrust") ? cudaScan : "") + "\n" : openCLPreface;
    excerpt.preface += exportedSupport(isHeader ? none : library, words);
    if (!target.isCxx)
      return cutOut(program, excerpt, edits).text;
    excerpt.preface += "\nnamespace brook_kernels {\n\n" + guarded({"brk_shape", cudaShape});
    for (const std::string &name : isHeader ? std::set<std::string>() : unit.imports)
      excerpt.preface += format("using brk::{};\n", name);
    std::string text = cutOut(program, excerpt, edits).text + "\n" + tail + "} // namespace brook_kernels\n";
    // Another export may give its own meaning to these.
    for (const std::string &name : std::set<std::string>(program.text.macroNames.keys().begin(), program.text.macroNames.keys().end()))
      if (words.contains(name) && text.find("#ifndef " + name + "\n") == std::string::npos)
        text += "#undef " + name + "\n";
    return text;
  }

  const frontend::Program &program;
  const Target &target;
  Library library;
  Unit unit;
  FileEdits edits;
  std::vector<Excerpt::Piece> types;
  std::string declarations;
};

} // namespace

std::optional<Export> exportKernels(const frontend::Program &program, const Target &target) {
  return Exporter(program, target).run();
}

} // namespace brookc::migrate
