#include "CodeGen/Log.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// Gives where the record's values go, or zero if it is not to be written. Of the faults, only
/// those that lower the first faulty element are kept, so that they cannot flood the log.
const char *const reserveBody = R"(BRK_GLOBAL unsigned *log = brk->log;
  if (!log)
    return 0;
  brk_ulong element = 0;
  for (int axis = 3; axis >= 0; --axis)
    element = element * brk->arguments->launch.shape[axis] + brk->position[axis];
  if (isFault) {
    const unsigned rank = element < 0xffffffffu ? (unsigned)element : 0xffffffffu;
    if (brk_atomic_min(log + BRK_LOG_FIRST_FAULT, rank) <= rank && rank != 0xffffffffu)
      return 0;
  }
  const unsigned words = 3 + 2 * valueCount, capacity = log[BRK_LOG_CAPACITY];
  unsigned at = brk_atomic_add(log + BRK_LOG_USED, 0u);
  if (at < capacity)
    at = brk_atomic_add(log + BRK_LOG_USED, words);
  if (at >= capacity || words > capacity - at) {
    if (at < capacity)
      log[at] = 0xffffffffu;
    brk_atomic_add(log + BRK_LOG_DROPPED, 1u);
    return 0;
  }
  log[at] = site;
  log[at + 1] = (unsigned)element;
  log[at + 2] = (unsigned)(element >> 32);
  return at + 3;)";

/// OpenCL C spells a 64-bit conversion with one `l`.
std::string withSingleL(llvm::StringRef pattern) {
  std::string text;
  bool isInConversion = false;
  for (const char letter : pattern) {
    if (!isInConversion || letter != 'l' || text.back() != 'l')
      text += letter;
    isInConversion =
        isInConversion ? llvm::StringRef("-+ #0123456789.*hl").contains(letter) : letter == '%';
  }
  return text;
}

std::string faultFormat(const Expr &fault, const SourceLine &line) {
  std::string text = format("{0}:{1}: ", line.file, line.line);
  switch (static_cast<FaultKind>(fault.integer)) {
  case FaultKind::Assert:
    text += "assertion failed: " + fault.text;
    break;
  case FaultKind::OutOfRange:
    text += "index out of range in " + fault.text;
    break;
  case FaultKind::ZeroDivisor:
    text += "integer division by zero";
    break;
  case FaultKind::NotANumber:
    text += fault.text + " produced a NaN";
    break;
  }
  std::string escaped;
  for (const char letter : text)
    escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped + (fault.operands.size() == 2 ? ": %d of %d\n" : "\n");
}

} // namespace

std::string Log::print(const Expr &expr, llvm::ArrayRef<Code> values) const {
  const std::string pattern =
      expr.op == Op::Printf ? expr.text : faultFormat(expr, diagnostics.lineOf(expr.location));
  std::string call = "printf(" + quote(types.unit.isOpenCL() ? withSingleL(pattern) : pattern);
  if (expr.op == Op::Printf || static_cast<FaultKind>(expr.integer) == FaultKind::OutOfRange)
    for (const Code &value : values)
      call += ", " + value.text;
  return call + ")";
}

std::string Log::appender(std::size_t valueCount) {
  const char *const head = "brk_context *brk, unsigned site, int isFault";
  // Not inlined, since a checked kernel has a site for each access and operation.
  const auto define = [&](const char *result, const std::string &name,
                          const std::string &parameters, const std::string &body) {
    return types.unit.define(name, [&] {
      return format("{0}{1} {2}({3}) {{\n  {4}\n}\n", types.unit.spell.outlined, result, name,
                    parameters, body);
    });
  };
  define("unsigned", "brk_log_reserve", head + std::string(", unsigned valueCount"), reserveBody);
  std::string parameters = head;
  std::string body = format("const unsigned at = brk_log_reserve(brk, site, isFault, {0});\n"
                            "  if (!at)\n    return;",
                            valueCount);
  for (std::size_t value = 0; value < valueCount; ++value) {
    parameters += format(", brk_ulong v{0}", value);
    body += format("\n  brk->log[at + {1}] = (unsigned)v{0};"
                   "\n  brk->log[at + {2}] = (unsigned)(v{0} >> 32);",
                   value, 2 * value, 2 * value + 1);
  }
  return define("void", format("brk_log{0}", valueCount), parameters, body);
}

std::string Log::bitsOf(Scalar scalar, const Code &value) {
  if (!Type(scalar).isReal())
    return "(brk_ulong)" + value.at(Code::Unary);
  const std::string type = types.name(scalar);
  const auto body = [&] {
    return format("union {{ {0} value; {1} bits; } both;\n  both.value = a;\n  return both.bits;",
                  type, scalar == Scalar::Float ? "unsigned" : "brk_ulong");
  };
  return types.unit.defineHelper("brk_bits_" + type, "brk_ulong", type + " a", body) + "(" +
         value.text + ")";
}

std::string Log::record(const Expr &expr, llvm::ArrayRef<Code> values) {
  if (types.unit.isExport())
    return print(expr, values);
  LogSite site{&expr};
  for (const Expr &operand : expr.operands)
    site.values.insert(site.values.end(), operand.type.width, operand.type.scalar);

  std::string call =
      format("{0}(brk, {1}, {2}", appender(values.size()), known.size(), int(expr.op == Op::Fault));
  for (auto [scalar, value] : llvm::zip(site.values, values))
    call += ", " + bitsOf(scalar, value);
  known.push_back(std::move(site));
  return call + ")";
}

} // namespace brookc::codegen
