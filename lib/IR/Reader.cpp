#include "IR/Reader.h"

#include "IR/Printer.h"
#include "IR/Scanner.h"
#include "IR/Verifier.h"
#include "Support/Text.h"

namespace brookc::ir {
namespace {

constexpr Role allRoles[] = {
#define ROLE(enumerator, name) Role::enumerator,
#include "IR/Roles.def"
};

std::string withoutNumber(std::string_view name) {
  name.remove_prefix(name.starts_with('@'));
  return std::string(name.substr(0, name.find('#')));
}

class Reader {
public:
  Reader(std::string_view text, Module &module) : in(text), module(module) {}

  std::vector<Function *> read() {
    std::vector<Function *> list;
    for (in.skipBlankLines(); !in.atEnd(); in.skipBlankLines()) {
      if (in.takeWord("struct"))
        readRecord();
      else if (in.takeWord("global"))
        readGlobal();
      else if (!takeLine())
        list.push_back(&readFunction());
    }
    return list;
  }

private:
  template <class Thing> using Scope = std::unordered_map<std::string_view, Thing *>;

  template <class Thing> Thing &find(const Scope<Thing> &scope, std::string_view name) {
    Thing *thing = lookup(scope, name);
    if (!thing)
      in.fail(format("'{}' is not defined", name));
    return *thing;
  }

  /// Calls `readItem` for each item of a list, up to `close`.
  void readList(std::string_view close, const std::function<void()> &readItem) {
    if (in.take(close))
      return;
    do
      readItem();
    while (in.take(","));
    in.expect(close);
  }

  Type readType() {
    const std::string_view name = in.name();
    Type type = Type::named(name) ? *Type::named(name) : Type(&find(records, name));
    while (in.takeAdjacent('[')) {
      type.extents.push_back(in.sees("]") ? 0 : in.number<unsigned>());
      in.expect("]");
    }
    return type;
  }

  std::optional<Role> takeRole() {
    for (const Role role : allRoles)
      if (in.take(format("{} ", nameOf(role))))
        return role;
    return std::nullopt;
  }

  /// Gives what follows a location of its own.
  bool takeLine() {
    if (!in.takeWord("#line"))
      return false;
    const auto line = in.number<unsigned>();
    location = module.lines.size() + 1;
    module.lines[location] = {in.string(), line};
    return true;
  }

  void readRecord() {
    const std::string_view name = in.name();
    Record record{withoutNumber(name)};
    in.expect("(");
    readList(")", [&] {
      const Type type = readType();
      const std::string field(in.name());
      in.expect("at");
      record.fields.push_back({field, type, in.number<unsigned>()});
    });
    in.expect("size");
    record.size = in.number<unsigned>();
    in.expect("align");
    record.alignment = in.number<unsigned>();
    // Kernels that are read into one module can then hand each other their structs.
    const auto known = std::ranges::find(module.records, record);
    records[name] =
        known != module.records.end() ? &*known : &module.records.emplace_back(std::move(record));
  }

  Variable &readVariable(Role role) {
    const Type type = readType();
    const std::string_view name = in.name();
    Variable &variable = module.addVariable({withoutNumber(name), type, role});
    for (const auto &[flag, word] : variableFlags)
      variable.*flag = in.takeWord(word);
    if (in.takeWord("limit"))
      variable.pushLimit = in.number<unsigned>();
    if (in.takeWord("in"))
      variable.home = in.name() == nameOf(Role::Shared) ? Role::Shared : Role::Global;
    if (in.takeWord("argument"))
      variable.argument = in.number<unsigned>();
    if (in.takeWord("of"))
      variable.standsFor = &find(variables, in.name());
    if (role != Role::Shared || !variables.contains(name))
      variables[name] = &variable;
    return *variables[name];
  }

  void readGlobal() {
    Variable &global = readVariable(Role::Global);
    in.expect("=");
    global.initializer = readExpr();
  }

  Function &readFunction() {
    Function &function = module.functions.emplace_back();
    function.isDefined = true;
    function.location = location;
    function.isEntry = in.takeWord("entry");
    function.isReduction = in.takeWord("reduce");
    if (!function.isEntry && !function.isReduction)
      in.expect("kernel");
    function.result = readType();
    const std::string_view name = in.name();
    function.name = withoutNumber(name);
    in.expect("(");
    readList(")", [&] {
      const std::optional<Role> role = takeRole();
      if (!role)
        in.fail("expected a parameter");
      function.parameters.push_back(&readVariable(*role));
    });
    function.isOutlined = in.takeWord("outlined");
    if (in.takeWord("group"))
      function.groupSize = in.number<unsigned>();
    if (in.takeWord("rows"))
      function.groupRows = in.number<unsigned>();
    if (in.takeWord("resident"))
      function.residentGroups = in.number<unsigned>();
    function.body = readBlock();
    if (const std::string broken = verify(function); !broken.empty())
      in.fail(format("in '{}', {}", name, broken));
    return *(functions[name] = &function);
  }

