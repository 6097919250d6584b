#include "Driver/Export.h"

#include "Emit/Emit.h"
#include "Migrate/Export.h"
#include "Migrate/Layout.h"
#include "Support/Text.h"

namespace brookc::driver {
namespace {

std::string layOutForReading(const std::string &code) { return migrate::layOut(code, "  ", true); }

/// The flag that asks for a pass over the IR, or null.
const char *rewritingFlagOf(const transforms::Options &options) {
  return options.checked               ? "--checked"
         : options.legacyMultiply      ? "-flegacy-multiply"
         : options.maskedMultiply      ? "-fmasked-multiply"
         : !options.printAfter.empty() ? "--print-after"
                                       : nullptr;
}

} // namespace

emit::Export exportKernels(frontend::Program &program, const Options &options) {
  const bool isCuda = options.emit == Emit::CUDA;
  const auto assemble = isCuda ? emit::assembleCuda : emit::assembleOpenCL;
  const std::string &input = options.frontend.input;
  migrate::Note obstacle;
  if (const char *flag = rewritingFlagOf(options.transforms)) {
    obstacle.text = format("{} works on the IR", flag);
  } else {
    const auto edited =
        migrate::exportKernels(program, isCuda ? migrate::cudaTarget() : migrate::openCLTarget(),
                               input, !options.plainOperators);
    if (const auto *parts = std::get_if<emit::ExportParts>(&edited))
      return assemble(*parts, layOutForReading);
    obstacle = std::get<migrate::Note>(edited);
  }

  program.diagnostics.report(obstacle.location, diag::remark_reprinted, {obstacle.text});
  emit::ExportParts parts = emit::reprintKernels(
      program.module, isCuda ? emit::ExportFormat::CUDA : emit::ExportFormat::OpenCL, input,
      options.transforms, program.diagnostics);
  parts.notice = "// Printed from brookc's IR, not edited: " + obstacle.text + ".";
  parts.types = layOutForReading(parts.types);
  parts.bodies = layOutForReading(parts.bodies);
  return assemble(parts, layOutForReading);
}

} // namespace brookc::driver
