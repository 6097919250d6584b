// Type specifiers, struct and enum definitions, and array extents.

#include "Kernel/Limits.h"
#include "Kernel/Parser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

#include <climits>

namespace brookc::kernel {

using namespace ir;
using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral typeWords[] = {"char",  "double", "float",    "int", "long",
                                             "short", "signed", "unsigned", "void"};
constexpr llvm::StringLiteral typePrefixes[] = {"const", "enum", "struct", "union", "volatile"};

bool isSignWord(StringRef word) { return word == "signed" || word == "unsigned"; }

/// The type that C's words spell in any order. A vector such as int4 may take a sign too.
std::optional<Type> typeOfWords(llvm::SmallVector<StringRef> words) {
  const bool isUnsigned = llvm::is_contained(words, "unsigned");
  const auto signs = llvm::count_if(words, isSignWord);
  llvm::erase_if(words, isSignWord);
  llvm::sort(words);
  const std::string sorted = llvm::join(words, " ");
  const StringRef name = llvm::StringSwitch<StringRef>(sorted)
                             .Case("", "int")
                             .Case("int short", "short")
                             .Cases("int long", "long long", "int long long", "long")
                             .Case("double long", "double")
                             .Default(sorted);
  std::optional<Type> type = Type::named(name);
  if (!type || !signs)
    return type;
  if (signs > 1 || !type->isInteger() || !type->isSigned())
    return std::nullopt;
  return isUnsigned ? Type::named("u" + name.str()) : type;
}

/// Type::size, without overflow.
std::uint64_t saturatedSize(const Type &type) {
  std::uint64_t size = type.element().size();
  for (unsigned extent : type.extents)
    size = llvm::SaturatingMultiply<std::uint64_t>(size, extent);
  return size;
}

} // namespace

bool Parser::atType(unsigned ahead) const {
  const StringRef word = cursor.peek(ahead).text;
  if (llvm::is_contained(typeWords, word) || llvm::is_contained(typePrefixes, word))
    return true;
  const QualifiedName name = peekName(ahead);
  return name.tokens && names.lookup(name.text).kind == HostName::Type;
}

bool Parser::atConstructor(unsigned ahead) const {
  unsigned end = ahead;
  while (llvm::is_contained(typeWords, cursor.peek(end).text))
    ++end;
  if (const auto vector = Type::named(cursor.peek(end).text); end == ahead || vector)
    end += peekName(end).tokens;
  return end > ahead && (cursor.at("(", end) || cursor.at("{", end));
}

Parser::Specifiers Parser::parseSpecifiers(Context context) {
  Specifiers specifiers{.location = cursor.location()};
  while (parseQualifier(specifiers, context)) {
  }
  const std::size_t start = cursor.position();
  specifiers.isDeduced = context == Context::Local && cursor.accept("auto");
  specifiers.type = specifiers.isDeduced ? Scalar::Int : parseBaseType(specifiers);
  record(SyntaxNode::Type, start, {Op::Zero, specifiers.type});
  while (parseQualifier(specifiers, context)) {
  }
  return specifiers;
}

bool Parser::parseQualifier(Specifiers &specifiers, Context context) {
  const Token &token = cursor.peek();
  // Brook's words are qualifiers only where they cannot be the name that is being declared.
  const bool precedesWord = cursor.peek(1).kind == Token::Identifier || cursor.at("::", 1);
  const auto accept = [&](StringRef word, Context only) {
    return context == only && precedesWord && cursor.accept(word);
  };
  const auto setRole = [&](Role role) {
    if (specifiers.role)
      fail(token.location, diag::err_not_in_kernels, "two directions on one parameter");
    specifiers.role = role;
  };

  if (cursor.at("volatile"))
    fail(token.location, diag::err_not_in_kernels, "'volatile'");
  if (cursor.accept("const") || accept("constexpr", Context::Local))
    specifiers.isConst = true;
  else if (accept("static", Context::Local) || accept("static", Context::Kernel))
    specifiers.isStatic = true;
  else if (accept("typedef", Context::Local))
    specifiers.isTypedef = true;
  else if (accept("shared", Context::Local))
    specifiers.isShared = true;
  else if (accept("reduce", Context::Kernel))
    specifiers.isReduce = true;
  else if (accept("out", Context::Parameter))
    setRole(Role::Output);
  else if (accept("reduce", Context::Parameter))
    setRole(Role::Reduce);
  else if (accept("iter", Context::Parameter))
    setRole(Role::Iterator);
  else if (context == Context::Parameter && specifiers.type.isVoid() && cursor.accept("vout")) {
    setRole(Role::Vout);
    cursor.expect("[");
    if (!cursor.at("]"))
      specifiers.pushLimit = parseConstant("the limit of a vout", 1, INT_MAX);
    cursor.expect("]");
  } else {
    return accept("kernel", Context::Kernel) || accept("inline", Context::Kernel) ||
           accept("extern", Context::Kernel) || accept("register", Context::Local) ||
           accept("register", Context::Parameter);
  }
  return true;
}

