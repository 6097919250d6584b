// The device functions and types that migrated kernels use. Each is written out on first use, for
// the types at hand, so a project gets only what it needs.
#pragma once

#include "IR/Module.h"
#include "Migrate/Target.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <set>

namespace brookc::migrate {

/// Generated lines are broken to fit in this.
constexpr std::size_t lineLength = 100;

/// Text to put around an operand.
struct Wrapper {
  std::string before, after;

  bool empty() const { return before.empty() && after.empty(); }
  std::string operator()(const std::string &operand) const { return before + operand + after; }
  static Wrapper call(const std::string &function) { return {function + "(", ")"}; }
};

/// What NVIDIA's compilers must not see.
enum class Hidden { Clamp, Counter };

/// A definition uses none of a later topic.
enum class Topic { Swizzle, Function, Operator };

struct Definition {
  std::string key; ///< An identifier that no other definition has.
  std::string text;
  Topic topic = Topic::Function;
};

class Library {
public:
  /// With `isExact`, integers and conversions keep Brook's rules where the target has none.
  Library(const Target &target, bool isExact, bool isExport = false)
      : target(target), isExact(isExact), isExport(isExport) {}

  const Target &target;
  const bool isExact;
  const bool isExport; ///< The kernels leave their host code, and get a caller's own memory.

  /// Those that involve no type of the user's, each after the ones that it uses.
  std::vector<Definition> common;

  /// The identifiers in the user's files, which no definition may take as its name.
  llvm::StringSet<> takenNames;

  /// The parts of the support header that launchers use.
  std::set<std::string> features;

  /// Starts a translation unit, in whose text these structs are defined already.
  void beginUnit(std::set<const ir::Record *> defined);
  bool isDefinedByUser(const ir::Record &record) const { return definedRecords.contains(&record); }
  /// The definitions since the last call that belong in the unit's own text.
  std::vector<Definition> takeOwn() { return std::exchange(own, {}); }

  // LibraryTypes.cpp

  /// The type of a value, without any extents.
  std::string type(const ir::Type &type);
  /// A name for an array type, extents and all.
  std::string arrayType(const ir::Type &type);
  std::string declare(const ir::Type &type, const std::string &name);
  /// The type of an element in a stream, which has the host's layout.
  std::string stored(const ir::Type &type, bool isField = false);
  /// From the stored type to the value's, and back.
  Wrapper unpack(const ir::Type &type, bool isField = false);
  Wrapper pack(const ir::Type &type, bool isField = false);
  /// As an initializer, and as an operand.
  std::string zero(const ir::Type &type);
  std::string zeroValue(const ir::Type &type);
  std::string makeVector(const ir::Type &type);
  /// A literal, or an initializer made of them.
  std::string constant(const ir::Expr &value);
  /// The name of a copy of a host constant in device memory.
  std::string deviceCopy(const ir::Variable &global);
  std::string fieldName(const std::string &name) const;

  // LibraryVectors.cpp

  /// The operand must bind as tightly as a cast's.
  Wrapper convert(const ir::Type &from, const ir::Type &to, bool isInRange = false);
  std::string swizzle(const ir::Type &base, std::span<const unsigned char> components);
  std::string swizzleSetter(const ir::Type &base, std::span<const unsigned char> components);
  std::string component(const ir::Type &vector);
  /// Makes a vector from scalars and shorter vectors.
  std::string concatenate(const ir::Type &result, std::span<const ir::Type> parts);
  /// Whether the target's operator, or an overload of it, gives Brook's result.
  bool hasOperator(ir::Op op, const ir::Type &type) const;
  void overload(ir::Op op, std::span<const ir::Type> operands);
  void overloadAssignment(ir::Op op, const ir::Type &target, const ir::Type &value);
  /// An operator, or Op::Select, as a function.
  std::string operation(ir::Op op, std::span<const ir::Type> operands);

  // LibraryBuiltins.cpp

  std::string builtin(const ir::Builtin &builtin, const ir::Type &type);
  /// One that the checker expands, such as `modf`. The last of `arguments` may be results.
  std::string expandedBuiltin(const std::string &name, const ir::Type &type,
                              std::span<const ir::Type> arguments);
  std::string bitCast(const ir::Type &from, const ir::Type &to);
  /// In C++ it takes the place by reference, and in C a pointer into `space`.
  std::string atomic(ir::Op op, const ir::Type &type, const std::string &space);
  std::string instanceInGroup();
  /// The identity on integers, which NVIDIA's compilers cannot see through.
  std::string hide(Hidden what, const ir::Type &type);

  // LibraryStreams.cpp

  /// The parameter type for a gather or a scatter.
  std::string view(const ir::Variable &array);
  /// In C, where views have no operators: what stands for an element at these subscripts.
  enum class Access { Read, Write, Store };
  std::string element(const ir::Variable &array, std::span<const ir::Type> subscripts,
                      Access access);
  /// Rounds and saturates a subscript to an int.
  Wrapper subscript(const ir::Type &type);
  /// The type that collects a vout's pushes, and the function that adds one.
  std::string pushes(const ir::Type &element);
  std::string push(const ir::Type &element);
  std::string printingAssert();

private:
  using Strings = std::vector<std::string>;

  std::string unusedName(std::string wanted) const;
  void define(const std::string &key, bool isOwn, llvm::function_ref<std::string()> text,
              Topic topic = Topic::Function);
  /// Defines a function of a, b, c and d, and gives the name by which to call it. A body without a
  /// semicolon is an expression to return. The last `results` parameters are references.
  std::string function(const std::string &name, const ir::Type &result,
                       std::span<const ir::Type> parameters, llvm::function_ref<std::string()> body,
                       unsigned results = 0);
  /// The same, for a function that applies `scalar` to each component.
  std::string componentwise(const std::string &name, const ir::Type &result,
                            std::span<const ir::Type> parameters,
                            llvm::function_ref<std::string(const Strings &)> scalar);
  std::string scalarOperation(ir::Op op, const ir::Type &type, const Strings &operands);
  std::string print(const ir::Expr &expr, bool isOperand = false);
  std::string recordName(const ir::Record &record);
  bool isStoredAsIs(const ir::Type &type, bool isField) const;
  Wrapper repack(const ir::Type &type, bool isField, bool packs);
  std::string tagOf(const ir::Type &type);
  std::string offset(std::span<const ir::Type> subscripts, unsigned rank, bool clamps);

  std::vector<Definition> own;
  std::set<std::string> commonKeys, ownKeys;
  std::set<const ir::Record *> definedRecords;
  std::map<const ir::Record *, std::string> recordNames;
};

/// What C++ calls a struct, at file scope.
std::string hostNameOf(const ir::Record &record);
/// "a.y", or just "a" for a scalar.
std::string componentOf(const std::string &name, const ir::Type &type, unsigned component);
std::string lettersOf(std::span<const unsigned char> components);

} // namespace brookc::migrate
