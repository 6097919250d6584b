// Turns checked kernels into text: the kernel part of a translated file, or kernels to export.
#pragma once

#include "Emit/ExportedFile.h"
#include "IR/Module.h"
#include "Support/Diagnostics.h"
#include "Transforms/Options.h"

namespace brookc::emit {

struct EmittedKernels {
  /// C++ that needs nothing of the user's, and goes before all host text. It holds every kernel
  /// for every back end, and includes the headers that it needs.
  std::string text;
  /// For each kernel, the qualified name of its `const brook::abi::KernelInfo`.
  std::vector<std::string> descriptors;
};

/// `unit` is an identifier that keeps this file's names apart from another translated file's.
EmittedKernels emitKernels(ir::Module &module, std::span<ir::Function *const> kernels,
                           std::string_view unit, const transforms::Options &options,
                           Diagnostics &diagnostics);

std::string exportIR(ir::Module &module);

enum class ExportFormat { OpenCL, CUDA };

/// The module's kernels, printed from the IR after the passes that `options` ask for.
ExportParts reprintKernels(ir::Module &module, ExportFormat format, const std::string &fileName,
                           const transforms::Options &options, const Diagnostics &diagnostics);

} // namespace brookc::emit
