// The new project's CMakeLists.txt. The old build is not read: each file that defines `main`
// becomes a program, with the files that define what it mentions.

#include "Frontend/HostCode.h"
#include "Frontend/SourceText.h"
#include "Migrate/Migration.h"
#include "Migrate/SupportCode.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace brookc::migrate {
namespace {

using Objects = std::vector<const Object *>;

const char *const embedFunction = R"cmake(
# Turns a file of kernels into FILE.inc, a string for the host code to include.
function(embed_kernels file)
  file(READ {0} support)
  file(READ "${{file}}" kernels)
  string(REPLACE "#include \"{0}\"" "${{support}}" text "${{kernels}}")
  string(HEX "${{text}}" text)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${{text}}")
  file(CONFIGURE OUTPUT "${{file}}.inc" CONTENT "\"${{text}}\"\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${{file}}" {0})
endfunction()

)cmake";

/// As one argument of a CMake command.
std::string argument(const std::string &text) {
  if (llvm::all_of(text, [](char letter) {
        return isNamePart(letter) || StringRef("./+-=").contains(letter);
      }))
    return text;
  std::string quoted = "\"";
  for (const char letter : text)
    quoted +=
        StringRef("\\\"$;").contains(letter) ? std::string{'\\', letter} : std::string{letter};
  return quoted + '"';
}

/// For a command that would expand generator expressions.
std::string literalArgument(const std::string &text) {
  return argument(replaceAll(text, "$<", "$<1:$><"));
}

std::string targetName(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return !isNamePart(letter) && letter != '-'; }, '_');
  return name.empty() ? "project" : name;
}

std::string command(const std::string &head, const std::vector<std::string> &arguments) {
  const std::string oneLine = format("{} {})\n", head, join(arguments, " "));
  return oneLine.size() <= 100 ? oneLine : format("{}\n  {})\n", head, join(arguments, "\n  "));
}

bool collides(const Object &object, const Objects &linked) {
  return llvm::any_of(linked, [&](const Object *other) {
    return llvm::any_of(object.signatures,
                        [&](auto &signature) { return other->signatures.contains(signature); });
  });
}

/// As a linker searches a library. Files whose header is included, and then files nearby, go first.
Objects link(const Object &main, Objects candidates) {
  const Path &home = main.source->path;
  std::ranges::stable_sort(candidates, std::greater(), [&](const Object *object) {
    return std::pair(
        std::distance(home.begin(),
                      std::ranges::mismatch(home, object->source->path.parent_path()).in1),
        object->source->isWanted);
  });
  Objects linked;
  std::set<const Source *> included;
  for (const Object *next = &main; next;) {
    linked.push_back(next);
    for (const Source *includer : next->source->withIncludes())
      for (const Source *generator : includer->generatedHeaders | std::views::values)
        included.insert(generator);
    std::ranges::stable_partition(
        candidates, [&](const Object *object) { return included.contains(object->source); });
    const auto needed = llvm::find_if(candidates, [&](const Object *object) {
      const auto isMentioned = [&](StringRef name) {
        return llvm::any_of(linked,
                            [&](const Object *user) { return user->mentioned.contains(name); });
      };
      return !collides(*object, linked) && llvm::any_of(object->defined.keys(), isMentioned);
    });
    next = needed == candidates.end() ? nullptr : *needed;
  }
  return linked;
}

