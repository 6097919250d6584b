#include "CodeGen/ElementCode.h"

#include "CodeGen/Frame.h"
#include "IR/Effects.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::codegen {

using namespace ir;
using transforms::Interior;
using transforms::LoweredKernel;

namespace {

bool logs(const LoweredKernel &kernel) {
  const auto isSite = [](const Expr &expr) {
    return expr.op == Op::Printf || expr.op == Op::Fault;
  };
  return (kernel.element && containsExpr(*kernel.element, isSite)) ||
         (kernel.combine && containsExpr(*kernel.combine, isSite));
}

const Variable &parameterOf(const Function &function, Role role) {
  return **llvm::find_if(function.parameters,
                         [&](const Variable *one) { return one->role == role; });
}

/// Finds the arguments in a driver's `brk_context` and `brk_elements`.
class DriverFrame final : public Frame {
public:
  enum Entry { Element, Tile, Combine };

  DriverFrame(KernelPrinter &printer, const ArgumentLayout &layout, Entry entry)
      : Frame(printer), layout(layout), entry(entry) {}

  bool hasGroups = false;

  std::string object(const Variable &parameter) override {
    if (layout.fields.contains(&parameter))
      return "brk->arguments->" +
             printer.unit.safeName(layout.constants.fields[layout.fields.lookup(&parameter)].name);
    if (entry == Combine)
      return parameter.role == Role::Reduce ? "*earlier" : "*later";
    const std::string elements = entry == Tile ? "elements[lane]." : "elements->";
    return layout.slots.contains(&parameter) ? elements + "s" + slot(parameter)
                                             : elements + "operand";
  }

  std::string extent(const Variable &parameter, unsigned axis) override {
    return format("brk->arguments->view[{0}].extent[{1}]", slot(parameter), axis);
  }

  std::string nameFor(const Variable &parameter) override {
    return format("p{0}", names.try_emplace(&parameter, names.size()).first->second);
  }

private:
  std::string slot(const Variable &parameter) const {
    return std::to_string(layout.slots.lookup(&parameter));
  }

  std::string data(const Variable &parameter) override {
    std::string first = format("(BRK_GLOBAL brk_stored{0} *)brk->data[{0}]", slot(parameter));
    if (parameter.role != Role::Vout)
      return first;
    return format("elements->cursor{0} < 0 ? 0 : {1} + elements->cursor{0}", slot(parameter),
                  first);
  }

  std::string stride(const Variable &parameter, unsigned axis) override {
    return format("brk->arguments->view[{0}].stride[{1}]", slot(parameter), axis - 1);
  }

  std::string position(unsigned axis) override {
    if (entry != Tile || axis > 1)
      return format("brk->position[{0}]", axis);
    return axis ? "(brk->position[1] + lane / BRK_TILE_X)"
                : "(brk->position[0] + lane % BRK_TILE_X * step)";
  }

  std::string positionIn(const Variable &input, unsigned axis) override {
    if (!layout.slots.contains(&input))
      return position(axis);
    printer.unit.defineHelper("brk_position_in", "int", "int i, int own, int launch", [] {
      return "return own == launch ? i : (int)((brk_long)i * own / launch);";
    });
    return format("brk_position_in({0}, {1}, brk->arguments->launch.shape[{2}])", position(axis),
                  extent(input, axis), axis);
  }

  std::string isIdle() override { return hasGroups ? "brk->idle" : ""; }

  std::string savePushes(const Variable &parameter, const std::string &vout) override {
    return format("  elements->s{0} = {1}.last;\n  elements->count{0} = {1}.count;\n",
                  slot(parameter), vout);
  }

  const ArgumentLayout &layout;
  Entry entry;
  llvm::DenseMap<const Variable *, unsigned> names;
};

class ElementWriter {
public:
  ElementWriter(const LoweredKernel &kernel, const ArgumentLayout &layout, KernelPrinter &printer)
      : kernel(kernel), layout(layout), printer(printer), types(printer.types), unit(printer.unit) {
  }

  std::string write() {
    writeTypes();
    writeElement("brk_element", kernel.element);
    if (kernel.combine)
      writeEntry("brk_combine", "brk_operand *earlier, const brk_operand *later",
                 frame(DriverFrame::Combine).call(*kernel.combine));
    if (kernel.interior) {
      writeInteriorBox(*kernel.interior);
      writeElement("brk_interior_element", kernel.interior->element);
      if (hasTile())
        writeTile(*kernel.interior);
    }
    return macros() + "\n" + printer.text();
  }

private:
  bool hasTile() const {
    return kernel.interior && kernel.interior->tile && unit.target != Target::Cpp;
  }

