// The one file that includes Clang's Parser and Sema.
#include "Frontend/Frontend.h"

#include "Frontend/DepthGuard.h"
#include "Frontend/HostCode.h"
#include "Frontend/HostTokens.h"
#include "Frontend/Invocation.h"
#include "Frontend/OwnVectors.h"
#include "Kernel/Results.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Lookup.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace brookc::frontend {
namespace {

/// What the parses of one input share.
struct Job {
  const Options &options;
  llvm::function_ref<void(Program &)> use;
  SourceFileSystem &files;
  Reporter &reporter;
  Prelude prelude = Prelude::Types;
  bool isDone = false;
};

class SkipSystemBodies : public ASTConsumer {
  bool shouldSkipFunctionBody(Decl *decl) override {
    return decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation());
  }
};

void parseTokens(Parser &parser, Sema &sema, ArrayRef<clang::Token> tokens, Reporter &reporter) {
  sema.getPreprocessor().setTokenWatcher(DepthGuard(reporter));
  sema.getPreprocessor().EnterTokenStream(tokens, /*DisableMacroExpansion=*/true,
                                          /*IsReinject=*/false);
  parser.Initialize();
  EnterExpressionEvaluationContext evaluated(
      sema, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  Parser::DeclGroupPtrTy group;
  Sema::ModuleImportState state{};
  for (bool isAtEnd = parser.ParseFirstTopLevelDecl(group, state); !isAtEnd;)
    isAtEnd = parser.ParseTopLevelDecl(group, state);
}

SmallVector<const NamedDecl *, 2> lookUp(Sema &sema, const DeclContext *scope, StringRef name,
                                         bool isTag) {
  LookupResult result(sema, &sema.Context.Idents.get(name), {},
                      isTag ? Sema::LookupTagName : Sema::LookupOrdinaryName);
  result.suppressDiagnostics();
  sema.LookupQualifiedName(result, const_cast<DeclContext *>(scope));
  SmallVector<const NamedDecl *, 2> found;
  for (const NamedDecl *decl : result)
    found.push_back(decl->getUnderlyingDecl());
  return found;
}

class BrookAction : public ASTFrontendAction {
public:
  explicit BrookAction(Job &job) : job(job) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<SkipSystemBodies>();
  }
  void ExecuteAction() override;
  bool needsRuntime(const SourceText &text) const;
  void reportPreprocessing(const SourceText &text, ArrayRef<ClangError> errors);
  void check(Program &program, Sema &sema, ArrayRef<ClangError> errors);

  Job &job;
};

bool BrookAction::needsRuntime(const SourceText &text) const {
  // With its folder in -I or CPATH, a header of the runtime is found, and taken for the user's.
  return !text.syntax.streams.empty() || text.macroNames.contains("BROOK_ABI_REQUIREMENTS_H") ||
         llvm::any_of(text.missingHeaders, [](StringRef name) {
           return name.starts_with("brook") || !name.contains('.');
         });
}

void BrookAction::reportPreprocessing(const SourceText &text, ArrayRef<ClangError> errors) {
  Reporter &reporter = job.reporter;
  for (const ClangError &error : errors) {
    const Location location = error.location.getRawEncoding();
    const bool isDirective = error.id == clang::diag::err_pp_hash_error;
    if (text.sources.isInSystemHeader(error.location))
      continue;
    // With the macros of a header that brookc lacks, the text may be sound.
    if (isDirective && (job.options.lacksFlags || !text.missingHeaders.empty()))
      reporter.report(location, diag::warn_error_directive, {error.message});
    else if (error.id == clang::diag::err_pp_expr_bad_token_lparen && !text.missingHeaders.empty())
      reporter.report(location, diag::remark_host_error, {error.message});
    else
      reporter.report(location, diag::err_preprocessor, {error.message});
  }
  for (const auto &[id, file] : text.files) {
    const StringRef name = text.sources.getFileEntryRefForID(id)->getName();
    if (std::string failure = job.files.failureOf(name); !failure.empty())
      reporter.report(text.sources.getIncludeLoc(id).getRawEncoding(), diag::err_unreadable_source,
                      {name.str(), failure});
  }
  for (const Complaint &complaint : text.syntax.complaints)
    reporter.report(text.tokens[complaint.token].location, complaint.id, complaint.arguments);
}

/// The kernels that may be meant for streamScatterOp or streamGatherOp: those that are passed as
/// values, and in a file that uses either, those that it never names.
std::vector<const ir::Function *> findOperators(const Program &program) {
  std::vector<const ir::Function *> operators;
  operators.reserve(program.objectUses.size());
  for (const DeclRefExpr *use : program.objectUses)
    operators.push_back(program.kernelOf(use->getDecl()));
  const bool appliesOperators = llvm::any_of(program.text.tokens, [](const Token &token) {
    return token.text == "streamScatterOp" || token.text == "streamGatherOp";
  });
  for (const auto &[object, kernel] : program.kernelObjects)
    if (appliesOperators && !object->isReferenced())
      operators.push_back(kernel);
  return operators;
}

