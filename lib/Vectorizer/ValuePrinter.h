// Prints the nodes that are not control flow. A uniform value is a C++ scalar, and so is an affine
// one, which holds the value of lane 0. The rest are vectors, and `mask` has the active lanes.
#pragma once

#include "CodeGen/Types.h"
#include "Vectorizer/Ssa.h"

#include <map>

namespace brookc::vectorizer {

class ValuePrinter {
public:
  explicit ValuePrinter(const Program &program);

  /// Declares the node's value, or has its effect. There may be any number of statements.
  std::vector<std::string> print(const Node &node);

  std::string nameOf(const Node &node);
  std::string typeOf(const Node &node);
  /// The node's value in every lane.
  std::string vectorOf(const Node &node);
  /// The value of `node`, in the form that `user` has.
  std::string operandOf(const Node &user, const Node &node);

private:
  std::string vectorType(Scalar scalar);
  std::string operandsOf(const Node &node);
  std::string operation(const Node &node);
  std::string value(const Node &node);
  std::string array(const Node &array);
  std::vector<std::string> address(const Node &address);
  std::string at(const Node &address, std::int64_t offset);
  std::int64_t gatheredFields(const Node &records, std::int64_t chunk);
  std::vector<std::string> records(const Node &records);
  std::string load(const Node &load);
  std::vector<std::string> store(const Node &store);

  const Program &program;
  codegen::Unit unit{codegen::cppDialect()};
  codegen::Types types{unit, Scalar::Long};
  std::unordered_map<const Node *, std::size_t> numbers;
  /// For Records and the number of a chunk, how many of its fields are loaded.
  std::map<std::pair<const Node *, std::int64_t>, unsigned> chunkLoads;
};

} // namespace brookc::vectorizer
