#include "CommandLine.h"

#include "Driver/HostCompiler.h"
#include "FlagFiles.h"
#include "Transforms/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <unistd.h>

namespace po = boost::program_options;

namespace brookc::tool {
namespace {

po::options_description describeOptions() {
  auto value = [](const char *name) { return po::value<std::string>()->value_name(name); };
  po::options_description output("Output", 100), input("Input", 100), code("Code", 100),
      messages("Messages", 100), commands("Commands", 100);
  // clang-format off
  output.add_options()
    (",o", value("FILE"), "write FILE; - is standard output (default: the input's name with .cpp)")
    ("header", value("FILE"), "also declare the kernels in FILE, for other C++ files")
    ("emit", value("WHAT"), "print ir, opencl, cuda or lifetimes instead of C++")
    ("plain-operators", "with --emit=cuda or opencl, do not keep Brook's rules for overflow, division by zero, shifts and conversions")
    ("fsyntax-only", "check the input, host code too, and write nothing")
    ("fno-line-directives", "leave out #line")
    ("ffile-prefix-map", value("OLD=NEW"), "write NEW for OLD at the start of each path in the output")
    ("MD", "also write a rule for make that lists the included files")
    ("MF", value("FILE"), "write that rule to FILE (default: the output's name with .d)")
    ("MT", value("TARGET"), "make TARGET the rule's target")
    ("MP", "add an empty rule for each included file");
  input.add_options()
    (",I", value("DIR"), "search DIR for included files")
    ("isystem", value("DIR"), "search DIR for system headers, which hold no Brook")
    ("iquote", value("DIR"), "search DIR for files that are included with quotes")
    ("include", value("FILE"), "include FILE first, as a system header")
    ("pthread", "accepted, so that CPPFLAGS can be passed on")
    (",D", value("NAME[=VALUE]"), "define a macro, for the C++ compiler too")
    (",U", value("NAME"), "undefine a macro, for the C++ compiler too")
    ("std", value("STANDARD"), "the C++ of the host code (default: gnu++17)")
    ("resource-dir", value("DIR"), "where Clang's own headers are");
  code.add_options()
    ("checked", "make kernels report bad indices and divisions by zero; --checked=nan adds NaNs, and --checked=races colliding accesses")
    (",g", "let gdb stop in kernels on the CPU, and give device code the lines of the .br file; -g0 undoes it")
    ("flegacy-multiply", "make 0 times anything 0")
    ("fmasked-multiply", "make a mask's 0 times anything 0 (default: only in brcc)")
    ("ffp-contract", value("on|off"), "allow fused multiply-add (default: on)")
    ("fno-fuse", "do not fuse kernel calls")
    ("fno-vectorize", "run one instance at a time on the CPU")
    ("fno-early-release", "keep each stream's memory until the end of its scope")
    ("print-after", value("PASS"), "print the IR to standard error after PASS");
  messages.add_options()
    (",W", value("GROUP"), "control warnings: -Wno-GROUP, -Werror, -Werror=GROUP and -Wno-error=GROUP")
    (",w", "print no warnings")
    (",R", value("GROUP"), "turn remarks on: -Rpass=schedule|vectorize|fuse, -Rpass-missed=vectorize|fuse or -Rhost-errors")
    ("ferror-limit", value("N"), "stop after N errors; 0 is never (default: 200)")
    ("fcolor-diagnostics", "use colour (default: on a terminal)")
    ("fno-color-diagnostics", "use no colour");
  commands.add_options()
    ("run", "translate, compile and run, with the arguments after --")
    ("migrate", value("cuda|opencl"), "turn the files and folders into a project without Brook, in the folder that -o names")
    ("migrate-exact", "with --migrate, keep Brook's rules for overflow, division by zero, shifts and conversions")
    ("force", "with --migrate, overwrite files in that folder")
    ("list-devices", "show each back end's devices, or why it has none")
    ("help,h", "show this text")
    ("version", "show the version");
  // clang-format on
  po::options_description all(100);
  all.add(output).add(input).add(code).add(messages).add(commands);
  return all;
}

/// Takes the compilers' spellings that Boost does not: long names after one dash, values joined to
/// them, and an optional value.
std::pair<std::string, std::string> parseCompilerStyle(const std::string &word) {
  for (const std::string name : {"MF", "MT", "isystem", "iquote", "include"})
    if (word.starts_with("-" + name))
      return {name, word.substr(name.size() + 1)};
  for (const std::string name : {"fuse", "early-release", "vectorize"})
    if (word == "-f" + name)
      return {"f" + name, ""};
  if (word == "-MD" || word == "-MMD")
    return {"MD", ""};
  if (word.starts_with("--checked="))
    return {"checked-for", word.substr(word.find('=') + 1)};
  if (word.starts_with("-f") || word.starts_with("-std") || word == "-MP" || word == "-g0" ||
      word == "-pthread" || word.starts_with("-resource-dir")) {
    const size_t equals = std::min(word.find('='), word.size());
    return {word.substr(1, equals - 1), word.substr(std::min(equals + 1, word.size()))};
  }
  return {};
}

template <class T>
T choose(const std::string &option, const std::string &value,
         std::initializer_list<std::pair<const char *, T>> choices) {
  std::string names;
  for (const auto &[name, choice] : choices) {
    if (value == name)
      return choice;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  throw UsageError(option + " takes one of " + names + ", not '" + value + "'");
}

frontend::MacroOption parseMacro(const std::string &text, bool defines) {
  const size_t equals = text.find('=');
  const std::string name = text.substr(0, equals), word = name.substr(0, name.find('('));
  if (word.empty() || std::isdigit(word[0]) || text.find('\n') != std::string::npos ||
      !std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) || c == '_'; }))
    throw UsageError("'" + text + "' does not name a macro");
  if (!defines)
    return {name, std::nullopt};
  return {name, equals == std::string::npos ? "1" : text.substr(equals + 1)};
}