void BrookAction::check(Program &program, Sema &sema, ArrayRef<ClangError> errors) {
  const SourceManager &sources = program.text.sources;
  for (const ClangError &error : errors) {
    const SourceLocation location = sources.getExpansionLoc(error.location);
    if (location.isValid() && !sources.isInSystemHeader(location))
      program.hostErrors.push_back(location);
    job.reporter.report(error.location.getRawEncoding(), diag::remark_host_error, {error.message});
  }
  for (const auto &[id, file] : program.text.files)
    for (const Directive &directive : file.directives)
      program.directives.push_back(sources.getComposedLoc(id, directive.begin));

  auto find = [&](const DeclContext *scope, StringRef name, bool isTag) {
    return lookUp(sema, scope, name, isTag);
  };
  HostImports imports(program, find);
  bindKernels(program, imports, find, job.options);
  if (job.reporter.hasErrors())
    for (const std::string &header : program.text.missingHeaders)
      job.reporter.report(0, diag::note_missing_header, {header});
  else
    checkHostCode(program, imports, errors, job.options);
  findObjectUses(program, errors, find);
  if (job.reporter.hasErrors())
    return;
  kernel::checkResults(program.module, findOperators(program), job.reporter);
}

void BrookAction::ExecuteAction() {
  CompilerInstance &compiler = getCompilerInstance();
  Preprocessor &preprocessor = compiler.getPreprocessor();
  compiler.getDiagnostics().setFatalsAsError(true);
  compiler.createSema(TU_Complete, nullptr);
  job.reporter.attach(compiler.getSourceManager(), compiler.getLangOpts());
  // The parser comes first, because it installs the handlers of pragmas such as `pack`.
  Parser parser(preprocessor, compiler.getSema(), /*SkipFunctionBodies=*/true);

  SourceText text(compiler.getSourceManager(), compiler.getLangOpts());
  const Preprocessed preprocessed = preprocess(preprocessor, job.reporter, text);
  const std::vector<ClangError> preprocessorErrors = job.reporter.takeClangErrors();
  for (const MacroOption &macro : job.options.macros)
    text.macroNames.insert(StringRef(macro.name).split('(').first);
  text.syntax = filterTokens(text.tokens);
  qualifyOwnVectors(text.tokens, text.syntax, preprocessor.getPreprocessorAllocator());
  const bool isTrial = job.prelude == Prelude::Types;
  if (isTrial && (!preprocessorErrors.empty() || needsRuntime(text)))
    return;

  const std::vector<clang::Token> hostTokens = makeHostTokens(preprocessor, preprocessed, text);
  parseTokens(parser, compiler.getSema(), hostTokens, job.reporter);
  const std::vector<ClangError> hostErrors = job.reporter.takeClangErrors();
  if (isTrial && !hostErrors.empty())
    return;

  job.isDone = true;
  reportPreprocessing(text, preprocessorErrors);
  for (auto &[id, file] : text.files)
    file.needsInlining = job.files.needsInlining(text.sources.getFileEntryRefForID(id)->getName());
  ir::Module module;
  Program program{compiler.getASTContext(), preprocessor, module, job.reporter, text};
  program.hiddenNames = scanRawText(preprocessed, text);
  check(program, compiler.getSema(), hostErrors);
  if (job.reporter.hasErrors())
    return;
  findKernelPointers(program, hostErrors, text.syntax);
  insertCasts(program, hostErrors, text.syntax.edits);
  modernizeOldCode(program, hostErrors, text.syntax);
  braceStructVariables(program, text.syntax.edits);
  job.use(program);
}

/// A guess that saves a trial parse. It is harmless if wrong.
bool seemsToHaveHostCode(const std::string &source) {
  const LangOptions language;
  Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
  clang::Token token;
  do {
    lexer.LexFromRawLexer(token);
    if (token.is(tok::raw_identifier) &&
        llvm::is_contained({"main", "streamRead", "streamWrite", "Stream", "brook"},
                           token.getRawIdentifier()))
      return true;
  } while (token.isNot(tok::eof));
  return false;
}

void runClang(Job &job, StringRef input) {
  auto manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), &job.files);
  tooling::ToolInvocation invocation(prepareInvocation(job.options, job.prelude, input, job.files),
                                     std::make_unique<BrookAction>(job), manager.get());
  invocation.setDiagnosticConsumer(&job.reporter);
  invocation.run();
}

} // namespace

bool parse(const Options &options, llvm::function_ref<void(Program &)> use) {
  Reporter reporter(options.diagnostics);
  Expected<DecodedSource> source = readSource(options.input);
  if (!source) {
    reporter.report(0, diag::err_unreadable_source, {options.input, toString(source.takeError())});
    return false;
  }
  auto files = llvm::makeIntrusiveRefCnt<SourceFileSystem>();
  Job job{options, use, *files, reporter};
  const bool skipsTrial = seemsToHaveHostCode(source->text);
  const std::string input = options.input == "-" ? "<stdin>" : options.input;
  files->addFile(input, std::move(*source));
  if (!options.ownHeader.empty())
    files->addFile(options.ownHeader, {});

  if (!skipsTrial)
    runClang(job, input);
  if (!job.isDone) {
    job.prelude = Prelude::Runtime;
    reporter.takeClangErrors();
    runClang(job, input);
  }
  // Only a bad option stops Clang before it runs the action.
  if (!job.isDone)
    for (const ClangError &error : reporter.takeClangErrors())
      reporter.report(0, diag::err_preprocessor, {error.message});
  return job.isDone && !reporter.hasErrors();
}

} // namespace brookc::frontend
