// The one printer of lowered functions, for OpenCL C, CUDA and C++ alike.
#pragma once

#include "CodeGen/Log.h"

#include "llvm/ADT/DenseSet.h"

namespace brookc::codegen {

class KernelPrinter {
public:
  KernelPrinter(Target target, Audience audience, bool contract, const Diagnostics &diagnostics)
      : unit(target, audience), types(unit), operations(types, contract), log(types, diagnostics) {}

  Unit unit;
  Types types;
  Operations operations;
  Log log;

  /// Prints `function` and all that it needs, once, and gives its name.
  std::string define(const ir::Function &function);
  /// The call of a function, given the text of each argument. One that is passed by reference is
  /// given as the name of a variable.
  std::string call(const ir::Function &function, llvm::ArrayRef<std::string> arguments);
  /// The type of a parameter's value, which for a gather, scatter or vout is a struct.
  std::string typeOf(const ir::Variable &parameter);
  /// The whole text, with what the target needs before it.
  std::string text() const;

  /// Bytes of shared memory that a defined function and its callees need.
  unsigned sharedSize(const ir::Function &function) const {
    return definitions.lookup(&function).sharedSize;
  }

private:
  struct Definition {
    std::string name;
    bool takesContext = false; ///< The hidden parameter `brk`, for the log and for groups.
    std::size_t inlinedSize = 0;
    unsigned sharedSize = 0;
  };

  /// Part of a gather's or scatter's element, as the stored object that holds it.
  struct StoredPlace {
    std::string text;
    ir::Type type;
    Types::Place place = Types::InStream;
  };

  // Statements.cpp
  std::string declareParameter(const ir::Variable &parameter);
  std::string bind(const ir::Variable &variable);
  std::string declaration(const ir::Stmt &stmt);
  std::string sharedDeclaration(const ir::Variable &variable);
  void line(const std::string &text);
  void printComment(llvm::StringRef comment);
  void printBody(const ir::Stmt &parent);
  void printEffect(const ir::Expr &expr);
  void printIf(const ir::Stmt &stmt, const std::string &lead);
  void printLoop(const ir::Stmt &loop, const std::string &start);
  void print(const ir::Stmt &stmt);

  // Expressions.cpp
  Code print(const ir::Expr &expr);
  std::vector<Code> printOperands(const ir::Expr &expr);
  std::vector<Code> printComponents(const ir::Expr &expr);
  std::string initializer(const ir::Expr &expr);
  Code variable(const ir::Variable &variable);
  std::string globalName(const ir::Variable &variable);
  Code part(const ir::Expr &expr);
  std::string elementOf(const ir::Expr &index);
  Code rows(const ir::Expr &index);
  StoredPlace storedPlace(const ir::Expr &expr);
  Code assignment(const ir::Expr &expr);
  Code call(const ir::Expr &expr);
  Code push(const ir::Variable &vout);
  Code effects(const ir::Expr &expr);
  bool isPointer(const ir::Variable &variable) const;

  llvm::DenseMap<const ir::Function *, Definition> definitions;
  llvm::DenseMap<const ir::Variable *, std::string> names;
  std::vector<std::string> visible; ///< The names of the variables in scope, innermost last.
  std::string body;
  unsigned depth = 0;
  llvm::DenseMap<const ir::Variable *, unsigned> sharedOffsets;
  unsigned sharedBytes = 0; ///< Where the next shared array goes.
};

} // namespace brookc::codegen