unsigned parseCount(const std::string &text) {
  if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos)
    throw UsageError("-ferror-limit takes a number, not '" + text + "'");
  return std::stoul(text);
}

std::string parsePrefixMap(const std::string &text) {
  if (text.find('=') == std::string::npos)
    throw UsageError("-ffile-prefix-map takes OLD=NEW, not '" + text + "'");
  return text;
}

std::string parsePassName(const std::string &name) {
  std::vector<llvm::StringRef> names;
  for (const transforms::Pass &pass : transforms::allPasses())
    names.emplace_back(pass.name);
  if (!llvm::is_contained(names, name))
    throw UsageError("--print-after takes one of " + llvm::join(names, ", ") + ", not '" + name +
                     "'");
  return name;
}

void addChecks(transforms::Options &options, llvm::StringRef list) {
  options.checked = true;
  for (const llvm::StringRef check : llvm::split(list, ','))
    *choose<bool *>("--checked", check.str(),
                    {{"nan", &options.checkNaN}, {"races", &options.checkRaces}}) = true;
}

void addDiagnosticFlag(frontend::DiagnosticOptions &options, const std::string &flag) {
  if (frontend::isKnownDiagnosticFlag(flag))
    options.flags.push_back(flag);
  else if (flag != "-Wdate-time") // Debian's CPPFLAGS have it.
    std::cerr << "brookc: warning: unknown warning or remark option '" << flag << "'\n";
}

