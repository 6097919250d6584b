// The one printer of finished functions, for every dialect.
#pragma once

#include "CodeGen/Operations.h"

namespace brookc::codegen {

class KernelPrinter {
public:
  /// Offsets in streams have the type `index`. With `contract`, built-ins fuse their multiply-adds.
  /// A function whose location is in `lines` gets a `#line` before each of its lines.
  KernelPrinter(const Dialect &dialect, ir::Scalar index, bool contract, const LineTable &lines)
      : dialect(dialect), unit(dialect), types(unit, index), operations(types), contract(contract),
        lines(lines) {}

  const Dialect &dialect;
  Unit unit;
  Types types;

  struct Definition {
    std::string name;
    std::vector<std::string> parameters; ///< Their declarations.
    bool takesContext = false;
    std::size_t inlinedSize = 0;
  };

  /// Prints `function` and all that it needs, once.
  const Definition &define(const ir::Function &function);
  /// Of a parameter of a function that is defined.
  const std::string &nameOf(const ir::Variable &parameter) const { return names.at(&parameter); }
  /// The type of what a Buffer or Array parameter is given.
  std::string pointerTypeOf(const ir::Variable &array);
  /// The whole text, with what the dialect needs before it.
  std::string text() const;

private:
  /// An object that has the host's layout.
  struct StoredPlace {
    Code code;
    ir::Type type;
    Types::Place place = Types::InStream;
  };

  // Statements.cpp
  std::string specifiersOf(const ir::Function &function, std::size_t inlinedSize) const;
  std::string typeOf(const ir::Variable &variable);
  std::string declareParameter(const ir::Variable &parameter);
  std::string bind(const ir::Variable &variable);
  void closeScope(std::size_t outer);
  std::string declaration(const ir::Stmt &stmt);
  std::string streamInitializer(const ir::Variable &variable, const ir::Expr &value);
  void moveTo(Location location);
  void line(const std::string &text);
  void printComment(std::string_view comment);
  void printBody(const ir::Stmt &parent);
  void printEffect(const ir::Expr &expr);
  void printIf(const ir::Stmt &stmt, const std::string &lead);
  void printUnrolling(const ir::Stmt &loop);
  void printLoop(const ir::Stmt &loop, const std::string &start);
  void print(const ir::Stmt &stmt);

  // Expressions.cpp
  Code print(const ir::Expr &expr);
  std::vector<Code> printOperands(const ir::Expr &expr);
  std::vector<Code> printComponents(const ir::Expr &expr);
  std::string initializer(const ir::Expr &expr);
  std::string items(const ir::Expr &expr);
  Code variable(const ir::Variable &variable);
  std::string globalName(const ir::Variable &variable);
  Code part(const ir::Expr &expr);
  Code elementOf(const ir::Expr &index);
  Code rows(const ir::Expr &index);
  StoredPlace storedPlace(const ir::Expr &expr);
  Code assignment(const ir::Expr &expr);
  const char *spaceOf(const ir::Expr &place) const;
  std::string addressOf(const ir::Expr &place);
  Code atomic(const ir::Expr &expr);
  Code call(const ir::Expr &expr);
  Code push(const ir::Variable &vout);
  Code printFormatted(const ir::Expr &expr);
  Code effects(const ir::Expr &expr);
  Code alongAxis(const char *pattern, unsigned axis) const;
  bool isPointer(const ir::Variable &variable) const;

  // BuiltinCalls.cpp
  Code builtin(const ir::Expr &call);
  Code builtin(const ir::Builtin &builtin, const ir::Type &type, std::span<const Code> operands);
  Code libraryCall(const ir::Builtin &builtin, const ir::Type &type,
                   std::span<const Code> operands);
  Code hide(const ir::Type &type, const Code &value, bool fromAssembler);

  Operations operations;
  const bool contract;
  const LineTable &lines;
  const SourceLine *sourceLine = nullptr; ///< Of what is being printed.
  std::unordered_map<const ir::Function *, Definition> definitions;
  std::unordered_map<const ir::Variable *, std::string> names;
  std::unordered_set<const ir::Variable *> references; ///< Parameters that are not arrays or views.
  std::deque<ir::Variable> helperParameters;
  std::vector<std::string> scope;          ///< The names of the variables in scope, innermost last,
  std::unordered_set<std::string> visible; ///< and as a set.
  std::string body;
  std::size_t depth = 0;
};

} // namespace brookc::codegen