std::string addTargets(const Migration &migration, const std::string &project) {
  Objects mains, others;
  for (const Object &object : migration.objects)
    (object.defined.contains("main") ? mains : others).push_back(&object);
  const auto filesOf = [](const Objects &objects) {
    std::vector<std::string> files;
    for (const Object *object : objects)
      files.push_back(literalArgument(object->source->output));
    return files;
  };
  const auto target = [&](const char *add, const std::string &name, const char *kind,
                          const Objects &objects) {
    return command(add + name + kind, filesOf(objects)) +
           format("target_link_libraries({} PUBLIC common_settings)\n", name);
  };
  if (mains.empty())
    return target("add_library(", project, "", others);

  std::vector<Objects> programs;
  for (const Object *main : mains)
    programs.push_back(link(*main, others));
  // A file that nothing mentions may still have constructors that must run.
  for (const Object *object : others)
    if (llvm::none_of(programs,
                      [&](const Objects &program) { return contains(program, object); }) &&
        object->hasInitializers)
      for (Objects &program : programs)
        if (!collides(*object, program))
          program.push_back(object);

  std::string text;
  llvm::StringSet<> taken{"all",     "clean",           "help",
                          "install", "package",         "test",
                          "depend",  "common_settings", "unused_sources"};
  for (const Objects &program : programs) {
    const Path &file = program.front()->source->path;
    const bool isUnique = llvm::count_if(mains, [&](const Object *main) {
                            return main->source->path.stem() == file.stem();
                          }) == 1;
    const std::string wanted =
        (isUnique ? "" : file.parent_path().filename().string() + "_") + file.stem().string();
    std::string name = targetName(wanted);
    while (!taken.insert(name).second)
      name += "_program";
    text += target("add_executable(", name, "", program);
    // To Ninja a file of one of these names is its own target.
    if (name != wanted && isUnique &&
        !llvm::is_contained({"all", "clean", "help"}, StringRef(wanted)))
      text +=
          format("set_target_properties({} PROPERTIES OUTPUT_NAME {})\n", name, argument(wanted));
  }
  std::erase_if(others, [&](const Object *object) {
    return llvm::any_of(programs,
                        [&](const Objects &program) { return contains(program, object); });
  });
  if (!others.empty())
    text += "\n# No program uses these files.\n" +
            target("add_library(", "unused_sources", " OBJECT EXCLUDE_FROM_ALL", others);
  return text;
}

} // namespace

Object describeObject(const frontend::Program &program, const Source &source) {
  Object object{&source};
  for (const frontend::Token &token : program.text.tokens)
    if (token.kind == frontend::Token::Identifier)
      object.mentioned.insert(token.text);
  for (const frontend::KernelDeclaration &kernel : program.kernels) {
    if (!kernel.definesExternalEntry())
      continue;
    object.defined.insert(kernel.function->name);
    if (kernel.isInline)
      continue;
    const auto *space = dyn_cast<NamespaceDecl>(kernel.scope);
    object.signatures.insert((space ? space->getQualifiedNameAsString() : "") + " kernel " +
                             kernel.function->name);
  }
  frontend::forEachUserDecl(*program.ast.getTranslationUnitDecl(), [&](const Decl &decl) {
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    const auto *variable = dyn_cast<VarDecl>(&decl);
    const bool isDefinition = function ? function->isThisDeclarationADefinition() &&
                                             !function->isInlined() && !function->isTemplated()
                                       : variable && variable->isThisDeclarationADefinition() &&
                                             !variable->isInline() && !variable->isTemplated();
    if (!isDefinition || program.kernelOf(&decl))
      return;
    object.hasInitializers |=
        variable && variable->getInit() && !variable->hasConstantInitialization();
    const auto *value = cast<ValueDecl>(&decl);
    if (!value->hasExternalFormalLinkage())
      return;
    // A member is used through its class, and an operator with no mention at all.
    const auto *owner = dyn_cast<RecordDecl>(decl.getDeclContext());
    object.defined.insert(owner                    ? owner->getName()
                          : value->getIdentifier() ? value->getName()
                                                   : "operator");
    object.signatures.insert(value->getQualifiedNameAsString() +
                             (function ? function->getType().getAsString() : ""));
  });
  return object;
}

bool dependsOnAsserts(const Migration &migration, const llvm::StringSet<> &words) {
  return (words.contains("assert") || words.contains("NDEBUG")) &&
         llvm::none_of(migration.options.frontend.macros,
                       [](const frontend::MacroOption &macro) { return macro.name == "NDEBUG"; });
}

