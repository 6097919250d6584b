// The part of KernelPrinter that prints functions and statements.

#include "CodeGen/KernelPrinter.h"

#include "IR/Printer.h"
#include "IR/PrivateMemory.h"
#include "Schedule/Schedule.h"
#include "Support/InternalError.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// In expression nodes. Past this, forcing inlining could grow a program exponentially.
constexpr std::size_t largestInlinedFunction = 5000;
/// In characters. A longer one gets a line for each parameter.
constexpr std::size_t longestParameterList = 120;

/// Whether `block` is a `for`: one simple statement, then the loop.
bool isForLoop(const Stmt &block) {
  if (block.body.size() != 2 || block.body[1].kind != StmtKind::Loop)
    return false;
  const Stmt &start = block.body[0];
  return start.kind == StmtKind::Declare ||
         (start.kind == StmtKind::Evaluate && start.value->op == Op::Assign);
}

} // namespace

std::string KernelPrinter::text() const {
  return format("{}{}{}{}", types.usesDouble() ? dialect.doublePreamble : "", dialect.preamble,
                dialect.pragmas, unit.text());
}

std::string KernelPrinter::bind(const Variable &variable) {
  visible.insert(scope.emplace_back(unit.nameLocal(variable.name, visible)));
  return names[&variable] = scope.back();
}

void KernelPrinter::closeScope(std::size_t outer) {
  for (; scope.size() > outer; scope.pop_back())
    visible.erase(scope.back());
}

/// Of an element, for an array. A gather, a scatter and a vout are structs.
std::string KernelPrinter::typeOf(const Variable &variable) {
  if (variable.isStreamArray())
    return types.view(variable.type, variable.role);
  if (variable.role == Role::Buffer)
    return format("{}{}{} *", dialect.global, variable.isConst ? "const " : "",
                  types.stored(variable.type.element()));
  if (variable.isStored)
    return types.stored(variable.type.element());
  return variable.role == Role::Vout ? types.vout(variable.type) : types.name(variable.type);
}

std::string KernelPrinter::pointerTypeOf(const Variable &array) {
  return array.role == Role::Buffer
             ? typeOf(array)
             : format("{} (*){}", typeOf(array), extentsOf(array.type.subscripted(1)));
}

std::string KernelPrinter::declareParameter(const Variable &parameter) {
  const std::string type = typeOf(parameter);
  const std::string name = bind(parameter);
  if (parameter.role == Role::Buffer)
    return type + (parameter.isRestricted ? dialect.restricted : "") + name;
  if (parameter.role == Role::Array) {
    const char *space = parameter.home == Role::Shared   ? dialect.local
                        : parameter.home == Role::Global ? dialect.constant
                                                         : "";
    return space + types.declare(parameter.type, name);
  }
  if (!parameter.isByReference() || parameter.isStreamArray())
    return (parameter.isStored && parameter.isConst ? "const " : "") + type + " " + name;
  references.insert(&parameter);
  return type + (dialect.isC ? " *" : " &") + name;
}

/// Of a Buffer, a view or a vout.
std::string KernelPrinter::streamInitializer(const Variable &variable, const Expr &value) {
  const std::vector<Code> codes = printOperands(value);
  const std::vector<std::string> texts = textsOf(codes);
  if (value.op == Op::Rebase) {
    const bool isMoved = value[1].op != Op::Literal || value[1].integer != 0;
    const Code start =
        isMoved ? Code{texts[0] + " + " + codes[1].at(Code::Product), Code::Sum} : codes[0];
    return value[0].variable->type == variable.type
               ? start.text
               : "(" + typeOf(variable) + ")" + start.at(Code::Unary);
  }
  if (value.op == Op::OpenVout)
    return format("{{{0}, {0}, {1} ? {2} : 0, 0, {3}}}", types.zeroInitializer(variable.type),
                  codes[1].at(Code::Loose), texts[0], variable.pushLimit);
  const std::size_t rank = variable.type.extents.size();
  return format(rank > 1 ? "{{{0}, {{{1}}}, {{{2}}}}}" : "{{{0}, {{{1}}}}}", texts[0],
                join(std::span(texts).subspan(1, rank)), join(dropFirst(texts, 1 + rank)));
}

