// usage: brook-opt [PASS...] < INPUT
//
// Reads IR, runs the passes on its last function in the order given, and prints the result. It is
// for tests, and is not installed. assume-facts assumes all that is likely, unroll-and-jam makes
// tiles of two, and groups have 4 x 4 threads, which spread-rounds takes for teams of four.
#include "IR/Printer.h"
#include "IR/Reader.h"
#include "Support/InternalError.h"
#include "Transforms/Pipeline.h"
#include "Transforms/Speculation.h"

#include <iostream>
#include <iterator>

using namespace brookc;

static const transforms::Pass &passNamed(std::string_view name) {
  const transforms::Pass *pass = transforms::findPass(name);
  if (!pass)
    throw InternalError("there is no pass named '" + std::string(name) + "'");
  return *pass;
}

static void run(std::span<char *> names) {
  ir::Module module;
  const std::vector<ir::Function *> functions =
      ir::read(std::string(std::istreambuf_iterator<char>(std::cin), {}), module);
  if (functions.empty())
    throw InternalError("the input has no function");
  std::vector roots{functions.back()};
  const transforms::Options options{
      .legacyMultiply = true, .checked = true, .localizeTables = true};
  std::vector<ir::Expr> sites;
  for (const char *name : names) {
    const transforms::Pass &pass = passNamed(name);
    using schedule::Spreading;
    const Spreading spreading = pass.name == "spread-rounds"   ? Spreading::InLockstep
                                : pass.name == "inspect-loops" ? Spreading::PerTeam
                                                               : Spreading::None;
    const schedule::Schedule block{.skeleton = schedule::Skeleton::Block,
                                   .groupX = 4,
                                   .groupY = 4,
                                   .team = spreading == Spreading::None ? 1U : 4U,
                                   .spreading = spreading,
                                   .aheadBytes = 8,
                                   .sharedBytes = 1024};
    transforms::PassContext context{module, options, {.hasLongLoop = true}, 2, &sites, &block};
    if (pass.name == "assume-facts")
      context.assumptions.facts.assign(transforms::Speculation(*roots[0]).likelyFacts, true);
    runPass(pass, roots, context);
  }
  std::cout << ir::print(ir::reachableFrom(roots));
}

int main(int count, char **arguments) {
  try {
    run({arguments + 1, arguments + count});
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "brook-opt: error: " << error.what() << '\n';
    return 1;
  }
}
