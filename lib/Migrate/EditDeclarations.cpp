// Signatures, types, declarations and initializers, and the few statements that need an edit.

#include "IR/Effects.h"
#include "Migrate/KernelEditor.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace brookc::migrate {

using namespace ir;
using llvm::StringRef;

namespace {

/// Whether a `case` label lets control jump over the declaration of `variable`.
bool isSkippedByCase(const Function &function, const Variable &variable) {
  bool isSkipped = false;
  forEachStmt(function.body, [&](const Stmt &stmt) {
    const auto declaration = std::ranges::find(stmt.body, &variable, &Stmt::variable);
    isSkipped |= std::ranges::find(declaration, stmt.body.end(), StmtKind::Case, &Stmt::kind) !=
                 stmt.body.end();
  });
  return isSkipped;
}

} // namespace

void KernelEditor::editStatement(const Node &node) {
  switch (node.kind) {
  case Node::Type:
    return editType(node);
  case Node::Constant:
    return editConstant(node);
  case Node::Field:
    llvm::for_each(node.children, [&](const Node &extent) { editConstant(extent); });
    return respell({indexOf(node.key), indexOf(node.key) + 1},
                   library.fieldName(node.key->text.str()));
  case Node::Variable:
    return editVariable(node);
  case Node::Declaration:
    return editDeclaration(node);
  case Node::Evaluate:
    edit(node[0], Use::Drop);
    return;
  case Node::Condition:
    return condition(node[0]);
  case Node::Block:
  case Node::If:
  case Node::Switch:
  case Node::Loop:
    llvm::for_each(node.children, [&](const Node &child) { editStatement(child); });
    if (node.kind == Node::Loop) {
      limitUnrolling(node);
      hideCounters(node);
    }
    return;
  case Node::Break:
    return;
  case Node::Return:
    if (!node.children.empty())
      operand(node[0], function.result, Conversion::Implicit);
    return;
  case Node::Discard:
    return editor.replace(
        tokensOf(node),
        format("{{ {}{} = true; return{}; }}", target.isCxx ? "" : "*", interface.discarded,
               function.result.isVoid() ? "" : " " + library.zeroValue(function.result)));
  default: // The value of a switch.
    operand(
        node,
        std::max(node.meaning.type.isReal() ? Scalar::Int : node.meaning.type.scalar, Scalar::Int),
        Conversion::Implicit);
  }
}

std::string KernelEditor::addressSpace(const Variable &variable, const Node &at) {
  const std::set<Home> homes = unit.interfaces.homesOf(variable);
  if (target.isCxx)
    return "";
  if (homes.size() > 1)
    note(Note::LeftToAPerson, at,
         format("'{}' is given arguments from several address spaces, so its function needs a copy "
                "for each",
                variable.name));
  const Home home = *homes.begin();
  return home == Home::Private    ? ""
         : home == Home::Shared   ? target.dialect.shared
         : home == Home::Constant ? target.dialect.table
                                  : target.dialect.global;
}

std::vector<std::string> KernelEditor::addedParameters() {
  const char *reference = target.isCxx ? "&" : "*";
  std::vector<std::string> added;
  if (!interface.instance.empty())
    added.push_back("int4 " + interface.instance);
  for (const std::string &name : interface.positions | std::views::values)
    added.push_back("float4 " + name);
  for (const auto &[vout, name] : interface.pushes)
    added.push_back(format("{} {}{}", library.pushes(vout->type), reference, name));
  for (const Variable *variable : interface.shared)
    added.push_back((target.isCxx ? "" : target.dialect.shared) +
                    unit.declareShared(*variable, (variable->type.isArray() ? "" : reference) +
                                                      interface.variables.at(variable)));
  if (!interface.discarded.empty())
    added.push_back(format("bool {}{}", reference, interface.discarded));
  return added;
}

