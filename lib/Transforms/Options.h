// The command-line choices that change a kernel's code.
#pragma once

#include <string>

namespace brookc::transforms {

struct Options {
  bool legacyMultiply = false; ///< -flegacy-multiply
  bool maskedMultiply = false; ///< -fmasked-multiply
  bool contract = true;        ///< -ffp-contract=on|off
  bool vectorize = true;       ///< -fno-vectorize
  bool fuse = true;            ///< -fno-fuse
  bool checked = false;        ///< --checked
  bool checkNaN = false;       ///< --checked=nan
  bool checkRaces = false;     ///< --checked=races
  bool debug = false;          ///< -g
  bool localizeTables = false; ///< Set for a dialect that needs it.
  bool avoidPtxasFlaws = true; ///< Cleared for the CPU.
  std::string printAfter;      ///< --print-after=PASS, to stderr
};

} // namespace brookc::transforms
