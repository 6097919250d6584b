// MIGRATION.md.

#include "IR/Effects.h"
#include "Kernel/MaskAnalysis.h"
#include "Kernel/MaskedProducts.h"
#include "Migrate/Migration.h"
#include "Migrate/SupportCode.h"
#include "Support/Text.h"
#include "Transforms/Optimize.h"

namespace brookc::migrate {
namespace {

const char *const introduction = R"(# Migration to {0}

brookc {1} migrated this project from Brook, with:

    {2}

It needs neither brookc nor libbrook, but CMake 3.18, C++17 and {3}:

    cmake -S . -B build && cmake --build build
)";

const char *const overview = R"(
## What changed everywhere

Each kernel NAME is now three functions. What they share is in `{1}`, which has
only the parts that this project uses.

- {0} is its body.
- `NAME_kernel` runs that for one element in each thread.
- The host function `NAME` launches it on the streams that callers pass.

Besides that:

- A failure throws `brks::Error`, a `std::runtime_error`. If nothing catches it, the program aborts.
- An input of another shape than the output is copied before the call, as is a gather of the output.
- Calls are no longer fused, and the `BRT_` variables have no effect.
)";

const char *const leavingCuda = R"(
## Using your own memory and CUDA streams

- `NAME_kernel` takes plain device pointers to packed, row-major arrays, and their `brks::Shape`. To
  call it on memory of your own, copy the launch from `NAME` to a new function in the same file.
- `s.data<T>()` is a stream's device pointer. Move one stream at a time to your own memory, and
  delete each part of the support header when nothing uses it.
- All work goes to `brks::queue`, a `cudaStream_t` that each thread may set. `read` and `write` wait
  for it.
- Streams come from a memory pool of their own, which keeps what is freed.
  `brks::Pool::of_current_device().trim()` gives that back, for `cudaMalloc` and other libraries.
)";

const char *const leavingOpenCL = R"(
## Using your own buffers

- `NAME_kernel` takes plain buffers that hold packed, row-major arrays, and their shapes.
- `s.data<T>()` is a stream's `cl_mem`, and `brks::Context::get()` has the context and the queue. Move
  one stream at a time to your own buffers, and delete each part of the support header when nothing
  uses it.
)";

struct Chapter {
  Note::Kind kind;
  const char *title, *introduction;
};

constexpr Chapter chapters[] = {
    {Note::LeftToAPerson, "Left to a person",
     "The project does not build until each `#error` is dealt with."},
    {Note::InactiveBranch, "Inactive branches",
     "Each has an `#error`, which fires if it is turned on. To migrate one, run brookc again with "
     "the `-D` that selects it."},
    {Note::Difference, "Other behaviour", ""},
    {Note::PlainOperator, "Plain operators",
     "Brook defined a result for these cases, and the plain operator does not. If one can occur, "
     "guard it, or migrate again with `--migrate-exact`."},
    {Note::SuspectLoop, "Loops that NVIDIA's assembler may miscount",
     "It can run the wrong number of rounds if an integer counter starts 2^31 or more from its "
     "bound, or if the steps of a float counter round. If that can occur here, migrate again with "
     "`--migrate-exact`."},
    {Note::ExpandedMacro, "Expanded macros",
     "These uses needed edits that the macro's other uses, or its place, did not allow."},
    {Note::SlowerKernel, "Kernels that libbrook could run faster",
     "They now run one element in each thread, straight from device memory. On large streams "
     "libbrook's schedules for these patterns are several times as fast. A first step is to index "
     "a gather's `.data` with ints where you know that they are in range: rounding and clamping "
     "each subscript can take most of a tight loop's time."},
};

/// A code span that any name can stand in.
std::string code(const std::string &text) {
  const char *fence = contains(text, '`') ? "`` " : "`";
  return fence + text +
         std::string(std::string_view(fence).rbegin(), std::string_view(fence).rend());
}

std::string listNumbers(const std::set<unsigned> &numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const unsigned number : numbers)
    texts.push_back(std::to_string(number));
  return join(texts);
}

std::string listNotes(const Migration &migration, Note::Kind kind) {
  std::string text;
  for (const auto &[path, document] : migration.written) {
    std::map<std::string, std::set<unsigned>> lines;
    for (const auto &[note, line] : document.notes)
      if (note.kind == kind)
        lines[note.text].insert(line);
    for (const auto &[what, numbers] : lines)
      text += format("- {}: {}\n", code(path.string() + ":" + listNumbers(numbers)),
                     kind == Note::ExpandedMacro ? code(what) : what);
  }
  return text;
}