void KernelEditor::editSignature(const Node &node) {
  const Node &result =
      *llvm::find_if(node.children, [](const Node &child) { return child.kind == Node::Type; });
  const unsigned name = indexOf(node.key), close = tokensOf(node).end - 1;
  const auto &tokens = unit.program.text.tokens;
  // The linkage and the attributes go, and the first of Brook's words makes room for the target's.
  unsigned first = tokensOf(result).begin;
  while (first > kernel.begin && tokens[first - 1].kind == kernel::Token::Identifier)
    --first;
  editor.remove({kernel.begin, first});
  std::string specifier = target.function;
  // Exports may be linked together. See Target.cpp for what PoCL does with a static function.
  if (unit.isExport && !target.isCxx) {
    const bool takesShared =
        !interface.shared.empty() || llvm::any_of(function.parameters, [&](const Variable *one) {
          return unit.interfaces.homesOf(*one).contains(Home::Shared);
        });
    specifier = takesShared ? "static __attribute__((always_inline))" : "static";
  }
  for (unsigned token = first; token < name; ++token)
    if (!tokensOf(result).contains(token) && tokens[token].text != "const")
      editor.replace(token, std::exchange(specifier, ""));
  editType(result);
  respell({name, name + 1}, interface.name);

  unsigned index = 0;
  for (const Node &child : node.children)
    if (child.kind == Node::Parameter)
      editParameter(child, *function.parameters[index++]);
  if (!templateParameters.empty())
    editor.wrap({first, close + 1}, "template <" + join(templateParameters) + ">\n", "");
  const std::vector<std::string> added = addedParameters();
  if (added.empty())
    return;
  if (index == 0)
    editor.replace({name + 2, close}, "");
  const unsigned column =
      unit.program.text.sources.getExpansionColumnNumber(unit.program.text.locationOf(close));
  // The edits have made the line longer too.
  const bool fits = column + join(added).size() + 20 <= lineLength || editor.isFromMacro(close);
  const auto [file, begin, end] = unit.program.text.extentOf(close);
  const StringRef source = unit.program.text.sources.getBufferData(file);
  const StringRef line = source.slice(startOfLine(source, begin), begin);
  const std::string margin = line.take_while(llvm::isSpace).str();
  editor.attach(close,
                (index == 0 ? ""
                 : fits     ? ", "
                            : ",\n" + (margin.empty() ? "        " : margin)) +
                    join(added),
                "");
}

void KernelEditor::editParameter(const Node &node, const Variable &parameter) {
  const Node &type =
      *llvm::find_if(node.children, [](const Node &child) { return child.kind == Node::Type; });
  const Tokens whole = tokensOf(node), typeTokens = tokensOf(type);
  const bool isNamed = node.key < node.end && node.key->kind == kernel::Token::Identifier;
  const Tokens suffix{indexOf(node.key) + isNamed, whole.end};
  const std::set<Home> homes = unit.interfaces.homesOf(parameter);
  const bool isView = homes.contains(Home::Stream);
  for (unsigned token = whole.begin; token < indexOf(node.key); ++token)
    if (!typeTokens.contains(token) && (isView || unit.program.text.tokens[token].text != "const"))
      editor.remove({token, token + 1});

  if (!isView) {
    editType(type);
    const bool isReadOnly = target.isCxx && parameter.type.isArray() && !parameter.isConst &&
                            !mayWrite(function, parameter);
    if (parameter.isByReference())
      editor.wrap(typeTokens, isReadOnly ? "const " : addressSpace(parameter, node), "");
  } else if (unit.interfaces.isGeneric(parameter) && target.isCxx) {
    templateParameters.push_back(
        "class " + interface.reserveName(format("Array{}", templateParameters.size() + 1)));
    editor.remove(typeTokens, StringRef(templateParameters.back()).split(' ').second.str());
  } else if (homes.size() > 1) {
    note(Note::LeftToAPerson, node,
         format("'{}' is given both streams and arrays, so its function needs a copy for each",
                parameter.name));
  } else if (const std::string view = library.view(viewOf(parameter));
             target.isCxx && type.meaning.type == parameter.type.element().plain()) {
    editType(type);
    editor.wrap(typeTokens, view.substr(0, view.find('<') + 1), view.substr(view.rfind(',')));
  } else {
    expand(node, typeTokens, view);
  }

  if (isView || !parameter.type.isArray()) {
    // A launcher has the extents of a table as numbers.
    isView && !contains(parameter.type.extents, 0U) ? expand(node, suffix, "")
                                                    : editor.remove(suffix);
  } else if (contains(dropFirst(parameter.type.extents), 0U)) {
    note(Note::LeftToAPerson, node, "an array parameter lacks an inner extent");
  } else if (std::any_of(node.begin + (suffix.begin - whole.begin), node.end,
                         [](auto &token) { return token.kind == kernel::Token::Identifier; })) {
    std::string extents;
    for (const unsigned extent : parameter.type.extents)
      extents += extent ? format("[{}]", extent) : "[]";
    expand(node, suffix, extents);
  }

  const bool isReference =
      !parameter.type.isArray() && isOneOf(parameter.role, {Role::Output, Role::Reduce});
  const std::string name =
      (isReference ? target.isCxx ? "&" : "*" : "") + interface.variables.at(&parameter);
  if (isNamed)
    respell({suffix.begin - 1, suffix.begin}, name);
  else
    editor.wrap(typeTokens, "", " " + name);
}