std::string KernelPrinter::declaration(const Stmt &stmt) {
  const Variable &variable = *stmt.variable;
  const std::string type = typeOf(variable);
  const std::string name = bind(variable);
  if (variable.role == Role::Shared)
    return format("{}{} {}{}{}", dialect.shared, type, name, extentsOf(variable.type),
                  variable.isAligned ? " __attribute__((aligned(16)))" : "");
  if (!stmt.value)
    return types.declare(variable.type, name) + " = " + types.zeroInitializer(variable.type);
  if (isOneOf(stmt.value->op, {Op::Rebase, Op::View, Op::OpenVout}))
    return format("{}{}{} = {}", type, variable.role == Role::Buffer ? "" : " ", name,
                  streamInitializer(variable, *stmt.value));
  if (variable.isStored)
    return format("{} {} = {}", type, name,
                  types.store(variable.type, Types::InStream, print(*stmt.value).text));
  const bool isConst = variable.isConst && variable.type.isNumeric();
  return (isConst ? "const " : "") + types.declare(variable.type, name) + " = " +
         initializer(*stmt.value);
}

void KernelPrinter::moveTo(Location location) {
  if (const auto known = lines.find(location); known != lines.end())
    sourceLine = &known->second;
}

void KernelPrinter::line(const std::string &text) {
  if (sourceLine)
    body += lineDirective(*sourceLine) + '\n';
  body.append(2 * depth, ' ').append(text) += '\n';
}

void KernelPrinter::printComment(std::string_view comment) {
  if (!dialect.keepsComments)
    return;
  for (const auto part : std::views::split(comment, '\n')) {
    std::string text(part.begin(), part.end());
    // A backslash at the end would take the next line into the comment.
    text.erase(text.find_last_not_of(" \t\r\v\f\\") + 1).erase(0, text.find_first_not_of(" \t"));
    if (!text.empty())
      line((text.starts_with('*') ? " " : "") + text);
  }
}

void KernelPrinter::printBody(const Stmt &parent) {
  const std::size_t outer = scope.size();
  ++depth;
  for (const Stmt &stmt : parent.body)
    print(stmt);
  --depth;
  closeScope(outer);
  moveTo(parent.end);
}

void KernelPrinter::printEffect(const Expr &expr) {
  if (expr.op == Op::Comma) {
    for (const Expr &operand : expr.operands)
      printEffect(operand);
  } else if (expr.op == Op::When) {
    line("if (" + print(expr[0]).text + ") {");
    ++depth;
    for (const Expr &operand : dropFirst(expr.operands))
      printEffect(operand);
    --depth;
    line("}");
  } else {
    line(dialect.beforeEffect + print(expr).text + ";");
  }
}

void KernelPrinter::printIf(const Stmt &stmt, const std::string &lead) {
  moveTo(stmt.location);
  line(lead + "if (" + print(*stmt.value).text + ") {");
  printBody(stmt.body[0]);
  if (stmt.body.size() == 2) {
    const std::vector<Stmt> &otherwise = stmt.body[1].body;
    if (otherwise.size() == 1 && otherwise[0].kind == StmtKind::If && otherwise[0].comment.empty())
      return printIf(otherwise[0], "} else ");
    line("} else {");
    printBody(stmt.body[1]);
  }
  line("}");
}

void KernelPrinter::printUnrolling(const Stmt &loop) {
  const unsigned rounds = loop.unroll == Unroll::Never ? 1 : loop.unrolledRounds;
  const std::string pragma = loop.unroll == Unroll::Whole ? dialect.unrolled
                             : rounds                     ? format(dialect.partlyUnrolled, rounds)
                                                          : "";
  if (!pragma.empty())
    line(pragma);
}

void KernelPrinter::printLoop(const Stmt &loop, const std::string &start) {
  const std::string condition = loop.value ? print(*loop.value).text : "";
  printUnrolling(loop);
  if (start.empty() && !loop.step && loop.value)
    line("while (" + condition + ") {");
  else
    line(format("for ({0}; {1}; {2}) {{", start, condition,
                loop.step ? print(*loop.step).text : ""));
  printBody(loop.body[0]);
  line("}");
}