std::string describeEdits(const Migration &migration, const Source &source) {
  std::set<unsigned> lines;
  for (const TextEdit &edit : lookup(migration.edits, source.path))
    if (edit.begin != edit.end || !edit.text.empty())
      lines.insert(llvm::StringRef(source.text).take_front(edit.begin).count('\n') + 1);
  if (!lines.empty())
    return "was edited at these of its old lines: " + listNumbers(lines);
  return migration.sources.restrictedKernels.empty() ? "changed only in its includes"
                                                     : "was edited";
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

void noteFasterSchedules(std::span<const transforms::LoweredKernel> kernels, Notes &notes) {
  for (const transforms::LoweredKernel &lowered : kernels) {
    const ir::Function *kernel = &lowered.root();
    const schedule::Cooperation found =
        transforms::analyze(lowered).cooperation.value_or(schedule::Cooperation());
    const char *pattern =
        found.columnBytes || found.rowBytes || found.commonBytes
            ? "gathers in a loop what other threads do too, so tiles in shared memory would pay"
        : found.stridedBytes || found.swapsAxes
            ? "gathers with a stride, so loading through shared memory would coalesce"
        : found.windowGathers >= (ir::containsStmt(*kernel, ir::StmtKind::Loop) ? 1 : 5)
            ? "gathers a window that overlaps its neighbours', so a shared tile would pay"
            : nullptr;
    if (pattern)
      notes.push_back(
          {Note::SlowerKernel, format("`{}` {}", kernel->name, pattern), kernel->location});
  }
}

std::string writeReport(const Migration &migration, const llvm::StringSet<> &words) {
  const Target &target = *migration.options.target;
  std::string text =
      format(introduction, target.name, migration.options.version, migration.options.command,
             target.isCxx ? "CUDA 11.2 on a device with memory pools" : "OpenCL 1.2");
  if (listNotes(migration, Note::LeftToAPerson).empty())
    text += "\nNothing has to be done by hand before it builds.\n";
  for (const Chapter &chapter : chapters)
    if (const std::string list = listNotes(migration, chapter.kind); !list.empty())
      text += format("\n## {}\n\n{}{}{}", chapter.title, chapter.introduction,
                     *chapter.introduction ? "\n\n" : "", list);

  text += format(overview,
                 target.isCxx ? "`NAME_element`, or `NAME` where kernels call it,"
                              : "`NAME` in a `.cl` file",
                 supportHeaderName);
  const bool hasVectors =
      llvm::any_of(migration.library.takenNames.keys(), [](llvm::StringRef word) {
        return ir::Type::named(word).value_or(ir::Type()).isVector();
      });
  const std::pair<bool, const char *> changes[] = {
      {migration.library.features.contains("output"),
       "An output that the body always assigns starts as zero in `NAME_kernel`, and `NAME` binds\n"
       "  it with `launch.output`. If the body comes to read an output, or to skip it, load it in\n"
       "  `NAME_kernel` and bind it with `launch.in_out`."},
      {words.contains("brks::Table"),
       "A host array that is given to a kernel is uploaded at each call, which waits for the "
       "device.\n  In a loop, pass a stream instead."},
      {words.contains("domain"), "A view that is not one run of memory is copied around the call."},
      {words.contains("brks::Reduction"), "A reduction groups its operands differently, so a sum "
                                          "of floats may differ in its last bits."},
      {dependsOnAsserts(migration, words),
       "`NDEBUG` stays undefined in a release build, unless CMake's `KEEP_ASSERTS` is off."},
      {target.isCxx && hasVectors,
       "The vector types are CUDA's. Those of two and four components are aligned to their size, "
       "up to 16\n  bytes. They have no constructor, so host code must write `{}` for one to start "
       "as zero."},
      {target.isCxx,
       "A stream has fewer than 2^31 elements, or else throws, until you widen `brks::Index`."},
      {llvm::any_of(migration.sources.files | std::views::values,
                    [&](const Source &source) {
                      const auto header = migration.written.find(source.header);
                      return source.header != source.output && header != migration.written.end() &&
                             llvm::StringRef(header->second.text).contains("#define");
                    }),
       "The header of a file of kernels repeats the macros that its launchers need. Change both."},
      {!target.isCxx, "Kernels run on the first GPU, or else the first device. `OPENCL_DEVICE` "
                      "picks one by a part of its\n  name or its platform's."},
      {!target.isCxx, "Each `.cl` file has its own copy of the macros, types and constants that it "
                      "shares with host\n  code, those of `-D` too. Change both."}};
  for (const auto &[applies, change] : changes)
    if (applies)
      text += format("- {}\n", change);

  text += target.isCxx ? leavingCuda : leavingOpenCL;
  if (target.isCxx && words.contains("brks::Reduction"))
    text += "- For a reduction to one value, `cub::DeviceReduce` can replace `brks::Reduction` and "
            "`brks::reduce`.\n";
  text += "\n## Files\n\n";
  for (const Source &source : migration.sources.files | std::views::values) {
    const Path old = source.path.lexically_relative(migration.sources.root);
    std::vector<std::string> now{code(source.output)};
    for (const Path &added : {source.deviceOutput, source.header})
      if (added != source.output && migration.written.contains(added))
        now.push_back(code(added));
    if (source.kind == Source::Obsolete)
      text += format("- {} belonged to the old build, and was not copied.\n", code(old));
    else if (old != source.output || now.size() > 1)
      text += format("- {} became {}.\n", code(old), join(now));
    else if (source.isCode() && migration.written.at(source.output).text != source.text)
      text += format("- {} {}.\n", code(old), describeEdits(migration, source));
  }
  return text;
}

} // namespace brookc::migrate
