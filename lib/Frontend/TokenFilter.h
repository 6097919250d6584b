// Finds Brook's syntax among preprocessed tokens, and says how to turn the rest into C++. No word
// of Brook is a keyword: each construct is told from its shape, which C++ does not allow.
//
// The same edits make the tokens that Sema parses and the text that the C++ compiler reads.
#pragma once

#include "Kernel/Kernel.h"

#include <map>
#include <set>

namespace brookc::frontend {

using kernel::Token;

struct TokenEdit {
  std::string before;
  std::optional<std::string> replacement;
  std::string after;
};

/// By the index of the token.
using TokenEdits = std::map<unsigned, TokenEdit>;

/// A kernel's definition or prototype. Fields index the tokens.
struct KernelSpan {
  unsigned begin = 0, end = 0;
  unsigned signature = 0; ///< Follows any `extern "C"`.
  unsigned name = 0;
  bool returnsVoid = false;
  unsigned space = 0; ///< A number for the namespace that it is in.
};

struct StreamSpan {
  unsigned elementType = 0; ///< The last token of it.
  unsigned name = 0;
};

struct Complaint {
  unsigned token = 0;
  diag::ID id{};
  std::vector<std::string> arguments;
};

/// The function that a pointer to a kernel gets, in the namespace of the kernel's object.
constexpr llvm::StringLiteral kernelFunctionName = "brook_function";

struct BrookSyntax {
  std::vector<KernelSpan> kernels;
  std::vector<StreamSpan> streams; ///< Those with a Stream<T> or an iter.
  TokenEdits edits;                ///< Outside kernels.
  /// The first token of each construct that no C++ compiler would take.
  std::vector<unsigned> constructs;
  /// Those of `fixed`, `shortfixed2` and the like that host code uses as types.
  std::set<std::string> fixedTypes;
  /// Those of `double3`, `uchar4` and the like that the program defines for itself.
  std::set<std::string> ownVectors;
  /// The kernels that host code gives to function pointers.
  std::set<std::string> pointedKernels;
  /// Host code applies `++` or `--` to an enum.
  bool stepsEnums = false;
  std::vector<Complaint> complaints;
};

BrookSyntax filterTokens(llvm::ArrayRef<Token> tokens);

/// The using-declarations that give host code its fixed-point types, one to a line.
std::string declareFixedTypes(const BrookSyntax &syntax);

/// The tokens in [begin, end) after their edits, on one line.
std::string spell(llvm::ArrayRef<Token> tokens, const TokenEdits &edits, unsigned begin,
                  unsigned end);

} // namespace brookc::frontend