void KernelEditor::editType(const Node &node) {
  const Type &type = node.meaning.type;
  const Tokens tokens = tokensOf(node);
  const llvm::ArrayRef<kernel::Token> words(node.begin, node.end);
  const auto countOf = [&](StringRef word) {
    return llvm::count_if(words, [&](auto &token) { return token.text == word; });
  };
  if (countOf("{")) {
    llvm::for_each(node.children, [&](const Node &child) { editStatement(child); });
    if (type.record && words[1].text != "{")
      unit.localTags.insert(type.record);
    return;
  }
  const bool isBrooksSpelling = type.encoding != Encoding::Plain || countOf("long") > 1 ||
                                (countOf("long") && type.isReal()) ||
                                (type.isVector() && words.size() > 1 && !countOf("::"));
  if (!target.isCxx && unit.localTags.contains(type.record) && words[0].text == type.record->name)
    editor.wrap(tokens, "struct ", "");
  else if (isBrooksSpelling || !unit.isVisible(kernel, node))
    editor.replace(tokens, type.isArray() ? library.arrayType(type) : library.type(type));
}

/// The targets need a constant expression here, and count less as one than Brook does.
void KernelEditor::editConstant(const Node &node) {
  bool isPlain = true;
  kernel::forEachSyntaxNode(node[0], [&](const Node &part) {
    const bool isLocal = part.kind == Node::Name && part.meaning.variable;
    isPlain &=
        isOneOf(part.kind,
                {Node::Literal, Node::Name, Node::Parentheses, Node::Unary, Node::Binary}) &&
        part.meaning.type.isInteger() &&
        (part.kind != Node::Literal ||
         (part.meaning.integer >= 0 && (target.isCxx || part.key->kind != kernel::Token::Number ||
                                        !part.key->text.contains('\'')))) &&
        (part.kind != Node::Name ||
         (target.isCxx ? !(isLocal && library.isExact)
                       : !isLocal && !unit.isConstVariable(kernel, part)));
    isPlain &= part.kind != Node::Name || unit.isVisible(kernel, part);
  });
  if (!isPlain)
    expand(node, tokensOf(node), std::to_string(node.meaning.integer));
}

void KernelEditor::addStatementAfter(const Node &node, const std::string &statement) {
  const frontend::SourceText &text = unit.program.text;
  const unsigned last = tokensOf(node).end - 1;
  const auto [file, begin, end] = text.extentOf(last);
  const StringRef source = text.sources.getBufferData(file);
  const StringRef rest = source.substr(end).split('\n').first;
  const bool endsLine =
      rest.trim().empty() || (rest.ltrim().starts_with("//") && !rest.contains('\\'));
  if (editor.isFromMacro(last) || !endsLine)
    return editor.attach(last, "", " " + statement);
  const StringRef margin = source.substr(startOfLine(source, begin)).take_while(llvm::isSpace);
  const unsigned place = end + rest.size();
  lineEdits[realPathOf(text.sources, file)].push_back(
      {place, place, "\n" + margin.str() + statement});
}

void KernelEditor::editDeclaration(const Node &node) {
  const Node &last = node.children.back();
  const bool isShared = last.kind == Node::Variable && last.meaning.variable->role == Role::Shared;
  if (isShared && contains(interface.shared, last.meaning.variable)) {
    const std::string comment =
        format("/* The entry declares {}, in shared memory. */", last.key->text.str());
    const bool keepsMacros = unit.sharedSpellings.contains(last.meaning.variable) &&
                             !unit.hasSpareRow(*last.meaning.variable);
    return keepsMacros ? editor.remove(tokensOf(node), comment)
                       : expand(node, tokensOf(node), comment);
  }
  for (const kernel::Token *token = node.begin; token < node[0].begin; ++token) {
    if (token->text == "static" || token->text == "register")
      editor.replace(indexOf(token), "");
    else if (token->text == "shared")
      editor.replace(indexOf(token), "__shared__");
    else if (token->text == "constexpr")
      editor.replace(indexOf(token), "const");
  }
  for (const Node &child : node.children) {
    editStatement(child);
    if (isShared && child.kind == Node::Variable)
      addStatementAfter(
          node, format("brks::zero_shared({});", interface.variables.at(child.meaning.variable)));
  }
  if (node[0].key->text == "auto")
    editor.replace(tokensOf(node[0]), library.type(last.meaning.variable->type));
}

