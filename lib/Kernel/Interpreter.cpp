#include "Kernel/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>
#include <map>

namespace brookc::kernel {
namespace {

using namespace ir;

constexpr unsigned mostSteps = 20000, largestValue = 1024; // In nodes, and in bytes.

struct NotModelled {};

template <class T> T require(std::optional<T> value) {
  if (!value)
    throw NotModelled();
  return std::move(*value);
}

Scalars zerosOf(const Type &type) { return require(filledWith(type, 0)); }

Scalars padded(const Scalars &leading, const Type &type) {
  Scalars value = zerosOf(type);
  llvm::copy(leading, value.begin());
  return value;
}

Expr literalOf(const Type &type, const Scalars &value) {
  Expr vector{Op::Construct, type};
  for (const Constant &component : value)
    vector.operands.push_back(component.toLiteral(0));
  return type.isVector() ? vector : vector[0];
}

Constant callLibrary(const Builtin &builtin, const Scalars &operands) {
  const double a = operands.front().real, b = operands.back().real;
  const double result = require(llvm::StringSwitch<std::optional<double>>(builtin.libraryName)
                                    .Case("exp", std::exp(a))
                                    .Case("fabs", std::fabs(a))
                                    .Case("floor", std::floor(a))
                                    .Case("log", std::log(a))
                                    .Case("pow", std::pow(a, b))
                                    .Case("sqrt", std::sqrt(a))
                                    .Default(std::nullopt));
  return {Scalar::Double, 0, result};
}

class Interpreter {
public:
  /// Where each scalar of an object is.
  using Place = std::vector<Constant *>;

  static Place placeOf(Scalars &value) {
    Place place;
    for (Constant &scalar : value)
      place.push_back(&scalar);
    return place;
  }

  Scalars call(const Function &function, llvm::ArrayRef<Place> arguments) {
    for (auto [parameter, argument] : llvm::zip(function.parameters, arguments))
      variables[parameter] = argument;
    execute(function.body);
    return std::exchange(returned, {});
  }

private:
  Place allocate(Scalars value) { return placeOf(objects.emplace_back(std::move(value))); }

  static Scalars load(const Place &place) {
    Scalars value;
    for (const Constant *scalar : place)
      value.push_back(*scalar);
    return value;
  }

  /// A value that is no place is given one.
  Place placeOf(const Expr &expr) {
    if (expr.op == Op::Variable && expr.variable->initializer)
      return allocate(evaluate(*expr.variable->initializer));
    if (expr.op == Op::Variable)
      return variables.at(expr.variable);
    if (kindOf(expr.op) != OpKind::Part)
      return allocate(evaluate(expr));

    const Place whole = placeOf(expr[0]);
    Place part;
    for (const unsigned component : expr.components)
      part.push_back(whole[component]);
    if (expr.op == Op::Swizzle)
      return part;
    const std::size_t count = zerosOf(expr.type).size();
    std::size_t first = 0;
    if (expr.op == Op::Index)
      first = subscriptOf(expr, whole.size() / count) * count;
    else
      for (const Field &field : llvm::ArrayRef(expr[0].type.record->fields).take_front(expr.field))
        first += zerosOf(field.type).size();
    return llvm::ArrayRef(whole).slice(first, count);
  }

  std::size_t subscriptOf(const Expr &index, std::size_t extent) {
    if (index.operands.size() != 2 || !index[1].type.isScalar() || !index[1].type.isInteger())
      throw NotModelled();
    const std::size_t subscript = evaluate(index[1]).front().integer;
    return require(subscript < extent ? std::optional(subscript) : std::nullopt);
  }

  Scalars perComponent(const Expr &expr, llvm::function_ref<Constant(const Scalars &)> compute) {
    std::vector<Scalars> components(expr.type.width);
    for (const Expr &operand : expr.operands) {
      const Scalars scalars = evaluate(operand);
      for (auto [component, scalar] : llvm::zip(components, scalars))
        component.push_back(scalar);
    }
    Scalars value;
    for (const Scalars &operands : components)
      value.push_back(compute(operands).convertedTo(expr.type.scalar));
    return value;
  }

  Scalars callBuiltin(const Expr &call) {
    const Builtin &builtin = *call.builtin;
    std::vector<Expr> literals;
    if (builtin.takesWholeVectors()) {
      for (const Expr &operand : call.operands)
        literals.push_back(literalOf(operand.type, evaluate(operand)));
      return evaluate(expandBuiltin(builtin, literals, /*contract=*/false));
    }
    return perComponent(call, [&](const Scalars &operands) {
      if (!builtin.define)
        return callLibrary(builtin, operands);
      literals.clear();
      for (const Constant &operand : operands)
        literals.push_back(operand.toLiteral(0));
      return evaluate(expandBuiltin(builtin, literals, /*contract=*/false)).front();
    });
  }

  Scalars assign(const Expr &expr) {
    const Place target = placeOf(expr[0]);
    const Scalars outer = std::exchange(oldValue, load(target));
    const Scalars value = evaluate(expr[1]);
    for (auto [scalar, stored] : llvm::zip(target, value))
      *scalar = stored;
    const Scalars old = std::exchange(oldValue, outer);
    return expr.yieldsOld ? old : value;
  }

