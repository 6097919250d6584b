#include "Kernel/Reporter.h"

#include <algorithm>

namespace brookc::kernel {

void Reporter::noteDeclared(llvm::StringRef name, Location location) const {
  if (location)
    report(location, diag::note_name_declared, name);
}

std::string quoted(llvm::StringRef text) { return "'" + text.str() + "'"; }

std::string counted(std::size_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string suggestion(llvm::StringRef typo, llvm::ArrayRef<std::string> candidates) {
  // Up to a third of the letters may be wrong. Two swapped letters count as one mistake.
  unsigned limit = typo.size() / 3 + 1;
  llvm::StringRef nearest;
  for (llvm::StringRef candidate : candidates) {
    unsigned distance = typo.edit_distance_insensitive(candidate, true, limit + 1);
    if (distance == 2 &&
        std::is_permutation(typo.begin(), typo.end(), candidate.begin(), candidate.end()))
      distance = 1;
    if (distance < limit && candidate != typo) {
      limit = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : "; did you mean " + quoted(nearest) + "?";
}

} // namespace brookc::kernel
