// Stands in for libFuzzer: gives each file on the command line to the fuzz target once.

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size);

int main(int argc, char **argv) {
  for (const char *path : llvm::ArrayRef(argv + 1, argv + argc)) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) {
      llvm::errs() << path << ": " << file.getError().message() << "\n";
      return 1;
    }
    llvm::errs() << path << "\n";
    LLVMFuzzerTestOneInput((*file)->getBuffer().bytes_begin(), (*file)->getBufferSize());
  }
  return argc > 1 ? 0 : 1;
}
