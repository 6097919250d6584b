// Prints control flow. `mask` has the active lanes, and is never empty where code runs, so a
// uniform load or store needs no test. A branch that all lanes agree on stays a branch. Where they
// may part, some wait at a *reconvergence point*: the end of a varying If or of a divergent Block.
// Lanes that jump note their values in the target's phis, and control goes to the nearest such
// point.

#include "Vectorizer/Phases.h"
#include "Vectorizer/ValuePrinter.h"

namespace brookc::vectorizer {
namespace {

/// Clang takes 256 levels of brackets, some of which are around the text.
constexpr std::size_t deepestNest = 200;

bool isReconvergencePoint(const Node *construct) {
  return construct->kind == Kind::If ? !(*construct)[0].isUniform() : construct->isDivergent;
}

class Predicator {
public:
  explicit Predicator(const Program &program) : values(program) {}

  std::string run(const Nodes &body) {
    if (std::ranges::count(body, Kind::Lane, &Node::kind) != 0)
      line("Mask mask = maskOf(true);");
    print(body);
    return std::move(text);
  }

private:
  template <class... Values> void line(const char *pattern, const Values &...arguments) {
    text.append(2 * enclosing.size() + 2, ' ').append(format(pattern, arguments...)) += '\n';
  }

  std::string endOf(const Node &construct) { return values.nameOf(construct) + "_end"; }

  const Node &reconvergencePoint() const {
    return **std::ranges::find_if(enclosing | std::views::reverse, isReconvergencePoint);
  }

  void leaveIfEmpty() { line("if (!any(mask)) goto {};", endOf(reconvergencePoint())); }

  void printBody(const Node &construct, const std::string &head) {
    line("{}{{", head);
    enclosing.push_back(&construct);
    if (enclosing.size() > deepestNest)
      throw Obstacle("is nested too deeply");
    print(construct.body);
    enclosing.pop_back();
    line("}}");
  }

  /// Gives the phis of a Block the values of the lanes `active`.
  void arrive(const Node &jump, const std::string &active) {
    const Node &block = *jump.target;
    const auto inside =
        std::ranges::subrange(std::ranges::find(enclosing, &block), enclosing.end());
    const bool isFirst =
        reached.insert(&block).second && std::ranges::count(inside, Kind::Loop, &Node::kind) == 0;
    for (const Node *phi : block.phis)
      line(block.isDivergent && !isFirst ? "{0} = select({2}, {1}, {0});" : "{0} = {1};",
           values.nameOf(*phi), values.operandOf(*phi, (*phi)[jump.edge]), active);
    if (block.isDivergent && block.isBypassed)
      line("{}_lanes |= {};", values.nameOf(block), active);
  }

  /// The phis change all at once, and one may be the next value of another.
  void printBackEdge(const Node &loop) {
    const auto isSwapped = [&](const Node *phi) { return (*phi)[1].kind == Kind::Phi; };
    for (const Node *phi : loop.phis | std::views::filter(isSwapped))
      line("const auto {}_next = {};", values.nameOf(*phi), values.operandOf(*phi, (*phi)[1]));
    for (const Node *phi : loop.phis)
      line(isSwapped(phi) ? "{0} = {0}_next;" : "{0} = {1};", values.nameOf(*phi),
           values.operandOf(*phi, (*phi)[1]));
  }

  void printJump(const Node &jump) {
    if (jump.target->kind == Kind::Loop)
      return printBackEdge(*jump.target);
    arrive(jump, "mask");
    const Node &next = jump.target->isDivergent ? reconvergencePoint() : *jump.target;
    if (&next != enclosing.back())
      line("goto {};", endOf(next));
  }

  void printIf(const Node &choice, const Node &following) {
    if (choice[0].isUniform())
      return printBody(choice, format("if ({}) ", values.nameOf(choice[0])));
    const std::string condition = values.nameOf(choice[0]), name = values.nameOf(choice);
    if (choice.body.size() == 1 && choice.body[0]->kind == Kind::Jump) {
      arrive(*choice.body[0], format("Mask(mask & {})", condition));
      line("mask &= ~{};", condition);
    } else {
      line("const Mask {}_rest = mask & ~{};", name, condition);
      line("mask &= {};", condition);
      printBody(choice, "if (any(mask)) ");
      line("{}: mask = {}_rest;", endOf(choice), name);
    }
    // It does no harm if no lane makes a jump to the nearest point.
    if (following.target != &reconvergencePoint())
      leaveIfEmpty();
  }

  void printBlock(const Node &block) {
    const std::string name = values.nameOf(block);
    for (const Node *phi : block.phis)
      line("{} {} = {{}};", values.typeOf(*phi), values.nameOf(*phi));
    if (block.isDivergent)
      line("Mask {}_lanes = {};", name, block.isBypassed ? "maskOf(false)" : "mask");
    printBody(block, "");
    line(block.isDivergent ? "{0}: mask = {1}_lanes;" : "{0}:;", endOf(block), name);
    if (block.isDivergent && block.isBypassed)
      leaveIfEmpty();
  }

  void printLoop(const Node &loop) {
    for (const Node *phi : loop.phis)
      line("{} {} = {};", values.typeOf(*phi), values.nameOf(*phi),
           values.operandOf(*phi, (*phi)[0]));
    printBody(loop, "for (;;) ");
  }

  void print(const Nodes &region) {
    for (auto [index, node] : enumerate(region)) {
      if (node->kind == Kind::If)
        printIf(*node, *region[index + 1]);
      else if (node->kind == Kind::Block)
        printBlock(*node);
      else if (node->kind == Kind::Loop)
        printLoop(*node);
      else if (node->kind == Kind::Jump)
        printJump(*node);
      else
        for (const std::string &statement : values.print(*node))
          line("{}", statement);
    }
  }

  ValuePrinter values;
  std::vector<const Node *> enclosing;
  std::unordered_set<const Node *> reached; ///< The blocks that a Jump has been printed for.
  std::string text;
};

} // namespace

std::string predicate(const Program &program) { return Predicator(program).run(program.body); }

} // namespace brookc::vectorizer