void KernelEditor::editVariable(const Node &node) {
  const Variable &variable = *node.meaning.variable;
  const unsigned name = indexOf(node.key);
  respell({name, name + 1}, interface.variables.at(&variable));
  const Node *value = nullptr;
  for (const Node &child : node.children) {
    if (child.kind == Node::Constant)
      editConstant(child);
    else
      value = &child;
  }
  const bool needsZero =
      !value && variable.role != Role::Shared &&
      (variable.isConst || isConfigurable || mayReadUnassigned(function, variable));
  if ((needsZero || (value && target.isCxx)) && isSkippedByCase(function, variable))
    note(Note::LeftToAPerson, node,
         format("a case label jumps over the initialization of '{}'", variable.name));
  if (needsZero)
    editor.bracket(tokensOf(node), "", " = " + library.zero(variable.type));
  if (!value)
    return;
  initialized = variable.type.isArray() ? nullptr : &variable;
  editInitializer(*value, variable.type, Conversion::Implicit);
  initialized = nullptr;
  if (value->begin[-1].text != "=")
    editor.wrap(tokensOf(*value), " = ", "");
}

void KernelEditor::editListValue(const Node &list, const Type &type) {
  editInitializer(list, type, Conversion::Implicit);
  if (target.isCxx && editor.copy(tokensOf(list)).starts_with("{"))
    editor.wrap(tokensOf(list), library.type(type), "");
  else if (!target.isCxx)
    editor.wrap(tokensOf(list), "((" + library.type(type) + ")", ")");
}

void KernelEditor::editInitializer(const Node &node, const Type &type, Conversion conversion) {
  if (node.kind != Node::List) {
    // C++ lets braces narrow a constant that fits.
    const bool fits = node.meaning.op == Op::Literal && type.isReal() && type.isScalar() &&
                      std::abs(node.meaning.integer) < 1 << 24;
    return operand(node, type, fits ? Conversion::Implicit : conversion);
  }
  llvm::ArrayRef<Node> items = node.children;
  if (items.empty())
    return editor.remove(tokensOf(node), library.zero(type));
  if (!target.isCxx &&
      llvm::count_if(
          items,
          [&](const Node &item) { return item.kind != Node::List && effectsOf(item).any(); }) &&
      items.size() > 1)
    note(Note::LeftToAPerson, node,
         "the items of an initializer have side effects, whose order C leaves open");
  if (type.isVector())
    return editComponents(items, type, &node);
  if (type.isScalar() ||
      (type.isStruct() && items[0].kind != Node::List && valueTypeOf(items[0]) == type)) {
    editInitializer(items[0], type, conversion);
    return separateArguments(node, {&items[0]});
  }
  editItems(items, type);
}

/// Takes the items for the parts of an array or a struct. As in C, inner braces may be missing.
void KernelEditor::editItems(llvm::ArrayRef<Node> &items, const Type &type) {
  const std::size_t count = type.isArray() ? type.extents.front() : type.record->fields.size();
  for (std::size_t index = 0; index < count && !items.empty(); ++index) {
    const Type part =
        type.isArray() ? type.subscripted(1) : type.record->fields[index].type.plain();
    const Node &item = items.front();
    const Type given = valueTypeOf(item);
    if (item.kind == Node::List || part.isScalar() || given == part ||
        (part.isVector() && given.width >= part.width)) {
      editInitializer(item, part, Conversion::Explicit);
      items = items.drop_front();
    } else if (part.isVector()) {
      editComponents(items, part, nullptr);
    } else {
      editItems(items, part);
    }
  }
}

/// Takes the items for one vector, which has the braces of `list` or none.
void KernelEditor::editComponents(llvm::ArrayRef<Node> &items, const Type &type, const Node *list) {
  std::vector<const Node *> taken;
  std::vector<Type> parts;
  unsigned filled = 0;
  for (; filled < type.width && !items.empty(); items = items.drop_front()) {
    taken.push_back(&items.front());
    parts.push_back(type.withWidth(std::min(valueTypeOf(items.front()).width, type.width)));
    editInitializer(items.front(), parts.back(), Conversion::Explicit);
    filled += parts.back().width;
  }
  const bool areScalars = parts.size() == filled;
  // brks::Unaligned has constructors, so its braces cannot be left out.
  if (areScalars && target.isCxx && !list && (unit.isExport || unit.layouts.hasUnaligned()))
    editor.bracket({tokensOf(*taken.front()).begin, tokensOf(*taken.back()).end}, "{", "}");
  if (areScalars && (target.isCxx || (list && filled == type.width)))
    return;
  std::string padding;
  for (; filled < type.width; ++filled) {
    parts.push_back(type.component());
    padding += ", 0";
  }
  if (list)
    separateArguments(*list, taken);
  editor.bracket(list ? tokensOf(*list)
                      : Tokens{tokensOf(*taken.front()).begin, tokensOf(*taken.back()).end},
                 (parts.size() > 1 ? library.concatenate(type, parts) : "") + "(", padding + ")");
}

} // namespace brookc::migrate