/// Options are applied in order, so the last of two that disagree wins.
void apply(const std::string &key, const std::string &value, Command &command) {
  using driver::Emit;
  driver::Options &options = command.options;
  frontend::Options &input = options.frontend;
  const std::map<std::string, std::function<void()>> actions = {
      {"-o", [&] { options.output = value; }},
      {"header", [&] { options.header = value; }},
      {"emit",
       [&] {
         options.emit = choose<Emit>("--emit", value,
                                     {{"cpp", Emit::Source},
                                      {"ir", Emit::IR},
                                      {"opencl", Emit::OpenCL},
                                      {"cuda", Emit::CUDA},
                                      {"lifetimes", Emit::Lifetimes}});
       }},
      {"fsyntax-only", [&] { options.emit = Emit::Nothing; }},
      {"fno-line-directives", [&] { options.lineDirectives = false; }},
      {"MD", [&] { command.writesDependencies = true; }},
      {"MF", [&] { options.dependencyFile = value; }},
      {"MT", [&] { options.dependencyTargets.push_back(value); }},
      {"MP", [&] { options.phonyDependencies = true; }},
      {"-I", [&] { input.includeDirs.push_back(value); }},
      {"isystem", [&] { input.systemIncludeDirs.push_back(value); }},
      {"iquote", [&] { input.quoteIncludeDirs.push_back(value); }},
      {"include", [&] { input.forcedIncludes.push_back(value); }},
      {"pthread", [] {}},
      {"ffile-prefix-map", [&] { input.filePrefixMaps.push_back(parsePrefixMap(value)); }},
      {"-D", [&] { input.macros.push_back(parseMacro(value, true)); }},
      {"-U", [&] { input.macros.push_back(parseMacro(value, false)); }},
      {"std", [&] { input.standard = value; }},
      {"resource-dir", [&] { input.resourceDir = value; }},
      {"checked", [&] { options.transforms.checked = true; }},
      {"checked-for", [&] { addChecks(options.transforms, value); }},
      {"-g", [&] { options.transforms.debug = true; }},
      {"g0", [&] { options.transforms.debug = false; }},
      {"flegacy-multiply", [&] { options.transforms.legacyMultiply = true; }},
      {"fmasked-multiply", [&] { options.transforms.maskedMultiply = true; }},
      {"fno-masked-multiply", [&] { options.transforms.maskedMultiply = false; }},
      {"ffp-contract",
       [&] {
         options.transforms.contract =
             choose<bool>("-ffp-contract", value, {{"on", true}, {"off", false}});
       }},
      {"fno-fuse", [&] { options.fuse = false; }},
      {"fno-vectorize", [&] { options.transforms.vectorize = false; }},
      {"fvectorize", [&] { options.transforms.vectorize = true; }},
      {"ffuse", [&] { options.fuse = true; }},
      {"fno-early-release", [&] { options.earlyRelease = false; }},
      {"fearly-release", [&] { options.earlyRelease = true; }},
      {"print-after", [&] { options.transforms.printAfter = parsePassName(value); }},
      {"-W", [&] { addDiagnosticFlag(input.diagnostics, "-W" + value); }},
      {"-R", [&] { addDiagnosticFlag(input.diagnostics, "-R" + value); }},
      {"-w", [&] { input.diagnostics.muteWarnings = true; }},
      {"ferror-limit", [&] { input.diagnostics.errorLimit = parseCount(value); }},
      {"fcolor-diagnostics", [&] { input.diagnostics.color = true; }},
      {"fno-color-diagnostics", [&] { input.diagnostics.color = false; }},
      {"run", [&] { command.action = Command::Run; }},
      {"migrate",
       [&] {
         command.action = Command::Migrate;
         command.migration.target = choose<const migrate::Target *>(
             "--migrate", value,
             {{"cuda", &migrate::cudaTarget()}, {"opencl", &migrate::openCLTarget()}});
       }},
      {"migrate-exact", [&] { command.migration.isExact = true; }},
      {"plain-operators", [&] { command.options.plainOperators = true; }},
      {"force", [&] { command.overwrites = true; }},
      {"list-devices", [&] { command.action = Command::ListDevices; }},
      {"help", [&] { command.action = Command::Help; }},
      {"version", [&] { command.action = Command::Version; }},
  };
  actions.at(key)();
}

void chooseFileNames(Command &command) {
  using driver::Emit;
  driver::Options &options = command.options;
  std::filesystem::path input = options.frontend.input;
  if (command.action == Command::Run && (!options.output.empty() || options.emit != Emit::Source))
    throw UsageError("--run keeps no output, so it takes neither -o nor --emit");
  const bool isHeader = options.emit == Emit::Source && input.extension() == ".brh";
  if (options.output.empty() && (input == "-" || options.emit != Emit::Source))
    options.output = "-";
  else if (options.output.empty())
    options.output = input.replace_extension(isHeader ? ".hpp" : ".cpp");
  if (isHeader && !options.output.ends_with(".cpp"))
    options.emit = options.output.ends_with(".h") ? Emit::ObjectHeader : Emit::FunctionHeader;

  if (command.writesDependencies && options.dependencyFile.empty()) {
    if (options.output == "-")
      throw UsageError("-MD needs -MF or -o");
    options.dependencyFile = std::filesystem::path(options.output).replace_extension(".d");
  }
}

