#include "IR/PrivateMemory.h"

#include <algorithm>
#include <bit>
#include <map>

namespace brookc::ir {
namespace {

class Estimator {
public:
  std::uint64_t bytesOf(const Function &function) {
    if (const auto known = functions.find(&function); known != functions.end())
      return known->second;
    std::uint64_t frame = 0;
    const auto hold = [&](const Type &type) { frame += type.isNumeric() ? 0 : bytesOf(type); };
    for (const Variable *parameter : function.parameters)
      if (!parameter->isByReference())
        hold(parameter->type);
    forEachStmt(function.body, [&](const Stmt &stmt) {
      if (stmt.variable && stmt.variable->role != Role::Shared)
        hold(stmt.variable->type);
    });
    hold(function.result);

    std::uint64_t deepest = 0;
    forEachExpr(function.body, [&](const Expr &expr) {
      const std::uint64_t bytes = expr.callee ? bytesOf(*expr.callee) : 0;
      if (bytes > largestInlinedFrame)
        deepest = std::max(deepest, bytes);
      else
        frame += bytes;
    });
    return functions[&function] = frame + deepest;
  }

private:
  std::uint64_t bytesOf(const Type &type) {
    std::uint64_t bytes =
        type.record ? bytesOf(*type.record) : type.component().size() * std::bit_ceil(type.width);
    for (const unsigned extent : type.extents)
      bytes *= extent;
    return bytes;
  }

  std::uint64_t bytesOf(const Record &record) {
    if (const auto known = records.find(&record); known != records.end())
      return known->second;
    std::uint64_t bytes = 0;
    for (const Field &field : record.fields)
      bytes += bytesOf(field.type);
    return records[&record] = std::max<std::uint64_t>(bytes, record.size);
  }

  std::map<const Function *, std::uint64_t> functions;
  std::map<const Record *, std::uint64_t> records;
};

} // namespace

std::uint64_t privateBytes(const Function &function) { return Estimator().bytesOf(function); }

} // namespace brookc::ir
