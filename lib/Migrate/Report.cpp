// MIGRATION.md.

#include "Kernel/MaskAnalysis.h"
#include "Kernel/MaskedProducts.h"
#include "Migrate/Migration.h"
#include "Migrate/SupportCode.h"
#include "Support/Text.h"
#include "Transforms/Optimize.h"

namespace brookc::migrate {
namespace {

const char *const introduction = R"(# Migration to {0}

brookc migrated this project from Brook. It needs neither brookc nor libbrook:

    cmake -S . -B build && cmake --build build

Each kernel NAME is now three functions. `NAME_element` is its body, `NAME_kernel` runs that for one
element in each thread, and `NAME` launches it on the streams that callers pass. The rest is in
`{1}`.

## What changed everywhere

- A failure prints its cause and ends the program, so `error()` never has one to return.
- A view, an input of another shape and an input that overlaps an output are copied around the call.
- A reduction groups its operands differently, so a sum of floats may differ in its last bits.
- Calls are no longer fused, and the `BRT_` variables have no effect.
)";

struct Section {
  Note::Kind kind;
  const char *title, *introduction;
};

constexpr Section sections[] = {
    {Note::LeftToAPerson, "Left to a person",
     "The project does not build until each `#error` is dealt with."},
    {Note::InactiveBranch, "Inactive branches",
     "Each has an `#error`, which fires if it is turned on. To migrate one, run brookc again with "
     "the `-D` that selects it."},
    {Note::Difference, "Other behaviour", ""},
    {Note::PlainOperator, "Plain operators",
     "Brook defined a result for these cases, and the plain operator does not. If one can occur, "
     "guard it, or migrate again with `--migrate-exact`."},
    {Note::ExpandedMacro, "Expanded macros",
     "These uses needed edits that the macro's other uses, or its place, did not allow."},
    {Note::SlowerKernel, "Kernels that libbrook could run faster",
     "They now run one element in each thread, straight from device memory. On large streams "
     "libbrook's schedules for these patterns are several times as fast."},
};

/// A code span that any name can stand in.
std::string code(const std::string &text) {
  const char *fence = contains(text, '`') ? "`` " : "`";
  return fence + text +
         std::string(std::string_view(fence).rbegin(), std::string_view(fence).rend());
}

std::string listNotes(const Migration &migration, Note::Kind kind) {
  std::string text;
  for (const auto &[path, document] : migration.written) {
    std::map<std::string, std::set<unsigned>> lines;
    for (const auto &[note, line] : document.notes)
      if (note.kind == kind)
        lines[note.text].insert(line);
    for (const auto &[what, numbers] : lines) {
      std::vector<std::string> places;
      for (const unsigned line : numbers)
        places.push_back(std::to_string(line));
      text += format("- {}: {}\n", code(path.string() + ":" + join(places)),
                     kind == Note::ExpandedMacro ? code(what) : what);
    }
  }
  return text;
}

} // namespace

void noteMaskedProducts(const frontend::Program &program, Notes &notes) {
  kernel::warnOfMaskedInfinities(program.module, program.diagnostics);
  const auto products = kernel::findMaskedProducts(program.module);
  for (const ir::Expr *product : products | std::views::keys)
    notes.push_back({Note::Difference,
                     "A mask times an infinity or a NaN is NaN here. Under `brcc` and on the old "
                     "GPUs it was 0.",
                     product->location});
}

void noteFasterSchedules(const frontend::Program &program, Notes &notes) {
  std::vector<ir::Function *> kernels;
  for (const frontend::KernelDeclaration &kernel : program.kernels)
    if (kernel.isDefinition && kernel.function->hasHostEntry)
      kernels.push_back(kernel.function);
  ir::Module lowerings;
  const std::vector<transforms::LoweredKernel> lowered =
      transforms::lowerKernels(lowerings, kernels, {});
  for (auto [kernel, copy] : zip(kernels, lowered)) {
    const schedule::Cooperation found =
        transforms::analyze(lowerings, copy).cooperation.value_or(schedule::Cooperation());
    const char *pattern =
        found.columnBytes || found.rowBytes || found.commonBytes
            ? "gathers in a loop what other threads do too, so tiles in shared memory would pay"
        : found.stridedBytes || found.swapsAxes
            ? "gathers with a stride, so loading through shared memory would coalesce"
        : found.windowGathers
            ? "gathers a window that overlaps its neighbours', so a shared tile would pay"
            : nullptr;
    if (pattern)
      notes.push_back(
          {Note::SlowerKernel, format("`{}` {}", kernel->name, pattern), kernel->location});
  }
}

std::string writeReport(const Migration &migration) {
  const Target &target = *migration.options.target;
  std::string text = format(introduction, target.name, supportHeaderName);
  text += target.isCxx ? "- The vector types are CUDA's. `float4` needs 16-byte alignment, and a "
                         "member of a vector type no\n  longer starts as zero.\n"
                       : "- Kernels run on the first GPU, or else the first device. "
                         "`OPENCL_DEVICE` picks one by a part of its\n  name or its platform's.\n"
                         "- Each `.cl` file has its own copy of the macros, types and constants "
                         "that it shares with host\n  code, those of `-D` too. Change both.\n";
  for (const Section &section : sections)
    if (const std::string list = listNotes(migration, section.kind); !list.empty())
      text += format("\n## {}\n\n{}{}{}", section.title, section.introduction,
                     *section.introduction ? "\n\n" : "", list);

  text += "\n## Files\n\n";
  for (const Source &source : migration.sources.files | std::views::values) {
    const Path old = source.path.lexically_relative(migration.sources.root);
    std::vector<std::string> now{code(source.output)};
    for (const Path &added : {source.deviceOutput, source.header})
      if (added != source.output && migration.written.contains(added))
        now.push_back(code(added));
    if (source.kind == Source::Obsolete)
      text += format("- {} belonged to the old build, and is left behind.\n", code(old));
    else if (old != source.output || now.size() > 1)
      text += format("- {} became {}.\n", code(old), join(now));
  }
  return text;
}

} // namespace brookc::migrate