  bool isTrue(const Expr &condition) { return evaluate(condition).front().isTrue(); }

  Scalars evaluate(const Expr &expr) {
    if (++steps > mostSteps)
      throw NotModelled();
    Scalars value;
    switch (expr.op) {
    case Op::Literal:
      return {Constant::of(expr)};
    case Op::OldValue:
      return oldValue;
    case Op::Variable:
    case Op::Member:
    case Op::Swizzle:
    case Op::Index:
      return load(placeOf(expr));
    case Op::Zero:
    case Op::Construct:
    case Op::Aggregate:
      for (const Expr &part : expr.operands)
        llvm::append_range(value, evaluate(part));
      return padded(value, expr.type);
    case Op::Convert:
      value = evaluate(expr[0]);
      value.resize(expr.type.width, value.size() == 1 ? value.front() : Constant());
      for (Constant &component : value)
        component = component.convertedTo(expr.type.scalar);
      return value;
    case Op::CallBuiltin:
      return callBuiltin(expr);
    case Op::Assign:
      return assign(expr);
    case Op::Comma:
      for (const Expr &operand : expr.operands)
        value = evaluate(operand);
      return value;
    case Op::Call: {
      std::vector<Place> arguments;
      for (auto [parameter, argument] : llvm::zip(expr.callee->parameters, expr.operands))
        arguments.push_back(parameter->isByReference() ? placeOf(argument)
                                                       : allocate(evaluate(argument)));
      return call(*expr.callee, arguments);
    }
    default:
      return operate(expr);
    }
  }

  Scalars operate(const Expr &expr) {
    if (expr.op == Op::Select && expr[0].type == Scalar::Bool)
      return evaluate(expr[isTrue(expr[0]) ? 1 : 2]);
    if (expr.type == Scalar::Bool && isOneOf(expr.op, {Op::And, Op::Or})) {
      const bool left = isTrue(expr[0]);
      return left == (expr.op == Op::Or) ? Scalars{{Scalar::Bool, left}} : evaluate(expr[1]);
    }
    const Expr scalarOperation{expr.op, expr.type.component()};
    return perComponent(
        expr, [&](const Scalars &operands) { return require(compute(scalarOperation, operands)); });
  }

  /// Gives the jump that ends it, if any.
  std::optional<StmtKind> execute(const Stmt &stmt) {
    switch (stmt.kind) {
    case StmtKind::Block:
      for (const Stmt &inner : stmt.body)
        if (const auto jump = execute(inner))
          return jump;
      return std::nullopt;
    case StmtKind::Declare:
      variables[stmt.variable] = allocate(zerosOf(stmt.variable->type));
      if (stmt.value)
        variables[stmt.variable] = allocate(evaluate(*stmt.value));
      return std::nullopt;
    case StmtKind::Evaluate:
      evaluate(stmt.value.value());
      return std::nullopt;
    case StmtKind::If: {
      const std::size_t arm = isTrue(stmt.value.value()) ? 0 : 1;
      return arm < stmt.body.size() ? execute(stmt.body[arm]) : std::nullopt;
    }
    case StmtKind::Loop:
    case StmtKind::DoWhile:
      return executeLoop(stmt);
    case StmtKind::Return:
      returned = stmt.value ? evaluate(*stmt.value) : Scalars();
      [[fallthrough]];
    case StmtKind::Break:
    case StmtKind::Continue:
      return stmt.kind;
    default:
      throw NotModelled();
    }
  }

  std::optional<StmtKind> executeLoop(const Stmt &loop) {
    const Expr condition = loop.value.value_or(makeInteger(1));
    for (bool runs = loop.kind == StmtKind::DoWhile || isTrue(condition); runs;
         runs = isTrue(condition)) {
      const std::optional<StmtKind> jump = execute(loop.body[0]);
      if (jump == StmtKind::Return)
        return jump;
      if (jump == StmtKind::Break)
        break;
      if (loop.step)
        evaluate(*loop.step);
    }
    return std::nullopt;
  }

  std::deque<Scalars> objects;
  std::map<const Variable *, Place> variables; ///< Kernels do not recurse.
  Scalars oldValue, returned;
  unsigned steps = 0;
};

} // namespace

std::optional<Scalars> filledWith(const Type &type, int number) {
  if (type.size() == 0 || type.size() > largestValue)
    return std::nullopt;
  if (type.isNumeric())
    return Scalars(type.width, Constant{Scalar::Int, number}.convertedTo(type.scalar));
  std::vector<Type> parts;
  if (type.isArray())
    parts.assign(type.extents.front(), type.subscripted(1));
  else
    for (const Field &field : type.record->fields)
      parts.push_back(field.type);
  Scalars value;
  for (const Type &part : parts)
    llvm::append_range(value, filledWith(part, number).value_or(Scalars()));
  return value;
}

bool interpret(const Function &function, llvm::MutableArrayRef<Scalars> arguments) try {
  std::vector<Interpreter::Place> places;
  for (Scalars &argument : arguments)
    places.push_back(Interpreter::placeOf(argument));
  Interpreter().call(function, places);
  return true;
} catch (const NotModelled &) {
  return false;
}

} // namespace brookc::kernel