void prepareMigration(Command &command, std::vector<std::string> inputs,
                      const std::vector<std::string> &arguments) {
  driver::Options &options = command.options;
  if (inputs.empty())
    throw UsageError("no input file or folder");
  if (options.output.empty() || options.output == "-")
    throw UsageError("--migrate needs -o and a folder for the new project");
  if (options.emit != driver::Emit::Source || !options.header.empty() || command.writesDependencies)
    throw UsageError(
        "--migrate writes a whole project, so it takes none of --emit, --header and -MD");
  if (options.transforms.checked || options.transforms.legacyMultiply ||
      options.transforms.maskedMultiply || !options.transforms.contract)
    throw UsageError("--migrate leaves arithmetic as it is written, so it takes none of --checked, "
                     "-flegacy-multiply, -fmasked-multiply and -ffp-contract=off");
  if (!options.frontend.forcedIncludes.empty() || !options.frontend.filePrefixMaps.empty())
    throw UsageError("--migrate takes neither -include nor -ffile-prefix-map");
  llvm::append_range(options.frontend.includeDirs,
                     std::exchange(options.frontend.quoteIncludeDirs, {}));
  command.migration.inputs = std::move(inputs);
  command.migration.output = options.output;
  llvm::raw_string_ostream line(command.migration.command);
  line << "brookc";
  for (const std::string &argument : arguments)
    llvm::sys::printArg(line << ' ', argument, /*Quote=*/false);
}

} // namespace

Command parseCommandLine(std::vector<std::string> arguments) {
  Command command;
  command.options.output.clear();
  command.options.frontend.diagnostics.color = isatty(STDERR_FILENO) && !std::getenv("NO_COLOR");
  const auto dashes = std::ranges::find(arguments, "--");
  if (dashes != arguments.end() && std::find(arguments.begin(), dashes, "--run") != dashes) {
    command.programArguments.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  // They follow the command's own options, and so override them.
  const std::vector<std::string> words = driver::wordsOfVariable("BROOKC_FLAGS");
  arguments.insert(std::ranges::find(arguments, "--"), words.begin(), words.end());
  arguments = expandFlags(arguments);

  po::options_description known = describeOptions();
  known.add_options()("checked-for", po::value<std::string>(), "")("g0", "")("ffuse", "")(
      "fvectorize", "")("fno-masked-multiply", "")("fearly-release", "");
  const po::parsed_options parsed =
      po::command_line_parser(arguments)
          .options(known)
          .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing &
                 ~po::command_line_style::allow_sticky)
          .extra_parser(parseCompilerStyle)
          .allow_unregistered()
          .run();
  std::vector<std::string> inputs;
  for (const po::option &option : parsed.options) {
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0)
      inputs.push_back(value);
    else if (option.unregistered)
      throw UsageError("unknown option '" +
                       (option.original_tokens.empty() ? "-" + option.string_key
                                                       : option.original_tokens.front()) +
                       "'");
    else
      apply(option.string_key, value, command);
  }

  if (command.action == Command::Migrate)
    prepareMigration(command, inputs, arguments);
  if (command.action != Command::Translate && command.action != Command::Run)
    return command;
  if (command.migration.isExact || command.overwrites)
    throw UsageError("--migrate-exact and --force go with --migrate=cuda or --migrate=opencl");
  if (command.options.plainOperators && !command.options.exports())
    throw UsageError("--plain-operators goes with --emit=cuda or --emit=opencl");
  if (command.options.transforms.checkRaces && command.options.exports())
    throw UsageError("--checked=races needs libbrook, so it goes with no export");
  if (inputs.empty())
    throw UsageError("no input file");
  if (inputs.size() > 1)
    throw UsageError("one input file at a time, but both '" + inputs[0] + "' and '" + inputs[1] +
                     "' are given");
  command.options.frontend.input = inputs.front();
  chooseFileNames(command);
  return command;
}

std::string usage() {
  std::ostringstream table;
  table << describeOptions();
  // Boost knows no long names with one dash.
  std::string text = "Usage: brookc [options] FILE.br\n"
                     "  or:  brookc --run [options] FILE.br [-- arguments]\n"
                     "  or:  brookc --migrate=cuda|opencl [options] FILE-OR-FOLDER... -o FOLDER\n"
                     "Translates a Brook program into C++, to be linked with -lbrook.\n";
  std::istringstream lines(table.str());
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    if (!line.starts_with("  --") || line.starts_with("  --force ") ||
        parseCompilerStyle(line.substr(3, line.find(' ', 3) - 3)).first.empty())
      continue;
    line.erase(2, 1);
    line.insert(line.find("  ", 3), " ");
    if (const size_t gap = line.find(' ', 3);
        line[gap + 1] != ' ' && (line[3] == 'f' || line[3] == 's'))
      line[gap] = '=';
  }
  return text;
}

} // namespace brookc::tool