Type Parser::parseBaseType(Specifiers &specifiers) {
  if (cursor.at("union"))
    fail(cursor.location(), diag::err_not_in_kernels, "unions");
  if (cursor.at("struct") || cursor.at("enum"))
    return parseTagged(specifiers);
  if (llvm::is_contained(typeWords, cursor.peek().text))
    return parseTypeWords();

  const QualifiedName qualified = peekName();
  if (!qualified.tokens)
    cursor.failExpecting("a type");
  const Token name = takeName(qualified);
  const HostName meaning = names.lookup(name.text);
  if (meaning.kind != HostName::Type)
    refuseName(name, meaning, diag::err_unknown_type, names.suggestType(name.text));
  return meaning.type;
}

Type Parser::parseTypeWords() {
  const Location location = cursor.location();
  llvm::SmallVector<StringRef> words;
  while (llvm::is_contained(typeWords, cursor.peek().text))
    words.push_back(cursor.next().text);
  if (const auto vector = Type::named(cursor.peek().text);
      vector && vector->isVector() && llvm::all_of(words, isSignWord))
    words.push_back(cursor.next().text);
  const std::optional<Type> type = typeOfWords(words);
  if (!type)
    fail(location, diag::err_bad_type_words, llvm::join(words, " "));
  return *type;
}

Type Parser::parseTagged(Specifiers &specifiers) {
  const Level level(*this, true);
  const bool isEnum = cursor.next().text == "enum";
  const Token *tag = cursor.at("{") ? nullptr : &cursor.expectName();
  if (!cursor.accept("{")) {
    const HostName meaning = names.lookupTag(tag->text);
    if (meaning.kind != HostName::Type)
      refuseName(*tag, meaning, diag::err_unknown_type, "");
    return meaning.type;
  }

  Type type = Scalar::Int;
  if (isEnum) {
    parseEnumerators();
  } else {
    Record &record = storage.records.emplace_back(Record{tag ? tag->text.str() : "Unnamed"});
    if (!tag)
      specifiers.unnamed = &record;
    parseFields(record);
    type = Type(&record);
  }
  cursor.expect("}");
  if (tag)
    names.declareTag(*tag, type);
  return type;
}

void Parser::parseFields(Record &record) {
  if (cursor.at("}"))
    fail(cursor.location(), diag::err_empty_struct);
  llvm::StringSet<> taken;
  while (!cursor.at("}")) {
    const Type base = parseSpecifiers(Context::TypeName).type;
    do {
      refusePointer();
      const std::size_t start = cursor.position();
      const Token &name = cursor.expectName();
      if (base.isVoid())
        fail(name.location, diag::err_void_object, name.text);
      const Type type = parseExtents(base, name.text, false);
      if (cursor.at(":"))
        fail(cursor.location(), diag::err_not_in_kernels, "bit-fields");
      if (!taken.insert(name.text).second)
        fail(name.location, diag::err_redefinition, name.text);
      const unsigned offset = llvm::alignTo(record.size, type.alignment());
      record.fields.push_back({name.text.str(), type, offset});
      this->record(SyntaxNode::Field, start, {Op::Zero, type});
      record.size = offset + type.size();
      record.alignment = std::max(record.alignment, type.alignment());
      requireFits(Type(&record), "this struct", limits::objectBytes, name.location);
    } while (cursor.accept(","));
    expectSemicolon("a member");
  }
  record.size = llvm::alignTo(record.size, record.alignment);
}

void Parser::parseEnumerators() {
  std::int64_t value = 0;
  do {
    const Token &name = cursor.expectName();
    if (cursor.accept("="))
      value = parseConstant("an enumerator", INT_MIN, UINT_MAX);
    names.declareEnumerator(
        name.text,
        Constant{value > INT_MAX ? Scalar::UInt : Scalar::Int, value}.toLiteral(name.location));
    ++value;
  } while (cursor.accept(",") && !cursor.at("}"));
}

Type Parser::parseTypeName() {
  const Type base = parseSpecifiers(Context::TypeName).type;
  refusePointer();
  return base.isVoid() ? base : parseExtents(base, base.str(), false);
}

Type Parser::parseExtents(Type type, StringRef name, bool mayInfer) {
  const Location location = cursor.location();
  for (std::size_t axis = 0; cursor.accept("["); ++axis) {
    if (cursor.at("]") && (axis || !mayInfer))
      fail(cursor.location(), diag::err_missing_extent, name);
    if (type.extents.size() == limits::nesting)
      fail(cursor.location(), diag::err_nesting_limit, limits::nesting);
    const unsigned extent = cursor.at("]") ? 0 : parseConstant("an extent", 1, limits::extent);
    type.extents.insert(type.extents.begin() + axis, extent);
    cursor.expect("]");
  }
  if (type.isArray())
    requireFits(type.extents.front() ? type : type.subscripted(1), "array " + quoted(name),
                limits::objectBytes, location);
  return type;
}

void Parser::refusePointer() {
  if (cursor.at("*") || (cursor.at("(") && cursor.at("*", 1)))
    fail(cursor.location(), diag::err_not_in_kernels, "pointers");
  if (cursor.at("&"))
    fail(cursor.location(), diag::err_not_in_kernels, "references; an 'out' parameter is one");
}

void Parser::requireFits(const Type &type, StringRef what, std::uint64_t limit, Location location) {
  if (saturatedSize(type) > limit)
    fail(location, diag::err_size_limit, what, limit);
}

} // namespace brookc::kernel