  Stmt readBlock() {
    Stmt block;
    in.expect("{");
    for (in.skipBlankLines(); !in.take("}"); in.skipBlankLines()) {
      if (takeLine())
        continue;
      const Location start = location;
      block.body.emplace_back(readStmt()).location = start;
    }
    return block;
  }

  Stmt readLoop(StmtKind kind, bool hasCondition) {
    Stmt loop{kind};
    if (hasCondition)
      loop.value = readExpr();
    if (in.takeWord("step"))
      loop.step = readExpr();
    if (in.takeWord("unroll"))
      loop.unroll = Unroll::Whole;
    if (in.takeWord("by"))
      loop.unrolledRounds = in.number<unsigned>();
    if (in.takeWord("rolled"))
      loop.unroll = Unroll::Never;
    loop.body.push_back(readBlock());
    return loop;
  }

  Stmt readStmt() {
    if (in.sees("{"))
      return readBlock();
    if (const std::optional<Role> role = takeRole()) {
      Variable &variable = readVariable(*role);
      return makeDeclare(variable, in.take("=") ? std::optional(readExpr()) : std::nullopt);
    }
    if (in.takeWord("if")) {
      Stmt choice{.kind = StmtKind::If, .value = readExpr()};
      do
        choice.body.push_back(readBlock());
      while (choice.body.size() < 2 && in.takeWord("else"));
      return choice;
    }
    if (in.takeWord("while"))
      return readLoop(StmtKind::Loop, true);
    if (in.takeWord("for"))
      return readLoop(StmtKind::Loop, false);
    if (in.takeWord("do while"))
      return readLoop(StmtKind::DoWhile, true);
    if (in.takeWord("switch"))
      return {.kind = StmtKind::Switch, .value = readExpr(), .body = readBlock().body};
    if (in.takeWord("case"))
      return {.kind = StmtKind::Case, .value = readExpr()};
    if (in.takeWord("return"))
      return {.kind = StmtKind::Return,
              .value = in.atLineEnd() ? std::nullopt : std::optional(readExpr())};
    for (const auto &[word, kind] : {std::pair("default", StmtKind::Case),
                                     {"break", StmtKind::Break},
                                     {"continue", StmtKind::Continue},
                                     {"discard", StmtKind::Discard}})
      if (in.takeWord(word))
        return {kind};
    return makeEvaluate(readExpr());
  }

  unsigned axisOf(char letter) {
    const std::size_t axis = std::string_view("xyzw").find(letter);
    if (axis == std::string_view::npos)
      in.fail(format("'{}' is not an axis", letter));
    return axis;
  }

  Expr readExpr() {
    Expr expr = in.take("(") ? readOperator() : in.seesNumber() ? readNumber() : readNamed();
    while (true) {
      expr.location = location;
      if (in.takeAdjacent('.'))
        expr = readPart(std::move(expr));
      else if (in.takeAdjacent('['))
        expr = readIndex(std::move(expr));
      else
        return expr;
    }
  }

  Expr readNumber() {
    if (!in.seesReal())
      return makeInteger(in.number<std::int64_t>());
    Scanner asFloat = in;
    const double value = in.number<double>();
    return in.takeAdjacent('f') ? makeReal(asFloat.number<float>())
                                : makeReal(value, Scalar::Double);
  }

  Expr readPart(Expr base) {
    const std::string_view name = in.name();
    if (base.type.isStruct()) {
      const std::vector<Field> &fields = base.type.record->fields;
      const auto field = std::ranges::find(fields, name, &Field::name);
      if (field == fields.end())
        in.fail(format("there is no member '{}'", name));
      return makeMember(std::move(base), field - fields.begin());
    }
    const Type type = base.type.withWidth(name.size());
    Expr swizzle = makeExpr(Op::Swizzle, type, std::move(base));
    for (const char letter : name)
      swizzle.components.push_back(axisOf(letter));
    return swizzle;
  }

  Expr readIndex(Expr base) {
    const Type whole = base.type;
    Expr index = makeExpr(Op::Index, whole.component(), std::move(base));
    unsigned axes = 0;
    readList("]", [&] { axes += index.operands.emplace_back(readExpr()).type.width; });
    if (axes == 0 || axes > std::max<std::size_t>(whole.extents.size(), 1))
      in.fail("the subscripts do not fit the array");
    if (whole.isArray())
      index.type = whole.subscripted(axes);
    return index;
  }