  DriverFrame frame(DriverFrame::Entry entry) const {
    DriverFrame result(printer, layout, entry);
    result.hasGroups = kernel.source->groupSize != 0;
    return result;
  }

  std::string listOfSlots(llvm::StringRef macro,
                          llvm::function_ref<bool(const Variable &)> has) const {
    std::string text = format("#define BRK_{0}(X)", macro);
    for (auto [slot, stream] : llvm::enumerate(layout.streams))
      if (has(*stream))
        text += macro == "VOUTS" ? format(" X({0}, {1})", slot, stream->pushLimit)
                                 : format(" X({0})", slot);
    return text + "\n";
  }

  std::string macros() const {
    std::string text = listOfSlots("SLOTS", [](const Variable &) { return true; });
    for (const auto &[macro, role] : {std::pair("INPUTS", Role::Input),
                                      {"OUTPUTS", Role::Output},
                                      {"GATHERS", Role::Gather},
                                      {"VOUTS", Role::Vout}})
      text +=
          listOfSlots(macro, [wanted = role](const Variable &one) { return one.role == wanted; });
    text += listOfSlots("KEPT_OUTPUTS", [](const Variable &one) { return one.keepsOldValue; });

    const auto defineIf = [&](bool holds, const char *macro, unsigned value = 1) {
      text += holds ? format("#define BRK_{0} {1}\n", macro, value) : "";
    };
    const unsigned groupSize = kernel.source->groupSize;
    defineIf(true, "USES_POSITION", usesPosition(kernel));
    defineIf(logs(kernel), "LOGS");
    defineIf(groupSize, "GROUP_SIZE", groupSize);
    defineIf(groupSize, "SHARED_SIZE", groupSize ? printer.sharedSize(*kernel.element) : 0);
    defineIf(kernel.combine, "REDUCTION");
    defineIf(llvm::any_of(layout.streams, [](auto *one) { return one->role == Role::Vout; }),
             "VOUT");
    defineIf(kernel.interior.has_value(), "INTERIOR");
    if (hasTile()) {
      defineIf(true, "TILE_X", kernel.interior->tileShape[0]);
      defineIf(true, "TILE_Y", kernel.interior->tileShape[1]);
    }
    return text;
  }

  void writeTypes() {
    std::string elements;
    for (auto [slot, stream] : llvm::enumerate(layout.streams)) {
      unit.append(
          format("typedef {0} brk_stored{1};\n", types.stored(stream->type.element()), slot));
      if (llvm::is_contained({Role::Input, Role::Output, Role::Vout}, stream->role))
        elements += format("  brk_stored{0} s{0};\n", slot);
      if (stream->role == Role::Vout)
        elements += format("  brk_long cursor{0};\n  int count{0};\n", slot);
    }
    if (kernel.combine) {
      unit.append(format("typedef {0} brk_operand;\n",
                         types.stored(parameterOf(*kernel.combine, Role::Reduce).type)));
      elements += "  brk_operand operand;\n";
    }
    unit.append(defineStruct("brk_elements", elements + "  int unused;\n"));
    unit.append(defineStruct("brk_arguments",
                             format("  brk_launch launch;\n  brk_view view[{0}];\n{1}",
                                    layout.viewCount(), types.storedMembers(layout.constants))));
    unit.append(
        defineStruct("brk_context", format("  const BRK_ARGUMENT brk_arguments *arguments;\n"
                                           "  BRK_GLOBAL char *data[{0}];\n"
                                           "  int position[4];\n"
                                           "  int inGroup;\n"
                                           "  int idle;\n"
                                           "  BRK_LOCAL char *shared;\n"
                                           "  void *group;\n"
                                           "  BRK_GLOBAL unsigned *log;\n",
                                           layout.viewCount())));
  }

  void writeEntry(llvm::StringRef name, llvm::StringRef parameters, const std::string &body) {
    unit.append(
        format("BRK_FUNCTION void {0}(brk_context *brk, {1}) {{\n{2}}\n", name, parameters, body));
  }