std::string writeBuildFile(const Migration &migration, const llvm::StringSet<> &words) {
  const Sources &sources = migration.sources;
  const Options &options = migration.options;
  const bool isCuda = options.target->isCxx;
  const bool hasC = llvm::any_of(migration.objects, [](const Object &object) {
    return object.source->output.extension() == ".c";
  });
  const auto main = llvm::find_if(
      migration.objects, [](const Object &object) { return object.defined.contains("main"); });
  const bool isNamedByMain = main != migration.objects.end() && options.inputs.size() > 1;
  const std::string project =
      targetName(isNamedByMain ? main->source->path.parent_path().filename()
                               : std::filesystem::canonical(options.inputs.front()).stem());
  const StringRef year = StringRef(options.frontend.standard).take_back(2);
  const std::string standard = year == "20" || year == "23" ? "20" : "17";

  std::string text =
      format("cmake_minimum_required(VERSION 3.18)\nproject({} LANGUAGES {}CXX{})\n\n"
             "if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)\n"
             "  set(CMAKE_BUILD_TYPE Release)\nendif()\n",
             project, hasC ? "C " : "", isCuda ? " CUDA" : "");
  const char *const requireStandard =
      "set(CMAKE_{0}_STANDARD {1})\nset(CMAKE_{0}_STANDARD_REQUIRED ON)\n";
  text += format(requireStandard, "CXX", standard);
  if (isCuda)
    text += format(requireStandard, "CUDA", standard) +
            "message(STATUS \"CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES} "
            "(name your GPUs with -DCMAKE_CUDA_ARCHITECTURES)\")\n";
  text += format("\nfind_package({} REQUIRED)\nfind_package(Threads REQUIRED)\n\n"
                 "add_library(common_settings INTERFACE)\n",
                 isCuda ? "CUDAToolkit" : "OpenCL");
  const auto setting = [](const char *what, const std::vector<std::string> &values) {
    return command(format("target_{}(common_settings INTERFACE", what), values);
  };
  text += setting("link_libraries",
                  {isCuda ? "CUDA::cudart_static" : "OpenCL::OpenCL", "Threads::Threads"});

  std::vector<std::string> folders;
  for (const Path &folder : sources.includeDirs)
    if (folder != sources.root)
      folders.push_back(literalArgument(folder.lexically_relative(sources.root)));
  for (const std::string &folder : options.frontend.systemIncludeDirs)
    folders.push_back(literalArgument(std::filesystem::absolute(folder)));
  if (!isCuda)
    folders.emplace_back("${PROJECT_BINARY_DIR}");
  folders.insert(folders.begin(), "${PROJECT_SOURCE_DIR}");
  text += setting("include_directories", folders);
  if (!options.frontend.macros.empty())
    text += "# The kernels were migrated for these values. To change one, migrate again.\n";
  for (const frontend::MacroOption &macro : options.frontend.macros)
    text += macro.value && !contains(macro.name, '(')
                ? setting("compile_definitions", {literalArgument(macro.name + "=" + *macro.value)})
                : setting("compile_options",
                          {literalArgument(macro.value ? "-D" + macro.name + "=" + *macro.value
                                                       : "-U" + macro.name)});
  if (isCuda && (words.contains("double4") || words.contains("long4") || words.contains("ulong4")))
    text += "# CUDA 13 deprecates double4 and long4, whose successors older releases lack.\n" +
            setting("compile_definitions", {"__NV_NO_VECTOR_DEPRECATION_DIAG"});
  if (dependsOnAsserts(migration, words))
    text += "\n# The code was migrated without NDEBUG, and may do real work inside assert().\n"
            "option(KEEP_ASSERTS \"Keep assertions in a release build\" ON)\nif(KEEP_ASSERTS)\n  " +
            setting("compile_options", {"-UNDEBUG"}) + "endif()\n";

  std::string embeds;
  for (const Object &object : migration.objects)
    if (!object.source->deviceOutput.empty())
      embeds += format("embed_kernels({})\n", argument(object.source->deviceOutput));
  if (!embeds.empty())
    text += format(embedFunction, deviceSupportName) + embeds;
  return text + "\n" + addTargets(migration, project);
}

} // namespace brookc::migrate