  /// After the opening parenthesis.
  Expr readOperator() {
    Expr expr;
    for (const Op op : {Op::Negate, Op::Complement, Op::Not})
      if (expr.op == Op::Zero && !in.seesNumber() && in.take(spellingOf(op)))
        expr.op = op;
    const Type type = expr.operands.emplace_back(readExpr()).type;
    if (expr.op == Op::Zero) {
      const std::string_view spelling = in.token();
      expr.yieldsOld = spelling == "post=";
      const auto info = std::ranges::find_if(allOps(), [&](const OpInfo &one) {
        return one.spelling == spelling && one.op != Op::Negate;
      });
      const bool assigns = expr.yieldsOld || spelling == "=";
      if (!assigns && (spelling.empty() || info == allOps().end()))
        in.fail(format("'{}' is not an operator", spelling));
      expr.op = assigns ? Op::Assign : info->op;
      const Type outer = std::exchange(assigned, assigns ? type : assigned);
      expr.operands.push_back(readExpr());
      assigned = outer;
    }
    expr.type = isComparison(expr.op) && !type.isVector() ? Scalar::Bool : type;
    expr.cannotOverflow = in.takeWord("nsw");
    in.expect(")");
    return expr;
  }

  void readOperands(Expr &expr) {
    in.expect("(");
    readList(")", [&] {
      if (in.sees("\""))
        expr.text = in.string();
      else
        expr.operands.push_back(readExpr());
    });
  }

  Expr readTyped(const Type &type) {
    Expr expr{Op::Construct, type};
    if (type.isVector()) {
      readOperands(expr);
      return expr;
    }
    in.expect("(");
    expr = type.isReal() ? makeReal(in.number<double>(), type.scalar)
                         : makeInteger(in.number<std::int64_t>(), type.scalar);
    in.expect(")");
    return expr;
  }

  Expr readNamed() {
    const std::string_view name = in.name();
    if (!in.seesAdjacent('(') && !in.seesAdjacent('<'))
      return makeReference(find(variables, name));
    if (const std::optional<Type> type = Type::named(name))
      return readTyped(*type);

    Expr expr;
    if (const auto info = std::ranges::find(allOps(), name, &OpInfo::name);
        info != allOps().end() && info->spelling.empty()) {
      expr.op = info->op;
      readAttribute(expr, info->attribute);
    } else if (const Builtin *builtin = findBuiltin(name)) {
      expr.op = Op::CallBuiltin;
      expr.builtin = builtin;
    } else {
      expr.op = Op::Call;
      expr.callee = &find(functions, name);
    }
    readOperands(expr);
    if (infoOf(expr.op).attribute != OpAttribute::Type)
      expr.type = typeOf(expr);
    return expr;
  }

  void readAttribute(Expr &expr, OpAttribute attribute) {
    if (attribute == OpAttribute::None)
      return;
    in.expect("<");
    if (attribute == OpAttribute::Type)
      expr.type = readType();
    if (attribute == OpAttribute::Variable || attribute == OpAttribute::VariableAxis)
      expr.variable = &find(variables, in.name());
    if (attribute == OpAttribute::Axis || in.take("."))
      expr.axis = axisOf(in.name().front());
    if (attribute == OpAttribute::Fault)
      for (const FaultKind fault : allFaults)
        expr.fault = in.takeWord(nameOf(fault)) ? fault : expr.fault;
    in.expect(">");
  }

  Type typeOf(const Expr &expr) {
    const auto last = [&]() -> const Type & {
      if (expr.operands.empty())
        in.fail("an operand is missing");
      return expr.operands.back().type;
    };
    switch (expr.op) {
    case Op::Instance:
    case Op::InstanceInGroup:
      return {Scalar::Int, 4};
    case Op::IndexOf:
      return {Scalar::Float, 4};
    case Op::OldValue:
      return assigned;
    case Op::Extent:
    case Op::ThreadIndex:
    case Op::GroupIndex:
    case Op::GroupExtent:
    case Op::PushCount:
      return Scalar::Int;
    case Op::Address:
      return Scalar::ULong;
    case Op::LastPush:
      return expr.variable->type.plain();
    case Op::Call:
      return expr.callee->result;
    case Op::CallBuiltin:
      return expr.builtin->shape == Builtin::ToScalar ? last().component() : last();
    case Op::Select:
    case Op::Comma:
    case Op::InRange:
    case Op::Opaque:
      return last();
    default:
      return {};
    }
  }

  Scanner in;
  Module &module;
  Scope<const Record> records;
  Scope<Function> functions;
  Scope<Variable> variables;
  Type assigned; ///< Of the target of the nearest enclosing assignment.
  Location location = 0;
};

} // namespace

std::vector<Function *> read(std::string_view text, Module &module) {
  return Reader(text, module).read();
}

} // namespace brookc::ir