void KernelPrinter::print(const Stmt &stmt) {
  moveTo(stmt.location);
  printComment(stmt.comment);
  switch (stmt.kind) {
  case StmtKind::Block:
    if (isForLoop(stmt)) {
      const Stmt &start = stmt.body[0];
      const std::size_t outer = scope.size();
      printComment(start.comment);
      printComment(stmt.body[1].comment);
      printLoop(stmt.body[1], start.variable ? declaration(start) : print(*start.value).text);
      closeScope(outer);
    } else if (!stmt.body.empty()) {
      line("{");
      printBody(stmt);
      line("}");
    }
    return;
  case StmtKind::Declare:
    return line(declaration(stmt) + ";");
  case StmtKind::Evaluate:
    return printEffect(*stmt.value);
  case StmtKind::If:
    return printIf(stmt, "");
  case StmtKind::Loop:
    return printLoop(stmt, "");
  case StmtKind::DoWhile:
    printUnrolling(stmt);
    line("do {");
    printBody(stmt.body[0]);
    moveTo(stmt.value->location);
    return line("} while (" + print(*stmt.value).text + ");");
  case StmtKind::Switch:
    line("switch (" + print(*stmt.value).text + ") {");
    printBody(stmt);
    // C wants a statement after every label.
    if (!stmt.body.empty() && stmt.body.back().kind != StmtKind::Break)
      line("  break;");
    return line("}");
  case StmtKind::Case:
    --depth;
    line(stmt.value ? "case " + print(*stmt.value).text + ":" : "default:");
    ++depth;
    return;
  case StmtKind::Break:
    return line("break;");
  case StmtKind::Continue:
    return line("continue;");
  case StmtKind::Return:
    return line(stmt.value ? "return " + print(*stmt.value).text + ";" : "return;");
  case StmtKind::Discard:
    throw InternalError("internal error: discard cannot be printed");
  }
}

std::string KernelPrinter::specifiersOf(const Function &function, std::size_t inlinedSize) const {
  if (function.isEntry && function.groupRows)
    return dialect.entry +
           format(function.residentGroups ? dialect.residentGroups : dialect.fixedGroup,
                  function.groupSize, function.groupSize / function.groupRows, function.groupRows,
                  function.residentGroups, schedule::residentGroupsMark);
  if (function.isEntry)
    return dialect.entry +
           (function.groupSize ? format(dialect.boundedGroup, function.groupSize) : "");
  const auto isShared = [](const Variable *parameter) { return parameter->home == Role::Shared; };
  if (*dialect.withSharedMemory && std::ranges::any_of(function.parameters, isShared))
    return dialect.withSharedMemory;
  if (privateBytes(function) > largestInlinedFrame)
    return dialect.neverInlined;
  return function.isOutlined || inlinedSize > largestInlinedFunction ? dialect.outlined
                                                                     : dialect.inlined;
}

const KernelPrinter::Definition &KernelPrinter::define(const Function &function) {
  if (definitions.contains(&function))
    return definitions[&function];

  Definition definition;
  forEachExpr(function.body, [&](const Expr &expr) {
    ++definition.inlinedSize;
    definition.takesContext |=
        dialect.hasContext && isOneOf(expr.op, {Op::Barrier, Op::InstanceInGroup, Op::Observe});
    if (expr.op != Op::Call)
      return;
    const Definition &callee = define(*expr.callee);
    definition.takesContext |= callee.takesContext;
    definition.inlinedSize += std::min(callee.inlinedSize, largestInlinedFunction);
  });
  definition.name = unit.nameGlobal(function.name);
  if (definition.takesContext)
    definition.parameters.emplace_back("const abi::CpuRun *brk");
  for (const Variable *parameter : function.parameters)
    definition.parameters.push_back(declareParameter(*parameter));

  moveTo(function.location);
  printComment(function.comment);
  std::string parameters = definition.parameters.empty() ? "void" : join(definition.parameters);
  if (parameters.size() > longestParameterList && !sourceLine)
    parameters = "\n    " + join(definition.parameters, ",\n    ");
  line(format("{}{} {}({}){}", specifiersOf(function, definition.inlinedSize),
              types.name(function.result), definition.name, parameters,
              sourceLine ? format(dialect.openBody, lineDirective(*sourceLine)) : " {"));
  printBody(function.body);
  const std::vector<Stmt> &statements = function.body.body;
  if (!function.result.isVoid() &&
      (statements.empty() || statements.back().kind != StmtKind::Return))
    line("  return " + types.zero(function.result) + ";");
  line("}");
  if (std::exchange(sourceLine, nullptr))
    body += lineDirective({"<brookc>", 1}) + '\n';
  unit.append(std::exchange(body, {}));
  closeScope(0);
  return definitions[&function] = std::move(definition);
}

} // namespace brookc::codegen