  /// With no function, the operand of a reduction is its input.
  void writeElement(llvm::StringRef name, const Function *function) {
    DriverFrame element = frame(DriverFrame::Element);
    writeEntry(name, "brk_elements *elements",
               function ? element.call(*function)
                        : element.save(parameterOf(*kernel.combine, Role::Reduce),
                                       element.load(parameterOf(*kernel.combine, Role::Input))));
  }

  void writeInteriorBox(const Interior &interior) {
    DriverFrame element = frame(DriverFrame::Element);
    unit.defineHelper("brk_keep_within", "void",
                      "int *begin, int *end, brk_long low, brk_long high", [] {
                        return "if (low > *begin)\n    *begin = low < *end ? (int)low : *end;\n"
                               "  if (high < *end)\n    *end = high > *begin ? (int)high : *begin;";
                      });
    std::string body;
    const auto keepWithin = [&](unsigned axis, std::int64_t low, const std::string &high) {
      body += format("  brk_keep_within(begin + {0}, end + {0}, {1}, {2});\n", axis, low, high);
    };
    const auto require = [&](const std::string &condition) {
      body += format("  if (!({0})) {{\n    end[0] = begin[0];\n    return;\n  }\n", condition);
    };
    const auto valueOf = [&](const transforms::LoopEnd &end) {
      const std::string whole = element.load(*end.constant);
      return end.constant->type.isVector() ? format("{0}.{1}", whole, "xyzw"[end.component])
                                           : whole;
    };

    for (const transforms::LoopEnd &end : interior.ends)
      require(format("{0} >= 0 && {0} <= {1} && {0} == (int){0}", valueOf(end), end.most));
    for (const transforms::Margin &margin : interior.margins) {
      const std::string room =
          format("(brk_long){0} - {1} - {2}", element.extent(*margin.gather, margin.gatherAxis),
                 margin.end ? "(int)" + valueOf(*margin.end) : "0", margin.high);
      margin.positionAxis ? keepWithin(*margin.positionAxis, -margin.low, room)
                          : require(room + " > 0");
    }
    for (unsigned axis = 0; axis < 4; ++axis) {
      keepWithin(axis, 0, std::to_string(interior.positionLimit));
      // The position in a resized input is not the instance's.
      for (const Variable *parameter : interior.element->parameters)
        if (parameter->positionOf)
          require(format("{0} == brk->arguments->launch.shape[{1}]",
                         element.extent(*parameter->positionOf, axis), axis));
    }
    writeEntry("brk_interior", "int begin[4], int end[4]", body);
  }

  void writeTile(const Interior &interior) {
    DriverFrame tile = frame(DriverFrame::Tile);
    std::string declarations;
    std::string loads;
    std::string saves;
    std::vector<std::string> arguments;
    for (auto [own, tiled] : llvm::zip(interior.element->parameters, interior.tile->parameters)) {
      const std::string name = arguments.emplace_back(tile.nameFor(*own));
      if (tiled->role != Role::Array) {
        declarations += format("  {0} {1} = {2};\n", printer.typeOf(*own), name, tile.load(*own));
        continue;
      }
      declarations += "  " + types.declare(tiled->type, name) + ";\n";
      loads += format("  {0}[lane] = {1};\n", name, tile.load(*own));
      saves += tile.save(*own, name + "[lane]");
    }
    const char *const eachLane =
        "  BRK_UNROLL\n  for (int lane = 0; lane < BRK_TILE_X * BRK_TILE_Y; ++lane) {{\n{0}  }\n";
    writeEntry("brk_tile", "int step, brk_elements *elements",
               declarations + format(eachLane, loads) + "  " +
                   printer.call(*interior.tile, arguments) + ";\n" + format(eachLane, saves));
  }

  const LoweredKernel &kernel;
  const ArgumentLayout &layout;
  KernelPrinter &printer;
  Types &types;
  Unit &unit;
};

} // namespace

bool usesPosition(const LoweredKernel &kernel) {
  const auto needsPosition = [](const Variable *parameter) {
    return parameter->role == Role::Position || parameter->role == Role::Iterator;
  };
  return logs(kernel) ||
         (kernel.element && llvm::any_of(kernel.element->parameters, needsPosition));
}

std::string printElementCode(const LoweredKernel &kernel, const ArgumentLayout &layout,
                             KernelPrinter &printer) {
  return ElementWriter(kernel, layout, printer).write();
}

} // namespace brookc::codegen
